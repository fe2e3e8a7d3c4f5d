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

// AppendScores appends each replicate's value of one metric.
func AppendScores(values []float64, records family.Records, metric int) []float64 {
	for at := 8 * metric; at < len(records.Data); at += records.Size {
		values = append(values, math.Float64frombits(binary.LittleEndian.Uint64(records.Data[at:])))
	}
	return values
}

func putScore(record []byte, metric int, score float64) {
	binary.LittleEndian.PutUint64(record[8*metric:], math.Float64bits(score))
}
