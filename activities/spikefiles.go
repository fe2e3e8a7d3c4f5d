package activities

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

const samplesFile = "samples.csv"

// EncodingFiles lists the files and folders that Encoding writes.
func EncodingFiles() []string { return []string{ReportFile, samplesFile, "figures/", "spikes/"} }

// Encoding is the outputs of an encoded cohort.
type Encoding struct {
	Account results.Cohort
	Spikes  int64
	// Files write the content of the results folder, by slash-separated name.
	Files map[string]func(io.Writer) error
}

// Encoding fetches an encoded cohort. With export it has a Parquet file for each recording.
func (l *Library) Encoding(ctx context.Context, name string, examined *intake.Examined, export bool) (*Encoding, error) {
	c, roster := examined.Cohort, examined.Roster
	products, err := l.products(ctx, c, cohort.Trains)
	if err != nil {
		return nil, err
	}
	if err := c.Gather(cohort.Trains, products); err != nil {
		return nil, err
	}
	e := &Encoding{Account: roster.Account(c), Files: map[string]func(io.Writer) error{}}
	page := &report.Encoding{Name: name, Methods: []string{c.Describe(cohort.Trains)}}
	page.Excluded, page.Problems = results.SplitProblems(e.Account.Problems)
	var samples []tables.Sample
	for i, product := range products {
		if c.Outcomes[i].Unusable != "" {
			continue
		}
		entry, r := roster.Entries[i], &c.Recordings[i]
		row := report.EncodedRecording{
			Name: entry.File, Subject: entry.Subject, Label: c.ClassName(r.Class), Seconds: r.Seconds,
			Samples: product.Samples, Rejected: product.Rejected, Incomplete: product.Incomplete,
			Spikes: product.Spikes, SpikesPerStep: float64(product.Spikes) / float64(product.Steps) / float64(c.Lines()),
		}
		if c.Encoder.Fit {
			row.Parameters = settings.Name(product.Encoder)
		}
		if export {
			row.File = fmt.Sprintf("spikes/%04d.parquet", i+1)
			e.Files[row.File] = func(w io.Writer) error { return l.writeSpikes(ctx, w, c, i, product) }
		}
		for sample, place := range product.Places {
			samples = append(samples, tables.Sample{
				Subject: entry.Subject, Recording: entry.File, File: row.File, Sample: int32(sample), Onset: place.Onset, Label: c.ClassName(max(r.Class, place.Class)),
			})
		}
		if e.Spikes, page.Recordings = e.Spikes+row.Spikes, append(page.Recordings, row); len(page.Examples) < 2 {
			example, err := l.example(ctx, examined, i, product)
			if err != nil {
				return nil, err
			}
			page.Examples = append(page.Examples, *example)
		}
	}
	e.Files[samplesFile] = func(w io.Writer) error { return tables.WriteSamplesCSV(w, samples) }
	files, err := report.EncodingFiles(page)
	for name, content := range files {
		e.Files[name] = outdir.Bytes(content)
	}
	return e, err
}

func (l *Library) writeSpikes(ctx context.Context, w io.Writer, c *cohort.Cohort, recording int, product *cohort.Prepared) error {
	lines := make([]tables.SpikeLine, c.Lines())
	for line := range lines {
		channel, band, part := c.Line(line)
		lines[line] = tables.SpikeLine{Channel: c.Channels[channel].Name, Band: band, Line: part}
	}
	writer, secondsPerStep := tables.NewSpikeWriter(w, lines), 1/product.Rate/float64(c.Encoder.StepsPerValue())
	err := l.Spikes(ctx, c.Job(recording), func(sample int, trains encode.Trains) error {
		return writer.Write(sample, product.Places[sample].Onset, secondsPerStep, trains)
	})
	return errors.Join(err, writer.Close())
}

// example prepares the start of a recording again, since the store keeps only its spikes.
func (l *Library) example(ctx context.Context, examined *intake.Examined, recording int, product *cohort.Prepared) (*report.EncodedExample, error) {
	c, job := examined.Cohort, examined.Cohort.Job(recording)
	if err := examined.Supply(ctx, l.objects, func(i int) (bool, error) { return i == recording, nil }); err != nil {
		return nil, err
	}
	signal, err := intake.OpenSignal(ctx, l.objects, job.Signal)
	if err != nil {
		return nil, err
	}
	// A volume is a single value, so it takes many to show a signal.
	const volumes = 40
	signals, enough := make([][]float32, c.Signals()), errors.New("enough")
	scale := float32(1)
	if product.Scale > 0 { // finding it again would take a pass through the whole recording
		job.Settings.Scale, scale = "none", float32(product.Scale)
	}
	_, err = prepare.Cut(ctx, signal, &job.Job, func(sample *prepare.Sample) error {
		for i, values := range sample.Signals {
			for _, value := range values {
				signals[i] = append(signals[i], value/scale)
			}
		}
		if c.Cutting == prepare.Volumes && len(signals[0]) < volumes {
			return nil
		}
		return enough
	})
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	}
	encoder, lines := encode.New(product.Encoder), c.Encoder.LinesPerSignal()
	example := &report.EncodedExample{
		Recording: examined.Roster.Entries[recording].File, Trains: encoder.Encode(signals), LinesPerSignal: lines,
		SecondsPerStep: 1 / product.Rate / float64(c.Encoder.StepsPerValue()),
	}
	for i := 0; i < len(signals) && len(example.Traces) < 4; i++ {
		if values := signals[i]; slices.Max(values) > slices.Min(values) {
			example.Traces = append(example.Traces, report.Trace{
				Name: c.SignalName(i), Signal: i, Values: values, Reconstruction: encoder.Decode(example.Trains, i, values[0]), SecondsPerValue: 1 / product.Rate,
			})
		}
	}
	return example, nil
}
