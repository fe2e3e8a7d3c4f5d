package kset

import (
	"context"
	"math"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
)

// classification is the task of telling a table's cases apart. Each fold has a circuit, whose
// baseline is its templates.
type classification struct {
	task    *taskSettings
	cases   *classify.Cases
	outputs int
}

func newClassification(task *taskSettings, table *dataset.Table) (*classification, error) {
	cases, err := classify.NewCases(table, task.Data, *task.Split)
	return &classification{task: task, cases: cases}, err
}

func (m *model) Labelled() *classify.Cases {
	if c, classifies := m.exam.(*classification); classifies {
		return c.cases
	}
	return nil
}

func (m *model) Relabel(cases *classify.Cases) family.Model {
	other, c := *m, *m.exam.(*classification)
	c.cases, other.exam = cases, &c
	return &other
}

// channels has two for each feature, which rise and fall with it. With one, cases that differ
// only in overall size would look alike at unit length.
func (c *classification) channels() int { return 2 * len(c.cases.Features) }

func (c *classification) fit(m *model) error {
	c.outputs = len(m.outputs)
	return nil
}

func (c *classification) cellsPerPattern() float64  { return float64(len(c.cases.Features)) }
func (c *classification) networks() int             { return c.cases.Folds }
func (c *classification) baselineSize() int         { return c.cases.Outputs()*c.outputs + 1 }
func (c *classification) metrics() []results.Metric { return c.cases.Metrics() }

func (c *classification) duration() (evaluation, pass float64) {
	pass = c.task.PresentMS * float64(c.cases.Rows())
	return pass / float64(c.cases.Folds), pass
}

func (c *classification) describe() string {
	return c.cases.Describe() + " Each feature drove two cells, one rising from 0 to 1 over its range in the training folds and one falling. " + matching
}

// patterns scales rows by the range of the training ones. A missing or constant value drives neither cell.
func (c *classification) patterns(training, rows []int) []pattern {
	patterns := make([]pattern, len(rows))
	for i, row := range rows {
		patterns[i] = pattern{c.cases.Classes.Names[c.cases.Classes.Of[row]], make([]float64, c.channels())}
	}
	for f, feature := range c.cases.Features {
		low, high := feature.Range(training)
		for i, row := range rows {
			if value := feature.Values[row]; high > low && !math.IsNaN(value) {
				share := min(max((value-low)/(high-low), 0), 1)
				patterns[i].input[2*f], patterns[i].input[2*f+1] = share, 1-share
			}
		}
	}
	return patterns
}

func (c *classification) lessons(replicate random.Source, network int) []pattern {
	training := c.cases.DrawFolds(replicate)[network].Training
	order, stream := make([]uint32, len(training)), replicate.Part(network).Stream(forLessons)
	random.Ascending(order)
	stream.Shuffle(order, 0, len(order))
	shuffled := make([]int, len(order))
	for i, place := range order {
		shuffled[i] = training[place]
	}
	return c.patterns(training, shuffled)
}

func (c *classification) showcase(replicate random.Source) []segment {
	fold := c.cases.DrawFolds(replicate)[c.cases.Folds-1]
	return []segment{{c.task.PresentMS, c.patterns(fold.Training, fold.Training[:1])[0].input}}
}

func (c *classification) measure(ctx context.Context, b *brain, network int, baseline []float64) error {
	training := c.cases.DrawFolds(b.replicate)[network].Training
	return templates(baseline).fit(ctx, b, c.patterns(training, training), func(i int) int { return c.cases.Classes.Of[training[i]] })
}

func (c *classification) score(ctx context.Context, b *brain, network int, baseline, scores []float64) error {
	if network == 0 {
		b.predictions = make([]float64, c.cases.Width())
	}
	fold := c.cases.DrawFolds(b.replicate)[network]
	for i, p := range c.patterns(fold.Training, fold.HeldOut) {
		amplitudes, err := b.respond(ctx, p.input, fold.HeldOut[i])
		if err != nil {
			return err
		}
		templates(baseline).match(amplitudes, c.cases.Predict(b.predictions, fold.HeldOut[i], network))
	}
	if network == c.cases.Folds-1 {
		c.cases.Score(b.predictions, scores)
	}
	return nil
}
