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
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/workflows"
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
	objects, err := openStore(ctx, a.store)
	if err != nil {
		return err
	}
	engine, stop, err := a.connect(ctx, objects)
	if err != nil {
		return err
	}
	defer stop()
	library := activities.NewLibrary(objects, a.families)
	content, err := (&dataset.Table{Cohort: examined.Cohort}).Encode()
	if err != nil {
		return err
	}
	digest := study.Digest(content)
	if err := cmp.Or(library.SaveInputs(ctx, map[string][]byte{digest: content}), library.Supply(ctx, examined)); err != nil {
		return err
	}
	stage := activities.EncodingStage(study.InputKey(digest), examined.Cohort)
	var blocks activities.Tally
	if err := a.runWorkflow(ctx, engine, digest, workflows.Blocks, workflows.Range{Plan: stage.Plan, Activity: stage.Activity, End: stage.Blocks}, &blocks); err != nil {
		return reveal(err, []*intake.Examined{examined})
	}
	encoding, err := library.Encoding(ctx, name, examined, export)
	if err != nil {
		return reveal(blameSetting(err), []*intake.Examined{examined})
	}
	summary := encodingManifest{
		Format: manifestFormat, Blocks: blocks, Version: version(), Revision: cohort.Revision, Cohort: digest,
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
	writeEnding(&text, blocks, began, out)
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
	case len(loaded.cohorts) == 0:
		return nil, "", badInput{fmt.Errorf("%s names no cohort under task.data, so there is nothing to encode", path)}
	case len(loaded.cohorts) > 1:
		return nil, "", badInput{fmt.Errorf("%s sweeps over %d ways to encode; choose one with --set", path, len(loaded.cohorts))}
	}
	return loaded.cohorts[0], loaded.plan.Name, nil
}
