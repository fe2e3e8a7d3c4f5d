package kernel

import "golang.org/x/sys/cpu"

func leakVector(values []int32, crossed []uint64, decay, drive, threshold int32) {
	forActive(leakAVX512, leakAVX2)(&values[0], &crossed[0], len(crossed), decay, drive, threshold-1, LeastPotential)
}

var bitNumbers = func() (numbers [64]byte) {
	for i := range numbers {
		numbers[i] = byte(i)
	}
	return numbers
}()

func listBitsVector(list []uint32, words, mask []uint64, first uint32) int {
	if active == avx512 && cpu.X86.HasAVX512VBMI2 {
		return listBitsAVX512(&list[0], &words[0], &mask[0], len(words), int(first), &bitNumbers)
	}
	return listBitsAVX2(&list[0], &words[0], &mask[0], len(words), int(first))
}

func fillVector(values []int32, places []uint32, value int32) {
	fillAVX2(&values[0], &places[0], len(places), int(value))
}

var ascending = [BundleSize]uint32{0, 1, 2, 3, 4, 5, 6, 7}

func (b *Bundles) addVector(values []int32, sources []uint32) {
	addBundlesAVX2(&values[0], &sources[0], len(sources), &b.starts[0], &b.synapses[0], &b.queue[0], &ascending)
}

func (r Rows) addVector(values []int32, sources []uint32, fine uint) {
	add := addRowsAVX2
	if fine != 0 {
		add = addFineRowsAVX2
	}
	add(&values[0], &sources[0], len(sources), &r.Starts[0], &r.Targets[0], &r.Weights[0])
}

func (r Rows) addAndDepressVector(values []int32, sources []uint32, traces []int32, rate int64) {
	addAndDepressAVX2(&values[0], &sources[0], len(sources), &r.Starts[0], &r.Targets[0], &r.Weights[0], &traces[0], rate)
}

func (c *Columns) potentiateVector(r Rows, targets []uint32, traces []int32, rate int64, most int32) {
	potentiate, lookup := potentiateAVX2, c.Sources
	if c.Sources == nil {
		potentiate, lookup = potentiatePackedAVX2, r.Starts
	}
	potentiate(&r.Weights[0], &targets[0], len(targets), &c.Starts[0], &c.Links[0], &lookup[0], &traces[0], rate, int64(most), len(c.Links)-1, c.sourceBits)
}
