package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/deploy"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/results"
)

type predictFlags struct {
	data, out, variant string
	overrides          []string
}

func (a *app) predictCommand() *cobra.Command {
	var f predictFlags
	command := &cobra.Command{
		Use: "predict DIR --data PATH", Short: "Score new recordings or rows with a finished study's model (research use, not a diagnosis)", Args: oneArgument,
		Example: "  lesionlab predict results/alzheimers --data new-patients --out scores\n" +
			"  lesionlab predict results/alzheimers --data visit.edf --variant baseline/spectra",
		RunE: func(command *cobra.Command, arguments []string) error {
			if !command.Flags().Changed("store") {
				a.store = "" // LESIONLAB_STORE is for studies, and gives no leave to keep new people's recordings
			}
			return a.predict(command.Context(), arguments[0], f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.data, "data", "", "the `PATH` of a BIDS folder, a manifest, a folder of recordings, one recording or a table; it may be s3://")
	flags.StringVar(&f.out, "out", "", "the folder to write (default results/NAME-predictions)")
	flags.StringVar(&f.variant, "variant", "", "the `NAME` of the variant or baseline to use, if the study has several")
	flags.StringArrayVar(&f.overrides, "set", nil, "say how to read the data, as key=value, such as label, recorded_hz or allow_exclusions; may be repeated")
	flags.StringVar(&a.store, "store", "", "a `STORE` to keep the prepared recordings in (default: keep no copy)")
	a.addEncryptionFlags(command)
	a.addOutputFlags(command)
	return command
}

// predictionManifest records how a folder of scores came about.
type predictionManifest struct {
	Format int `json:"format"`
	outdir.Owner
	Notice     string              `json:"notice"`
	Version    string              `json:"lesionlab"`
	Variant    string              `json:"variant"`
	Model      string              `json:"model_sha256"`
	Revisions  map[string]int      `json:"revisions"`
	Data       string              `json:"data"`
	Set        []string            `json:"set,omitempty"`
	Cases      int                 `json:"cases"`
	Unlike     int                 `json:"unlike_training"`
	InTraining int                 `json:"in_training"`
	Summary    []results.Summary   `json:"summary"`
	Problems   []recording.Problem `json:"problems"`
}

func (a *app) predict(ctx context.Context, dir string, f predictFlags) error {
	if f.data == "" {
		return badInput{errors.New("--data is needed, to name the recordings or the table to score")}
	}
	saved, err := a.openModel(dir, f.variant)
	if err != nil {
		return err
	}
	batch := &report.Batch{Name: saved.study + "-predictions", Model: saved.Model}
	out := cmp.Or(f.out, filepath.Join("results", folderName(batch.Name)))
	files := map[string]func(io.Writer) error{
		activities.PredictionsFile: func(w io.Writer) error { return tables.WriteScoresCSV(w, batch.Model, batch.Predictions) },
		activities.ReportFile:      func(w io.Writer) error { return outdir.Bytes(batch.Page())(w) },
		outdir.Manifest:            nil,
	}
	if err := outdir.Check(out, outdir.Owner{Name: batch.Name, Files: append(slices.Collect(maps.Keys(files)), activities.SummaryFile)}); err != nil {
		return err
	}
	if err := a.score(ctx, batch, f); err != nil {
		return err
	}
	batch.Assessment = batch.Model.Assess(batch.Predictions)
	m := predictionManifest{
		Format: manifestFormat, Notice: deploy.Notice, Version: version(), Variant: saved.Variant.Name, Model: saved.digest, Revisions: saved.Revisions,
		Data: f.data, Set: f.overrides, Cases: len(batch.Predictions), Unlike: batch.Flagged(deploy.Unlike), InTraining: batch.Flagged(deploy.InTraining),
		Summary: []results.Summary{}, Problems: append([]recording.Problem{}, batch.Problems...),
	}
	for i, metric := range batch.Assessment.Metrics {
		healthy := results.Condition{Variant: m.Variant, Damage: results.None, Repair: results.None}
		m.Summary = append(m.Summary, results.Summary{Condition: healthy, Metric: metric.Name, N: batch.Assessment.Units, Interval: batch.Assessment.Intervals[i]})
		files[activities.SummaryFile] = func(w io.Writer) error { return tables.WriteAssessmentCSV(w, m.Summary) }
	}
	m.Owner = outdir.Owner{Name: batch.Name, Files: slices.Sorted(maps.Keys(files))}
	files[outdir.Manifest] = func(w io.Writer) error { return writeJSON(w, m) }
	if err := outdir.Stream(out, batch.Name, files); err != nil {
		return err
	}
	if a.json {
		return printJSON(struct {
			predictionManifest
			Out string `json:"out"`
		}{m, out})
	}
	var text strings.Builder
	for _, sentence := range batch.Sentences() {
		writeWrapped(&text, cell(sentence))
	}
	writeFewPredictions(&text, batch)
	if len(batch.Problems) > 0 {
		text.WriteString("\n")
		writeProblems(&text, batch.Problems)
	}
	fmt.Fprintf(&text, "\nScores: %s\nReport: %s\n", filepath.Join(out, activities.PredictionsFile), filepath.Join(out, activities.ReportFile))
	_, err = os.Stdout.WriteString(printable(text.String()))
	return err
}

// writeFewPredictions shows a batch that is small enough to read in a terminal.
func writeFewPredictions(text *strings.Builder, batch *report.Batch) {
	const most = 20
	if len(batch.Predictions) > most {
		return
	}
	schema := batch.Model.Schema
	lines := [][]string{{"sample", "predicted", "flag"}}
	for _, p := range batch.Predictions {
		predicted := fmt.Sprintf("%.4g", p.Outputs[0])
		if highest := slices.Max(p.Outputs); schema.Target == "" {
			predicted = fmt.Sprintf("%s (score %.2f)", schema.Classes[slices.Index(p.Outputs, highest)], highest)
		}
		lines = append(lines, []string{p.Sample, predicted, cmp.Or(p.Flag, "-")})
	}
	text.WriteString("\n")
	writeTable(text, lines)
}
