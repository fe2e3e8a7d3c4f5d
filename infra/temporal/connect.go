// Package temporal connects to a Temporal cluster. Package embedded starts one
// inside the process instead.
package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.uber.org/zap"
)

const connectTimeout = 5 * time.Second

// Connect returns a client for a namespace that is known to exist, or within
// five seconds an error that says what is wrong. The empty namespace is
// "default". The caller closes the client.
func Connect(ctx context.Context, address, namespace string, log *zap.Logger) (client.Client, error) {
	address = cmp.Or(address, client.DefaultHostPort)
	namespace = cmp.Or(namespace, client.DefaultNamespace)
	limited, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()

	c, err := Dial(limited, client.Options{HostPort: address, Namespace: namespace}, log)
	if err == nil {
		_, err = c.WorkflowService().DescribeNamespace(limited, &workflowservice.DescribeNamespaceRequest{Namespace: namespace})
		if err == nil {
			return c, nil
		}
		c.Close()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("cannot use Temporal at %s: %s", address, reason(err, namespace))
}

// Dial makes a client with the settings that clusters and the embedded engine
// share.
func Dial(ctx context.Context, options client.Options, log *zap.Logger) (client.Client, error) {
	// Without a label for this build, the first worker hashes the whole
	// executable to make one, which takes 0.3 s.
	worker.SetBinaryChecksum(buildLabel())
	options.Logger = NewLogger(log)
	return client.DialContext(ctx, options)
}

func buildLabel() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return "lesionlab@" + build.Main.Version
	}
	return "lesionlab"
}

// reason shortens a gRPC error, which keeps its cause only as text.
func reason(err error, namespace string) string {
	if _, ok := errors.AsType[*serviceerror.NamespaceNotFound](err); ok {
		return fmt.Sprintf("it has no namespace %q", namespace)
	}
	text := err.Error()
	if _, late := errors.AsType[*serviceerror.DeadlineExceeded](err); late || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprintf("no answer within %v", connectTimeout)
	}
	switch {
	case strings.Contains(text, "refused"):
		return "connection refused; is the server running?"
	case strings.Contains(text, "produced zero addresses"), strings.Contains(text, "no such host"):
		return "no such host"
	case strings.Contains(text, "server preface"):
		return "what listens there is not a Temporal frontend, or it requires TLS"
	}
	return strings.Join(strings.Fields(text), " ")
}
