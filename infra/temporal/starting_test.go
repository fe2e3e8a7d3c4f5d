package temporal_test

import (
	"context"
	"net"
	"sync/atomic"
	"testing"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/lesionlab/lesionlab/infra/temporal"
)

// starting refuses its first calls, as a frontend does until it is ready.
type starting struct {
	workflowservice.UnimplementedWorkflowServiceServer
	calls atomic.Int32
}

func (s *starting) GetSystemInfo(context.Context, *workflowservice.GetSystemInfoRequest) (*workflowservice.GetSystemInfoResponse, error) {
	if s.calls.Add(1) <= 3 {
		return nil, status.Error(codes.Unavailable, "Frontend is not healthy yet")
	}
	return &workflowservice.GetSystemInfoResponse{}, nil
}

func TestAServerThatIsStartingIsWaitedFor(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	workflowservice.RegisterWorkflowServiceServer(server, &starting{})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	c, err := temporal.Dial(t.Context(), client.Options{HostPort: listener.Addr().String()}, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	c.Close()
}
