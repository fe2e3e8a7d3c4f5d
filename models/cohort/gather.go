package cohort

import (
	"context"
	"fmt"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Gather fills in the cases from what each recording's job gave. A recording that gave no sample
// is an error, unless the cohort allows exclusions.
func (c *Cohort) Gather(form string, products []*Prepared) error {
	c.Form, c.Cases, c.Outcomes, c.Steps = form, nil, nil, 0
	var unusable string
	for i, product := range products {
		outcome := product.Outcome
		if outcome.Unusable == "" && len(product.Places) == 0 {
			outcome.Unusable = fmt.Sprintf("gives no sample (%d rejected, %d reaching past the recording)", outcome.Rejected, outcome.Incomplete)
		}
		// The longest sample shapes a model, so the test cohort has no say in it.
		external := c.Recordings[i].External
		if outcome.Unusable == "" && external && product.Longest > c.Steps {
			outcome.Unusable = "has longer samples than any of the training cohort; cut both alike with preprocess.window_s, or save equally long epochs"
		}
		if c.Outcomes = append(c.Outcomes, outcome); outcome.Unusable == "" && !external {
			c.Steps, c.SecondsPerStep = max(c.Steps, product.Longest), 1/product.Rate/float64(c.Encoder.StepsPerValue())
		}
		switch {
		case outcome.Unusable != "":
			if len(unusable) < 4000 {
				unusable += fmt.Sprintf("\n  %s: %s", c.Recordings[i].Alias(), outcome.Unusable)
			}
		case c.ByEvent:
			for sample, place := range product.Places {
				c.Cases = append(c.Cases, Case{Recording: i, First: sample, Count: 1, Class: place.Class, Stretch: place.Stretch, Onset: place.Onset})
			}
		default:
			c.Cases = append(c.Cases, Case{Recording: i, Count: len(product.Places), Class: c.Recordings[i].Class})
		}
	}
	if unusable != "" && !c.AllowExclusion {
		return settings.Problemf("", "some recordings cannot be used; to go on without them, set allow_exclusions: true%s", unusable)
	}
	return nil
}

// CasesOf returns the range of the cases that come from each recording.
func (c *Cohort) CasesOf() [][2]int {
	ranges := make([][2]int, len(c.Recordings))
	for i, one := range c.Cases {
		if i == 0 || c.Cases[i-1].Recording != one.Recording {
			ranges[one.Recording][0] = i
		}
		ranges[one.Recording][1] = i + 1
	}
	return ranges
}

// EachSample streams the samples of one recording, each with its case. first is the recording's first case.
func (c *Cohort) EachSample(ctx context.Context, recording, first int, visit func(which int, trains encode.Trains) error) error {
	return c.Spikes(ctx, recording, func(sample int, trains encode.Trains) error {
		if c.ByEvent {
			return visit(first+sample, trains)
		}
		return visit(first, trains)
	})
}
