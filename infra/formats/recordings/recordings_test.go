package recordings

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/delimited"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
	"github.com/lesionlab/lesionlab/models/recording"
)

func TestTheExtensionChoosesInAnyCase(t *testing.T) {
	for name, want := range map[string]bool{"a.nii": true, "a.b.NII.GZ": true, "a.hdr": true, "a.img.gz": true, "nii.gz": false, "a.nii.edf": false} {
		if IsImage(files.Local(name)) != want {
			t.Errorf("IsImage(%q) is not %v", name, want)
		}
	}
	folder := fstest.MapFS{"a.VHDR": {}, "folder/a": {}}
	for name, want := range map[string]string{
		"a.TSV": "", "a.vmrk": "name its header, a.VHDR", "a.fdt": "a.set, is missing", "a.fif.gz": "export this one as EDF",
		"a.xlsx": "as CSV", "a.edf.gz": "unpack", "a.nii": "an image", "a": "known extension",
	} {
		folder[name] = &fstest.MapFile{Data: []byte("C3\tC4\n1\t2\n")}
		_, err := Open(files.In(folder, "", name), delimited.Options{})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s fails with %v, want %q", name, err, want)
		}
	}
}

func TestRealPeopleShareNoFingerprint(t *testing.T) {
	paths, _ := filepath.Glob(recordingtest.Data(t, "labelled/ds004504-edf/sub-*/eeg/*.edf"))
	owners := map[uint64]string{}
	for _, path := range paths {
		reader, err := Open(files.Local(path), delimited.Options{})
		if err != nil {
			t.Fatal(err)
		}
		loaded := recordingtest.Load(t, reader)
		reader.Close()
		for _, key := range fingerprints(t, loaded) {
			if owner, taken := owners[key]; taken {
				t.Errorf("%s passes for %s", path, owner)
			}
			owners[key] = path
		}
		for _, samples := range loaded.Samples {
			for i, sample := range samples {
				samples[i] = float32(int(10*sample)) / 1e4 // in mV, with steps of 0.1 µV
			}
		}
		shared := 0
		for _, key := range fingerprints(t, loaded) {
			if owners[key] == path {
				shared++
			}
		}
		if shared == 0 {
			t.Errorf("a coarser copy of %s is not recognised", path)
		}
	}
	if len(paths) != 88 {
		t.Errorf("found %d people", len(paths))
	}
}

func fingerprints(t *testing.T, reader recording.Reader) []uint64 {
	survey, err := recording.SurveyOf(reader)
	if err != nil {
		t.Fatal(err)
	}
	return survey.Fingerprints(reader.Header().All())
}
