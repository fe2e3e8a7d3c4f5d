package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// hungAfter only turns a hang into a failure that shows the output. Nothing is timed against it.
var hungAfter = 3 * time.Minute

// A process is a running lesionlab. It is killed when its test ends.
type process struct {
	t              *testing.T
	command        *exec.Cmd
	stdout, stderr transcript
	exited         chan struct{}
}

// transcript is output that can be read while it is being written.
type transcript struct {
	lock sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(content []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.text.Write(content)
}

func (t *transcript) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.text.String()
}

func (l lab) start(args ...string) *process {
	l.Helper()
	return l.spawn(filepath.Join(binaryFolder, "lesionlab"), hungAfter, args...)
}

// spawn starts any program, and kills it after a time.
func (l lab) spawn(path string, limit time.Duration, args ...string) *process {
	l.Helper()
	ctx, kill := context.WithTimeout(l.Context(), limit)
	p := &process{t: l.T, command: exec.CommandContext(ctx, path, args...), exited: make(chan struct{})}
	p.command.WaitDelay = time.Second // a killed shell's children may hold its output open
	p.command.Dir, p.command.Env, p.command.Stdout, p.command.Stderr = l.dir, l.env, &p.stdout, &p.stderr
	l.Cleanup(kill)
	l.must(p.command.Start())
	go func() {
		_ = p.command.Wait() // the status is read from ProcessState
		close(p.exited)
	}()
	l.Cleanup(p.kill)
	return p
}

func (p *process) String() string {
	return fmt.Sprintf("lesionlab %s\nstdout: %.2000s\nstderr: %s", strings.Join(p.command.Args[1:], " "), &p.stdout, &p.stderr)
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have exited already
	<-p.exited
}

func (p *process) interrupt() *process {
	p.t.Helper()
	if err := p.command.Process.Signal(os.Interrupt); err != nil {
		p.t.Fatalf("%v: %v", err, p)
	}
	return p
}

// reaches reports whether the condition came to hold before the process exited.
func (p *process) reaches(condition func() bool) bool {
	for !condition() {
		select {
		case <-p.exited:
			return false
		case <-time.After(2 * time.Millisecond):
		}
	}
	return true
}

// says waits for a text on standard error.
func (p *process) says(text string) *process {
	p.t.Helper()
	if !p.reaches(func() bool { return strings.Contains(p.stderr.String(), text) }) {
		p.t.Fatalf("exited without saying %q: %v", text, p)
	}
	return p
}

func (p *process) exits(status int) {
	p.t.Helper()
	<-p.exited
	if got := p.command.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("exit status %d, want %d: %v", got, status, p)
	}
}

// succeeds returns standard output.
func (p *process) succeeds() string {
	p.t.Helper()
	p.exits(0)
	return p.stdout.String()
}

// fails requires the status, no results, and one message that matches the pattern.
func (p *process) fails(status int, pattern string) {
	p.t.Helper()
	p.exits(status)
	if !isOneMessage(p.stdout.String(), p.stderr.String(), pattern) {
		p.t.Errorf("want just one message, matching %q: %v", pattern, p)
	}
}

var progressLine = regexp.MustCompile(`(?m)^([\w ]+: \d+ of \d+ blocks.*|Waiting for a worker .*)\n`)

func withoutProgress(stderr string) string { return progressLine.ReplaceAllString(stderr, "") }

func isOneMessage(stdout, stderr, pattern string) bool {
	return stdout == "" && regexp.MustCompile(`^lesionlab: .*(`+pattern+`).*\n$`).MatchString(withoutProgress(stderr))
}
