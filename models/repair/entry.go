// Package repair describes the treatments that a study tries on damaged networks. Every repair
// also runs on the undamaged network, as its control.
package repair

import (
	"github.com/lesionlab/lesionlab/models/settings"
)

// Entry is one item of a study's repair list.
type Entry struct {
	Kind   string `json:"kind" required:"yes" shorthand:"yes" oneof:"retrain" help:"The treatment."`
	Name   string `json:"name,omitempty" help:"What results call this entry. By default its kind and options."`
	Epochs int    `json:"epochs,omitempty" for:"retrain" min:"1" max:"10000000" help:"The most epochs of retraining. By default 100 for Hopfield networks."`
}

// Resolve names the entry.
func (e *Entry) Resolve() {
	if e.Name == "" {
		e.Name = settings.Name(e, "name")
	}
}

// Identity returns all that determines the treatment, for hashing.
func (e *Entry) Identity() any {
	unnamed := *e
	unnamed.Name = ""
	return settings.Identity(unnamed)
}
