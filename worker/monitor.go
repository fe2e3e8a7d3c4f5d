package worker

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"

	"github.com/lesionlab/lesionlab/activities"
)

// monitor counts a worker's blocks, and answers those who watch it.
type monitor struct {
	interceptor.WorkerInterceptorBase
	// serving ends when the worker begins to drain.
	serving  context.Context
	temporal client.Client
	service  *Service

	registry *prometheus.Registry
	running  prometheus.Gauge
	blocks   *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func newMonitor(serving context.Context, temporal client.Client, s *Service) *monitor {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("lesionlab_", registry))
	add.NewGauge(prometheus.GaugeOpts{Name: "slots", Help: "Blocks that can run at once."}).Set(float64(s.Slots))
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "cache_bytes", Help: "Size of the cached objects."}, func() float64 { return float64(s.Store.CacheUse().Bytes) })
	add.NewCounterFunc(prometheus.CounterOpts{Name: "cache_hits_total", Help: "Objects read from the cache."}, func() float64 { return float64(s.Store.CacheUse().Hits) })
	add.NewCounterFunc(prometheus.CounterOpts{Name: "cache_misses_total", Help: "Objects that the cache lacked."}, func() float64 { return float64(s.Store.CacheUse().Misses) })
	return &monitor{
		serving: serving, temporal: temporal, service: s, registry: registry,
		running: add.NewGauge(prometheus.GaugeOpts{Name: "blocks_running", Help: "Blocks under way."}),
		blocks:  add.NewCounterVec(prometheus.CounterOpts{Name: "blocks_total", Help: "Blocks that were computed or reused, and attempts that failed."}, []string{"stage", "outcome"}),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{Name: "block_seconds", Help: "Time that an attempt took, at one block or a few short ones.", Buckets: prometheus.ExponentialBuckets(0.01, 4, 10)}, []string{"stage"}),
	}
}

func (m *monitor) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &countedActivity{interceptor.ActivityInboundInterceptorBase{Next: next}, m}
}

type countedActivity struct {
	interceptor.ActivityInboundInterceptorBase
	monitor *monitor
}

func (c *countedActivity) ExecuteActivity(ctx context.Context, input *interceptor.ExecuteActivityInput) (any, error) {
	m, stage, began := c.monitor, activity.GetInfo(ctx).ActivityType.Name, time.Now()
	m.running.Inc()
	defer m.running.Dec()
	result, err := c.Next.ExecuteActivity(ctx, input)
	counts := map[string]int{"computed": 1}
	if done, isStage := result.(activities.Done); err != nil {
		counts = map[string]int{"failed": 1}
	} else if isStage {
		counts = map[string]int{"computed": done.Computed, "reused": done.Reused}
	}
	for outcome, count := range counts {
		m.blocks.WithLabelValues(stage, outcome).Add(float64(count))
	}
	m.seconds.WithLabelValues(stage).Observe(time.Since(began).Seconds())
	return result, err
}

func (m *monitor) handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if reason := m.whyUnready(r.Context()); reason != "" {
			http.Error(w, reason, http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return routes
}

// whyUnready gives no details, since anyone who can reach the port may ask.
func (m *monitor) whyUnready(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if m.serving.Err() != nil {
		return "draining"
	}
	if _, err := m.temporal.WorkflowService().GetSystemInfo(ctx, &workflowservice.GetSystemInfoRequest{}); err != nil {
		return "Temporal does not answer"
	}
	if _, err := m.service.Store.List(ctx, "probe-"); err != nil {
		return "the store does not answer"
	}
	return ""
}
