package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap/zapcore"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/s3"
	"github.com/lesionlab/lesionlab/worker"
)

const (
	defaultEndpoints = "127.0.0.1:9464"
	clusterHelp      = "the cluster's host:port (default " + client.DefaultHostPort + ")"
)

type workerFlags struct {
	cores                 int
	memory, cache, listen string
	cohorts               []string
	drain                 time.Duration
}

func (a *app) workerCommand() *cobra.Command {
	var f workerFlags
	command := &cobra.Command{
		Use: "worker", Short: "Compute studies that are run on a Temporal cluster", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), f) },
	}
	flags := command.Flags()
	flags.IntVar(&f.cores, "cores", 0, "how many cores to use (default: all that the machine or container allows)")
	flags.StringVar(&f.memory, "memory", "", "how much memory to use, such as 8GB (default: all that the machine or container allows)")
	flags.StringVar(&f.cache, "cache", "", "how much of it holds objects read from S3 (default: an eighth, at most 1GiB)")
	flags.StringSliceVar(&f.cohorts, "cohorts", nil, "an s3:// folder from which schedules may read recordings; may be repeated")
	flags.StringVar(&f.listen, "listen", "", "host:port for /healthz, /readyz and /metrics (default "+defaultEndpoints+", or a free port if that is taken)")
	flags.DurationVar(&f.drain, "drain", 25*time.Second, "how long running blocks may take to finish after SIGTERM")
	flags.DurationVar(&a.patience, "patience", defaultPatience, "how long to repeat a request to a failing store before the block is tried afresh")
	a.addStoreFlag(command)
	a.addClusterFlags(command, clusterHelp)
	return command
}

// serve runs a worker until it is told to stop, which is a success.
func (a *app) serve(ctx context.Context, f workerFlags) error {
	if !a.verbose {
		a.log = newLogger(zapcore.InfoLevel)
	}
	service, err := f.service()
	if err != nil {
		return badInput{err}
	}
	defer service.Endpoints.Close()
	if f.cores > 0 {
		runtime.GOMAXPROCS(f.cores)
	}
	a.cluster.address = cmp.Or(a.cluster.address, client.DefaultHostPort)
	objects, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	engine, err := a.dial(ctx)
	if err != nil {
		return err
	}
	defer engine.Close()
	service.TaskQueue, service.Store, service.Families, service.Log = a.cluster.taskQueue, fitTo(service.Capacity, objects), a.families, a.log
	return worker.Serve(ctx, engine, service)
}

func (f workerFlags) service() (s worker.Service, err error) {
	memory, memoryErr := bytesOf("--memory", f.memory)
	cache, cacheErr := bytesOf("--cache", f.cache)
	switch {
	case memoryErr != nil || cacheErr != nil:
		return s, cmp.Or(memoryErr, cacheErr)
	case f.cores < 0 || f.drain < 0:
		return s, errors.New("--cores and --drain cannot be negative")
	case f.memory != "" && memory < 200e6:
		return s, fmt.Errorf("--memory %s: a worker needs at least 200MB", f.memory)
	}
	if s.Capacity, s.Drain = worker.CapacityOf(f.cores, memory), f.drain; f.cache != "" {
		if s.CacheBytes = cache; cache > s.MemoryBytes/3 {
			return s, fmt.Errorf("--cache %s: that is over a third of the worker's memory, %s", f.cache, humanize.Bytes(uint64(s.MemoryBytes)))
		}
	}
	for _, folder := range f.cohorts {
		bucket, name, err := s3.SplitURL(folder)
		if err != nil {
			return s, fmt.Errorf("--cohorts: %w", err)
		}
		s.Cohorts = append(s.Cohorts, strings.TrimSuffix("s3://"+bucket+"/"+name, "/."))
	}
	if s.Endpoints, err = net.Listen("tcp", cmp.Or(f.listen, defaultEndpoints)); err != nil && f.listen == "" {
		s.Endpoints, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return s, fmt.Errorf("--listen: %w", err)
	}
	return s, nil
}

func bytesOf(flag, text string) (int64, error) {
	bytes, err := humanize.ParseBytes(cmp.Or(text, "0"))
	if err != nil || int64(bytes) < 0 {
		return 0, fmt.Errorf("%s %s: expected a size such as 500MB or 8GiB", flag, text)
	}
	return int64(bytes), nil
}

// fitTo keeps the process within a capacity, and returns the store with its cache. A folder
// needs none beside the operating system's.
func fitTo(capacity worker.Capacity, objects *store.Store) *store.Store {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(capacity.MemoryBytes / 10 * 9)
	}
	if !strings.HasPrefix(objects.Location(), "s3://") {
		return objects
	}
	return objects.WithCache(capacity.CacheBytes)
}
