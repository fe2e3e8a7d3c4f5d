// Package repair describes the treatments that a study tries on damaged networks. Every repair
// also runs on the undamaged network, as its control.
//
// Treatments that teach a network are carried out by its family. The others change only the
// lesion, and are written once, here.
package repair

import (
	"cmp"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
)

// The kinds of repair.
const (
	Retrain    = "retrain"
	Rehearse   = "rehearse"
	LimitLoad  = "limit-load"
	Compensate = "compensate"
	Protect    = "protect"
	Slow       = "slow"
)

// The elements that can be protected or ranked, and the choice that is the control for a ranking.
const (
	Synapses = "synapses"
	Neurons  = "neurons"
	AtRandom = "random"
)

// Entry is one item of a study's repair list.
type Entry struct {
	Kind string `json:"kind" required:"yes" shorthand:"yes" oneof:"retrain rehearse limit-load compensate protect slow" help:"The treatment."`
	Name string `json:"name,omitempty" help:"What results call this entry. By default its kind and options."`

	Rule     string   `json:"rule,omitempty" for:"retrain" help:"Another of the family's learning rules, to use on the surviving synapses."`
	Frozen   bool     `json:"frozen,omitempty" for:"retrain" help:"Leave randomised weights as they are, and retrain only the others."`
	Memories []string `json:"memories,omitempty" for:"rehearse" help:"The labels of the memories to rehearse; unlabelled ones are numbered from 1. By default all."`
	Epochs   int      `json:"epochs,omitempty" for:"retrain rehearse" min:"1" max:"10000000" help:"The most epochs of retraining, or the number of rehearsals."`
	Keep     int      `json:"keep,omitempty" for:"limit-load" required:"yes" min:"1" help:"How many patterns are stored, and scored."`

	Strength *float64 `json:"strength,omitempty" for:"compensate" above:"0" max:"1" help:"k: the share of the lost input that the survivors make up. By default 1."`

	Share    float64 `json:"share,omitempty" for:"protect" required:"yes" above:"0" max:"1" help:"The share of the elements that damage cannot touch."`
	By       string  `json:"by,omitempty" for:"protect" oneof:"saliency single-lesion shapley random" help:"The ranking whose top is protected. By default saliency."`
	Elements string  `json:"elements,omitempty" for:"protect" oneof:"synapses neurons" help:"What is protected. By default synapses."`

	From int      `json:"from,omitempty" for:"slow" min:"0" max:"1000000" help:"The last step before the treatment begins."`
	Pace *float64 `json:"pace,omitempty" for:"slow" required:"yes" min:"0" below:"1" help:"How fast the disease goes on under treatment: 0.5 halves it and 0 stops it."`
}

// Resolve names the entry and fills its defaults.
func (e *Entry) Resolve() {
	e.Name = cmp.Or(e.Name, settings.Name(e, "name"))
	e.Rule = strings.ToLower(e.Rule)
	if e.Kind == Protect {
		e.By, e.Elements = cmp.Or(e.By, "saliency"), cmp.Or(e.Elements, Synapses)
	}
}

// RandomControl returns the entry that protects as many elements as this one, chosen at random.
// It is nil for any other repair.
func (e *Entry) RandomControl() *Entry {
	if !e.Is(Protect) || e.By == AtRandom {
		return nil
	}
	control := &Entry{Kind: Protect, Share: e.Share, By: AtRandom}
	if e.Elements != Synapses {
		control.Elements = e.Elements
	}
	control.Resolve()
	return control
}

// Protects reports whether two entries protect the same elements.
func (e *Entry) Protects(as *Entry) bool {
	return e.Is(Protect) && e.Share == as.Share && e.By == as.By && e.Elements == as.Elements
}

// Identity returns all that determines the treatment, for hashing.
func (e *Entry) Identity() any {
	unnamed := *e
	unnamed.Name = ""
	return settings.Identity(unnamed)
}
