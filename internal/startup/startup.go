// Package startup spares a short command the garbage collections of a small, growing heap, which
// take nearly a tenth of its time. It has no imports, so it is initialised before the large libraries.
package startup

// ballast is never touched. It counts as live, so collections are at least this far apart.
var ballast = make([]byte, 32<<20)

// The linker would drop a variable that nothing uses.
func init() { ballast = ballast[:0] }
