package embedded

import (
	"context"
	"net"
	"net/http"

	"go.temporal.io/server/common"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/log/tag"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/common/rpc"
	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"
)

const (
	// target satisfies gRPC without a DNS look-up. The dialer picks the service.
	target = "passthrough:///localhost"

	pipeSize = 64 << 10
	// A fixed window spares the pings with which gRPC measures a link.
	windowSize = 4 << 20
	// Reused goroutines keep the deep stacks that the server's handlers grow.
	// Calls beyond this number get new ones.
	streamWorkers = 16
)

// network joins the services and the client by in-memory pipes.
type network map[primitives.ServiceName]*bufconn.Listener

func newNetwork() network {
	n := network{}
	for service := range serviceModules {
		n[service] = bufconn.Listen(pipeSize)
	}
	return n
}

func (n network) dialOptions(to primitives.ServiceName) []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithNoProxy(),
		grpc.WithStaticStreamWindowSize(windowSize),
		grpc.WithStaticConnWindowSize(windowSize),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return n[to].DialContext(ctx) }),
	}
}

// endpoint is one service's view of the network. It replaces the server's
// [common.RPCFactory], through which all its listening and dialling goes.
type endpoint struct {
	network network
	service primitives.ServiceName
	options map[primitives.ServiceName][]grpc.DialOption
	log     log.Logger
}

func (n network) newEndpoint(
	service primitives.ServiceName, options map[primitives.ServiceName][]grpc.DialOption, logger log.Logger,
) common.RPCFactory {
	return endpoint{n, service, options, logger}
}

func (e endpoint) GetGRPCListener() net.Listener { return e.network[e.service] }

func (e endpoint) GetFrontendGRPCServerOptions() ([]grpc.ServerOption, error) {
	return e.GetInternodeGRPCServerOptions()
}

func (endpoint) GetInternodeGRPCServerOptions() ([]grpc.ServerOption, error) {
	return []grpc.ServerOption{
		grpc.StaticStreamWindowSize(windowSize),
		grpc.StaticConnWindowSize(windowSize),
		grpc.NumStreamWorkers(streamWorkers),
	}, nil
}

func (e endpoint) CreateLocalFrontendGRPCConnection() *grpc.ClientConn {
	return e.connect(primitives.FrontendService)
}

func (e endpoint) CreateRemoteFrontendGRPCConnection(string) *grpc.ClientConn {
	return e.connect(primitives.FrontendService)
}

func (e endpoint) CreateHistoryGRPCConnection(string) *grpc.ClientConn {
	return e.connect(primitives.HistoryService)
}

func (e endpoint) CreateMatchingGRPCConnection(string) *grpc.ClientConn {
	return e.connect(primitives.MatchingService)
}

// CreateLocalFrontendHTTPClient serves only Nexus, which needs the HTTP API.
// That is off, so the client fails without dialling.
func (endpoint) CreateLocalFrontendHTTPClient() (*common.FrontendHTTPClient, error) {
	transport := &http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed },
	}
	return &common.FrontendHTTPClient{Client: http.Client{Transport: transport}, Scheme: "http", Address: "localhost"}, nil
}

func (e endpoint) connect(to primitives.ServiceName) *grpc.ClientConn {
	options := append(e.network.dialOptions(to), e.options[to]...)
	conn, err := rpc.Dial(target, nil, e.log, metrics.NoopMetricsHandler, options...)
	if err != nil { // only invalid options cause this, and the interface cannot report it
		e.log.Fatal("Cannot create a gRPC client", tag.Error(err))
	}
	return conn
}
