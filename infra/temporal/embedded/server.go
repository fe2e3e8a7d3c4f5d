package embedded

import (
	"fmt"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.temporal.io/server/chasm"
	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/persistence/serialization"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/common/resource"
	"go.temporal.io/server/common/telemetry"
	"go.temporal.io/server/service/frontend"
	"go.temporal.io/server/service/history"
	"go.temporal.io/server/service/history/replication"
	"go.temporal.io/server/service/matching"
	server "go.temporal.io/server/temporal"
	"go.uber.org/fx"
	"google.golang.org/grpc"
)

// serviceModules leaves out the server's own worker service, which studies do
// not need and which takes a second to stop.
var serviceModules = map[primitives.ServiceName]fx.Option{
	primitives.FrontendService: fx.Options(frontend.Module, fx.Supply([]grpc.UnaryServerInterceptor(nil))),
	primitives.HistoryService:  fx.Options(history.QueueModule, history.Module, replication.Module),
	primitives.MatchingService: matching.Module,
}

// newServer mirrors the server's TopLevelModule, which offers no way to replace
// the network. It omits pprof and the trace exporters that OTEL_* would start.
// Compare the two when upgrading the server.
func newServer(database *config.SQL, network network, logger log.Logger) (*server.ServerFx, error) {
	modules := []fx.Option{
		fx.Provide(
			server.NewServerFxImpl,
			server.ServerOptionsProvider,
			server.TaskCategoryRegistryProvider,
			server.ApplyClusterMetadataConfigProvider,
			resource.ArchivalMetadataProvider,
		),
		fx.Supply([]sdktrace.SpanExporter(nil)),
		dynamicconfig.Module,
		chasm.Module,
		serialization.Module,
		fx.NopLogger,
		fx.Invoke(server.ServerLifetimeHooks),
	}
	var names []string
	for name := range serviceModules {
		names = append(names, string(name))
		modules = append(modules, fx.Provide(func(params server.ServiceProviderParamsCommon) (server.ServicesGroupOut, error) {
			return newService(name, params, network)
		}))
	}
	return server.NewServerFx(fx.Options(modules...),
		server.ForServices(names),
		server.WithConfig(staticSettings(database)),
		server.WithDynamicConfigClient(dynamicSettings()),
		server.WithStaticHosts(staticHosts()),
		server.WithLogger(logger),
		server.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
		server.WithAuthorizer(authorization.NewNoopAuthorizer()),
		server.WithClaimMapper(func(*config.Config) authorization.ClaimMapper { return authorization.NewNoopClaimMapper() }),
	)
}

func newService(
	name primitives.ServiceName, params server.ServiceProviderParamsCommon, network network,
) (server.ServicesGroupOut, error) {
	app := fx.New(
		params.GetCommonServiceOptions(name),
		serviceModules[name],
		fx.Decorate(network.newEndpoint),
		fx.Decorate(func() trace.TracerProvider { return telemetry.NoopTracerProvider }),
		fx.NopLogger,
	)
	if err := app.Err(); err != nil {
		return server.ServicesGroupOut{}, fmt.Errorf("%s service: %w", name, err)
	}
	return server.NewService(app, name, params.Logger), nil
}
