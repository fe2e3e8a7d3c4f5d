package tables

import (
	"errors"
	"io"
	"strings"

	"github.com/lesionlab/lesionlab/models/calibrate"
)

// ReadObservations reads a table for calibration. Its subjects stay text, so that 007 is not 7.
func ReadObservations(path, decimal string) (*calibrate.Observations, error) {
	options := ReadOptions{Decimal: decimal, Header: new(true)}
	for _, name := range calibrate.SubjectColumns() {
		options.Text = []string{name}
		if table, err := Read(path, options); err == nil {
			return calibrate.ReadObservations(table)
		} else if fault, ok := errors.AsType[*lineError](err); !ok || !strings.HasPrefix(fault.cause, "there is no column") {
			return nil, err
		}
	}
	options.Text = nil // a table of one subject need not name it
	table, err := Read(path, options)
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
