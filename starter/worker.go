package starter

import (
	"cmp"
	"context"
	"runtime"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/lesionlab/lesionlab/infra/temporal"
	"github.com/lesionlab/lesionlab/worker"
)

func (a *app) workerCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "worker", Short: "Compute studies that are run on a Temporal cluster", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.serve(command.Context()) },
	}
	a.addStoreFlag(command)
	a.addClusterFlags(command, "the cluster's host:port (default "+client.DefaultHostPort+")")
	return command
}

// serve runs a worker until it is told to stop, which is a success.
func (a *app) serve(ctx context.Context) error {
	if !a.verbose {
		a.log = newLogger(zapcore.InfoLevel)
	}
	objects, err := openStore(ctx, a.store)
	if err != nil {
		return err
	}
	address := cmp.Or(a.cluster.address, client.DefaultHostPort)
	engine, err := temporal.Connect(ctx, address, a.cluster.namespace, a.log)
	if err != nil {
		return err
	}
	defer engine.Close()
	failed := make(chan error, 1)
	running, err := worker.Start(engine, worker.Options{
		TaskQueue: a.cluster.taskQueue, Store: objects, Families: a.families, OnFatalError: func(err error) { failed <- err },
	})
	if err != nil {
		return err
	}
	a.log.Info("worker ready", zap.String("temporal", address), zap.String("task_queue", a.cluster.taskQueue),
		zap.String("store", objects.Location()), zap.Int("cores", runtime.GOMAXPROCS(0)))
	select {
	case err = <-failed:
	case <-ctx.Done():
		running.Stop()
	}
	return err
}
