package e2e

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/lesionlab/lesionlab/infra/formats/nifti"
	"github.com/lesionlab/lesionlab/models/recording"
)

func TestEventsInEEGAreCases(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 6)
	for person := range 6 {
		m := restOf(person)
		for second := 1; second <= 6; second++ {
			m.Head.Annotations = append(m.Head.Annotations, recording.Annotation{Onset: float64(second), Text: []string{"rare", "usual"}[second%2]})
			for i := 0; second%2 == 0 && i < 100; i++ {
				m.Samples[4][200*second+20+i] += float32(300 * math.Sin(float64(i)*math.Pi/10))
			}
		}
		m.Head.Annotations = append(m.Head.Annotations, recording.Annotation{Onset: 7, Text: "cough"}, recording.Annotation{Onset: 8.9, Text: "rare"})
		l.writeEDF(fmt.Sprintf("p%d.edf", person), m)
	}
	l.edit("cohort.yaml", "label: group", "label: event")
	l.start("run", "cohort.yaml").fails(2, `list the events to tell apart.*"cough" "rare" "usual"`)
	got := l.run("cohort.yaml", "--set", "task.data.classes=[usual, rare]")
	rows := l.predictions(got, map[string]string{"variant": "main", "replicate": "0"})
	if len(rows) != 36 || rows[1]["sample"] != "p0.edf at 2.000 s" || rows[1]["label"] != "rare" {
		t.Errorf("want a case for each whole epoch of the two classes, and got %d: %v", len(rows), rows)
	}
	if accuracy := l.estimate(got, healthy("main"), "accuracy"); accuracy < 0.9 {
		t.Errorf("a large evoked response is found with accuracy %g", accuracy)
	}
}

func (l lab) writeImage(name string, volumes int, voxel func(volume, x int) float64) {
	l.Helper()
	image := &recording.Image{Grid: [3]int{6, 4, 2}, Volumes: volumes, RepetitionTime: 2, Affine: [4][4]float64{{3}, {1: 3}, {2: 3}, {3: 1}}}
	voxels := make([]float32, image.Voxels()*volumes)
	for i := range voxels {
		voxels[i] = float32(voxel(i/image.Voxels(), i%6))
	}
	var file bytes.Buffer
	l.must(nifti.Write(&file, image, voxels))
	l.write(name, file.String())
}

func TestImagesAreMaskedAndClustered(t *testing.T) {
	t.Parallel()
	l, noise, manifest := emptyLab(t), rand.New(rand.NewPCG(1, 2)), "path,subject,events\n"
	for person := range 6 {
		l.writeImage(fmt.Sprintf("p%d.nii", person), 40, func(volume, x int) float64 {
			value := 1000 + 2*float64(volume) + noise.NormFloat64()
			if x < 2 && volume/5%2 == 0 { // only these voxels respond to faces
				value += 10
			}
			return value
		})
		manifest += fmt.Sprintf("p%d.nii,s%d,volumes.txt\n", person, person)
	}
	l.write("cohort.csv", manifest)
	l.write("volumes.txt", strings.Repeat(strings.Repeat("face\n", 5)+strings.Repeat("house\n", 5), 4))
	l.writeImage("responding.nii", 1, func(_, x int) float64 { return float64(max(0, 4-x)) })
	l.writeImage("idle.nii", 1, func(_, x int) float64 { return float64(x / 2) })
	l.write("cohort.yaml", strings.Replace(cohortStudy, "label: group", "label: event, classes: [face, house], mask: responding.nii, preprocess: {cluster: 2}", 1))
	if said := l.start("check", "cohort.yaml").succeeds(); !strings.Contains(said, "with 4 channels") {
		t.Errorf("4 × 4 × 2 voxels should make 4 clusters:\n%s", said)
	}
	responding := l.estimate(l.run("cohort.yaml"), healthy("main"), "accuracy")
	idle := l.estimate(l.run("cohort.yaml", "--set", "task.data.mask=idle.nii"), healthy("main"), "accuracy")
	if responding < 0.95 || idle > 0.65 {
		t.Errorf("accuracy is %g with the responding voxels, and %g without", responding, idle)
	}
}

func TestExportedSpikesAgreeWithTheManifest(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 3)
	l.start("encode", "cohort.csv", "--out", "out", "--set", "preprocess.window_s=2").succeeds()
	var stated struct{ Recordings, Samples, Spikes int }
	l.decode(l.read("out/manifest.json"), &stated)
	type spike struct {
		Sample int32   `parquet:"sample"`
		Step   int32   `parquet:"step"`
		Time   float64 `parquet:"time_s"`
	}
	spikes, samples, index := 0, map[string]bool{}, l.read("out/samples.csv")
	for i := range stated.Recordings {
		name := fmt.Sprintf("spikes/%04d.parquet", i+1)
		rows, err := parquet.ReadFile[spike](l.path("out/" + name))
		l.must(err)
		for _, row := range rows {
			if row.Step < 0 || row.Step >= 200 || math.Abs(row.Time-2*float64(row.Sample)-float64(row.Step)/100) > 1e-9 {
				t.Fatalf("%s has %+v, in windows of 2 s at 100 Hz", name, row)
			}
			samples[fmt.Sprintf("p%d.edf,%s,%d,%d,", i, name, row.Sample, 2*row.Sample)] = true
		}
		spikes += len(rows)
	}
	if spikes != stated.Spikes || len(samples) != stated.Samples || stated.Samples != 12 {
		t.Errorf("the files hold %d spikes in %d samples, and the manifest says %+v", spikes, len(samples), stated)
	}
	for sample := range samples {
		if !strings.Contains(index, sample) {
			t.Errorf("samples.csv lacks %s", sample)
		}
	}
}

func TestCheckTellsStudiesManifestsAndRecordingsApart(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 6)
	l.write("study", cohortStudy)
	if said := l.start("check", "study").succeeds(); !strings.HasPrefix(said, "study is valid") {
		t.Errorf("of a study without an extension, check says:\n%s", said)
	}
	l.start("check", "absent").fails(2, "absent: no such file")
	l.start("check", "absent.yaml").fails(2, "absent.yaml: no such file")
	for _, header := range []string{"file,subject", "path,person"} {
		l.write("faulty.csv", header+"\np0.edf,1\np1.edf,2\n")
		l.start("check", "faulty.csv", "--set", "label=group").fails(2, "needs a header with the columns path and subject")
		p := l.start("check", "faulty.csv")
		if p.exits(2); !strings.Contains(p.String(), "needs both the columns path and subject") {
			t.Errorf("with the header %s:\n%s", header, p)
		}
	}
}
