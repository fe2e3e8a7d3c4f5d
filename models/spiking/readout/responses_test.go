package readout

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

func TestRidgeAveragesLogCountsInBins(t *testing.T) {
	r := empty(t, Settings{BinSteps: 2}, Shape{Cases: 1, Neurons: 2, Steps: 5})
	r.Add(0, sample(2, []uint32{0}, []uint32{0, 1}, nil, []uint32{1}, []uint32{0}))
	r.Add(0, sample(2, []uint32{0}))
	r.Add(0, sample(2))
	expectClose(t, "features", r.Vectors().Values, math.Log(6)/3, math.Ln2/3, 0, math.Ln2/3, math.Ln2/3, 0)
	for evoked, want := range map[bool]int{false: 3, true: 9} {
		if got := empty(t, Settings{}, Shape{Cases: 1, Neurons: 3, Steps: 20, Evoked: evoked}).Vectors().Width; got != want {
			t.Errorf("evoked %t: width %d", evoked, got)
		}
	}
}

func TestTheNumberOfSamplesLeavesNoTraceInAMean(t *testing.T) {
	r := empty(t, Settings{}, Shape{Cases: 2, Neurons: 1, Steps: 2})
	for i := range 100 {
		r.Add(min(i, 1), sample(1, []uint32{0}, []uint32{0}))
	}
	if v := r.Vectors().Values; v[0] != v[1] {
		t.Errorf("means %v", v)
	}
}

// sparseCube gives each of two unbalanced classes a more active half, at about 3% firing.
func sparseCube(t *testing.T, kind string) (r *Responses, classes []int) {
	stream, reused := newStream(), &engine.Activity{Neurons: 200}
	r = empty(t, Settings{Kind: kind}, Shape{Cases: 32, Neurons: 200, Steps: 400, SamplesPerCase: 2})
	for which := range 32 {
		classes = append(classes, which%4/3)
		for i := range 2 {
			a := noise(&stream, 200, 400-10*i, func(neuron int) float64 { return [2]float64{0.05, 0.01}[(neuron+classes[which])%2] })
			reused.Fired, reused.Ends = append(reused.Fired[:0], a.Fired...), append(reused.Ends[:0], a.Ends...)
			r.Add(which, reused)
		}
	}
	return r, classes
}

func TestDefaultsClassifyASparseCubeAndOutliveTheirResponses(t *testing.T) {
	for _, kind := range kinds {
		fitted, classes := sparseCube(t, kind)
		c := fitted.Fit(first(16), classes, 2, newStream())
		before := probabilities(t, c, fitted, 31, 2)
		fitted.Clear()
		other, _ := sparseCube(t, kind)
		expectClose(t, kind, probabilities(t, c, other, 31, 2), before...)
		correct, grades := 0, map[float64]bool{}
		for which := 16; which < 32; which++ {
			p := probabilities(t, c, other, which, 2)
			if grades[p[0]] = true; decision(p) == classes[which] {
				correct++
			}
		}
		if correct < 15 || len(grades) < 12 {
			t.Errorf("%s: %d of 16 correct, in %d grades", kind, correct, len(grades))
		}
		fitted.Add(0, sample(200, nil, nil))
		probabilities(t, c, fitted, 0, 2)
	}
}

func TestASilentCubeFavoursNoClass(t *testing.T) {
	for _, kind := range kinds {
		r := respond(t, Settings{Kind: kind}, slices.Repeat([]*engine.Activity{sample(5, make([][]uint32, 30)...)}, 7)...)
		classes := []int{0, 0, 0, 0, 0, 1, 1}
		expectClose(t, kind, probabilities(t, r.Fit(first(6), classes, 2, newStream()), r, 6, 2), 0.5, 0.5)
		if p := probabilities(t, r.Fit(first(6), classes, 3, newStream()), r, 6, 3); p[2] > p[0] {
			t.Errorf("%s favours a class that it never saw: %v", kind, p)
		}
	}
}

func TestVectorsRestoreResponses(t *testing.T) {
	for _, kind := range kinds {
		r, classes := sparseCube(t, kind)
		if hasVectors := r.Vectors().Width > 0; hasVectors != (kind == Ridge || kind == DeSNN) {
			t.Fatalf("%s has width %d", kind, r.Vectors().Width)
		} else if !hasVectors {
			continue
		}
		restored := empty(t, r.settings, r.shape)
		restored.SetVectors(r.Vectors())
		want := probabilities(t, r.Fit(first(16), classes, 2, newStream()), r, 20, 2)
		r.Clear()
		expectClose(t, kind, probabilities(t, restored.Fit(first(16), classes, 2, newStream()), restored, 20, 2), want...)
	}
}

func decode(text string) (Settings, error) {
	var study struct {
		Readout Settings `json:"readout"`
	}
	document, err := settings.Parse("study.yaml", []byte("readout: "+text))
	if err == nil {
		err = document.Decode("", &study)
	}
	if err == nil {
		err = study.Readout.Resolve()
	}
	return study.Readout, err
}

func TestSettingsResolveOnceAndDescribeThemselves(t *testing.T) {
	for text, phrase := range map[string]string{
		"{bin_steps: 4}": "bins of 4 steps", "ridge": "penalty 1 ", "esnn": "distance of 0.6",
		"{kind: desnn, drift: 0}": "drift 0 up", "desnn-m": "0.7 of its own", "{kind: span, span: {epochs: 7}}": "7 epochs",
	} {
		s, err := decode(text)
		again, _ := decode(text)
		if err != nil || again.Resolve() != nil || !reflect.DeepEqual(s, again) || !strings.Contains(s.Describe(), phrase) {
			t.Errorf("%s: %v, %+v, %s", text, err, again, s.Describe())
		}
	}
	for text, phrase := range map[string]string{
		"{mod: 0.9}": "no mod", "{kind: esnn, drift: 0.1}": "drift", "{kind: span, span: {targets: [0.5, 0.2]}}": "later",
	} {
		if _, err := decode(text); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestHugeShapesAreRefusedWithAdvice(t *testing.T) {
	for kind, advice := range map[string]string{Ridge: "bin_steps", DeSNN: "fewer neurons", ESNN: "choose ridge", SPAN: "choose ridge"} {
		s, _ := decode(kind)
		_, err := NewResponses(&s, Shape{Cases: 1000, Neurons: 1e6, Steps: 80, SamplesPerCase: 1, Evoked: true})
		if err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func BenchmarkReadouts(b *testing.B) {
	stream := newStream()
	var samples []*engine.Activity
	var classes []int
	for i := range 65 {
		samples, classes = append(samples, noise(&stream, 1524, 400, func(int) float64 { return 0.03 })), append(classes, i%2)
	}
	for _, kind := range kinds {
		r := respond(b, Settings{Kind: kind}, samples...)
		b.Run(kind+"/fit", func(b *testing.B) {
			for b.Loop() {
				c := r.Fit(first(52), classes, 2, stream)
				for which := 52; which < 65; which++ {
					probabilities(b, c, r, which, 2)
				}
			}
			b.ReportMetric(r.settings.Seconds(r.shape)*1e9, "estimated-ns/op")
		})
		b.Run(kind+"/add", func(b *testing.B) {
			for b.Loop() {
				r.Clear()
				for which, a := range samples {
					r.Add(which, a)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(samples)), "ns/sample")
		})
	}
}
