package spiking

import (
	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/readout"
)

// classification is the task of telling cases apart. Its baseline is the firing rate, and then the
// readout's vectors if they are few enough to keep.
type classification struct {
	*model
	cases *classify.Cases
	// fromTable says that each fold encodes the cases over the range of its own training rows.
	fromTable bool
	shape     readout.Shape
	// width is that of the kept vectors, or 0.
	width int
}

func newClassification(m *model, table *dataset.Table) (c *classification, err error) {
	c = &classification{model: m, fromTable: table.Cohort == nil}
	if c.cases, err = classify.NewCases(table, m.task.Data, *m.task.Split); err != nil {
		return nil, err
	}
	if c.fromTable {
		m.stimuli = newPopulation(c.cases, nil).stimuli()
	} else {
		m.stimuli, c.shape.Evoked = recordedStimuli(table.Cohort, c.cases.Used), table.Cohort.Cutting == prepare.Epochs
	}
	return c, nil
}

// fitReadout sizes the readout, once the cube is known.
func (c *classification) fitReadout() error {
	const mostKeptValues = 4 << 20
	c.shape.Cases, c.shape.Neurons, c.shape.Steps, c.shape.SamplesPerCase = c.cases.Rows(), c.neurons(), c.stimuli.steps, c.stimuli.samplesPerCase
	if err := c.network.Readout.Check(c.shape); err != nil {
		return settings.Under("model.readout", err)
	}
	if data := c.task.Data; (data.Target != "" || data.RegressOut) && !c.isLinear() {
		return settings.Problemf("model.readout", "target and regress_out need the ridge readout")
	} else if data.Target != "" && c.network.isRewarded() {
		return settings.Problemf("model.stdp.kind", "a reward needs classes, not a target")
	}
	if width := c.network.Readout.VectorWidth(c.shape); width*c.shape.Cases*c.networks() <= mostKeptValues {
		c.width = width
	}
	if c.permutes() {
		c.cases.PlanPermutations(c.network.Readout.Seconds(c.shape) * float64(c.cases.Folds))
	} else {
		c.cases.PlanRetraining(c.Profile().TrainingSeconds)
	}
	return nil
}

func (m *model) Labelled() *classify.Cases {
	if c, classifies := m.exam.(*classification); classifies && !c.permutes() {
		return c.cases
	}
	return nil
}

func (m *model) Relabel(cases *classify.Cases) family.Model {
	other, c := *m, *m.exam.(*classification)
	c.model, c.cases, other.exam = &other, cases, &c
	return &other
}

func (c *classification) isLinear() bool { return c.network.Readout.Kind == "ridge" }

// permutes reports whether one set of responses serves any folds, and so any shuffle of the labels.
func (c *classification) permutes() bool { return !c.fromTable && c.network.STDP == nil }

func (c *classification) describe() string {
	text := c.cases.Describe()
	if c.fromTable {
		text += " " + c.stimuli.methods
	}
	if text += " " + c.network.Readout.Describe(); c.network.STDP != nil {
		text += " Each fold had its own copy of the cube, which learnt from that fold's training cases alone."
	}
	if c.cube != nil {
		text += " After damage, the frozen readout was the healthy cube's, and the refitted one was fitted again to the damaged cube's responses to the training cases."
	}
	return text
}

// refitted is the number of the leading metrics that are also given for a refitted readout.
const refitted = 2

func (c *classification) metrics() []results.Metric {
	metrics := c.cases.Metrics()
	if c.cube == nil {
		return metrics
	}
	for i, metric := range metrics[:refitted] {
		metrics[i].Meaning += " After damage the readout stays frozen."
		metric.Refits, metric.Name, metric.Label, metric.Headline = metric.Name, "refitted_"+metric.Name, metric.Label+", refitted", false
		metric.Meaning += " The readout is fitted again after the damage."
		metrics = append(metrics, metric)
	}
	return append(metrics, c.firingRate())
}

// networks is 1 if nothing that the cube sees or learns depends on the fold.
func (c *classification) networks() int {
	if !c.permutes() {
		return c.cases.Folds
	}
	return 1
}

func (c *classification) baselineSize() int { return 1 + c.width*c.shape.Cases }

func (c *classification) costs() (float64, int64) {
	return c.network.Readout.Seconds(c.shape) * float64(c.cases.Folds/c.networks()), c.network.Readout.Bytes(c.shape)
}

// twoReadouts is a cohort whose predictions are those of the frozen readout and then the refitted one.
type twoReadouts struct{ *classify.Cases }

func (t twoReadouts) Width() int { return 2 * t.Cases.Width() }

func (t twoReadouts) Rescorer(predictions []float64) func(counts []float32, scores []float64) {
	width, count := t.Cases.Width(), len(t.Metrics())
	frozen, fitted, own := t.Cases.Rescorer(predictions[:width]), t.Cases.Rescorer(predictions[width:]), make([]float64, count)
	return func(counts []float32, scores []float64) {
		frozen(counts, scores)
		fitted(counts, own)
		copy(scores[count:], own[:refitted])
	}
}

func (t twoReadouts) score(predictions, scores []float64) {
	width, own := t.Cases.Width(), make([]float64, len(t.Metrics()))
	t.Score(predictions[:width], scores)
	t.Score(predictions[width:], own)
	copy(scores[len(own):], own[:refitted])
}
