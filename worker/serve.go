package worker

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/worker"
	"go.uber.org/zap"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/workflows"
)

// Service is a worker of a fleet.
type Service struct {
	Options
	// Cohorts are the s3:// folders from which schedules may read recordings.
	Cohorts []string
	// Drain is how long running blocks may take to finish once the worker is told to stop.
	Drain time.Duration
	// Endpoints serves health checks and metrics.
	Endpoints net.Listener
	Log       *zap.Logger
}

// Serve works until ctx ends and it has drained, or until it cannot go on.
func Serve(ctx context.Context, temporal client.Client, s Service) error {
	monitor := newMonitor(ctx, temporal, &s)
	endpoints := &http.Server{Handler: monitor.handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = endpoints.Serve(s.Endpoints) }() // a failure shows as a failed health check
	defer endpoints.Close()

	build, failed := s.build(), make(chan error, 2)
	stages := s.stages(fleetWindow(temporal, activities.BuildQueue(s.TaskQueue, build), s.Slots), s.Cohorts)
	settings := worker.Options{
		Identity: identity(build, s.Slots), WorkerStopTimeout: s.Drain, Interceptors: []interceptor.WorkerInterceptor{monitor},
		OnFatalError: func(err error) { failed <- err },
	}
	workers := []worker.Worker{s.forStudies(temporal, stages, settings), s.forSchedules(temporal, stages, settings)}
	defer func() {
		var draining sync.WaitGroup
		for _, w := range workers {
			draining.Go(w.Stop)
		}
		draining.Wait()
	}()
	for _, w := range workers {
		if err := w.Start(); err != nil {
			return err
		}
	}
	s.Log.Info("worker ready", zap.String("task_queue", s.TaskQueue), zap.String("build", build), zap.String("store", s.Store.Location()),
		zap.Int("slots", s.Slots), zap.Int64("memory_mb", s.MemoryBytes>>20), zap.Stringer("endpoints", s.Endpoints.Addr()))
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		s.Log.Info("worker draining", zap.Duration("at_most", s.Drain))
		return nil
	}
}

// forSchedules polls the queue that all builds share.
func (s *Service) forSchedules(temporal client.Client, stages *activities.Activities, settings worker.Options) worker.Worker {
	settings.MaxConcurrentActivityExecutionSize, settings.MaxHeartbeatThrottleInterval = 1, activities.HeartbeatInterval
	w := worker.New(temporal, s.TaskQueue, settings)
	w.RegisterWorkflow(workflows.Scheduled)
	w.RegisterActivity(stages.ReadCohorts)
	return w
}
