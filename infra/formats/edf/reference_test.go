package edf

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
	"github.com/lesionlab/lesionlab/models/recording"
)

func openReference(t *testing.T, name string) (opened recording.Reader, expectedPath string) {
	t.Helper()
	path := recordingtest.Data(t, "formats/"+name)
	opened, err := Open(files.Local(path))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { opened.Close() })
	return opened, path + ".expected.json"
}

func TestReferenceFiles(t *testing.T) {
	for name, format := range map[string]string{
		"edf/test.edf": "EDF+C", "edf/duplicate_channel_labels.edf": "EDF+C", "edf/test_uneven_samp.edf": "EDF",
		"edf/test_edf_stim_channel.edf": "EDF", "edf/test_utf8.edf": "EDF+C", "edf/SC4001EC-Hypnogram.edf": "EDF+C",
		"edf/short_psg.edf": "EDF", "made/gap.edf": "EDF+D", "bdf/test.bdf": "BDF", "bdf/test_bdf_stim_channel.bdf": "BDF",
		"bdf/test_generator.bdf": "BDF+C", "bdf/test_generator_datarec_generator_2.bdf": "BDF+C", "bdf-unknown-length/test.bdf": "BDF",
	} {
		t.Run(name, func(t *testing.T) {
			opened, expected := openReference(t, name)
			recordingtest.Check(t, opened, expected)
			header := opened.Header()
			if header.Format != format || (len(header.Stretches) > 1) != (name == "made/gap.edf") || (len(header.Notes) > 0) != (name == "bdf-unknown-length/test.bdf") {
				t.Errorf("format %s, stretches %v, notes %q", header.Format, header.Stretches, header.Notes)
			}
		})
	}
}

func TestReferenceGap(t *testing.T) {
	opened, _ := openReference(t, "made/gap.edf")
	if got := opened.Header().Stretches; len(got) != 2 || got[0] != (recording.Stretch{Seconds: 10}) || math.Abs(got[1].Onset-20) > 1e-9 || got[1].Seconds != 10 {
		t.Errorf("stretches %v", got)
	}
}

// The expected file lists two onsets as texts, and its note gives what the device meant.
func TestReferenceUnterminatedLists(t *testing.T) {
	opened, expected := openReference(t, "edf/MB0400FU.EDF")
	recordingtest.CheckChannels(t, opened, expected)
	want := []recording.Annotation{{Text: "Segment: REC START ALLE EEG"}, {Onset: 1.14, Text: "A1+A2 OFF"}}
	if header := opened.Header(); !slices.Equal(header.Annotations, want) || len(header.Stretches) != 1 {
		t.Errorf("annotations %v, stretches %v", header.Annotations, header.Stretches)
	}
}
