package e2e

import (
	"math"
	"strings"
	"testing"
)

func TestSimulatedSignalsReadBackFromEDF(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.write("small.yaml", `
name: small
replicates: 2
model: {kind: kset, circuit: kii, integrator: rk4, step_ms: 0.25}
task: {kind: response, stimulus: [{ms: 1000, input: 1}, {ms: 250}]}
damage: {kind: prune, levels: [0.5]}
`)
	l.run("small.yaml")
	healthy, _ := l.exported("--out signals/healthy.edf")
	got := l.inspect("signals/healthy.edf")
	if len(got.Channels) != 4 || got.Channels[0].Name != "E1" || got.Channels[0].Rate != 1000 || got.Channels[0].Samples != 1250 {
		t.Fatalf("the channels are %+v", got.Channels)
	}
	// This is the sum of |E1| at each ms, by SciPy's DOP853 at a tolerance of 1e-11.
	if sum, want := got.Channels[0].SumAbs, 755.12; math.Abs(sum-want) > 2e-3*want {
		t.Errorf("the magnitudes of E1 sum to %g, want %g", sum, want)
	}
	if a := got.Annotations; len(a) != 3 || !strings.HasPrefix(a[0].Text, "Simulated") || a[2].Onset != 1 || a[2].Duration != 0.25 {
		t.Errorf("the annotations are %+v", a)
	}
	if header := healthy[:256*6]; strings.Count(header, "a.u.") != 4 || strings.Contains(header, "uV") {
		t.Errorf("the units are wrong in %q", header)
	}
	first, _ := l.exported("--level 0.5 --out pruned.edf")
	second, _ := l.exported("--level 0.5 --replicate 1 --out pruned.edf")
	if first == healthy || first == second {
		t.Error("the condition or the replicate makes no difference")
	}
	l.startExport("--out pruned.edf").fails(2, "already exists")
}

func TestOtherFamiliesHaveNoSignals(t *testing.T) {
	t.Parallel()
	exportLab(t).startExport("--out signals.edf").fails(2, "only a kset model simulates signals.*this one is hopfield")
}
