package testserver

import (
	"context"
	"net"
	"testing"

	"go.uber.org/zap"

	"github.com/lesionlab/lesionlab/infra/temporal"
)

// Temporal starts a development server and returns its address. It has the
// namespace "default".
func Temporal(t testing.TB) string {
	t.Helper()
	var address string
	serve(t, "temporal", "temporalio-cli", func(string) launch {
		port := freePorts(t, 1)[0]
		address = net.JoinHostPort(loopback, port)
		return launch{
			args: []string{
				"server", "start-dev", "--ip", loopback, "--port", port, "--headless", "--log-level", "error",
				"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
			},
			ready: func(ctx context.Context) error {
				client, err := temporal.Connect(ctx, address, "default", zap.NewNop())
				if err == nil {
					client.Close()
				}
				return err
			},
		}
	})
	return address
}
