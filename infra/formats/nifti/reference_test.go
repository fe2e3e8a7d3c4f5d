package nifti

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
)

type expectedImage struct {
	Format string
	Shape  []int
	TR     float64
	Affine affine
	Qform  *affine
	Voxels []struct {
		Index []int
		Value *float64
	}
	Sum  float64 `json:"sum_finite"`
	NaNs int     `json:"n_nan"`
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-6*math.Abs(want)+1e-6 }

func checkAffine(t *testing.T, got, want affine) {
	t.Helper()
	for i := range 12 {
		if !near(got[i/4][i%4], want[i/4][i%4]) {
			t.Fatalf("affine %v, want %v", got, want)
		}
	}
}

func TestReferenceImages(t *testing.T) {
	root := recordingtest.Data(t, "formats")
	paths, _ := filepath.Glob(filepath.Join(root, "nifti", "*.expected.json"))
	made, _ := filepath.Glob(filepath.Join(root, "made", "*.nii*.expected.json"))
	if len(paths) == 0 || len(made) == 0 {
		t.Fatal("no reference images")
	}
	for _, path := range append(paths, made...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var want expectedImage
			content, err := os.ReadFile(path)
			if err != nil || json.Unmarshal(content, &want) != nil {
				t.Fatal("unreadable expectations", err)
			}
			want.check(t, files.Local(strings.TrimSuffix(path, ".expected.json")))
		})
	}
}

func (want expectedImage) check(t *testing.T, path files.Path) {
	image, voxels, err := load(path)
	if err != nil {
		t.Fatal(err)
	}
	if image.Format != want.Format || !slices.Equal(image.Shape, want.Shape) || !near(image.RepetitionTime, want.TR) {
		t.Fatalf("got %+v, want %+v", image, want)
	}
	checkAffine(t, image.Affine, want.Affine)
	for _, voxel := range want.Voxels {
		place := 0
		for axis, index := range slices.Backward(voxel.Index) {
			place = place*want.Shape[axis] + index
		}
		if got := float64(voxels[place]); math.IsNaN(got) != (voxel.Value == nil) || voxel.Value != nil && !near(got, *voxel.Value) {
			t.Errorf("voxel %v is %v", voxel.Index, got)
		}
	}
	var sum, sumAbs float64
	nans := 0
	for _, voxel := range voxels {
		if value := float64(voxel); math.IsNaN(value) {
			nans++
		} else {
			sum, sumAbs = sum+value, sumAbs+math.Abs(value)
		}
	}
	if nans != want.NaNs || math.Abs(sum-want.Sum) > 1e-6*sumAbs {
		t.Errorf("%d NaNs and a sum of %v, want %d and %v", nans, sum, want.NaNs, want.Sum)
	}
	if want.Qform != nil {
		checkAffine(t, headerOf(t, path).rotated(), *want.Qform)
	}
}

func headerOf(t *testing.T, path files.Path) *header {
	file, err := openSource(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	content, err := file.from(0)
	if err != nil {
		t.Fatal(err)
	}
	h, err := readHeader(content)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestLabelledSeries(t *testing.T) {
	image, voxels, err := load(files.Local(recordingtest.Data(t, "labelled/haxby/slice/bold.nii.gz")))
	if err != nil || len(voxels) != 40*20*1452 || image.RepetitionTime != 2.5 {
		t.Errorf("%+v with %d voxels, %v", image, len(voxels), err)
	}
}
