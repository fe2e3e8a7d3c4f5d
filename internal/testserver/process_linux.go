package testserver

import (
	"os/exec"
	"syscall"
)

// dieWithTest covers a test that panics or times out, and so runs no cleanup.
func dieWithTest(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
