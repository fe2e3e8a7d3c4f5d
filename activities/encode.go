package activities

import (
	"context"
	"errors"
	"fmt"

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

// EncodingStage returns the stage that encodes the cohort stored under a key.
func EncodingStage(key string, c *cohort.Cohort) Stage {
	return Stage{EncodeRecordings, len(study.RecordingBlocks(c)), key}
}

// EncodeRecordings prepares and encodes a few recordings of a cohort. The block's plan is the key
// of the stored cohort.
func (a *Activities) EncodeRecordings(ctx context.Context, block Block) (Tally, error) {
	return run(ctx, func() (computed bool, err error) {
		c, err := a.library.cohort(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		span := study.RecordingBlocks(c)[block.Index]
		err = a.withMemory(ctx, encodingBytes, func() error {
			for i := span.First; i < span.End; i++ {
				if lacks, err := a.library.lacksProduct(ctx, c.Job(i)); err != nil {
					return err
				} else if lacks {
					if computed, err = true, a.library.encode(ctx, c.Job(i)); err != nil {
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

func (l *Library) lacksProduct(ctx context.Context, job *cohort.Job) (bool, error) {
	err := parts.Check(ctx, l.objects, study.ProductKey(job))
	if store.Lacking(err) {
		return true, nil
	}
	return false, err
}

func (l *Library) encode(ctx context.Context, job *cohort.Job) error {
	signal, err := intake.OpenSignal(ctx, l.objects, job.Signal)
	if err != nil {
		return lost(err)
	}
	watched := &watchedSignal{Reader: signal}
	writer := parts.NewWriter(l.objects, study.ProductKey(job), true)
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
		product, writer = &cohort.Prepared{Outcome: cohort.Outcome{Unusable: err.Error()}}, parts.NewWriter(l.objects, study.ProductKey(job), true)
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
func (l *Library) products(ctx context.Context, c *cohort.Cohort) ([]*cohort.Prepared, error) {
	products := make([]*cohort.Prepared, len(c.Recordings))
	return products, together(len(products), func(i int) error {
		_, err := parts.Open(ctx, l.objects, study.ProductKey(c.Job(i)), &products[i])
		return lost(err)
	})
}

// Spikes streams the samples of a recording that has been encoded.
func (l *Library) Spikes(ctx context.Context, job *cohort.Job, visit func(sample int, trains encode.Trains) error) error {
	stream, err := parts.Open(ctx, l.objects, study.ProductKey(job), nil)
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

// Supply stores the signal of each recording that has yet to be encoded.
func (l *Library) Supply(ctx context.Context, examined *intake.Examined) error {
	return examined.Supply(ctx, l.objects, func(i int) (bool, error) { return l.lacksProduct(ctx, examined.Cohort.Job(i)) })
}
