// Package temporal connects to a Temporal cluster. Package embedded starts one
// inside the process instead.
package temporal

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.uber.org/zap"
)

const connectTimeout = 5 * time.Second

// Connect is [Security.Connect] in plain text, without credentials.
func Connect(ctx context.Context, address, namespace string, log *zap.Logger) (client.Client, error) {
	return Security{}.Connect(ctx, address, namespace, log)
}

// Connect returns a client for a namespace that is known to exist, or within
// five seconds an error that says what is wrong. The empty namespace is
// "default". The caller closes the client.
func (s Security) Connect(ctx context.Context, address, namespace string, log *zap.Logger) (client.Client, error) {
	address = cmp.Or(address, client.DefaultHostPort)
	namespace = cmp.Or(namespace, client.DefaultNamespace)
	options := client.Options{HostPort: address, Namespace: namespace}
	var askedForCertificate atomic.Bool
	if err := s.apply(&options, &askedForCertificate, log); err != nil {
		return nil, SecurityError{err}
	}
	limited, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()

	c, err := Dial(limited, options, log)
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
	return nil, fmt.Errorf("cannot use Temporal at %s: %s", address, s.reason(err, namespace, askedForCertificate.Load()))
}

// Dial makes a client with the settings that clusters and the embedded engine
// share.
func Dial(ctx context.Context, options client.Options, log *zap.Logger) (client.Client, error) {
	// Without a label for this build, the first worker hashes the whole
	// executable to make one, which takes 0.3 s.
	worker.SetBinaryChecksum(buildLabel())
	options.Logger = NewLogger(log)
	// A server answers before it has finished starting, which on a busy machine takes a while.
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		c, err := client.DialContext(ctx, options)
		if err == nil || !strings.Contains(err.Error(), "not healthy yet") || time.Since(began) > time.Minute {
			return c, err
		}
	}
}

func buildLabel() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return "lesionlab@" + build.Main.Version
	}
	return "lesionlab"
}
