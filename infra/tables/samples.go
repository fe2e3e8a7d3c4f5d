package tables

import "io"

// Sample is a row of samples.csv: a window, epoch or volume, and the file that has its spikes.
type Sample struct {
	Subject   string  `parquet:"subject"`
	Recording string  `parquet:"recording"`
	File      string  `parquet:"file"`
	Sample    int32   `parquet:"sample"`
	Onset     float64 `parquet:"onset_s"`
	Label     string  `parquet:"label"`
}

// WriteSamplesCSV writes samples.csv.
func WriteSamplesCSV(w io.Writer, samples []Sample) error { return writeRowsCSV(w, samples) }
