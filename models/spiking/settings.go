// Package spiking is the family of spiking reservoirs: a cube of neurons that input spikes drive,
// and a readout of its response.
package spiking

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/lesionlab/lesionlab/models/classical"
	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/cube"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
	"github.com/lesionlab/lesionlab/models/spiking/genes"
	"github.com/lesionlab/lesionlab/models/spiking/readout"
	"github.com/lesionlab/lesionlab/models/spiking/single"
)

// Family registers spiking reservoirs.
var Family = family.Family{Kind: "reservoir", Revision: 6, New: func() family.Design { return &design{} }}

const (
	activityTask = "activity"
	recallTask   = "recall"
	classifyTask = "classify"
	generateTask = "generate"
	detectTask   = "detect"
)

type networkSettings struct {
	Kind string `json:"kind" required:"yes" oneof:"reservoir" help:"The model family."`
	cube.Settings
	Neuron    engine.NeuronSettings     `json:"neuron,omitzero" help:"The kind of neuron, and its parameters."`
	ShortTerm *engine.ShortTermSettings `json:"short_term,omitempty" help:"Short-term facilitation and depression. By default there is none."`
	STDP      *engine.STDPSettings      `json:"stdp,omitempty" help:"Lets the cube learn from the training samples before it is frozen. By default it does not; {} takes the default rule."`
	Passes    int                       `json:"passes,omitempty" min:"1" max:"100000" help:"How often STDP sees each training sample. By default once."`
	Genes     *genes.Settings           `json:"genes,omitempty" help:"A gene regulatory network that sets the neurons' parameters."`
	Readout   readout.Settings          `json:"readout,omitzero" help:"What classifies the cube's response. By default ridge regression on spike counts."`
}

type taskSettings struct {
	Kind     string                   `json:"kind" required:"yes" shorthand:"yes" oneof:"activity recall classify generate detect" help:"What the network is asked to do."`
	Spikes   settings.Path            `json:"spikes,omitempty" for:"activity recall" help:"A table with a row for each input spike: sample, step and channel, each from 0. Without it or data, the input is drawn at random."`
	Samples  int                      `json:"samples,omitempty" for:"activity recall" min:"1" max:"10000000" help:"The number of samples. By default those of the table, or 10."`
	Steps    int                      `json:"steps,omitempty" for:"activity recall" min:"1" max:"10000000" help:"The length of a sample. By default that of the table, or 200."`
	Channels int                      `json:"channels,omitempty" for:"activity recall" min:"1" max:"100000" help:"The number of input lines. By default those of the table, or 64."`
	Rate     float64                  `json:"rate,omitempty" for:"activity" above:"0" max:"1" help:"The chance that a line of random input spikes at a step. By default 0.1."`
	Cue      *cueSettings             `json:"cue,omitempty" for:"recall" help:"The part of each sample that is shown. By default half of its channels."`
	Data     *classify.Data           `json:"data,omitempty" for:"activity recall classify" help:"A cohort of recordings or, to classify, a table of cases."`
	Split    *classify.Split          `json:"split,omitempty" for:"classify" help:"How cases are divided into folds."`
	Generate *single.GenerateSettings `json:"generate,omitempty" for:"generate" help:"One SPAN neuron learns to fire at given times."`
	Detect   *single.DetectSettings   `json:"detect,omitempty" for:"detect" help:"One neuron finds a repeating pattern by STDP."`
}

type cueSettings struct {
	Beginning float64 `json:"beginning,omitempty" above:"0" below:"1" help:"Show only this share of the steps, from the start."`
	Channels  float64 `json:"channels,omitempty" above:"0" below:"1" help:"Show only this share of the channels, drawn at random."`
}

type design struct {
	network networkSettings
	task    taskSettings
}

func (d *design) Sections() (model, task any) { return &d.network, &d.task }

func (d *design) Resolve() error {
	if err := d.task.resolve(); err != nil || d.task.hasOneNeuron() {
		return cmp.Or(settings.Under("task", err), d.refuseCube())
	}
	n := &d.network
	if data := d.task.Data; data != nil && data.Table != "" && n.InputSynapses == "" && !n.IsNone() {
		// A table's fields fire only once, so one spike must be able to set off its neighbours.
		n.Wiring.InputGain = cmp.Or(n.Wiring.InputGain, new(3*cmp.Or(n.Neuron.Threshold, 0.5)))
	}
	if err := n.Resolve(); err != nil {
		return err
	}
	if n.IsNone() {
		if d.task.Kind != classifyTask || n.ShortTerm != nil || n.STDP != nil || n.Genes != nil || isSet(n.Neuron) || n.Passes > 0 {
			return settings.Problemf("model.cube", "none leaves only a readout, so it goes with the task classify, and not with neuron, short_term, stdp or genes")
		}
		return settings.Under("model.readout", n.Readout.Resolve())
	}
	config := n.config()
	err := settings.Under("model", config.Resolve())
	if n.Neuron = config.Neuron; n.Genes != nil {
		err = cmp.Or(err, settings.Under("model.genes", n.Genes.Resolve()))
	}
	if n.STDP != nil {
		n.Passes = cmp.Or(n.Passes, 1)
	}
	switch {
	case err != nil:
		return err
	case n.STDP == nil && n.Passes > 0:
		return settings.Problemf("model.passes", "applies only with stdp")
	case d.task.Kind == classifyTask:
		return settings.Under("model.readout", n.Readout.Resolve())
	case isSet(n.Readout):
		return settings.Problemf("model.readout", "applies only to the task classify")
	case n.isRewarded():
		return settings.Problemf("model.stdp.kind", "a reward comes from the readout, so it needs the task classify")
	}
	return nil
}

func (n *networkSettings) config() engine.Config {
	return engine.Config{Neuron: n.Neuron, ShortTerm: n.ShortTerm, STDP: n.STDP}
}

func isSet(section any) bool { return len(settings.Identity(section).(map[string]any)) > 0 }

func (n *networkSettings) isRewarded() bool { return n.STDP != nil && n.STDP.Kind == engine.Rewarded }

func (t *taskSettings) hasOneNeuron() bool { return t.Kind == generateTask || t.Kind == detectTask }

func (d *design) refuseCube() error {
	others := d.network
	if others.Kind = ""; d.task.hasOneNeuron() && (isSet(others) || len(others.Inputs()) > 0) {
		return settings.Problemf("model", "the task %s has a neuron of its own, so model takes only kind", d.task.Kind)
	}
	return nil
}

func (t *taskSettings) resolve() error {
	switch {
	case t.Kind == generateTask:
		t.Generate = cmp.Or(t.Generate, &single.GenerateSettings{})
		return settings.Under("generate", t.Generate.Resolve())
	case t.Kind == detectTask:
		t.Detect = cmp.Or(t.Detect, &single.DetectSettings{})
		return settings.Under("detect", t.Detect.Resolve())
	case t.Kind == classifyTask && t.Data == nil:
		return settings.Problemf("", "the key data is missing")
	case t.Kind == classifyTask:
		t.Split = cmp.Or(t.Split, &classify.Split{})
		return classify.Resolve(t.Data, t.Split, false)
	}
	if t.Kind == recallTask && (t.Cue == nil || *t.Cue == cueSettings{}) {
		t.Cue = &cueSettings{Channels: 0.5}
	}
	switch {
	case t.Data != nil && (t.Spikes != "" || t.Samples+t.Steps+t.Channels > 0 || t.Rate > 0):
		return settings.Problemf("data", "the cohort is the input, so spikes, samples, steps, channels and rate do not apply")
	case t.Data != nil && t.Data.Table != "":
		return settings.Problemf("data.table", "applies only to the task classify; give input spikes as task.spikes")
	case t.Data != nil:
		return settings.Under("data", t.Data.Check())
	case t.Spikes != "" && t.Rate > 0:
		return settings.Problemf("rate", "applies only to random input, not to a table of spikes")
	case t.Spikes == "":
		if t.Samples, t.Steps = cmp.Or(t.Samples, 10), cmp.Or(t.Steps, 200); t.Kind == activityTask {
			t.Rate = cmp.Or(t.Rate, 0.1)
		}
	}
	return nil
}

// Inputs lists the cube's files, those of the genes, and last the task's.
func (d *design) Inputs() []dataset.Input {
	inputs := d.network.Inputs()
	if d.network.Genes != nil {
		inputs = append(inputs, d.network.Genes.Inputs()...)
	}
	if d.task.Data != nil {
		return append(inputs, d.task.Data.Input(*cmp.Or(d.task.Split, &classify.Split{}), cohort.Trains))
	}
	if d.task.Spikes != "" {
		return append(inputs, dataset.Input{Key: "task.spikes", Source: dataset.Source{File: d.task.Spikes}, Recipe: dataset.Recipe{AsRead: true}, Trains: true})
	}
	return inputs
}

// Baselines sets the classical methods beside a classifier, and the same readout without a cube.
func (d *design) Baselines() []family.Baseline {
	if d.task.Kind != classifyTask {
		return nil
	} else if d.network.IsNone() {
		return classical.Baselines(d.task.Data)
	}
	same, _ := json.Marshal(d.network.Readout) // it holds only finite numbers and words
	return classical.Baselines(d.task.Data, family.Baseline{Name: "encoder", Model: fmt.Sprintf("{kind: reservoir, cube: none, readout: %s}", same)})
}
