package rhythm

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/recording"
)

func tone(hz, amplitude, durationMS, stepMS float64) []float64 {
	trace := make([]float64, int(durationMS/stepMS))
	for i := range trace {
		trace[i] = amplitude * math.Sin(2*math.Pi*hz*float64(i+1)*stepMS/1000)
	}
	return trace
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}

func TestMeasureFindsATone(t *testing.T) {
	for _, stepMS := range []float64{0.01, 0.1, 0.3} {
		for _, hz := range []float64{20.3, 43.08, 66.35, 73, 240.5, 830} {
			trace := tone(hz, 2, 500, stepMS)
			for i := range trace {
				trace[i] += 6
			}
			s := Measure([][]float64{trace}, stepMS)
			near(t, "the frequency", s.Frequency, hz, 0.01)
			near(t, "the amplitude", s.Amplitude, math.Sqrt2, 0.01)
		}
	}
}

func TestBandsHoldTheirTonesPower(t *testing.T) {
	for band, hz := range []float64{2.5, 6, 10.5, 21, 90} {
		s := Measure([][]float64{tone(hz, 1, 8000, 0.1), tone(hz, 3, 8000, 0.1)}, 0.1)
		for i, power := range s.Bands {
			want := 0.0
			if i == band {
				want = (0.5 + 4.5) / 2
			}
			near(t, bands[i].name, power, want, 0.075) // the window's main lobe is wider than delta
		}
		if len(s.Values()) != len(Metrics()) {
			t.Fatal("values and metrics differ in number")
		}
	}
}

func TestRestAndDriftHaveNoFrequency(t *testing.T) {
	drift := make([]float64, 5000)
	for i := range drift {
		drift[i] = float64(i) / 5000
	}
	for _, trace := range [][]float64{nil, {1}, {1, 2}, slices.Repeat([]float64{7}, 5000), tone(60, 1e-8, 500, 0.1), drift} {
		s := Measure([][]float64{trace}, 0.1)
		if s.Frequency != 0 || slices.ContainsFunc(s.Values(), math.IsNaN) {
			t.Errorf("%d samples give %+v", len(trace), s)
		}
	}
}

func TestALongTraceKeepsItsEnvelope(t *testing.T) {
	plots := Plots([]string{"E1"}, [][]float64{tone(80, 1, 10_000, 0.1)}, 0.1, 50_000)
	for _, plot := range plots {
		if points := len(plot.Lines[0].Y); points == 0 || points > maxPoints {
			t.Errorf("%s has %d points", plot.Title, points)
		}
	}
	for _, y := range plots[0].Lines[0].Y { // plain sampling would meet this tone at one phase
		near(t, "an extreme", math.Abs(float64(y)), 1, 0.01)
	}
}

func TestRecordingKeepsTimeAndDropsWhatWouldAlias(t *testing.T) {
	for _, stepMS := range []float64{0.1, 0.13, 0.25} {
		traces := [][]float64{tone(66, 1, 1000, stepMS), tone(940, 1, 1000, stepMS)}
		m, err := Recording([]string{"L1[0].E1", "a name too long for EDF"}, traces, stepMS, []recording.Annotation{{Onset: 0.5, Text: "on"}})
		if err != nil {
			t.Fatal(err)
		}
		for n := 20; n < 980; n++ {
			near(t, "the slow tone", float64(m.Samples[0][n]), math.Sin(2*math.Pi*66*float64(n)/1000), 3e-3)
			near(t, "the fast tone", float64(m.Samples[1][n]), 0, 3e-3)
		}
		if c := m.Head.Channels; len(m.Samples[0]) != 1000 || c[0].Name != "L1[0].E1" || c[1].Name != "#2" || len(m.Head.Annotations) != 3 {
			t.Errorf("%d samples under %+v", len(m.Samples[0]), m.Head)
		}
	}
}
