// Package worker builds the Temporal worker that runs studies.
package worker

import (
	"runtime"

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

// memoryPerCore is the budget that blocks share. Only very large networks reach it.
const memoryPerCore = 850 << 20

// Families returns the built-in model families followed by any others.
func Families(others ...family.Family) []family.Family {
	return append([]family.Family{hopfield.Family, feedforward.Family, spiking.Family, kset.Family, classical.Family}, others...)
}

// Options say what a worker serves.
type Options struct {
	TaskQueue string
	Store     *store.Store
	Families  []family.Family
	// OnFatalError is told when the worker cannot go on. It may be nil.
	OnFatalError func(error)
}

// Start starts a worker that runs one block on each core. The caller stops it.
func Start(temporal client.Client, options Options) (worker.Worker, error) {
	cores := runtime.GOMAXPROCS(0)
	w := worker.New(temporal, options.TaskQueue, worker.Options{
		MaxConcurrentActivityExecutionSize: cores,
		MaxHeartbeatThrottleInterval:       activities.HeartbeatInterval,
		OnFatalError:                       options.OnFatalError,
	})
	w.RegisterWorkflow(workflows.Study)
	w.RegisterWorkflow(workflows.Blocks)
	w.RegisterActivity(activities.New(options.Store, options.Families, int64(cores)*memoryPerCore))
	return w, w.Start()
}
