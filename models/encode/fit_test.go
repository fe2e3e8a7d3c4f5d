package encode

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/settings"
)

func TestResolveIsIdempotentAndDescribed(t *testing.T) {
	for _, kind := range kinds {
		for _, fit := range []bool{false, true} {
			s := resolved(t, Settings{Kind: kind, Fit: fit})
			if again := resolved(t, s); !reflect.DeepEqual(s, again) {
				t.Errorf("%+v became %+v", s, again)
			}
			if text := s.Describe(); strings.Contains(text, "fitted") != fit || strings.Contains(text, "%!") {
				t.Errorf("%+v: %s", s, text)
			}
		}
	}
	want := Settings{Kind: BSA, Threshold: 0.9, Taps: 21, Cutoff: 0.05, Range: []float64{-4, 4}}
	if got := resolved(t, Settings{Kind: BSA}); !reflect.DeepEqual(got, want) {
		t.Errorf("the defaults are %+v", got)
	}
	var names []string
	for _, kind := range []string{Level, BSA, Population} {
		s := resolved(t, Settings{Kind: kind})
		names = append(names, s.LineName(0), s.LineName(13))
	}
	if !slices.Equal(names, []string{"on", "off", "", "", "field 1", "field 4"}) {
		t.Errorf("the lines are %q", names)
	}
}

func TestResolveRefuses(t *testing.T) {
	for _, c := range []struct {
		key      string
		settings Settings
	}{
		{"kind", Settings{Kind: "poisson"}},
		{"threshold", Settings{Threshold: 1}},
		{"threshold", Settings{Kind: BSA, Threshold: 1.5}},
		{"fit", Settings{Kind: StepForward, Threshold: 1, Fit: true}},
		{"fit", Settings{Kind: Population, Range: []float64{0, 1}, Fit: true}},
		{"range", Settings{Range: []float64{4}}},
		{"range", Settings{Range: []float64{0, 4}}},
		{"range", Settings{Kind: BSA, Range: []float64{1, 1}}},
	} {
		if problem, ok := errors.AsType[*settings.Problem](c.settings.Resolve(Level)); !ok || problem.Key != c.key {
			t.Errorf("%+v gives %v, want a problem with %s", c.settings, problem, c.key)
		}
	}
}

func TestFitByFormula(t *testing.T) {
	// The changes are 1, 2, 3 (mean 2, SD 1) and 4, 4 (mean 4, SD 0).
	examples := [][]float32{{0, 1, -1, 2}, {0, 0, 0}, {1, 5, 1}, {9, float32(math.NaN())}, nil}
	fit := func(kind string) Settings { return Fit(resolved(t, Settings{Kind: kind, Fit: true}), examples) }
	if s := fit(Threshold); s.Threshold != (2.5+4)/2 || s.Fit {
		t.Errorf("%+v", s)
	}
	for kind, want := range map[string][]float64{Level: {-5, 5}, Population: {-1, 5}, BSA: {-1, 5}} {
		if got := fit(kind).Range; !slices.Equal(got, want) {
			t.Errorf("%s has the range %v, want %v", kind, got, want)
		}
	}
}

func TestSearchBeatsTheDefaultsAndKeepsWhatIsGiven(t *testing.T) {
	signal := twoSines()
	for _, given := range []Settings{{Kind: StepForward}, {Kind: MovingWindow}, {Kind: MovingWindow, Window: 7}, {Kind: BSA}, {Kind: BSA, Taps: 30}} {
		_, plain := roundTrip(resolved(t, given), signal)
		given.Fit = true
		fitted := Fit(resolved(t, given), [][]float32{signal})
		_, decoded := roundTrip(fitted, signal)
		before, _ := misses(signal, plain)
		after, _ := misses(signal, decoded)
		if after >= before || given.Window != 0 && fitted.Window != given.Window || given.Taps != 0 && fitted.Taps != given.Taps {
			t.Errorf("%+v has an RMSE of %g, against %g unfitted", fitted, after, before)
		}
	}
}

func TestConstantSignalsLeaveTheDefaults(t *testing.T) {
	for _, kind := range kinds {
		for _, examples := range [][][]float32{nil, {{0, 0}, {3, 3}}} {
			if got := Fit(resolved(t, Settings{Kind: kind, Fit: true}), examples); !reflect.DeepEqual(got, resolved(t, Settings{Kind: kind})) {
				t.Errorf("%v gives %+v", examples, got)
			}
		}
	}
}

func TestExcerptsAreBoundedAndMeetEveryBand(t *testing.T) {
	examples := make([][]float32, 4096)
	for i := range examples {
		examples[i] = slices.Repeat([]float32{float32(i % 4)}, 512)
	}
	var values [4]int
	for _, excerpt := range excerpts(examples, searchValues) {
		values[int(excerpt[0])] += len(excerpt)
	}
	if values[0]+values[1]+values[2]+values[3] > searchValues || slices.Min(values[:]) < searchValues/6 {
		t.Errorf("the bands give %v values", values)
	}
}

func BenchmarkFit(b *testing.B) {
	examples := wandering(rand.New(rand.NewPCG(1, 0)), 2560, 400)
	for _, kind := range kinds {
		b.Run(kind, func(b *testing.B) {
			for b.Loop() {
				Fit(resolved(b, Settings{Kind: kind, Fit: true}), examples)
			}
		})
	}
}
