package activities

import (
	"context"

	"github.com/lesionlab/lesionlab/infra/store/parts"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/encode"
)

// PrepareInputs turns one decoded input into the form that models take.
func (a *Activities) PrepareInputs(ctx context.Context, block Block) (Done, error) {
	return a.run(ctx, block, func(block Block) (bool, error) {
		opened, err := a.library.open(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		preparation := opened.Preparations()[block.Index]
		if stored, err := a.library.has(ctx, preparation.Key); stored || err != nil {
			return false, err
		}
		if preparation.Recipe.AsRead {
			content, err := a.library.objects.Load(ctx, preparation.From)
			if err != nil {
				return false, lost(err)
			}
			return true, a.library.objects.Save(ctx, preparation.Key, content)
		}
		prepared, err := a.library.needTable(ctx, preparation.From)
		if err != nil {
			return false, err
		}
		if prepared.Cohort != nil {
			err = a.library.gather(ctx, prepared, prepared.Cohort.Resolve(preparation.Recipe.Form))
		} else if prepared, err = preparation.Recipe.Prepare(prepared); err != nil {
			err = errUnchecked
		}
		if err != nil {
			return false, err
		}
		content, err := prepared.Encode()
		if err != nil {
			return false, err
		}
		return true, a.library.objects.Save(ctx, preparation.Key, content)
	})
}

// gather gives an encoded cohort its cases, and their features if the form has any.
func (l *Library) gather(ctx context.Context, table *dataset.Table, form string) error {
	c := table.Cohort
	if !c.Offers(form) { // a study may name a form before it knows what the recordings are
		c.Foresee(form)
		return nil
	}
	products, err := l.products(ctx, c, form)
	if err != nil {
		return err
	}
	if err := c.Gather(form, products); err != nil || form == cohort.Trains {
		return err
	}
	width, ranges := len(c.FeatureNames(form)), c.CasesOf()
	table.Arrays = []dataset.Array{{Name: form, Shape: []int{len(c.Cases), width}, Values: make([]float32, len(c.Cases)*width)}}
	return together(len(ranges), func(i int) error {
		if cohort.HasSpikes(form) {
			return c.CountSpikes(ctx, i, ranges[i][0], table.Arrays[0].Values)
		}
		return l.readFeatures(ctx, c, i, table.Arrays[0].Values[ranges[i][0]*width:ranges[i][1]*width], width)
	})
}

// readFeatures fills the rows of one recording's cases.
func (l *Library) readFeatures(ctx context.Context, c *cohort.Cohort, recording int, rows []float32, width int) error {
	stream, err := parts.Open(ctx, l.objects, productKey(c.JobFor(c.Form, recording)), nil)
	if err != nil {
		return lost(err)
	}
	return lost(stream.Each(ctx, func(record []byte) error {
		c.ReadFeatures(c.Form, record, rows[:width])
		rows = rows[width:]
		return nil
	}))
}

func (l *Library) attachSpikes(c *cohort.Cohort) {
	c.Spikes = func(ctx context.Context, recording int, visit func(int, encode.Trains) error) error {
		return l.Spikes(ctx, c.Job(recording), visit)
	}
}
