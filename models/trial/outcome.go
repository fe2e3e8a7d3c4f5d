package trial

import (
	"encoding/binary"
	"math"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/results"
)

// Outcome is what one condition gave for a run of replicates.
type Outcome struct {
	// Records hold the values that the condition's Shape lists, as little-endian float64.
	Records family.Records
	// Examples are set when the run begins with replicate 0.
	Examples
}

// Examples show how replicate 0 fared.
type Examples struct {
	Exhibit []results.Recall `json:"exhibit,omitempty"`
	Scene   *results.Scene   `json:"scene,omitempty"`
}

// Trials is what one condition gave in all replicates.
type Trials struct {
	// Values holds each metric's value in every replicate. A censored time is negative.
	Values [][]float64
	// Details holds the rest of each replicate's record, if there is any.
	Details []Detail
	Examples
}

// NewTrials makes room for a condition's replicates.
func NewTrials(shape *Shape, replicates int) Trials {
	trials := Trials{Values: make([][]float64, len(shape.Metrics))}
	for m := range trials.Values {
		trials.Values[m] = make([]float64, replicates)
	}
	if shape.Len() > len(shape.Metrics) {
		trials.Details = make([]Detail, replicates)
	}
	return trials
}

// Fill reads the records of the replicates from first on. Different replicates may be filled at once.
func (t *Trials) Fill(first int, records family.Records) {
	for m, values := range t.Values {
		for i := range values[first:][:records.Len()] {
			values[first+i] = valueAt(records.Data, i*records.Size/8+m)
		}
	}
	for i := 0; t.Details != nil && i < records.Len(); i++ {
		t.Details[first+i] = decodeValues(records.At(i)[8*len(t.Values):])
	}
}

func valueAt(record []byte, index int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(record[8*index:]))
}

func decodeValues(record []byte) []float64 {
	values := make([]float64, len(record)/8)
	for i := range values {
		values[i] = valueAt(record, i)
	}
	return values
}

func putValue(record []byte, index int, value float64) {
	binary.LittleEndian.PutUint64(record[8*index:], math.Float64bits(value))
}

func putValues(record []byte, index int, values []float64) {
	for i, value := range values {
		putValue(record, index+i, value)
	}
}
