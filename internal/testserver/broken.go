package testserver

import (
	"net"
	"testing"
)

// Refused returns a loopback address on which nothing listens.
func Refused(t testing.TB) string {
	t.Helper()
	return net.JoinHostPort(loopback, freePorts(t, 1)[0])
}

// Silent returns a loopback address that takes connections and never answers.
func Silent(t testing.TB) string {
	t.Helper()
	listener := listen(t) // the kernel completes connections without an Accept
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}
