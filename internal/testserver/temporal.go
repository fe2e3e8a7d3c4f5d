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
	address, _ := startTemporal(t)
	return address
}

// DurableTemporal is [Temporal] with a database on disk, so that its workflows outlast its process.
func DurableTemporal(t testing.TB) (address string, process *Process) {
	t.Helper()
	return startTemporal(t, "--db-filename", "temporal.db", "--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=NORMAL")
}

func startTemporal(t testing.TB, args ...string) (address string, process *Process) {
	t.Helper()
	process = serve(t, "temporal", "temporalio-cli", func(string) launch {
		port := freePorts(t, 1)[0]
		address = net.JoinHostPort(loopback, port)
		return launch{
			args: append([]string{
				"server", "start-dev", "--ip", loopback, "--port", port, "--headless", "--log-level", "error",
				"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
			}, args...),
			ready: func(ctx context.Context) error {
				client, err := temporal.Connect(ctx, address, "default", zap.NewNop())
				if err == nil {
					client.Close()
				}
				return err
			},
		}
	})
	return address, process
}
