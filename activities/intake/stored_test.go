package intake

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/nifti"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/local"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/study"
)

const brainVisionHeader = `Brain Vision Data Exchange Header File Version 1.0
[Common Infos]
DataFile=rest.eeg
DataFormat=BINARY
DataOrientation=MULTIPLEXED
NumberOfChannels=1
SamplingInterval=5000
[Binary Infos]
BinaryFormat=INT_16
[Channel Infos]
Ch1=Cz,,0.01
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSamplesThatChangeBetweenReadingsAreNotStored(t *testing.T) {
	samples, voxels := make([]byte, 2<<20), make([]float32, 80)
	for i := range samples {
		samples[i], voxels[i%80] = byte(i%251), float32(i%17)
	}
	var image bytes.Buffer
	must(t, nifti.Write(&image, &recording.Image{Grid: [3]int{2, 2, 2}, Volumes: 10, RepetitionTime: 2, Affine: [4][4]float64{{1}, {1: 1}, {2: 1}, {3: 1}}}, voxels))
	for _, c := range []struct {
		named, changed string
		content        []byte
		overrides      []string
	}{
		{"rest.vhdr", "rest.eeg", samples, nil},
		{"rest.vhdr", "rest.eeg", samples, []string{"preprocess.first_s=5"}},
		{"bold.nii", "bold.nii", image.Bytes(), nil},
	} {
		folder := t.TempDir()
		write := func(name string, content []byte) { must(t, os.WriteFile(filepath.Join(folder, name), content, 0o600)) }
		write("rest.vhdr", []byte(brainVisionHeader))
		write(c.changed, c.content)
		request, err := study.ParseRequest(c.named, c.overrides)
		must(t, err)
		examined, err := (&Examiner{Folder: files.Local(folder)}).Examine(t.Context(), request)
		must(t, err)
		backend, err := local.New(t.TempDir())
		must(t, err)
		objects, all := store.New(backend), func(int) (bool, error) { return true, nil }

		other := bytes.Clone(c.content)
		other[400]++
		write(c.changed, other)
		if err := examined.Supply(t.Context(), objects, all); !errors.Is(err, recording.ErrChanged) {
			t.Fatalf("%s %v: got %v, with problems %v", c.changed, c.overrides, err, examined.Roster.Problems)
		}
		if _, err := OpenSignal(t.Context(), objects, examined.Cohort.Recordings[0].Signal); !store.Lacking(err) {
			t.Errorf("%s %v: opening the changed signal gives %v", c.changed, c.overrides, err)
		}
		write(c.changed, c.content)
		must(t, examined.Supply(t.Context(), objects, all))
	}
}
