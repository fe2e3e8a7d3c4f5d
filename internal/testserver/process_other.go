//go:build !linux

package testserver

import "os/exec"

// dieWithTest does nothing, because only Linux can tie a child to its parent.
func dieWithTest(*exec.Cmd) {}
