package temporal_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"

	"github.com/lesionlab/lesionlab/infra/temporal"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

func wantFailure(t *testing.T, address, namespace, reason string) {
	t.Helper()
	core, logged := observer.New(zap.InfoLevel)
	_, err := temporal.Connect(t.Context(), address, namespace, zap.New(core))
	if want := "cannot use Temporal at " + address + ": " + reason; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
	if logged.Len() != 0 {
		t.Errorf("it also logged %v", logged.All())
	}
}

func TestConnectToCluster(t *testing.T) {
	t.Parallel()
	address := testserver.Temporal(t)
	client, err := temporal.Connect(t.Context(), address, "", zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if _, err := client.CheckHealth(t.Context(), nil); err != nil {
		t.Error(err)
	}
	wantFailure(t, address, "missing", `it has no namespace "missing"`)
}

func TestConnectToSomethingElse(t *testing.T) {
	t.Parallel()
	webServer := httptest.NewServer(http.NotFoundHandler())
	defer webServer.Close()
	wantFailure(t, webServer.Listener.Addr().String(), "", "what listens there is not a Temporal frontend")
	wantFailure(t, testserver.Refused(t), "", "connection refused")
	wantFailure(t, testserver.Silent(t), "", "no answer")
}

func TestInterruptIsNotBlamedOnTheServer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := temporal.Connect(ctx, testserver.Silent(t), "", zap.NewNop()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func TestLoggerKeepsFieldsAndLowersInfo(t *testing.T) {
	core, logged := observer.New(zap.DebugLevel)
	log := temporal.NewLogger(zap.New(core))
	for _, write := range []func(string, ...any){log.Debug, log.Info, log.Warn, log.Error} {
		write("message", "attempt", 2)
	}
	var got []zapcore.Level
	for _, entry := range logged.FilterField(zap.Int("attempt", 2)).All() {
		got = append(got, entry.Level)
	}
	if want := []zapcore.Level{zap.DebugLevel, zap.DebugLevel, zap.WarnLevel, zap.ErrorLevel}; !slices.Equal(got, want) {
		t.Errorf("levels are %v, want %v", got, want)
	}
}
