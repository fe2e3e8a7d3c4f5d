package eeglab

import (
	"encoding/csv"
	"math"
	"os"
	"path"
	"strconv"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
)

func TestReferenceDatasets(t *testing.T) {
	for _, name := range []string{"eeglab/test_raw", "eeglab/test_raw_2021", "eeglab/test_raw_event_duration", "eeglab/test_epochs_onefile", "made/compressed"} {
		t.Run(name, func(t *testing.T) {
			set := recordingtest.Data(t, "formats/"+name+".set")
			r := open(t, files.Local(set))
			recordingtest.Check(t, r, set+".expected.json")
			if h := r.Header(); h.Epoched != (name == "eeglab/test_epochs_onefile") || h.Epoched && (len(h.Stretches) != 4 || math.Abs(h.EpochStart+0.06) > 1e-12) {
				t.Errorf("epoched %v from %v, stretches %v", h.Epoched, h.EpochStart, h.Stretches)
			}
		})
	}
}

func TestHDF5IsRefusedWithARemedy(t *testing.T) {
	refused(t, files.Local(recordingtest.Data(t, "formats/eeglab/test_raw_h5.set")), "'-v7'")
}

func TestReferenceCohort(t *testing.T) {
	set := func(name string) files.Path { return files.Local(recordingtest.Data(t, "labelled/ds004504-set/"+name)) }
	recordingtest.Check(t, open(t, set("sub-001_eeg_chunk_4.set")), recordingtest.Data(t, "labelled/ds004504-sub-001-set.expected.json"))
	file, err := os.Open(recordingtest.Data(t, "labelled/ds004504-expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	table := csv.NewReader(file)
	table.Comma = '\t'
	rows, err := table.ReadAll()
	if err != nil || len(rows) != 1+88 {
		t.Fatal(len(rows), err)
	}
	for _, row := range rows[1:] {
		const o1 = 8
		loaded := recordingtest.Load(t, open(t, set(path.Base(row[1]))))
		var sum float64
		for _, channel := range loaded.Samples {
			for _, sample := range channel {
				sum += float64(sample)
			}
		}
		// The table is rounded to three and four decimals.
		wantSum, _ := strconv.ParseFloat(row[5], 64)
		wantSample, _ := strconv.ParseFloat(row[6], 64)
		if sample := float64(loaded.Samples[o1][1000]); loaded.Head.Channels[o1].Name != "O1" || math.Abs(sum-wantSum) > 1e-3 || math.Abs(sample-wantSample) > 1e-4 {
			t.Errorf("sum %v and sample %v, want %v", sum, sample, row)
		}
	}
}
