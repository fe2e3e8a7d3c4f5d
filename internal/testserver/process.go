// Package testserver starts real servers on loopback for the length of a test.
//
// A test is skipped when the program it needs is not on PATH, or fails if
// LESIONLAB_REQUIRE_SERVERS is 1.
package testserver

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = 2 * time.Minute
	pollInterval = 100 * time.Millisecond
	// Another process may take a port between its choice and its use.
	startAttempts = 3
)

// A launch is one attempt to start a server, on ports chosen for it.
type launch struct {
	args  []string
	env   []string
	ready func(context.Context) error
}

// A Process is a server that can be killed, and started again with the same ports and files.
type Process struct {
	path, dir string
	launch    launch
	kill      func()
}

// serve runs a program from a conda-forge package until the test ends.
func serve(t testing.TB, program, condaPackage string, plan func(dir string) launch) *Process {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		missing := fmt.Sprintf("%s is not on PATH; conda-forge has it as %s", program, condaPackage)
		if os.Getenv("LESIONLAB_REQUIRE_SERVERS") == "1" {
			t.Fatal(missing)
		}
		t.Skip(missing)
	}
	for range startAttempts {
		dir := t.TempDir()
		p := &Process{path: path, dir: dir, launch: plan(dir)}
		if err = p.Start(); err == nil {
			t.Cleanup(p.Kill)
			return p
		}
	}
	t.Fatalf("cannot start %s: %v", program, err)
	return nil
}

// Kill is kill -9.
func (p *Process) Kill() { p.kill() }

// Start starts a server that is not running, and waits until it is ready.
func (p *Process) Start() error {
	var output bytes.Buffer
	command := exec.Command(p.path, p.launch.args...)
	command.Dir = p.dir
	// A bare environment hides the user's settings, credentials and proxies.
	command.Env = append(p.launch.env, "HOME="+p.dir, "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
	command.Stdout, command.Stderr = &output, &output
	dieWithTest(command)
	if err := command.Start(); err != nil {
		return err
	}
	running, exited := context.WithCancel(context.Background())
	go func() {
		_ = command.Wait() // killing it is the normal way to end
		exited()
	}()
	p.kill = func() {
		_ = command.Process.Kill() // it may have exited already
		<-running.Done()
	}

	if err := await(running, p.launch.ready); err != nil {
		p.Kill()
		return fmt.Errorf("%w; it printed:\n%s", err, output.Bytes())
	}
	return nil
}

func await(ctx context.Context, ready func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := ready(ctx)
		if err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(pollInterval)
	}
}

// freePorts returns n different ports that were unused a moment ago. They lie below those that
// systems give to outgoing connections, one of which could take a port while its server is down.
func freePorts(t testing.TB, n int) (ports []string) {
	t.Helper()
	const lowest, end = 20000, 32768
	for failures := 0; len(ports) < n; {
		port := strconv.Itoa(lowest + rand.IntN(end-lowest))
		if listener, err := net.Listen("tcp", net.JoinHostPort(loopback, port)); err == nil {
			defer listener.Close()
			ports = append(ports, port)
		} else if failures++; failures == 100 {
			t.Fatal(err)
		}
	}
	return ports
}

func listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
	if err != nil {
		t.Fatal(err)
	}
	return listener
}
