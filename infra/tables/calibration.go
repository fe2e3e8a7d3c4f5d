package tables

import (
	"io"

	"github.com/lesionlab/lesionlab/models/calibrate"
)

// ReadObservations reads a table for calibration. Its subjects stay text, so that 007 is not 7.
func ReadObservations(path, decimal string) (*calibrate.Observations, error) {
	options := ReadOptions{Decimal: decimal, Header: new(true)}
	table, err := Read(path, options)
	for _, name := range calibrate.SubjectColumns() {
		if err == nil && table.Find(name) < 0 {
			continue
		}
		// Names that look like numbers may be all that the first reading failed on.
		options.Text = []string{name}
		if named, err := Read(path, options); err == nil {
			return calibrate.ReadObservations(named)
		}
	}
	if err != nil {
		return nil, err
	}
	return calibrate.ReadObservations(table)
}

// WriteCalibrationCSV writes a row for each subject and quantity, refused ones included.
func WriteCalibrationCSV(w io.Writer, estimates []calibrate.Estimate) error {
	type row struct {
		Subject  string `parquet:"subject"`
		Quantity string `parquet:"quantity"`
		Assuming string `parquet:"assuming"`
		intervalColumns
		Finding string `parquet:"finding"`
		Note    string `parquet:"note"`
		Refused string `parquet:"refused"`
	}
	return writeCSV(w, estimates, func(e calibrate.Estimate) row {
		return row{e.Subject, e.Quantity, e.Assuming, intervalColumns(e.Interval), e.Finding, e.Note, e.Refused}
	})
}
