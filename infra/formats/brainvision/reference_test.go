package brainvision

import (
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
)

func TestReferenceFiles(t *testing.T) {
	sets := map[string]string{"bids/tiny_bids": "bids/tiny_bids/sub-01/ses-eeg/eeg/sub-01_ses-eeg_task-rest_eeg.vhdr"}
	for _, name := range []string{"test", "testv2", "test_units", "test_old_layout_latin1_software_filter"} {
		sets["brainvision/"+name+".vhdr"] = "brainvision/" + name + ".vhdr"
	}
	for expected, name := range sets {
		t.Run(expected, func(t *testing.T) {
			opened, err := Open(files.Local(recordingtest.Data(t, "formats/"+name)))
			if err != nil {
				t.Fatal(err)
			}
			defer opened.Close()
			recordingtest.Check(t, opened, recordingtest.Data(t, "formats/"+expected+".expected.json"))
			if notes := opened.Header().Notes; (len(notes) > 0) != (name == "brainvision/testv2.vhdr") {
				t.Errorf("notes %q", notes)
			}
		})
	}
}
