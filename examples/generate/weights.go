package main

import (
	"bytes"
	"slices"

	"github.com/lesionlab/lesionlab/infra/formats/tensors"
	"github.com/lesionlab/lesionlab/models/dataset"
)

// writeWeights builds five-bit parity by design: hidden unit k fires when more than k inputs are
// +1, and the output counts those units with alternating signs.
func writeWeights() {
	const bits, steepness = 5, 6
	var thresholds, votes []float32
	for k := range bits {
		thresholds, votes = append(thresholds, float32(steepness*(bits-1-2*k))), append(votes, float32(2*steepness*(1-2*(k%2))))
	}
	var file bytes.Buffer
	check(tensors.Write(&file, tensors.Safetensors, []dataset.Array{
		{Name: "0.weight", Shape: []int{bits, bits}, Values: slices.Repeat([]float32{steepness}, bits*bits)},
		{Name: "0.bias", Shape: []int{bits}, Values: thresholds},
		{Name: "2.weight", Shape: []int{1, bits}, Values: votes},
		{Name: "2.bias", Shape: []int{1}, Values: []float32{-steepness}},
	}))
	write("synthetic-parity.safetensors", file.Bytes())
}
