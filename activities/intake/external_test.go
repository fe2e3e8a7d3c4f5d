package intake

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/edf"
	"github.com/lesionlab/lesionlab/infra/formats/nifti"
	"github.com/lesionlab/lesionlab/internal/synthetic"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
)

type site struct {
	*testing.T
	*Examiner
	folder string
}

func newSite(t *testing.T) site {
	folder := t.TempDir()
	return site{t, &Examiner{Folder: files.Local(folder)}, folder}
}

func (s site) write(name string, content []byte) {
	must(s.T, os.WriteFile(filepath.Join(s.folder, name), content, 0o600))
}

// trained returns a cohort as a saved model has it, and its first recording.
func (s site) trained(request *cohort.Request) (trained *cohort.Cohort, first cohort.Recording) {
	examined, err := s.Examine(s.Context(), request)
	must(s.T, err)
	saved, err := json.Marshal(examined.Cohort)
	must(s.T, err)
	must(s.T, json.Unmarshal(saved, &trained))
	first, trained.Recordings = trained.Recordings[0], nil
	return trained, first
}

func newEEGSite(t *testing.T) site {
	s := newSite(t)
	for i := range 5 {
		var file bytes.Buffer
		must(t, edf.Write(&file, synthetic.Person{Seed: uint64(i)}.Rest(0, synthetic.Electrodes, 200, 4)))
		s.write(fmt.Sprintf("%d.edf", i), file.Bytes())
	}
	s.write("home.csv", []byte("path,subject,group,age,mmse\n0.edf,a,ill,70,20\n1.edf,b,well,60,30\n"))
	return s
}

func TestNewRecordingsNeedNoLabels(t *testing.T) {
	s := newEEGSite(t)
	request := &cohort.Request{Label: "group", Settings: cohort.Settings{Cohort: "home.csv", Preprocess: prepare.Settings{Rate: 80, Channels: []string{"O1", "Cz"}}}}
	trained, first := s.trained(request)
	s.write("some.csv", []byte("path,subject,group\n0.edf,a,WELL\n2.edf,c,\n3.edf,d,other\n"))
	s.write("none.csv", []byte("path,subject\n0.edf,a\n"))
	for named, want := range map[settings.Path][]int{"some.csv": {1, -1, -1}, "none.csv": {-1}, "0.edf": {-1}} {
		examined, err := s.ExamineLike(t.Context(), &cohort.Request{Label: "group", Settings: cohort.Settings{Cohort: named}}, trained)
		must(t, err)
		var classes []int
		for _, r := range examined.Cohort.Recordings {
			classes = append(classes, r.Class)
		}
		if !reflect.DeepEqual(classes, want) || examined.Cohort.Recordings[0].Signal != first.Signal {
			t.Errorf("%s gives %+v, with the problems %v", named, examined.Cohort.Recordings, examined.Roster.Problems)
		}
	}
}

func TestATestCohortNamesItsOwnColumns(t *testing.T) {
	s := newEEGSite(t)
	s.write("away.csv", []byte("path,subject,score,years\n2.edf,c,25,81\n"))
	examined, err := s.Examine(t.Context(), &cohort.Request{
		Settings: cohort.Settings{Cohort: "home.csv", Test: &cohort.Test{Cohort: "away.csv", Target: "score", Covariates: []string{"years"}}},
		Columns:  []cohort.Column{{Key: "task.data.target", Name: "mmse"}, {Key: "task.data.covariates", Name: "age"}},
	})
	must(t, err)
	if r := examined.Cohort.Recordings[2]; !r.External || r.Subject != 2 || !reflect.DeepEqual(r.Cells, map[string]string{"mmse": "25", "age": "81"}) {
		t.Errorf("the test recording is %+v", r)
	}
}

func TestNewImagesNeedNoMaskFile(t *testing.T) {
	s := newSite(t)
	writeImage := func(name string, width, volumes int) {
		image := &recording.Image{Grid: [3]int{width, 4, 2}, Volumes: volumes, RepetitionTime: 2, Affine: [4][4]float64{{3}, {1: 3}, {2: 3}, {3: 1}}}
		voxels := make([]float32, image.Voxels()*volumes)
		for i := range voxels {
			voxels[i] = float32(i * i % 7)
		}
		var file bytes.Buffer
		must(t, nifti.Write(&file, image, voxels))
		s.write(name, file.Bytes())
	}
	writeImage("bold.nii", 5, 6)
	writeImage("wider.nii", 6, 6)
	writeImage("mask.nii", 5, 1)
	request := &cohort.Request{Settings: cohort.Settings{Cohort: "bold.nii", Mask: "mask.nii", Preprocess: prepare.Settings{Cluster: 2}}}
	trained, first := s.trained(request)
	original, err := s.Examine(t.Context(), request)
	must(t, err)
	must(t, os.Remove(filepath.Join(s.folder, "mask.nii")))
	like, err := s.ExamineLike(t.Context(), &cohort.Request{Settings: cohort.Settings{Cohort: "bold.nii"}}, trained)
	must(t, err)
	if like.Cohort.Recordings[0].Signal != first.Signal || !reflect.DeepEqual(like.layout.Channels(), original.layout.Channels()) {
		t.Errorf("the channels are %v, want %v", like.layout.Channels(), original.layout.Channels())
	}
	like, err = s.ExamineLike(t.Context(), &cohort.Request{Settings: cohort.Settings{Cohort: "wider.nii"}}, trained)
	must(t, err)
	if said := fmt.Sprint(like.Roster.Problems); len(like.Cohort.Recordings) > 0 || !strings.Contains(said, "where 5 × 4 × 2 are expected") {
		t.Errorf("an image on another grid gives %s", said)
	}
}
