// Package genes regulates a spiking network's parameters with a network of genes, on a slower clock.
package genes

import (
	"cmp"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Settings is the model.genes section. The keys of its problems are relative to it.
type Settings struct {
	Network       string      `json:"network,omitempty" shorthand:"yes" oneof:"alzheimers tau-oscillator receptors" help:"A built-in network of genes."`
	List          []Gene      `json:"list,omitempty" help:"Genes of your own, or changes to built-in ones of the same name."`
	Every         int         `json:"every,omitempty" min:"1" max:"1000000" help:"The steps between updates of the genes. By default 100."`
	Rate          float64     `json:"rate,omitempty" above:"0" max:"1" help:"ε: the share of the way to its target that expression moves in an update. By default 0.1."`
	ReferenceRate float64     `json:"reference_rate,omitempty" min:"0.001" max:"100000" help:"The firing rate, in Hz, at which feedback does nothing. By default 10."`
	Settle        *int        `json:"settle,omitempty" min:"0" max:"10000" help:"The updates that pass before a sample begins. By default as many as expression needs to become steady."`
	Expression    *Expression `json:"expression,omitempty" help:"A table of each gene's expression in each region of the atlas."`
}

// Gene is an item of the list.
type Gene struct {
	Name        string   `json:"name" required:"yes" help:"Letter case and punctuation are ignored, and Greek letters may be spelt out."`
	Bias        float64  `json:"bias,omitempty" min:"-100" max:"100" help:"b: a steady push on its expression."`
	Feedback    float64  `json:"feedback,omitempty" min:"-100" max:"100" help:"f: how firing above the reference rate pushes its expression."`
	RegulatedBy []Link   `json:"regulated_by,omitempty" help:"The genes that act on it. A link replaces a built-in one from the same gene."`
	Controls    []string `json:"controls,omitempty" oneof:"tau threshold excitability excitation inhibition ampar nmdar gabra gabrb pv" help:"The neurons' parameters that its expression multiplies. Excitability divides the threshold, and pv is a second factor on gabra."`
	Rhythm      *Rhythm  `json:"rhythm,omitempty" help:"A sine wave that multiplies its expression during a sample."`
	Symbols     []string `json:"symbols,omitempty" help:"What the expression table calls it, if not by its name. Several are averaged."`
}

// Link is one gene's action on another.
type Link struct {
	Gene   string  `json:"gene" required:"yes" help:"The regulator."`
	Weight float64 `json:"weight" required:"yes" min:"-100" max:"100" help:"Positive to promote expression and negative to repress it."`
}

// Rhythm is the factor 1 + Amplitude·sin(2πt/PeriodMs).
type Rhythm struct {
	PeriodMs  float64 `json:"period_ms" required:"yes" min:"0.001" help:"Its period in milliseconds."`
	Amplitude float64 `json:"amplitude" required:"yes" min:"0" max:"1" help:"Its height, as a share of the expression."`
}

// Expression names a table of regions by genes.
type Expression struct {
	File    settings.Path `json:"file" required:"yes" shorthand:"yes" help:"A text table with regions in its rows and genes in its columns, or the other way round."`
	Log2    bool          `json:"log2,omitempty" help:"The values are base-2 logarithms, as microarray intensities are."`
	Decimal string        `json:"decimal,omitempty" oneof:"point comma" help:"The table's decimal mark, if it is ambiguous."`
}

// Resolve checks the genes against each other and fills the defaults.
func (s *Settings) Resolve() error {
	s.Every, s.Rate, s.ReferenceRate = cmp.Or(s.Every, 100), cmp.Or(s.Rate, 0.1), cmp.Or(s.ReferenceRate, 10)
	_, err := s.assemble()
	return err
}

// Inputs lists the expression table, if there is one.
func (s *Settings) Inputs() []dataset.Input {
	if s.Expression == nil {
		return nil
	}
	return []dataset.Input{{
		Key:    "model.genes.expression",
		Source: dataset.Source{File: s.Expression.File, Decimal: s.Expression.Decimal, Header: new(true)},
		Recipe: dataset.Recipe{AsRead: true}, Trains: true,
	}}
}
