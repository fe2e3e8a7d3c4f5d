// Package family is the contract between lesionlab and a kind of model.
//
// A Family makes a Design, which a study's model and task sections are decoded into. With its
// inputs a Design becomes a Model, which trains healthy replicates and opens Networks, where
// they are damaged and scored a batch at a time. Plain makes a Model from two functions.
package family

import (
	"context"
	"errors"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// Family is a kind of model.
type Family struct {
	// Kind is what a study gives as model.kind.
	Kind string
	// Revision enters every store key. Raise it whenever the family's numbers change.
	Revision int
	// New returns a design that holds the default settings.
	New func() Design
}

// Design is a family's settings for one variant of a study. It reports mistakes as a
// settings.Problem with the whole key, such as "task.cues".
type Design interface {
	// Sections returns pointers to the structs behind the model and task keys, tagged as
	// package settings describes.
	Sections() (model, task any)
	// Resolve checks the settings against each other and fills defaults that depend on others.
	// Resolving resolved settings changes nothing.
	Resolve() error
	// Inputs lists the data that the settings name.
	Inputs() []dataset.Input
	// Build checks the prepared inputs, given in the order of Inputs, and returns the model.
	// It is quick: it trains nothing.
	Build(inputs []*dataset.Table) (Model, error)
}

// Model is a checked design with its data. Its methods are safe for concurrent use.
type Model interface {
	Profile() Profile
	// DescribeRepair returns the sentences that say what a repair does here, or a
	// settings.Problem relative to the entry if the family cannot carry it out.
	DescribeRepair(*repair.Entry) (string, error)
	// Train returns a checkpoint of each healthy replicate in the span.
	Train(ctx context.Context, seed uint64, replicates Span, snapshots Snapshots) (Records, error)
	// Open returns a workspace, which one goroutine reuses for batch after batch.
	Open(seed uint64) Networks
}

// Snapshots lets a long training survive a crash. Its zero value keeps none.
type Snapshots struct {
	// Last is the latest snapshot of an earlier attempt at the same span, or nil.
	Last []byte
	// Keep is offered a snapshot, and takes it only when one is due.
	Keep func(snapshot func() []byte) error
}

// Offer is cheap, so call it at every point that training could resume from with the same result.
func (s Snapshots) Offer(snapshot func() []byte) error {
	if s.Keep == nil {
		return nil
	}
	return s.Keep(snapshot)
}

// Profile is what planning and the report need to know of a model.
type Profile struct {
	// Methods describes the network and task in sentences.
	Methods   string
	Metrics   []results.Metric
	Published []results.Published
	Layout    damage.Layout
	Atlas     Atlas
	// Rewired takes the place of Atlas in a family whose wiring differs between replicates.
	// Its source is random.Replicate(seed, replicate).
	Rewired func(source random.Source) Atlas
	// Groups, if set, returns the Channels, Bands or Regions, or nil if the model has none of that kind.
	Groups func(kind string) *Grouping
	// LearningEpochs lists the epochs of a learning curve. If there are any, Networks is a Learner.
	LearningEpochs []int
	// Cohort is set for a task that classifies cases. Networks is then a Predictor.
	Cohort Cohort
	// Networks is the number of networks in a replicate, such as one for each fold or load.
	// Each is damaged on its own.
	Networks int
	// Batch is the most replicates to Load at once, a power of two.
	Batch int
	// SameWhenHealthy means that training involves no chance, so one checkpoint serves all replicates.
	SameWhenHealthy bool
	// Seconds roughly estimates one replicate in one condition, and TrainingSeconds its training,
	// from the settings alone. They set the width of blocks, so they must not depend on the machine.
	Seconds, TrainingSeconds float64
	// Bytes is roughly the most memory that one workspace needs.
	Bytes int64
}

// Check finds what a new family may leave out, and would otherwise hang or crash a study.
func (p *Profile) Check() error {
	switch {
	case p.Headline() < 0:
		return errors.New("none of its Metrics is the Headline")
	case p.Networks < 1:
		return errors.New("its Profile needs at least 1 for Networks")
	case p.Batch < 1 || p.Batch&(p.Batch-1) != 0:
		return errors.New("its Profile needs a power of two for Batch")
	}
	return nil
}

// Headline returns the place among the metrics of the one that findings lead with.
func (p *Profile) Headline() int {
	return slices.IndexFunc(p.Metrics, func(metric results.Metric) bool { return metric.Headline })
}

// AtlasOf returns the atlas of one replicate.
func (p *Profile) AtlasOf(seed uint64, replicate int) Atlas {
	if p.Rewired == nil {
		return p.Atlas
	}
	return p.Rewired(random.Replicate(seed, replicate))
}

// Networks holds a batch of replicates. Its networks are numbered replicate by replicate.
type Networks interface {
	damage.Subjects
	// Load restores the healthy replicates of the span from their checkpoints.
	Load(replicates Span, checkpoints Records)
	// Evaluate gives each healthy network its lesion and then the treatment, unless that is nil,
	// and writes each replicate's metrics to scores, in the order of Profile.Metrics. A time that
	// was not reached is written as minus its limit. A replicate whose lesions are nil is skipped.
	// The only treatments are those that DescribeRepair accepts.
	Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error
	// Exhibit shows how replicate 0 fared in the last evaluation. It is called only while that
	// replicate is loaded, and may return nothing.
	Exhibit() []results.Recall
	// Export returns a network's weights as they were in the last evaluation.
	Export(network int) []dataset.Array
}

// Atlas says where a network's elements lie, for tables and maps.
type Atlas struct {
	Synapse, Neuron func(index int) results.Site
	// Ends returns the neurons at a synapse's ends, or -1 for one that cannot be lost.
	Ends func(synapse int) (from, to int)
}

// Learner is the Networks of a family that learns epoch by epoch.
type Learner interface {
	// Learning returns the training error of a replicate of the batch at each of LearningEpochs.
	Learning(replicate int) []float64
}

// Predictor is the Networks of a task that classifies cases.
type Predictor interface {
	// Predictions returns the out-of-fold predictions of a replicate of the batch in the last
	// evaluation, as Cohort.Width numbers.
	Predictions(replicate int) []float64
}

// Relabeller is a Model whose permutation test trains it again for each shuffle.
type Relabeller interface {
	// Labelled returns its cases, or nil if it has no need of that.
	Labelled() *classify.Cases
	// Relabel returns the same model on those cases with other labels.
	Relabel(*classify.Cases) Model
}

// Retrainings returns how often a replicate is trained again for the permutation test.
func Retrainings(m Model) int {
	if r, ok := m.(Relabeller); ok && r.Labelled() != nil {
		return r.Labelled().Permutations()
	}
	return 0
}

// Cohort is the cases that every replicate classifies. Since replicates share them, intervals
// resample its units, which are subjects or rows, rather than replicates.
type Cohort interface {
	Units() int
	Width() int
	// Rescorer returns a function that writes the metrics marked OverUnits, at their places in
	// Profile.Metrics, as if unit u had occurred counts[u] times. A metric that such a resample
	// leaves undefined is NaN.
	Rescorer(predictions []float64) func(counts []float32, scores []float64)
	// ScoredClasses returns those that a prediction has a score for, which for a number is none.
	ScoredClasses() []string
	// Table returns predictions as rows.
	Table(replicate int, predictions []float64) results.Predictions
	// Review looks into the healthy predictions of every replicate. Its intervals measure the effect
	// of resampling units on the first few, as many as rescored.
	Review(seed uint64, replicates [][]float64, rescored int) results.Review
}

// WithBaselines is a Design whose results should stand beside those of classical methods.
type WithBaselines interface {
	Baselines() []Baseline
}

// Baseline is another model for the same task. It runs undamaged as the variant "baseline/Name".
type Baseline struct {
	Name string
	// Model is the YAML of its model section.
	Model string
	// Without lists keys of the task that its model does not take.
	Without []string
	// Form, if set, confines it to cohorts for which cohort.Classical stands for this form.
	Form string
}
