// Package hopfield is the family of Hopfield associative memories.
//
// Weights are held in units of 1/N, where Hebb's are integers. Retrieval always runs on integers:
// 16 bits wide and exact where Hebb's sums fit, otherwise 32 bits wide and rounded once.
package hopfield

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Family registers Hopfield networks.
var Family = family.Family{Kind: "hopfield", Revision: 1, New: newDesign}

// Limits, which the tags below repeat for the values that a study gives directly.
const (
	maxNeurons  = 32768
	maxPatterns = 16000
	maxCues     = 1_000_000
	// Storkey's weights grow by 1 + 2/N with each pattern, which would overflow far past capacity.
	storkeyPatternsPerNeuron = 20
)

const (
	hebb          = "hebb"
	storkey       = "storkey"
	pseudoInverse = "pseudo-inverse"

	matchExact   = "exact"
	matchOverlap = "overlap"
	matchNearest = "nearest"
)

type networkSettings struct {
	Kind        string  `json:"kind" required:"yes" oneof:"hopfield" help:"The model family."`
	Rule        string  `json:"rule" oneof:"hebb storkey pseudo-inverse" help:"The learning rule."`
	Diagonal    bool    `json:"diagonal,omitempty" stage:"evaluate" help:"Keep Hebb's self-connections of P/N, which damage never touches."`
	Update      string  `json:"update" stage:"evaluate" oneof:"async sync" help:"Update neurons one at a time in random order, or all at once."`
	Threshold   float64 `json:"threshold" stage:"evaluate" min:"-1000" max:"1000" help:"θ, subtracted from every field."`
	Temperature float64 `json:"temperature" stage:"evaluate" min:"0" max:"1000" help:"T. Above 0, updates are random and every sweep runs."`
	Sweeps      int     `json:"sweeps" stage:"evaluate" min:"1" max:"10000" help:"The most sweeps that one retrieval takes."`
}

type patternSettings struct {
	BuiltIn string `json:"built_in,omitempty" shorthand:"yes" oneof:"letters" help:"The letters a to e, of 6 by 6 pixels."`
	Random  int    `json:"random,omitempty" min:"1" max:"16000" help:"The number of random patterns, drawn afresh for each replicate."`
	Size    int    `json:"size,omitempty" min:"2" max:"32768" help:"The number of neurons in a random pattern."`
	dataset.PatternFiles
	Width  int `json:"width,omitempty" min:"1" max:"32768" help:"Pixels across: pictures are scaled to it, and other patterns are drawn with it."`
	Height int `json:"height,omitempty" min:"1" max:"32768" help:"Pixels down that pictures are scaled to."`
}

type cueSettings struct {
	Count  int      `json:"count,omitempty" min:"1" max:"1000000" help:"The number of cues, dealt to the patterns in turn. By default one of each noise level for each pattern."`
	Flip   *float64 `json:"flip,omitempty" min:"0" max:"1" help:"The share of a pattern's bits that a cue has flipped. By default 0.1."`
	Pixels []int    `json:"pixels,omitempty" min:"0" max:"32768" help:"Numbers of flipped bits, used in turn. By default 2, 4 and 6 for the letters."`
	dataset.PatternFiles
}

type taskSettings struct {
	Kind       string          `json:"kind" oneof:"recall" help:"What the network is asked to do."`
	Patterns   patternSettings `json:"patterns" required:"yes" help:"What is stored."`
	Stored     []int           `json:"stored,omitempty" stage:"evaluate" min:"1" max:"16000" help:"Loads: store only the first so many patterns, and average the scores over these loads."`
	Cues       cueSettings     `json:"cues" stage:"evaluate" help:"The test patterns: noisy copies of the stored ones, or your own."`
	Match      string          `json:"match" stage:"evaluate" oneof:"exact overlap nearest" help:"When a pattern counts as recovered."`
	MinOverlap float64         `json:"min_overlap,omitempty" stage:"evaluate" above:"0" max:"1" help:"The least overlap that match: overlap accepts. By default 0.9."`
}

type design struct {
	network networkSettings
	task    taskSettings
}

func newDesign() family.Design {
	return &design{
		network: networkSettings{Rule: hebb, Update: "async", Sweeps: 100},
		task:    taskSettings{Kind: "recall", Match: matchExact},
	}
}

func (d *design) Sections() (model, task any) { return &d.network, &d.task }

func (d *design) Resolve() error {
	task := &d.task
	if d.network.Diagonal && d.network.Rule != hebb {
		return settings.Problemf("model.diagonal", "applies only to rule hebb")
	}
	if task.Match == matchOverlap && task.MinOverlap == 0 {
		task.MinOverlap = 0.9
	} else if task.Match != matchOverlap && task.MinOverlap != 0 {
		return settings.Problemf("task.min_overlap", "applies only to match: overlap")
	}
	slices.Sort(task.Stored)
	task.Stored = slices.Compact(task.Stored)
	if err := task.Patterns.check(); err != nil {
		return settings.Under("task.patterns", err)
	}
	return settings.Under("task.cues", task.Cues.resolve(task.Patterns))
}

func (p patternSettings) check() error {
	switch sources := countTrue(p.BuiltIn != "", p.Random > 0, p.Given()); {
	case sources != 1:
		return settings.Problemf("", "give exactly one source of patterns: letters, random, file or folder")
	case (p.Random > 0) != (p.Size > 0):
		return settings.Problemf("size", "random and size go together: the number of patterns and of neurons")
	case p.Folder != "" && (p.Width > 0) != (p.Height > 0):
		return settings.Problemf("width", "give both width and height, or neither")
	case p.Folder == "" && p.Height > 0:
		return settings.Problemf("height", "applies only to a folder of pictures")
	case p.Width*p.Height > maxNeurons:
		return settings.Problemf("width", "%d by %d pixels is more than the limit of %d neurons", p.Width, p.Height, maxNeurons)
	}
	return p.Check()
}

func (c *cueSettings) resolve(patterns patternSettings) error {
	noises := countTrue(c.Flip != nil, len(c.Pixels) > 0)
	switch {
	case noises > 1:
		return settings.Problemf("pixels", "give either flip or pixels, not both")
	case c.Given() && (noises > 0 || c.Count > 0):
		return settings.Problemf("", "count, flip and pixels make cues, so they do not go with a file or folder")
	case c.Given() && patterns.Random > 0:
		return settings.Problemf("", "cues from a file or folder cannot belong to random patterns")
	case c.Folder != "" && patterns.Folder == "":
		return settings.Problemf("folder", "pictures can be cues only for patterns that are pictures too")
	case c.Given():
		if c.OnFrom == nil && (c.File != "") == (patterns.File != "") {
			c.OnFrom = patterns.OnFrom
		}
		if c.File != "" && c.Label == "" {
			c.Label = patterns.Label
		}
	case noises == 0 && patterns.BuiltIn != "":
		c.Pixels = []int{2, 4, 6}
	case noises == 0:
		c.Flip = new(0.1)
	}
	return c.Check()
}

func countTrue(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

func (d *design) Inputs() []dataset.Input {
	var inputs []dataset.Input
	patterns := d.task.Patterns
	if patterns.Given() {
		inputs = append(inputs, patterns.Input("task.patterns", patterns.Width, patterns.Height, true))
	}
	if d.task.Cues.Given() {
		inputs = append(inputs, d.task.Cues.Input("task.cues", patterns.Width, patterns.Height, false))
	}
	return inputs
}
