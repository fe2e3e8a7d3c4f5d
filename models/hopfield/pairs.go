package hopfield

import "math"

// pairAt returns the two neurons of a synapse. Synapses run through the lower triangle row by
// row: (1,0), (2,0), (2,1), (3,0) and so on, whatever the size of the network.
func pairAt(synapse uint32) (i, j int) {
	if synapse < uint32(len(firstPairs)) {
		pair := firstPairs[synapse]
		return int(pair[0]), int(pair[1])
	}
	i = int(1+math.Sqrt(float64(1+8*uint64(synapse)))) / 2
	return i, int(synapse) - i*(i-1)/2
}

// firstPairs spares small networks the square root.
var firstPairs = func() (pairs [128 * 127 / 2][2]uint8) {
	next := 0
	for i := range uint8(128) {
		for j := range i {
			pairs[next] = [2]uint8{i, j}
			next++
		}
	}
	return pairs
}()

// halfAt returns the source and target of one direction of a synapse.
func halfAt(half uint32) (source, target int) {
	i, j := pairAt(half / 2)
	if half%2 == 0 {
		return i, j
	}
	return j, i
}
