package rhythm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/kset/dynamics"
)

func comparisonOf(t *testing.T, anatomy circuit.Settings, segments ...dynamics.Segment) *Comparison {
	t.Helper()
	c, err := anatomy.Build(0)
	if err != nil {
		t.Fatal(err)
	}
	return &Comparison{Circuit: c, Settings: dynamics.Settings{StepMS: 0.1}, Segments: segments, Integrators: true, Firing: true}
}

func TestTheGateHasItsKnownErrorsAndFrequencies(t *testing.T) {
	plots, err := Compare(t.Context(), comparisonOf(t, circuit.Settings{Circuit: "kii"}, dynamics.Segment{DurationMS: 1000, Input: []float64{1}}))
	if err != nil || len(plots) != 5 {
		t.Fatalf("%d plots, %v", len(plots), err)
	}
	const tenthMS = 3 // its place in the ladder
	for i, want := range []struct{ cost, error float64 }{{1000, 0.29}, {1000, 0.22}, {1000, 4.4e-3}, {4000, 3.1e-7}} {
		line := plots[0].Lines[i]
		near(t, line.Name+"'s cost", float64(line.X[tenthMS]), want.cost, 4)
		near(t, line.Name+"'s error", float64(line.Y[tenthMS]), want.error, want.error/5)
	}
	var delta, hold, extrapolated float64
	_, peaks, _ := strings.Cut(plots[1].Caption, "Peaks: ")
	if _, err := fmt.Sscanf(peaks, "delta operator %f Hz, zero-order hold %f Hz, extrapolated hold %f Hz", &delta, &hold, &extrapolated); err != nil {
		t.Fatalf("%q: %v", peaks, err)
	}
	near(t, "the delta operator's peak", delta, 64.3, 0.06)
	near(t, "the hold's peak", hold, 64.55, 0.06)
	near(t, "the extrapolated hold's peak", extrapolated, 66.3, 0.06)
	if got := plots[2].Lines[1].Y[tenthMS]; got < 3e-3 || got > 27e-3 {
		t.Errorf("asynchronous firing has an error of %g", got)
	}
}

func TestErrorsFallWithTheStepDespiteDelaysAndChaos(t *testing.T) {
	chaotic := circuit.Settings{Circuit: "kiii", Weights: circuit.Weights{Set: "chaotic"}}
	plots, err := Compare(t.Context(), comparisonOf(t, chaotic, dynamics.Segment{DurationMS: 1, Input: []float64{1}}, dynamics.Segment{DurationMS: 200}))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range plots[0].Lines {
		if len(line.Y) < 4 || line.Y[len(line.Y)-1] > line.Y[0]/10 {
			t.Errorf("%s has the errors %v", line.Name, line.Y)
		}
	}
}

func TestCompareIsBounded(t *testing.T) {
	rest := dynamics.Segment{DurationMS: 100}
	if _, err := Compare(t.Context(), comparisonOf(t, circuit.Settings{Circuit: "kii-array", Cells: 450}, rest)); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("a large circuit gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Compare(ctx, comparisonOf(t, circuit.Settings{Circuit: "kii"}, rest)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gives %v", err)
	}
}
