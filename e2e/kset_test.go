package e2e

import (
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

func TestTheReferenceKSetCompletesUntilItsLinksAreGone(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	got := l.run(referenceStudy(t, "kset-completion.yaml"))
	pruned := l.estimate(got, results.Condition{Variant: "main", Damage: "prune", Level: 1, Repair: results.None}, "response")
	if healthy := got.healthy("main", "response"); healthy != 1 || pruned != 0 {
		t.Errorf("the response is %g when healthy and %g with every link pruned, want 1 and 0", healthy, pruned)
	}
}

func TestChaosGivesTheSameDigestWithoutKernelsAndAfterAKill(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.write("chaos.yaml", `
replicates: 4
model: {kind: kset, circuit: kiii, weights: chaotic, step_ms: 0.25}
task: {kind: response, stimulus: [{ms: 1, input: 1}, {ms: 6000}]}
damage: [{kind: scramble, levels: [0.01, 0.02]}]
sweep: {model.cells: [1, 8]}`)
	want := l.fresh("chaos.yaml")
	if exponent := want.healthy("model.cells=1", "lyapunov"); exponent <= 5 {
		t.Fatalf("the Lyapunov exponent is %g per second, so this is not chaos", exponent)
	}
	l.wantSameResults(l.withEnv("GODEBUG=cpu.avx512f=off,cpu.avx2=off,cpu.fma=off").fresh("chaos.yaml"), want)
	run := l.startRun("chaos.yaml")
	run.reaches(func() bool { return len(l.objects("trials")) > 0 })
	run.kill()
	resumed := l.run("chaos.yaml")
	if l.wantSameResults(resumed, want); resumed.Blocks.Reused == 0 || resumed.Blocks.Computed == 0 {
		t.Errorf("blocks are %+v, so the kill did not come midway", resumed.Blocks)
	}
}

func TestFaultyCircuitsAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	for model, cause := range map[string]string{
		"integrator: delta, step_ms: 3":                                               "too coarse for the delta operator to be stable",
		"circuit: loop, components: [{name: loop, parts: [{name: inner, of: loop}]}]": "the component loop is recursive",
		"circuit: pair, components: [{name: pair, parts: [{name: a, of: kii}, {name: b, of: kii}], links: [{from: a.E1, to: b.E9, weight: 1}]}]": `there is no port "b.E9"`,
	} {
		l := emptyLab(t)
		l.write("faulty.yaml", "task: response\nmodel: {kind: kset, "+model+"}")
		p := l.start("run", "faulty.yaml")
		if p.exits(2); !strings.Contains(p.String(), "faulty.yaml:2: model.") || !strings.Contains(p.String(), cause) {
			t.Errorf("want the line and %q in:\n%s", cause, p)
		}
	}
}

func TestOjasRuleCouplesTheExamplesPair(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.start("init", "kset-oja").succeeds()
	got := l.run("kset-oja.yaml")
	for _, integrator := range []string{"delta", "rk4"} {
		amplitude := func(learning string) float64 {
			return got.healthy("model.integrator="+integrator+",model.learning="+learning, "amplitude")
		}
		if coupled, apart := amplitude("{rule:oja,rate:0.2}"), amplitude("none"); coupled < 1.1*apart {
			t.Errorf("%s: the mean amplitude is %g with learning and %g without", integrator, coupled, apart)
		}
	}
}
