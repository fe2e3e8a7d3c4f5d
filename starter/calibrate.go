package starter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/calibrate"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

const calibrationFile = "calibration.csv"

func (a *app) calibrateCommand() *cobra.Command {
	var out, decimal string
	var options calibrate.Options
	command := &cobra.Command{
		Use: "calibrate DIR OBSERVATIONS", Short: "Estimate damage, onset and time remaining from observations and a finished study",
		Long: "Estimate damage, onset and time remaining from observations and a finished study.\n\n" +
			"OBSERVATIONS is a table with a column subject, and any of:\n" +
			"  time (or step), with error, accuracy, response or recall in 0–1\n" +
			"  failure_time (or failure_step)\n" +
			"  learning_time, with reference_time\n\n" + calibrate.Caveat,
		Example: "  lesionlab init prognosis\n  lesionlab run prognosis.yaml\n  lesionlab calibrate results/prognosis synthetic-visits.csv --out calibration",
		Args: func(command *cobra.Command, arguments []string) error {
			if len(arguments) != 2 {
				return fmt.Errorf("usage: %s", command.UseLine())
			}
			return nil
		},
		RunE: func(_ *cobra.Command, arguments []string) error {
			calibration, err := a.calibrate(arguments[0], arguments[1], decimal, options)
			if err != nil {
				return badInput{err}
			}
			return a.deliverCalibration(calibration, out)
		},
	}
	flags := command.Flags()
	flags.StringVar(&out, "out", "", "also write "+calibrationFile+" and a page with figures to this folder")
	flags.StringVar(&options.Mechanism, "mechanism", "", "assume scramble, decay or ageing (default: each that the study has)")
	flags.Float64Var(&options.Noise, "noise", 0, "the standard deviation of the error in measuring a score")
	flags.Float64Var(&options.Threshold, "threshold", 0, "the error that counts as failure (default: the study's until_error)")
	flags.Float64Var(&options.StepsPerUnit, "steps-per-unit", 0, "the model's steps in one unit of the column time")
	flags.StringVar(&options.Variant, "variant", "", "the variant of a sweep that stands for a healthy person")
	flags.StringVar(&decimal, "decimal", "", "the table's decimal mark, point or comma, where its numbers leave that open")
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	return command
}

func checkCalibrationFlags(options *calibrate.Options) (err error) {
	switch {
	case !(options.Noise >= 0 && options.Noise < 1):
		err = errors.New("--noise is on the scale of the scores, so it must be at least 0 and below 1")
	case !(options.Threshold >= 0 && options.Threshold < 1):
		err = errors.New("--threshold is an error, so it must lie between 0 and 1")
	case !(options.StepsPerUnit >= 0) || math.IsInf(options.StepsPerUnit, 1):
		err = errors.New("--steps-per-unit must be a number above 0")
	case options.Mechanism != "":
		options.Mechanism, err = settings.OneOf("--mechanism", options.Mechanism, calibrate.Mechanisms())
	}
	return err
}

// calibrate reads the results folder and the table, and nothing else.
func (a *app) calibrate(dir, path, decimal string, options calibrate.Options) (*calibrate.Calibration, error) {
	if err := checkCalibrationFlags(&options); err != nil {
		return nil, err
	}
	recorded, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	restored, err := a.restore(dir, recorded)
	if err != nil {
		return nil, err
	}
	observations, err := tables.ReadObservations(path, decimal)
	if err != nil {
		return nil, err
	}
	calibrator, err := calibrate.New(restored, observations, options)
	if err == nil && calibrator.NeedsSeries() {
		err = readResults[results.Series](filepath.Join(dir, activities.TrialsFile), tables.ReadTrials, calibrator.AddSeries)
	}
	if err == nil && calibrator.NeedsTraces() {
		err = readResults[results.Trace](filepath.Join(dir, activities.CurvesFile), tables.ReadCurves, calibrator.AddTrace)
	}
	if err != nil {
		return nil, err
	}
	return calibrator.Calibrate(), nil
}

func readResults[Row any](path string, read func(io.ReaderAt, int64, func(Row) error) error, add func(Row)) error {
	content, err := os.ReadFile(path)
	if err == nil {
		err = read(bytes.NewReader(content), int64(len(content)), func(row Row) error {
			add(row)
			return nil
		})
	}
	if err != nil {
		return fmt.Errorf("cannot read %s; run the study again: %w", path, err)
	}
	return nil
}

func (a *app) deliverCalibration(calibration *calibrate.Calibration, out string) error {
	if out != "" {
		if err := publishCalibration(out, calibration); err != nil {
			return err
		}
	}
	if a.json {
		return printJSON(calibration)
	}
	var text strings.Builder
	writeCalibration(&text, calibration)
	if out != "" {
		fmt.Fprintf(&text, "\nReport: %s\n", printable(filepath.Join(out, report.CalibrationFile)))
	}
	_, err := os.Stdout.WriteString(text.String())
	return err
}

func publishCalibration(dir string, calibration *calibrate.Calibration) error {
	var table bytes.Buffer
	err := tables.WriteCalibrationCSV(&table, calibration.Estimates)
	if err != nil {
		return err
	}
	files := report.RenderCalibration(calibration)
	files[calibrationFile], files[outdir.Manifest] = table.Bytes(), nil
	owner := outdir.Owner{Name: "calibration against " + calibration.Study, Files: slices.Sorted(maps.Keys(files))}
	files[outdir.Manifest], err = indented(struct {
		outdir.Owner
		Lesionlab string   `json:"lesionlab"`
		Basis     []string `json:"basis"`
	}{owner, version(), calibration.Basis})
	if err != nil {
		return err
	}
	return outdir.Write(dir, owner.Name, files)
}

func writeCalibration(text *strings.Builder, calibration *calibrate.Calibration) {
	remarks, numbers := calibration.Remarks()
	lines := [][]string{{"subject", "assuming", "quantity", "estimate", "95% interval", "note"}}
	for i, e := range calibration.Estimates {
		estimate, bounds := e.Spell()
		line := []string{e.Subject, e.Assuming, e.Quantity, estimate, bounds, ""}
		if numbers[i] > 0 {
			line[len(line)-1] = fmt.Sprintf("[%d]", numbers[i])
		}
		lines = append(lines, line)
	}
	writeTable(text, lines)
	text.WriteString("\n")
	for i, remark := range remarks {
		writeWrapped(text, cell(fmt.Sprintf("[%d] %s", i+1, remark)))
	}
	for _, sentence := range append(slices.Clone(calibration.Basis), calibration.Caveat) {
		writeWrapped(text, cell(sentence))
	}
}
