package genes_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/genes"
)

var baseline = engine.Factors{Tau: 1, Threshold: 1, AMPAR: 1, NMDAR: 1, GABRA: 1, GABRB: 1}

func resolve(text string) (*genes.Settings, error) {
	document, err := settings.Parse("study.yaml", []byte("genes: "+text))
	if err != nil {
		return nil, err
	}
	s := &genes.Settings{}
	if err := document.Decode("genes", s); err != nil {
		return nil, err
	}
	return s, s.Resolve()
}

func build(t *testing.T, text string) *genes.Network {
	t.Helper()
	s, err := resolve(text)
	expect.Must(t, err)
	network, err := s.Build(nil, nil, nil, 1, strings.Contains(text, "receptors"))
	expect.Must(t, err)
	return network
}

func clamp(t *testing.T, network *genes.Network, name string, expression float64) *genes.State {
	t.Helper()
	gene, err := damage.FindGene(name, network.Names())
	expect.Must(t, err)
	return network.Start([]damage.GeneClamp{{Gene: gene, Expression: expression}})
}

// after returns the first group's factors after a reset and some updates at one firing rate.
func after(state *genes.State, updates int, rate float64) engine.Factors {
	_, count := state.Groups()
	factors := make([]engine.Factors, count)
	state.Reset(factors)
	for range updates {
		state.Update(slices.Repeat([]float64{rate}, count), factors)
	}
	return factors[0]
}

func target(drive float64) float64 { return 2 / (1 + math.Exp(-drive)) }

func TestBaselineIsAFixedPoint(t *testing.T) {
	for _, name := range []string{"alzheimers", "receptors"} {
		if got := after(build(t, name).Start(nil), 50, 0.3); got != baseline {
			t.Errorf("%s drifts to %+v", name, got)
		}
	}
}

func TestExpressionApproachesItsTargetGeometrically(t *testing.T) {
	for _, updates := range []int{0, 1, 7, 40} {
		want := target(1.5) + (1-target(1.5))*math.Pow(0.9, float64(updates))
		const gene = "list: [{name: g, bias: 1.5, controls: tau}]}"
		expect.Near(t, "within a sample", after(build(t, "{settle: 0, "+gene).Start(nil), updates, 0).Tau, want, 1e-12)
		expect.Near(t, "by settling", after(build(t, "{settle: "+settings.Number(float64(updates))+", "+gene).Start(nil), 0, 0).Tau, want, 1e-12)
	}
}

func TestGenesUpdateTogether(t *testing.T) {
	state := build(t, "{settle: 0, rate: 1, list: [{name: a, bias: 1}, {name: b, controls: tau, regulated_by: [{gene: a, weight: -2}]}]}").Start(nil)
	expect.AllNear(t, "b", []float64{after(state, 1, 0).Tau, after(state, 2, 0).Tau}, []float64{1, target(-2 * (target(1) - 1))}, 1e-12)
}

func TestFeedbackIsRelativeToTheReferenceRateAndEndsWithTheSample(t *testing.T) {
	s, err := resolve("{rate: 1, reference_rate: 20, list: [{name: g, feedback: 0.5, controls: threshold}]}")
	expect.Must(t, err)
	network, err := s.Build(nil, nil, nil, 0.5, false) // so 20 Hz is 0.01 spikes a step
	expect.Must(t, err)
	state := network.Start(nil)
	got := []float64{after(state, 1, 0.01).Threshold, after(state, 1, 0.03).Threshold, after(state, 0, 0).Threshold, after(network.Start(nil), 0, 0).Threshold}
	expect.AllNear(t, "threshold", got, []float64{1, target(1), 1, 1}, 1e-12)
}

func TestOscillatorFollowsItsSine(t *testing.T) {
	state := build(t, "tau-oscillator").Start(nil)
	for _, updates := range []int{6, 0, 19, 50} {
		expect.Near(t, "τ", after(state, updates, 0).Tau, 1+0.75*math.Sin(2*math.Pi*float64(updates)/25), 1e-12)
	}
	expect.Near(t, "τ without the gene", after(clamp(t, build(t, "tau-oscillator"), "oscillator", 0), 6, 0).Tau, 0.05, 0)
}

func TestEachReceptorGeneSetsItsFactor(t *testing.T) {
	network := build(t, "receptors")
	for name, want := range map[string][6]float64{
		"AMPAR": {1, 1, 0, 1, 1, 1}, "NMDAR": {1, 1, 1, 0, 1, 1}, "GABRA": {1, 1, 1, 1, 0, 1}, "GABRB": {1, 1, 1, 1, 1, 0},
		"PV": {1, 1, 1, 1, 0, 1}, "SCN": {1, 20, 1, 1, 1, 1}, "KCN": {1, 0.5, 1, 1, 1, 1}, "CLC": {1, 0.5, 1, 1, 1, 1},
	} {
		f := after(clamp(t, network, name, 0), 30, 0)
		expect.AllNear(t, name, []float64{f.Tau, f.Threshold, f.AMPAR, f.NMDAR, f.GABRA, f.GABRB}, want[:], 1e-12)
	}
}

// steadyExcitation solves the Alzheimer's network by plain iteration, with APP held if app is not NaN.
func steadyExcitation(bias, app float64) (excitation, steadyAPP float64) {
	var APP, abeta, trkA, p75, m, alpha7, ache, il1 float64 // each less 1
	next := func(drive float64) float64 { return target(drive) - 1 }
	for range 200 {
		if APP = next(bias + il1/2); !math.IsNaN(app) {
			APP = app - 1
		}
		abeta = next((APP - m) / 2)
		il1, p75, ache = next(abeta/2), next(abeta/2), next(abeta/2)
		trkA = next(-p75 / 2)
		m, alpha7 = next((trkA-ache)/2), next((trkA-abeta)/2)
	}
	return 1 + (m+alpha7)/2, 1 + APP
}

func TestDiseaseHasSettledBeforeTheFirstStep(t *testing.T) {
	network := build(t, "{network: alzheimers, list: [{name: app, bias: 1}]}")
	want, app := steadyExcitation(1, math.NaN())
	factors := after(network.Start(nil), 0, 0)
	expect.AllNear(t, "excitation", []float64{factors.AMPAR, factors.NMDAR}, []float64{want, want}, 1e-6)
	if t.Logf("excitation %g, APP %g", want, app); want >= 1 {
		t.Errorf("disease raises excitation to %g", want)
	}
	halved, _ := steadyExcitation(1, app/2)
	expect.Near(t, "with half of APP", after(clamp(t, network, "APP", 0.5), 0, 0).AMPAR, halved, 1e-6)
	for _, phrase := range []string{"without diagnostic meaning", "APP had a bias of 1", "No path leads from TNF to", "steady expression"} {
		if !strings.Contains(network.Describe(), phrase) {
			t.Errorf("%q is missing from: %s", phrase, network.Describe())
		}
	}
}

func TestListChangesBuiltInLinksUnderPlainSpellings(t *testing.T) {
	network := build(t, `{network: alzheimers, list: [{name: APP, bias: 1}, {name: alpha7}, {name: M1-M3}, {name: abeta, regulated_by: [{gene: app, weight: 0}]}]}`)
	if got := after(network.Start(nil), 0, 0); got != baseline || len(network.Names()) != 11 {
		t.Errorf("without its link to Aβ, APP gives %+v among %v", got, network.Names())
	}
}

func TestANetworkThatNeverSettlesSaysSo(t *testing.T) {
	network := build(t, "{rate: 1, list: [{name: g, bias: 1, controls: tau, regulated_by: [{gene: g, weight: -10}]}]}")
	if !strings.Contains(network.Describe(), "did not become steady") {
		t.Error(network.Describe())
	}
}

func TestPlotShowsSettlingAndTheLastSample(t *testing.T) {
	state := build(t, "{network: alzheimers, settle: 20, list: [{name: APP, bias: 1}]}").Start(nil)
	after(state, 9, 0)
	after(state, 4, 0)
	lines := state.Plot().Lines
	if first := lines[0]; len(lines) != 6 || first.Name != "APP" || len(first.Y) != 25 || first.X[0] != -2 || first.X[24] != 0.4 || first.Y[0] != 1 || !slices.IsSorted(first.Y) {
		t.Errorf("got %+v", lines)
	}
	state = build(t, "{network: tau-oscillator, every: 1}").Start(nil)
	after(state, 5000, 0)
	line := state.Plot().Lines[0]
	if len(line.Y) > 512 || line.X[len(line.X)-1] < 4.9 {
		t.Fatalf("a long sample gives %d points up to %g s", len(line.Y), line.X[len(line.X)-1])
	}
	for i, seconds := range line.X {
		expect.Near(t, "thinned trace", float64(line.Y[i]), 1+0.75*math.Sin(2*math.Pi*float64(seconds)/2.5), 1e-5)
	}
}

func TestResolvingTwiceChangesNothing(t *testing.T) {
	const text = "{network: alzheimers, list: [{name: abeta, regulated_by: [{gene: NGF, weight: 1}]}]}"
	once, _ := resolve(text)
	twice, _ := resolve(text)
	if expect.Must(t, twice.Resolve()); !reflect.DeepEqual(once, twice) {
		t.Errorf("%+v became %+v", once, twice)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for text, phrase := range map[string]string{
		"{every: 5}": "name a network",
		"{network: alzheimers, list: [{name: APPP, bias: 1}]}":                     `list.0.name: "APPP" is not a gene of this network; did you mean "APP"?`,
		"{list: [{name: APP, bias: 1}]}":                                           "name its network too",
		"{network: alzheimers, list: [{name: Aβ}, {name: abeta}]}":                 "list.1.name: abeta is listed twice",
		"{list: [{name: g, controls: tau, regulated_by: [{gene: h, weight: 1}]}]}": "list.0.regulated_by.0.gene",
		"receptors":                              "NMDAR controls nmdar",
		"{network: tau-oscillator, every: 1250}": "cannot follow the rhythm",
	} {
		s, err := resolve(text)
		if err == nil {
			_, err = s.Build(nil, nil, nil, 1, false)
		}
		expect.Refused(t, err, phrase)
	}
	s, _ := resolve("tau-oscillator")
	_, err := s.Build(nil, nil, nil, 1, true)
	expect.Refused(t, err, "no membrane time constant")
}
