// Package embedded runs a real Temporal server inside the process.
//
// The engine keeps its state in memory and opens no socket: its services and
// its client talk gRPC over in-memory pipes. Nothing outside the process can
// call it, and any number of engines can run at once.
package embedded

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/server/common/primitives"
	server "go.temporal.io/server/temporal"
	"go.uber.org/zap"

	"github.com/lesionlab/lesionlab/infra/temporal"
)

// An Engine is a running server and a client of its one namespace.
type Engine struct {
	server   *server.ServerFx
	log      serverLogger
	client   client.Client
	stopOnce sync.Once
}

// Start starts an engine, which runs until [Engine.Stop] whatever becomes of
// ctx. Everything the server logs goes to log at debug level.
func Start(ctx context.Context, log *zap.Logger) (*Engine, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	e := &Engine{log: newServerLogger(log)}
	if err := e.start(ctx, log); err != nil {
		e.Stop()
		return nil, fmt.Errorf("cannot start the embedded Temporal server: %w", err)
	}
	return e, nil
}

func (e *Engine) start(ctx context.Context, log *zap.Logger) error {
	database, err := newDatabase()
	if err != nil {
		return err
	}
	network := newNetwork()
	if e.server, err = newServer(database, network, e.log); err != nil {
		return err
	}
	if err := e.server.Start(); err != nil {
		return err
	}
	e.client, err = temporal.Dial(ctx, client.Options{
		HostPort:                target,
		Namespace:               namespace,
		ConnectionOptions:       client.ConnectionOptions{DialOptions: network.dialOptions(primitives.FrontendService), GetSystemInfoTimeout: time.Minute},
		WorkerHeartbeatInterval: -1, // only a fleet's operator would read them
	}, log)
	return err
}

// Client returns the engine's client, which [Engine.Stop] closes.
func (e *Engine) Client() client.Client { return e.client }

// Stop abandons any running workflow and stops the server. Stop workers first,
// or they will log that they lost it. Further calls do nothing.
func (e *Engine) Stop() {
	e.stopOnce.Do(func() {
		e.log.mute()
		if e.client != nil {
			e.client.Close() // ends its long polls, for which the server would wait
		}
		if e.server != nil {
			_ = e.server.Stop() // it holds nothing that outlives the process
		}
	})
}
