// Package feedforward is the family of perceptrons and multi-layer networks.
//
// Arithmetic is float32. The sensitivity λ is folded into the parameters, since f(λ·w·x) needs no
// λ once the weights are λw; a gradient step of η on w is then one of λ²η.
package feedforward

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/classical"
	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Family registers feed-forward networks.
var Family = family.Family{Kind: "feedforward", Revision: 4, New: newDesign}

const (
	backprop   = "backprop"
	delta      = "delta"
	hebb       = "hebb"
	perceptron = "perceptron"
	regression = "logistic"

	parityTask     = "parity"
	charactersTask = "characters"
	classifyTask   = "classify"
)

type networkSettings struct {
	Kind        string        `json:"kind" required:"yes" oneof:"feedforward" help:"The model family."`
	Hidden      *[]int        `json:"hidden" min:"1" max:"65536" help:"The number of units in each hidden layer. By default [12], or [] for the rules perceptron and logistic."`
	Unit        []int         `json:"unit,omitempty" min:"1" max:"1024" help:"Makes each hidden unit a small network of its own, with these hidden layers."`
	Activation  string        `json:"activation,omitempty" oneof:"logistic tanh relu" help:"The response of hidden units. By default logistic; a file of weights needs it stated."`
	Output      string        `json:"output,omitempty" oneof:"softmax logistic" help:"The response of several output units. By default softmax; a single output is logistic."`
	Rule        string        `json:"rule" oneof:"backprop delta hebb perceptron logistic" help:"The learning rule. Delta and hebb change only the output layer; logistic is L2 logistic regression."`
	Rate        float64       `json:"rate,omitempty" above:"0" max:"10000" help:"η, the learning rate. By default 0.5, or less for wide layers; 0.1 for the perceptron."`
	Epochs      int           `json:"epochs,omitempty" min:"1" max:"10000000" help:"Passes over the training cases. By default 10001 for parity, otherwise 1000; 300 for the perceptron."`
	Batch       int           `json:"batch,omitempty" min:"1" max:"20000000" help:"The number of shuffled cases in each step. By default all of them."`
	Sensitivity float64       `json:"sensitivity" min:"0.001" max:"1000" help:"λ, the steepness of every unit's response."`
	Criterion   float64       `json:"criterion,omitempty" above:"0" below:"1" help:"The training error below which the task counts as learnt, for the metric epochs. By default 0.05."`
	Weights     settings.Path `json:"weights,omitempty" help:"A .safetensors or .npz file with a trained dense network, which is lesioned instead of training one."`
}

type patternSettings struct {
	BuiltIn string `json:"built_in,omitempty" shorthand:"yes" oneof:"letters" help:"The letters a to e, of 6 by 6 pixels."`
	dataset.PatternFiles
	Width  int `json:"width,omitempty" min:"1" max:"1024" help:"Pixels across that pictures are scaled to."`
	Height int `json:"height,omitempty" min:"1" max:"1024" help:"Pixels down that pictures are scaled to."`
}

type taskSettings struct {
	Kind          string           `json:"kind" required:"yes" shorthand:"yes" oneof:"parity characters classify" help:"What the network is asked to do."`
	Bits          int              `json:"bits,omitempty" for:"parity" min:"1" max:"16" help:"The number of inputs. By default 5."`
	Patterns      *patternSettings `json:"patterns,omitempty" for:"characters" help:"What is learnt. By default the letters."`
	Flip          *float64         `json:"flip,omitempty" for:"characters" stage:"evaluate" min:"0" max:"1" help:"The share of pixels flipped in each test copy. By default 0.1."`
	Copies        int              `json:"copies,omitempty" for:"characters" stage:"evaluate" min:"1" max:"10000" help:"The number of test copies of each pattern. By default 20 for the letters, otherwise 1."`
	TrainFraction float64          `json:"train_fraction,omitempty" for:"parity characters" above:"0" max:"1" help:"The share of the patterns that are trained on, redrawn for each replicate. By default all."`
	Data          *classify.Data   `json:"data,omitempty" for:"classify" required:"yes" help:"The table of cases, or the cohort of recordings."`
	Split         *classify.Split  `json:"split,omitempty" for:"classify" help:"How cases are divided into folds."`
}

type design struct {
	network networkSettings
	task    taskSettings
}

func newDesign() family.Design {
	return &design{network: networkSettings{Rule: backprop, Sensitivity: 1}}
}

func (d *design) Sections() (model, task any) { return &d.network, &d.task }

func (d *design) Resolve() error {
	if err := d.network.check(d.task.Kind); err != nil {
		return settings.Under("model", err)
	}
	d.network.fillDefaults(d.task.Kind)
	return settings.Under("task", d.task.resolve(d.network.imported()))
}

func (n *networkSettings) imported() bool { return n.Weights != "" }

// widths returns Hidden, which is a pointer because an empty list differs from an absent one.
func (n *networkSettings) widths() []int {
	if n.Hidden == nil {
		return nil
	}
	return *n.Hidden
}

// isClassical reports whether a rule is a method for single layers, with a procedure of its own.
func isClassical(rule string) bool { return rule == perceptron || rule == regression }

func (n *networkSettings) check(task string) error {
	switch {
	case n.imported() && n.Hidden != nil:
		return settings.Problemf("hidden", "does not go with weights, since the file gives the layers")
	case isClassical(n.Rule) && len(n.widths()) > 0:
		return settings.Problemf("hidden", "rule %s has no hidden layers; leave this key out", n.Rule)
	case len(n.Unit) > 0 && (n.imported() || isClassical(n.Rule) || n.Hidden != nil && len(n.widths()) == 0):
		return settings.Problemf("unit", "applies only to hidden layers that are trained here")
	case isClassical(n.Rule) && n.Sensitivity != 1:
		return settings.Problemf("sensitivity", "does not apply to rule %s", n.Rule)
	case isClassical(n.Rule) && (n.Batch > 0 || n.Output != ""):
		return settings.Problemf("rule", "batch and output do not apply to rule %s", n.Rule)
	case n.Rule == regression && (n.Rate > 0 || n.Epochs > 0 || n.Criterion > 0):
		return settings.Problemf("rule", "logistic regression is solved to convergence, so rate, epochs and criterion do not apply")
	case task == classifyTask && n.Criterion > 0:
		return settings.Problemf("criterion", "applies only to the tasks parity and characters")
	}
	return nil
}

// fillDefaults leaves out the rate, whose default depends on the width of the data.
func (n *networkSettings) fillDefaults(task string) {
	if n.Hidden == nil && !n.imported() && !isClassical(n.Rule) {
		n.Hidden = &[]int{12}
	} else if len(n.widths()) == 0 && !n.imported() {
		n.Hidden = &[]int{} // a nil list would be saved as null, which asks for the default
	}
	if len(n.widths()) > 0 {
		n.Activation = cmp.Or(n.Activation, string(logistic))
	}
	switch {
	case n.Rule == regression:
		return
	case n.Rule == perceptron:
		n.Epochs = cmp.Or(n.Epochs, 300)
	case task == parityTask:
		n.Epochs = cmp.Or(n.Epochs, 10001)
	default:
		n.Epochs = cmp.Or(n.Epochs, 1000)
	}
	if task != classifyTask {
		n.Criterion = cmp.Or(n.Criterion, 0.05)
	}
}

func (t *taskSettings) resolve(imported bool) error {
	switch t.Kind {
	case parityTask:
		t.Bits = cmp.Or(t.Bits, 5)
	case charactersTask:
		t.Patterns, t.Flip = cmp.Or(t.Patterns, &patternSettings{BuiltIn: "letters"}), cmp.Or(t.Flip, new(0.1))
		if t.Patterns.BuiltIn != "" {
			t.Copies = cmp.Or(t.Copies, 20)
		}
		t.Copies = cmp.Or(t.Copies, 1)
		if err := t.Patterns.CheckSource(t.Patterns.BuiltIn != "", t.Patterns.Width, t.Patterns.Height); err != nil {
			return settings.Under("patterns", err)
		}
	case classifyTask:
		if t.Split = cmp.Or(t.Split, &classify.Split{}); t.Data.Target != "" || t.Data.RegressOut {
			return settings.Problemf("data", "target and regress_out need model kind reservoir or classical")
		}
		return classify.Resolve(t.Data, t.Split, imported)
	}
	if t.TrainFraction = cmp.Or(t.TrainFraction, 1); imported && t.TrainFraction < 1 {
		return settings.Problemf("train_fraction", "does not go with model.weights, since which cases trained that network is unknown")
	}
	return nil
}

// Inputs lists the task's data, if it has any, and then the file of weights.
func (d *design) Inputs() []dataset.Input {
	var inputs []dataset.Input
	if d.task.Data != nil {
		inputs = append(inputs, d.task.Data.Input(*d.task.Split, cohort.SpikeCounts))
	}
	if p := d.task.Patterns; p != nil && p.BuiltIn == "" {
		inputs = append(inputs, p.Input("task.patterns", p.Width, p.Height, true))
	}
	if d.network.imported() {
		inputs = append(inputs, dataset.Input{Key: weightsKey, Source: dataset.Source{File: d.network.Weights}, Recipe: dataset.Recipe{AsRead: true}, Trains: true})
	}
	return inputs
}

// Baselines sets logistic regression and the classical methods beside every cross-validated network.
func (d *design) Baselines() []family.Baseline {
	if d.task.Kind != classifyTask || d.task.Split.Folds == 0 && d.task.Split.LeaveOut == "" && d.task.Data.Test == nil {
		return nil
	}
	logistic := family.Baseline{Name: "logistic", Model: "{kind: feedforward, rule: logistic}"}
	isLogistic := d.network.Rule == regression && !d.network.imported()
	return slices.DeleteFunc(classical.Baselines(d.task.Data, logistic), func(b family.Baseline) bool { return isLogistic && b.Model == logistic.Model })
}
