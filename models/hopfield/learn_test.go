package hopfield_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

// learnt returns the synapses of a network for each load.
func learnt(t *testing.T, rule string, patterns [][]float64, loads ...int) [][]float64 {
	t.Helper()
	replicate := studytest.Open(t, studytest.Study{
		Text:   fmt.Sprintf("{model: {kind: hopfield, rule: %s}, task: {patterns: {file: p}, cues: {flip: 0}, stored: %s}}", rule, yamlList(loads)),
		Tables: map[string]*dataset.Table{"p": studytest.Table(nil, patterns...)},
	}.Arm(t), 0)
	synapses := make([][]float64, len(loads))
	for network := range loads {
		for _, weight := range replicate.Weights(network) {
			synapses[network] = append(synapses[network], float64(weight)/float64(len(patterns[0])))
		}
	}
	return synapses
}

func TestWeightsOfTheWorkedExample(t *testing.T) {
	patterns := spelt("++--", "+-+-", "+++-")
	for rule, row := range map[string][]float64{"hebb": {0, 0.25, 0.25, -0.75}, "storkey": {0, 0.25, 0.25, -1}} {
		synapses := learnt(t, rule, patterns, 3)[0]
		expect.AllNear(t, rule, []float64{0, synapses[0], synapses[1], synapses[3]}, row, 0)
		expect.AllNear(t, "reference "+rule, rules[rule](patterns)[0], row, 0)
	}
}

func TestWeightsMatchTheReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	base := randomPatterns(rng, 34, 70)
	sets := map[string][][]float64{
		"repeated and inverted":    {base[0], base[1], base[0], flipped(rng, base[1], 70), base[2]},
		"a sum of others":          spelt("++++--", "++--++", "--++--", "+-+-+-", "+--++-", "-++-+-", "-+-++-"),
		"one bit apart":            {base[0], flipped(rng, base[0], 1), flipped(rng, base[0], 1), flipped(rng, base[0], 2)},
		"dependent, in checkpoint": append(base[:34:34], base[3], flipped(rng, base[7], 70), base[33]),
	}
	// From 32 patterns on, a checkpoint holds what the rule learnt.
	for _, size := range [][2]int{{1, 2}, {5, 36}, {12, 7}, {31, 63}, {32, 64}, {33, 65}, {40, 20}, {64, 64}, {9, 128}, {45, 129}, {35, 200}} {
		sets[fmt.Sprintf("%d patterns of %d", size[0], size[1])] = randomPatterns(rng, size[0], size[1])
	}
	for name, patterns := range sets {
		loads := []int{len(patterns)}
		if len(patterns) > 3 {
			loads = []int{1, len(patterns) / 2, len(patterns)}
		}
		for rule, learn := range rules {
			t.Run(name+"/"+rule, func(t *testing.T) {
				for network, got := range learnt(t, rule, patterns, loads...) {
					for synapse, want := range learn(patterns[:loads[network]]).synapses() {
						if !(math.Abs(got[synapse]-want) <= 1e-7*math.Abs(want)+1e-11) { // float32 precision
							t.Fatalf("load %d, synapse %d: got %g, want %g", loads[network], synapse, got[synapse], want)
						}
					}
				}
			})
		}
	}
}
