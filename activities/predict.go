package activities

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/memory"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/deploy"
	"github.com/lesionlab/lesionlab/models/recording"
)

// scoreParts gives each core a scorer, and joins the predictions of the parts in order.
func scoreParts(ctx context.Context, m *deploy.Model, count int, score func(context.Context, *deploy.Scorer, int) ([]deploy.Prediction, error)) ([]deploy.Prediction, error) {
	parts := make([][]deploy.Prediction, count)
	var next atomic.Int64
	group, running := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), count) {
		group.Go(func() error {
			scorer, err := m.Open()
			for part := int(next.Add(1)) - 1; err == nil && part < count; part = int(next.Add(1)) - 1 {
				if err = running.Err(); err == nil {
					parts[part], err = score(running, scorer, part)
				}
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(parts...), err
}

// PredictTable scores the rows of a table. A sample is a row number, from 1.
func PredictTable(ctx context.Context, m *deploy.Model, table *dataset.Table) ([]deploy.Prediction, error) {
	cases, unknown, err := m.Schema.Read(table)
	if err != nil {
		return nil, err
	}
	const rowsInPart = 256
	predictions, err := scoreParts(ctx, m, (cases.Rows()+rowsInPart-1)/rowsInPart, func(ctx context.Context, scorer *deploy.Scorer, part int) ([]deploy.Prediction, error) {
		first, end := part*rowsInPart, min((part+1)*rowsInPart, cases.Rows())
		return scorer.Score(ctx, cases.Slice(first, end), unknown[first:end], nil)
	})
	if err != nil {
		return nil, err
	}
	people, subjects := map[string]int{}, -1
	if m.Schema.Subject != "" {
		subjects = table.Find(m.Schema.Subject)
	}
	for row := range predictions {
		p := &predictions[row]
		p.Sample, p.Answer = strconv.Itoa(row+1), m.Schema.Answer(table, row)
		if p.Subject = p.Sample; subjects >= 0 {
			if p.Subject = table.Columns[subjects].Text[row]; p.Subject == "" {
				return nil, table.Errorf(row, "column %q has no value; fill it in or remove the row", m.Schema.Subject)
			}
		}
		p.Person = cmp.Or(people[p.Subject], len(people)+1)
		people[p.Subject] = p.Person
	}
	return predictions, nil
}

// PredictCohort scores recordings that were examined like the model's cohort, one on each core. Each
// passes through the stages of a study in a store of its own, in memory, unless kept is given. The
// problems are those of recordings that gave nothing to score.
func PredictCohort(ctx context.Context, m *deploy.Model, examined *intake.Examined, kept *store.Store) ([]deploy.Prediction, []recording.Problem, error) {
	c := examined.Cohort
	if kept != nil {
		examined.Forms = []string{m.Cohort.Form}
		leave, err := NewLibrary(kept, nil).keepRecordings(ctx, "predict", examined)
		if err != nil {
			return nil, nil, err
		}
		defer leave()
	}
	problems := make([]recording.Problem, len(c.Recordings))
	predictions, err := scoreParts(ctx, m, len(c.Recordings), func(ctx context.Context, scorer *deploy.Scorer, i int) ([]deploy.Prediction, error) {
		entry := examined.Roster.Entries[i]
		for _, covariate := range m.Schema.Covariates {
			if c.Recordings[i].Cells[covariate.Column] == "" {
				problems[i] = recording.Problem{File: entry.File, Fatal: true, Text: fmt.Sprintf("has no %s, which the model needs", covariate.Column)}
				return nil, nil
			}
		}
		library := NewLibrary(cmp.Or(kept, store.New(&memory.Backend{})), nil)
		table, err := library.prepareAlone(ctx, examined.Only(i), m.Cohort.Form)
		if err != nil {
			return nil, err
		}
		if why := table.Cohort.Outcomes[0].Unusable; why != "" {
			problems[i] = recording.Problem{File: entry.File, Fatal: true, Text: why}
			return nil, nil
		}
		cases, unknown, err := m.Schema.Read(table)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.File, err)
		}
		scored, err := scorer.Score(ctx, cases, unknown, library.traits)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.File, err)
		}
		for row, one := range table.Cohort.Cases {
			p := &scored[row]
			p.Person, p.Run, p.Answer = c.Recordings[i].Subject, i, m.Schema.Answer(table, row)
			if c.HasImages() {
				p.Run += len(c.Recordings) * one.Stretch
			}
			p.Subject, p.Sample = entry.Subject, SampleName(c, entry, one)
		}
		return scored, nil
	})
	return predictions, slices.DeleteFunc(problems, func(p recording.Problem) bool { return !p.Fatal }), err
}

// prepareAlone takes a cohort of one recording through EncodeRecordings and PrepareInputs.
func (l *Library) prepareAlone(ctx context.Context, one *intake.Examined, form string) (*dataset.Table, error) {
	one.Forms, one.Cohort.AllowExclusion = []string{form}, true
	if err := l.supply(ctx, one); err != nil {
		return nil, err
	}
	jobs, err := l.jobsLeft(ctx, one.Cohort, 0, one.Forms)
	for i := 0; err == nil && i < len(jobs); i++ {
		err = l.encode(ctx, jobs[i])
	}
	if err != nil {
		return nil, err
	}
	table := &dataset.Table{Cohort: one.Cohort}
	l.attachSpikes(table.Cohort)
	return table, l.gather(ctx, table, form)
}
