package engine

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/settings"
)

func configOf(text string) (Config, error) {
	var keys struct {
		Neuron    NeuronSettings     `json:"neuron"`
		ShortTerm *ShortTermSettings `json:"short_term"`
		STDP      *STDPSettings      `json:"stdp"`
	}
	document, err := settings.Parse("study.yaml", []byte(text))
	if err == nil {
		err = document.Decode("", &keys)
	}
	c := Config(keys)
	if err == nil {
		err = c.Resolve()
	}
	return c, err
}

func TestSettingsResolveOnceAndDescribeThemselves(t *testing.T) {
	for text, want := range map[string]string{
		"neuron: {kind: lif, decay: 0.9375, threshold: 65535.7, refractory: 2}": "decay factor 0.9375 a step, threshold 65535.7",
		"neuron: {refractory: 0}":               "refractory for 0 steps",
		"neuron: {kind: probabilistic, p_c: 0}": "synapse with probability 0 ",
		"neuron: {kind: receptors, gabra: 2}":   "1, 0.75, 6.6 and 0.132",
		"stdp: reward":                          "potentiation 0.0001, depression 0.00015, weights from 0 to 1",
		"short_term: {facilitation_ms: 0}":      "U 0.2, recovery 100 ms, facilitation 0 ms",
	} {
		once, err := configOf(text)
		must(t, err)
		twice, _ := configOf(text)
		must(t, twice.Resolve())
		methods := once.Neuron.Describe()
		if once.STDP != nil {
			methods += once.STDP.Describe()
		}
		if once.ShortTerm != nil {
			methods += once.ShortTerm.Describe()
		}
		if !reflect.DeepEqual(once, twice) || !strings.Contains(methods, want) {
			t.Errorf("%s changes when resolved again, or lacks %q in: %s", text, want, methods)
		}
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"neuron: {decay: 0.9, tau_ms: 10}":                   "neuron.decay: give tau_ms or decay",
		"neuron: {p_c: 0.5}":                                 "the lif neuron has no p_c",
		"neuron: {decay: 1, current: 1}":                     "needs a leak",
		"neuron: {current: -501}":                            "1000 times",
		"neuron: {tau_ms: 1e9}":                              "a million steps",
		"stdp: {potentiation: 1e-9}":                         "stdp.potentiation",
		"stdp: {tau_ms: 2000}":                               "at most 1000 steps",
		"stdp: {max_weight: 8000}":                           "which is 15",
		"stdp: {eligibility_ms: 5}":                          "only kind: reward",
		"short_term: {depression_ms: 0, facilitation_ms: 0}": "nothing changes",
	} {
		_, err := configOf(text)
		refused(t, err, want)
	}
}

func TestBadNetworksAndRunsAreRefused(t *testing.T) {
	two := func(weight float32) *Wiring { return wire(2, 1, synapse{0, 1, weight}, synapse{2, 1, weight}) }
	for want, w := range map[string]*Wiring{
		"neuron 1 could receive": two(-8000), "finite": two(float32(math.NaN())), "leads to neuron 2": wire(2, 0, synapse{0, 2, 1}),
	} {
		_, err := New(w, Config{})
		refused(t, err, want)
	}
	_, err := New(two(100), Config{STDP: &STDPSettings{}})
	refused(t, err, "with STDP the most is 32")
	_, err = New(two(2000), Config{ShortTerm: &ShortTermSettings{}})
	refused(t, err, "could receive")

	e := build(t, two(1), Config{})
	refused(t, e.SetWeights([]float32{1}, nil), "1 weights for 2")
	refused(t, e.SetWeights([]float32{0, 0}, []uint32{2}), "cannot be lost")
	near(t, "the weight after a refusal", weightsOf(e)[0], 1, 0)
	for want, options := range map[string]RunOptions{
		"probe": {Probes: []int{2}}, "forced": {Forced: &encode.Trains{Lines: 3}}, "scaled by -1": {Modulator: &steady{factors: []Factors{{Tau: -1}}}},
	} {
		_, err := e.Run(encode.NewTrains(1, 5), options)
		refused(t, err, want)
	}
	_, err = e.Run(encode.NewTrains(2, 5), RunOptions{})
	refused(t, err, "2 lines")
}

func TestLostNeuronsIgnoreForce(t *testing.T) {
	e, forced := build(t, wire(2, 0), Config{}), spikesAt(2, []int{0}, []int{1})
	must(t, e.SetWeights(nil, []uint32{0}))
	if a := run(t, e, encode.Trains{}, RunOptions{Steps: 2, Forced: &forced}); !slices.Equal(a.Fired, []uint32{1}) {
		t.Errorf("neurons %v fired", a.Fired)
	}
}

func TestActivityOfTrains(t *testing.T) {
	var a Activity
	for _, rate := range []float64{0.5, 0, 1, 0.02} {
		trains, got, want := noise(1, 130, 20, rate), make([]int32, 130), make([]int32, 130)
		ActivityOf(trains, &a)
		a.Clone().AddCounts(got)
		trains.AddCounts(want)
		for step := range a.Steps() {
			if !slices.IsSorted(a.At(step)) || slices.ContainsFunc(a.At(step), func(line uint32) bool { return !trains.Has(step, int(line)) }) {
				t.Errorf("step %d lists %v", step, a.At(step))
			}
		}
		if a.Steps() != 20 || !slices.Equal(got, want) {
			t.Errorf("the counts differ at rate %g", rate)
		}
	}
}
