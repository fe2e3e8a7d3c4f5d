package trial

import (
	"encoding/binary"
	"math"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/results"
)

// Outcome is what one condition gave for a run of replicates.
type Outcome struct {
	// Records hold each replicate's metrics, as little-endian float64.
	Records family.Records
	// Exhibit is set when the run begins with replicate 0.
	Exhibit []results.Recall
}

// ReadScores fills values with each replicate's score on one metric.
func ReadScores(values []float64, records family.Records, metric int) {
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(records.Data[i*records.Size+8*metric:]))
	}
}

func putScore(record []byte, metric int, score float64) {
	binary.LittleEndian.PutUint64(record[8*metric:], math.Float64bits(score))
}
