package report

import (
	"fmt"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/family"
)

const (
	maxBars      = 24
	maxGroupRows = 128
)

const groupsNote = "Each value is the performance that a trained model loses when a group is removed. A cube’s readout is fitted again, and a classical model is not. " +
	"Redundant channels, bands or regions hide each other’s single-lesion effect, so a value near zero does not show that a group carries nothing; " +
	"Shapley values share the credit among them. The maps describe the model, not where in the brain a condition lies."

func (a attribution) ofGroups() bool { return a.Replicates > 0 }

// plural prefers the groups' own name, since regions without an atlas are only sectors.
func (a attribution) plural() string {
	if a.ofGroups() {
		return brief(a.Contributions[0].Sheet)
	}
	return brief(a.Elements)
}

func (a attribution) spreadSentence() string {
	if a.Replicates == 1 {
		return "Values are of one replicate, and any whiskers are one standard error over its orders."
	}
	return fmt.Sprintf("Values are means over %d replicates, and whiskers one standard error over them. Replicates share their cases, so other people would vary the values more.", a.Replicates)
}

func (p *page) writeGroupMaps(a attribution, variant string) {
	title, scale := "Contribution of "+a.title(), figure.Axis{Label: a.valueTitle()}
	scalp := figure.Scalp{Title: title, Subtitle: variant, Scale: scale}
	for _, c := range a.Contributions {
		if c.Scalp != nil {
			scalp.Electrodes = append(scalp.Electrodes, figure.Electrode{Name: c.Name, Right: c.Scalp[0], Forward: c.Scalp[1], Value: c.Value * a.unit().factor})
		}
	}
	scalp.Format = func(value float64) string { return a.number(value / a.unit().factor) }
	shown := a.top(maxBars)
	if a.Elements == family.Bands && len(shown) == len(a.Contributions) {
		shown = a.Contributions // in order of frequency
	}
	bars := figure.Bars{Title: title, Subtitle: variant, Axis: scale}
	for _, c := range shown {
		bars.Rows = append(bars.Rows, figure.Bar{Label: c.Name, Value: c.Value * a.unit().factor, Error: c.StandardError * a.unit().factor})
	}
	p.writeGallery(func() {
		if len(scalp.Electrodes) > 0 {
			caption := "The head from above, with the nose at the top and electrodes at their standard positions."
			if absent := len(a.Contributions) - len(scalp.Electrodes); absent > 0 {
				caption += " It leaves out " + counted(absent, "channel") + " with no such position."
			}
			p.writeFigure(scalp.Draw(), caption, "scalp", variant, a.Method)
		}
		caption := a.spreadSentence()
		if len(shown) < len(a.Contributions) {
			caption = fmt.Sprintf("The top %d of %d. %s", len(shown), len(a.Contributions), caption)
		}
		p.writeFigure(bars.Draw(), caption, a.plural(), variant, a.Method)
	})
	p.writeGroup("", []table{a.table(maxGroupRows)})
}
