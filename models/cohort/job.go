package cohort

import (
	"context"
	"slices"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
)

// Job is the preparation of one recording. It holds nothing of any other recording, nor a label
// of the whole, so its product can serve every fold and every later study.
type Job struct {
	Signal string `json:"signal"`
	prepare.Job
	// Measure is the form whose numbers the job gives, or "" if it gives spikes from the Encoder.
	Measure string          `json:"measure,omitempty"`
	Encoder encode.Settings `json:"encoder,omitzero"`
}

// Job returns the preparation of a recording's spikes.
func (c *Cohort) Job(recording int) *Job {
	r := &c.Recordings[recording]
	return &Job{r.Signal, prepare.Job{Settings: c.Preprocess, Cutting: c.Cutting, Events: r.Events, Bad: r.Bad}, "", c.Encoder}
}

// JobFor returns the preparation that a form needs of a recording.
func (c *Cohort) JobFor(form string, recording int) *Job {
	job := c.Job(recording)
	if form = SourceOf(form); form != Trains {
		job.Measure, job.Encoder = form, encode.Settings{}
	}
	return job
}

// SourceOf returns the form whose job also serves this one.
func SourceOf(form string) string {
	switch form {
	case SpikeCounts:
		return Trains
	case BandPower:
		return Spectra
	}
	return form
}

// Prepared describes the product of a job, apart from its records.
type Prepared struct {
	Outcome
	// Encoder has the parameters that were fitted to the recording, if any were.
	Encoder encode.Settings `json:"encoder"`
	Places  []Place         `json:"places"`
	// Rate is that of the values, and Steps and Spikes are the totals of all samples.
	Rate   float64 `json:"rate_hz"`
	Steps  int64   `json:"steps"`
	Spikes int64   `json:"spikes"`
	// Longest is the most steps in a sample.
	Longest int `json:"longest"`
}

// Place is where a sample came from, with the class of its event or -1.
type Place struct {
	Onset   float64 `json:"onset"`
	Stretch int     `json:"stretch,omitempty"`
	Class   int     `json:"class"`
}

// Run passes on a record for each sample of the signal: its spike trains. A job that measures
// passes one on for each case.
func (j *Job) Run(ctx context.Context, signal recording.Reader, emit func(record []byte) error) (*Prepared, error) {
	if j.Measure != "" {
		return j.measure(ctx, signal, emit)
	}
	prepared := &Prepared{Encoder: j.Encoder, Rate: signal.Header().Channels[0].Rate}
	var err error
	if j.Encoder.Fit {
		if prepared.Encoder, err = j.fit(ctx, signal); err != nil {
			return nil, err
		}
	}
	encoder := encode.New(prepared.Encoder)
	var record []byte
	prepared.Tally, err = prepare.Cut(ctx, signal, &j.Job, func(sample *prepare.Sample) error {
		prepared.Places = append(prepared.Places, Place{sample.Onset, sample.Stretch, sample.Class})
		trains := encoder.Encode(sample.Signals)
		prepared.Steps, prepared.Spikes = prepared.Steps+int64(trains.Steps), prepared.Spikes+int64(trains.Count())
		record, prepared.Longest = trains.AppendTo(record[:0]), max(prepared.Longest, trains.Steps)
		return emit(record)
	})
	return prepared, err
}

// fit uses samples spread evenly over the recording, of a bounded total size.
func (j *Job) fit(ctx context.Context, signal recording.Reader) (encode.Settings, error) {
	const mostValues = 1 << 22
	var kept [][][]float32
	seen, stride := 0, 1
	_, err := prepare.Cut(ctx, signal, &j.Job, func(sample *prepare.Sample) error {
		if seen++; (seen-1)%stride != 0 {
			return nil
		}
		var copies [][]float32
		for _, values := range sample.Signals {
			copies = append(copies, slices.Clone(values))
		}
		if kept = append(kept, copies); len(kept) > 1 && len(kept)*len(copies)*len(copies[0]) > mostValues {
			for i := 0; i < len(kept); i += 2 {
				kept[i/2] = kept[i]
			}
			kept, stride = kept[:(len(kept)+1)/2], 2*stride
		}
		return nil
	})
	return encode.Fit(j.Encoder, slices.Concat(kept...)), err
}
