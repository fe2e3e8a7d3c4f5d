//go:build !amd64

package kernel

func addTotalsVector(*Totals, []float32, *Extent) {}
