// Package kset is the family of Freeman's K-sets: circuits of oscillating neural populations, which
// remember patterns as amplitudes.
package kset

import (
	"cmp"

	"github.com/lesionlab/lesionlab/models/classical"
	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/kset/circuit"
	"github.com/lesionlab/lesionlab/models/kset/dynamics"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Family registers K-sets.
var Family = family.Family{Kind: "kset", Revision: 5, New: func() family.Design { return &design{} }}

const (
	responseTask = "response"
	completeTask = "complete"
	recallTask   = "recall"
	classifyTask = "classify"
)

// These name two sections that are embedded side by side.
type (
	Anatomy     = circuit.Settings
	Integration = dynamics.Settings
)

type networkSettings struct {
	Kind string `json:"kind" required:"yes" oneof:"kset" help:"The model family."`
	Anatomy
	Integration
	Learning learningSettings `json:"learning,omitzero" help:"How the links between cells adapt."`
	Lesion   string           `json:"lesion,omitempty" oneof:"between all" stage:"evaluate" help:"The links that damage reaches: those between cells, or also those within them. By default between, if there are any."`
}

type taskSettings struct {
	Kind       string           `json:"kind" required:"yes" shorthand:"yes" oneof:"response complete recall classify" help:"What the circuit is asked to do."`
	Stimulus   []segment        `json:"stimulus,omitempty" for:"response" help:"The inputs, one after another. By default 1, 0 and 1 for a second each."`
	Compare    []string         `json:"compare,omitempty" for:"response" oneof:"integrators firing" stage:"evaluate" help:"Comparisons to add to the report."`
	Assemblies [][]int          `json:"assemblies,omitempty" for:"complete" required:"yes" min:"0" max:"1000000" help:"The cells of each pattern, counted from 0."`
	CueSize    int              `json:"cue_size,omitempty" for:"complete" min:"1" stage:"evaluate" help:"The number of a pattern's cells that a cue drives. By default half of the smallest."`
	Patterns   *patternSettings `json:"patterns,omitempty" for:"recall" help:"What is learnt. By default the letters."`
	Flip       *float64         `json:"flip,omitempty" for:"recall" min:"0" max:"1" stage:"evaluate" help:"The share of pixels flipped in each cue. By default 0.1."`
	Copies     int              `json:"copies,omitempty" for:"recall" min:"1" max:"10000" stage:"evaluate" help:"The number of cues for each pattern. By default 2."`
	Data       *classify.Data   `json:"data,omitempty" for:"classify" required:"yes" help:"The table of cases."`
	Split      *classify.Split  `json:"split,omitempty" for:"classify" help:"How cases are divided into folds."`
	PresentMS  float64          `json:"present_ms,omitempty" for:"complete recall classify" min:"10" max:"100000" help:"How long each input is held. Amplitudes come from the second half. By default 300."`
	RestMS     float64          `json:"rest_ms,omitempty" for:"complete recall" above:"0" max:"100000" help:"Rest this long between inputs, rather than reset the state."`
	Lyapunov   *bool            `json:"lyapunov,omitempty" stage:"evaluate" help:"Whether to measure the largest Lyapunov exponent, which runs the last input twice more. By default true."`
	Noise      float64          `json:"noise,omitempty" min:"0" max:"100" help:"The SD of the noise on each input in 0.25 ms."`
}

type segment struct {
	MS    float64   `json:"ms" required:"yes" above:"0" max:"10000000" help:"How long it lasts."`
	Input []float64 `json:"input,omitempty" min:"-1000" max:"1000" help:"One value for every input, or one for each. By default 0."`
}

type patternSettings struct {
	BuiltIn string `json:"built_in,omitempty" shorthand:"yes" oneof:"letters" help:"The letters a to e, of 6 by 6 pixels."`
	dataset.PatternFiles
	Width  int `json:"width,omitempty" min:"1" max:"1024" help:"Pixels across that pictures are scaled to."`
	Height int `json:"height,omitempty" min:"1" max:"1024" help:"Pixels down that pictures are scaled to."`
}

type design struct {
	network networkSettings
	task    taskSettings
}

func (d *design) Sections() (model, task any) { return &d.network, &d.task }

func (d *design) Resolve() error {
	n := &d.network
	return cmp.Or(n.Anatomy.Resolve(), n.Integration.Resolve(),
		settings.Under("model.learning", n.Learning.resolve(d.task.Kind)), settings.Under("task", d.task.resolve()))
}

func (t *taskSettings) resolve() error {
	if t.Kind == responseTask {
		if len(t.Stimulus) == 0 {
			t.Stimulus = []segment{{1000, []float64{1}}, {MS: 1000}, {1000, []float64{1}}}
		}
		return nil
	}
	switch t.PresentMS = cmp.Or(t.PresentMS, 300); t.Kind {
	case recallTask:
		t.Patterns, t.Flip, t.Copies = cmp.Or(t.Patterns, &patternSettings{BuiltIn: "letters"}), cmp.Or(t.Flip, new(0.1)), cmp.Or(t.Copies, 2)
		p := t.Patterns
		return settings.Under("patterns", p.CheckSource(p.BuiltIn != "", p.Width, p.Height))
	case classifyTask:
		if t.Split = cmp.Or(t.Split, &classify.Split{}); t.Data.Cohort != "" || t.Data.Target != "" || t.Data.RegressOut {
			return settings.Problemf("data", "a K-set classifies a table; cohort, target and regress_out need model kind reservoir or classical")
		}
		return classify.Resolve(t.Data, t.Split, false)
	}
	return nil
}

func (d *design) Inputs() []dataset.Input {
	if p := d.task.Patterns; p != nil && p.BuiltIn == "" {
		return []dataset.Input{p.Input("task.patterns", p.Width, p.Height, true)}
	}
	if d.task.Data != nil {
		return []dataset.Input{d.task.Data.Input(*d.task.Split, "")}
	}
	return nil
}

// Baselines sets classical methods beside a K-set that classifies.
func (d *design) Baselines() []family.Baseline {
	if d.task.Kind != classifyTask {
		return nil
	}
	baselines := classical.Baselines(d.task.Data)
	for i := range baselines {
		baselines[i].Without = []string{"present_ms", "noise", "lyapunov"}
	}
	return baselines
}
