package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/parts"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

// encodingBytes is roughly the most memory that one recording needs, whatever its length.
const encodingBytes = 120 << 20

// EncodingStage returns the stage that gives the cohort stored under a key these forms, or else spikes.
func EncodingStage(key string, c *cohort.Cohort, forms ...string) Stage {
	return Stage{EncodeRecordings, len(study.RecordingBlocks(c)), strings.Join(append([]string{key}, sourcesOf(c, forms)...), formMark)}
}

// formMark precedes each form in the plan of an encoding stage.
const formMark = "+"

// sourcesOf returns the fewest forms whose jobs serve all of these, or else spikes.
func sourcesOf(c *cohort.Cohort, forms []string) (sources []string) {
	for _, form := range forms {
		sources = append(sources, cohort.SourceOf(c.Resolve(form)))
	}
	if len(sources) == 0 {
		return []string{cohort.Trains}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

func productKey(job *cohort.Job) string {
	if job.Measure != "" {
		return study.Key("features", cohort.Digest(runtime.GOARCH, job))
	}
	return study.ProductKey(job)
}

// EncodeRecordings prepares and encodes a few recordings of a cohort. The block's plan is the key
// of the stored cohort, followed by the forms.
func (a *Activities) EncodeRecordings(ctx context.Context, block Block) (Done, error) {
	return a.run(ctx, block, func(block Block) (computed bool, err error) {
		key, forms, _ := strings.Cut(block.Plan, formMark)
		c, err := a.library.cohort(ctx, key)
		if err != nil {
			return false, err
		}
		span := study.RecordingBlocks(c)[block.Index]
		err = a.withMemory(ctx, encodingBytes, func() error {
			for i := span.First; i < span.End; i++ {
				jobs, err := a.library.jobsLeft(ctx, c, i, strings.Split(cmp.Or(forms, cohort.Trains), formMark))
				if err != nil {
					return err
				}
				for _, job := range jobs {
					if computed, err = true, a.library.encode(ctx, job); err != nil {
						return err
					}
				}
			}
			return nil
		})
		return computed, err
	})
}

// cohort returns a stored cohort that has not been prepared.
func (l *Library) cohort(ctx context.Context, key string) (*cohort.Cohort, error) {
	if c, found := l.cohorts.Get(key); found {
		return c, nil
	}
	table, err := l.needTable(ctx, key)
	if err != nil {
		return nil, err
	}
	if table.Cohort.Revision != cohort.Revision {
		return nil, fromModel(fmt.Errorf("the worker prepares recordings by revision %d, and the study by %d; use one build for both", cohort.Revision, table.Cohort.Revision))
	}
	l.cohorts.Add(key, table.Cohort)
	return table.Cohort, nil
}

// jobsLeft returns those of a recording that these forms need, and whose product the store lacks.
func (l *Library) jobsLeft(ctx context.Context, c *cohort.Cohort, recording int, forms []string) (jobs []*cohort.Job, err error) {
	for _, form := range sourcesOf(c, forms) {
		if !c.Offers(form) {
			continue
		}
		job := c.JobFor(form, recording)
		if err := parts.Check(ctx, l.objects, productKey(job)); store.Lacking(err) {
			jobs = append(jobs, job)
		} else if err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

func (l *Library) encode(ctx context.Context, job *cohort.Job) error {
	signal, err := intake.OpenSignal(ctx, l.objects, job.Signal)
	if err != nil {
		return lost(err)
	}
	watched := &watchedSignal{Reader: signal}
	writer := parts.NewWriter(l.objects, productKey(job), true)
	var saveErr error
	product, err := job.Run(ctx, watched, func(record []byte) error {
		saveErr = writer.Add(ctx, record)
		return saveErr
	})
	_, isSetting := errors.AsType[*settings.Problem](err)
	switch {
	case saveErr != nil || isSetting || ctx.Err() != nil:
		return errors.Join(err, ctx.Err())
	case watched.err != nil:
		return lost(watched.err)
	case err != nil:
		// What is wrong with the samples themselves will be wrong next time too.
		product, writer = &cohort.Prepared{Outcome: cohort.Outcome{Unusable: err.Error()}}, parts.NewWriter(l.objects, productKey(job), true)
	}
	return writer.Finish(ctx, product)
}

// watchedSignal tells the store's errors from those of whoever reads it.
type watchedSignal struct {
	recording.Reader
	err error
}

func (w *watchedSignal) Scan(channels []int, visit recording.Visit) error {
	var visitErr error
	err := w.Reader.Scan(channels, func(stretch int, samples [][]float32) error {
		visitErr = visit(stretch, samples)
		return visitErr
	})
	if visitErr == nil {
		w.err = errors.Join(w.err, err)
	}
	return err
}

// products describes what each recording's job gave.
func (l *Library) products(ctx context.Context, c *cohort.Cohort, form string) ([]*cohort.Prepared, error) {
	products := make([]*cohort.Prepared, len(c.Recordings))
	return products, together(len(products), func(i int) error {
		_, err := parts.Open(ctx, l.objects, productKey(c.JobFor(form, i)), &products[i])
		return lost(err)
	})
}

// Spikes streams the samples of a recording that has been encoded.
func (l *Library) Spikes(ctx context.Context, job *cohort.Job, visit func(sample int, trains encode.Trains) error) error {
	stream, err := parts.Open(ctx, l.objects, productKey(job), nil)
	if err != nil {
		return lost(err)
	}
	sample := -1
	return lost(stream.Each(ctx, func(record []byte) error {
		trains, _, err := encode.ReadTrains(record)
		if sample++; err != nil {
			return fromModel(err)
		}
		return visit(sample, trains)
	}))
}

// supply stores the signal of each recording that has yet to be given the examined cohort's forms,
// or to be measured for a final model.
func (l *Library) supply(ctx context.Context, examined *intake.Examined) error {
	return examined.Supply(ctx, l.objects, func(i int) (bool, error) {
		jobs, err := l.jobsLeft(ctx, examined.Cohort, i, examined.Forms)
		if len(jobs) > 0 || err != nil || examined.Cohort.HasImages() {
			return len(jobs) > 0, err
		}
		measured, err := l.has(ctx, traitsKey(examined.Cohort.Recordings[i].Signal))
		return !measured, err
	})
}
