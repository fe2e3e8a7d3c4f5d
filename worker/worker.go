// Package worker builds the Temporal worker that runs studies.
package worker

import (
	"runtime"
	"slices"
	"strings"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/classical"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/feedforward"
	"github.com/lesionlab/lesionlab/models/hopfield"
	"github.com/lesionlab/lesionlab/models/kset"
	"github.com/lesionlab/lesionlab/models/spiking"
	"github.com/lesionlab/lesionlab/workflows"
)

// DefaultTaskQueue is where studies and workers meet unless told otherwise.
const DefaultTaskQueue = "lesionlab"

// Families returns the built-in model families followed by any others.
func Families(others ...family.Family) []family.Family {
	families := []family.Family{hopfield.Family, feedforward.Family, spiking.Family, kset.Family, classical.Family}
	for _, other := range others {
		if slices.ContainsFunc(families, func(f family.Family) bool { return strings.EqualFold(f.Kind, other.Kind) }) {
			panic("two model families are called " + other.Kind) // studies would silently get the first
		}
		families = append(families, other)
	}
	return families
}

// Options say what a worker serves.
type Options struct {
	TaskQueue string
	Store     *store.Store
	Families  []family.Family
	Capacity
}

// OwnWindow is the window of a study that has an engine to itself. A wide one saves workflow tasks.
const OwnWindow = 128

// Start starts the only worker of an embedded engine. The caller stops it.
func Start(temporal client.Client, options Options) (worker.Worker, error) {
	w := options.forStudies(temporal, options.stages(func() int { return max(OwnWindow, windowFor(options.Slots)) }, nil), worker.Options{})
	return w, w.Start()
}

func (o Options) build() string { return activities.Build(runtime.GOARCH, o.Families) }

func (o Options) stages(window func() int, cohorts []string) *activities.Activities {
	return activities.New(activities.Host{Store: o.Store, Families: o.Families, Memory: o.BlockBytes, Window: window, Cohorts: cohorts})
}

// forStudies polls a queue that only this build does, so no other ever contributes to its studies.
func (o Options) forStudies(temporal client.Client, stages *activities.Activities, settings worker.Options) worker.Worker {
	settings.MaxConcurrentActivityExecutionSize, settings.MaxHeartbeatThrottleInterval = o.Slots, activities.HeartbeatInterval
	w := worker.New(temporal, activities.BuildQueue(o.TaskQueue, o.build()), settings)
	w.RegisterWorkflow(workflows.Study)
	w.RegisterWorkflow(workflows.Blocks)
	w.RegisterActivity(stages)
	return w
}
