package e2e

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

// holdsASocket leaves out netlink, through which Go briefly asks the kernel for its interfaces.
func (p *process) holdsASocket() bool {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.command.Process.Pid)) // the pattern is valid
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		protocol := make([]byte, 32)
		_, err := unix.Getxattr(descriptor, "system.sockprotoname", protocol) // only sockets have it
		return err == nil && !bytes.HasPrefix(protocol, []byte("NETLINK"))
	})
}

// Without a socket, no other user can call the engine and it can call nobody.
func TestALocalRunHoldsNoSocket(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	control := l.startRun("shapes.yaml", "--temporal", testserver.Silent(t))
	if !control.reaches(control.holdsASocket) {
		t.Fatalf("the socket of a run on a cluster went unseen: %v", control)
	}
	control.kill()

	local := l.startRun("everything.yaml")
	if local.reaches(local.holdsASocket) {
		t.Error("a local run holds a socket")
	}
	local.succeeds()
}
