package damage

// kind is one way of damaging a network.
type kind struct {
	axis     string
	harmless float64
	// most is the largest level, and whole says that levels are counts.
	most  float64
	whole bool
	// progressive kinds act at every step; the others act once, before the first.
	progressive bool
	// ladder runs from mild to severe, and is where a search for levels starts.
	ladder   []float64
	describe func(*Entry) string
	// check, if set, refuses an entry that could not have its effect on this layout.
	check func(*Entry, Layout) error
	new   func(*Entry, Layout) mechanism
	// bytesEach is the memory that it takes for each synapse.
	bytesEach int
}

// The kinds of damage.
const (
	Prune       = "prune"
	NeuronLoss  = "neuron-loss"
	Randomise   = "randomise"
	Scramble    = "scramble"
	Ageing      = "ageing"
	Decay       = "decay"
	Sensitivity = "sensitivity"
	KnockOut    = "knock-out"
	OverExpress = "over-express"
)

var shares = []float64{0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 0.995}

var kinds = map[string]kind{
	Prune: {
		axis: "Share of synapses pruned", most: 1, ladder: shares,
		describe: describePruning, check: checkPruning, new: newPruning, bytesEach: 4,
	},
	NeuronLoss: {
		axis: "Share of neurons lost", most: 1, ladder: shares,
		describe: describeNeuronLoss, check: checkNeuronLoss, new: newNeuronLoss,
	},
	Randomise: {
		axis: "Weights randomised", most: 1 << 31, whole: true,
		ladder:   []float64{1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 3e5, 1e6, 3e6, 1e7},
		describe: describeRandomising, check: checkRandomising, new: newRandomising, bytesEach: 12,
	},
	Scramble: {
		axis: "Scrambling σ", most: 1, progressive: true, ladder: []float64{0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1},
		describe: describeScrambling, new: newScrambling, bytesEach: 8,
	},
	Ageing: {
		axis: "Disease: added growth of σ per step", most: 1, progressive: true,
		ladder:   []float64{1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1},
		describe: describeAgeing, check: checkAgeing, new: newScrambling, bytesEach: 8,
	},
	Decay: {
		axis: "Decay factor D", harmless: 1, most: 1, progressive: true,
		ladder:   []float64{0.9999, 0.999, 0.997, 0.99, 0.97, 0.9, 0.8, 0.65, 0.5, 0.35, 0.2, 0.1, 0.03},
		describe: describeDecay, check: checkDecay, new: newDecay,
	},
	Sensitivity: {
		axis: "Sensitivity, relative to healthy", harmless: 1, most: 1000, ladder: []float64{0.9, 0.75, 0.5, 0.35, 0.2, 0.1, 0.05, 0.02},
		describe: describeSensitivity, check: checkSensitivity, new: func(*Entry, Layout) mechanism { return sensitivity{} },
	},
	KnockOut: {
		axis: "Share of expression removed", most: 1, ladder: []float64{0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 1},
		describe: describeKnockOut, check: checkClamping, new: newClamping,
	},
	OverExpress: {
		axis: "Expression, relative to undamaged", harmless: 1, most: 10, ladder: []float64{1.1, 1.25, 1.5, 2, 3, 5, 10},
		describe: describeOverExpression, check: checkClamping, new: newClamping,
	},
}
