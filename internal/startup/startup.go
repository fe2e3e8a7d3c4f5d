// Package startup spares a short command the garbage collections of a small, growing heap, which
// take nearly a tenth of its time. It has few imports, so it is initialised before the large libraries.
package startup

import (
	"os"
	"runtime"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The first collection comes at 64 MB rather than 4, and the later ones at the usual pace.
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
