//go:build !unix

package outdir

// lock does nothing, because only Unix can lock a folder.
func lock(string) (unlock func()) { return func() {} }
