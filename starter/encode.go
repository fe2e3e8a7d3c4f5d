package starter

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/recording"
)

func (a *app) encodeCommand() *cobra.Command {
	var out string
	var overrides []string
	var withoutTables bool
	command := &cobra.Command{
		Use: "encode RECORDING|COHORT|STUDY", Short: "Encode recordings as spikes, keep them for later studies, and export and plot them", Args: oneArgument,
		Example: "  lesionlab encode rest.edf\n  lesionlab encode ds004504 --set encoder.kind=bsa --set preprocess.window_s=2\n  lesionlab encode study.yaml",
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.encode(command.Context(), arguments[0], out, overrides, !withoutTables)
		},
	}
	command.Flags().StringVar(&out, "out", "", "the results folder (default results/NAME-spikes)")
	command.Flags().BoolVar(&withoutTables, "no-export", false, "leave out the Parquet files of spikes")
	addSetFlag(command, &overrides)
	a.addStoreFlag(command)
	a.addClusterFlags(command, "run on the Temporal cluster at this host:port instead of in this process")
	a.addOutputFlags(command)
	return command
}

func (a *app) encode(ctx context.Context, path, out string, overrides []string, export bool) error {
	began := time.Now()
	examined, name, err := a.cohortToEncode(ctx, path, overrides)
	if err != nil {
		return err
	}
	name += "-spikes"
	out = cmp.Or(out, filepath.Join("results", folderName(name)))
	if err := outdir.Check(out, outdir.Owner{Name: name, Files: append(activities.EncodingFiles(), outdir.Manifest)}); err != nil {
		return err
	}
	objects, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	library, run := activities.NewLibrary(objects, a.families), a.newRun()
	run.Name = name
	blocks, err := a.executeEncoding(ctx, library, run, examined, objects)
	if err != nil {
		return err
	}
	encoding, err := library.Encoding(ctx, name, examined, export)
	if err != nil {
		return reveal(blameSetting(err), examined)
	}
	summary := encodingManifest{
		Format: manifestFormat, Blocks: blocks, Version: version(), Revision: cohort.Revision, Cohort: filepath.Base(run.Plan),
		Recordings: encoding.Account.Recordings, Samples: encoding.Account.Samples, Spikes: encoding.Spikes,
		Problems: append([]recording.Problem{}, encoding.Account.Problems...),
		Settings: cohort.Settings{Preprocess: examined.Cohort.Preprocess, Encoder: examined.Cohort.Encoder},
	}
	encoding.Files[outdir.Manifest] = func(w io.Writer) error { return writeJSON(w, summary) }
	summary.Owner = outdir.Owner{Name: name, Files: slices.Sorted(maps.Keys(encoding.Files))}
	if err := outdir.Stream(out, name, encoding.Files); err != nil {
		return err
	}
	if a.json {
		return printJSON(summary)
	}
	var text strings.Builder
	writeWrapped(&text, cell(examined.Cohort.Describe(cohort.Trains)))
	writeWrapped(&text, fmt.Sprintf("%s gave %s with %s on %s.", counted(summary.Recordings, "recording"),
		counted(summary.Samples, "sample"), counted(int(summary.Spikes), "spike"), counted(examined.Cohort.Lines(), "line")))
	if len(summary.Problems) > 0 {
		text.WriteString("\n")
		writeProblems(&text, summary.Problems)
	}
	writeEnding(&text, blocks, time.Since(began), out)
	_, err = os.Stdout.WriteString(text.String())
	return err
}

// encodingManifest records how a folder of spikes came about.
type encodingManifest struct {
	Format int `json:"format"`
	outdir.Owner
	Version    string              `json:"lesionlab"`
	Revision   int                 `json:"revision"`
	Cohort     string              `json:"cohort_sha256"`
	Settings   cohort.Settings     `json:"settings"`
	Blocks     activities.Tally    `json:"blocks"`
	Recordings int                 `json:"recordings"`
	Samples    int                 `json:"samples"`
	Spikes     int64               `json:"spikes"`
	Problems   []recording.Problem `json:"problems"`
}

func (a *app) cohortToEncode(ctx context.Context, path string, overrides []string) (examined *intake.Examined, name string, err error) {
	if !isStudyFile(path) {
		examined, err = a.examine(ctx, path, overrides)
		if absolute, absErr := filepath.Abs(path); absErr == nil {
			path = absolute
		}
		name, _, _ = strings.Cut(filepath.Base(path), ".")
		return examined, name, err
	}
	loaded, err := a.load(ctx, path, overrides)
	switch {
	case err != nil:
		return nil, "", err
	case len(loaded.Cohorts) == 0:
		return nil, "", badInput{fmt.Errorf("%s names no cohort under task.data, so there is nothing to encode", path)}
	case len(loaded.Cohorts) > 1:
		return nil, "", badInput{fmt.Errorf("%s sweeps over %d ways to encode; choose one with --set", path, len(loaded.Cohorts))}
	}
	return loaded.Cohorts[0], loaded.Plan.Name, nil
}
