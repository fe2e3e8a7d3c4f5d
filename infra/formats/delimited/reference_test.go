package delimited

import (
	"path/filepath"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
	"github.com/lesionlab/lesionlab/models/recording"
)

func openReference(t *testing.T, path string, options Options) recording.Reader {
	t.Helper()
	reader, err := Open(files.Local(path), options)
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

func TestExportsGiveTheirExpectedValues(t *testing.T) {
	for _, name := range []string{"OpenBCI_GUI-v6-blinks-jawClench-alpha.txt", "testmusemonitor.csv"} {
		path := recordingtest.Data(t, "formats/csv/"+name)
		reader := openReference(t, path, Options{})
		recordingtest.Check(t, reader, path+".expected.json")
		if stretches := reader.Header().Stretches; len(stretches) != 1 {
			t.Errorf("%s has stretches %v", name, stretches)
		}
	}
}

func TestMuseRunsHaveTheirRateAndMarkers(t *testing.T) {
	paths, _ := filepath.Glob(recordingtest.Data(t, "labelled/muse-p300/*.csv"))
	counts := map[string]int{}
	for _, path := range paths {
		header := openReference(t, path, Options{}).Header()
		if got, want := describe(header), "TP9 AF7 AF8 TP10 Right AUX:other at 256 Hz in [{0 120.046875}]"; got != want || len(header.Notes) > 0 {
			t.Errorf("%s is %s with notes %q", path, got, header.Notes)
		}
		for _, event := range header.Annotations {
			counts[event.Text]++
		}
	}
	if len(counts) != 2 || counts["1"] != 976 || counts["2"] != 185 {
		t.Errorf("the markers are %v", counts)
	}
}

func TestWristSamplesHaveNoHeader(t *testing.T) {
	header := openReference(t, recordingtest.Data(t, "labelled/neucube-wrist/sam1_eeg.csv"), Options{Rate: 128}).Header()
	if got := describe(header); got != "1 2 3 4 5 6 7 8 9 10 11 12 13 14 at 128 Hz in [{0 1}]" {
		t.Error(got)
	}
}
