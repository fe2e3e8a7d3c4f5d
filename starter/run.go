package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/models/results"
)

func (a *app) runCommand() *cobra.Command {
	var out string
	var overrides []string
	var detach bool
	command := &cobra.Command{
		Use: "run STUDY", Short: "Run a study, or resume it", Args: oneArgument,
		Example: "  lesionlab run letters.yaml\n  lesionlab run letters.yaml --set replicates=200 --set damage.0.order=weakest",
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.run(command.Context(), arguments[0], out, overrides, detach)
		},
	}
	command.Flags().StringVar(&out, "out", "", "the results folder (default results/NAME)")
	command.Flags().BoolVar(&detach, "detach", false, "submit the study to a cluster and return; fetch its results later")
	command.Flags().StringVar(&a.cluster.arch, "workers-arch", "", "amd64 or arm64, if the cluster's workers differ from this machine")
	addSetFlag(command, &overrides)
	a.addStoreFlag(command)
	a.addClusterFlags(command, "run on the Temporal cluster at this host:port instead of in this process")
	a.addOutputFlags(command)
	return command
}

func addSetFlag(command *cobra.Command, overrides *[]string) {
	command.Flags().StringArrayVar(overrides, "set", nil, "change a key of the study, as key.path=value; may be repeated")
}

func (a *app) run(ctx context.Context, path, out string, overrides []string, detach bool) error {
	began := time.Now()
	if detach && a.cluster.address == "" {
		return badInput{errors.New("--detach needs a cluster to leave the study with; name one with --temporal")}
	}
	if a.cluster.address == "" {
		a.cluster.arch = ""
	} else if !slices.Contains([]string{"", "amd64", "arm64"}, a.cluster.arch) {
		return badInput{fmt.Errorf("--workers-arch %s: expected amd64 or arm64", a.cluster.arch)}
	}
	study, err := a.load(ctx, path, overrides)
	if err != nil {
		return err
	}
	if !detach {
		if out, err = resultsFolder(out, study.Plan.Name); err != nil {
			return err
		}
	}
	objects, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	result, run, err := a.execute(ctx, study, objects, detach)
	switch {
	case err != nil:
		return err
	case !detach:
		return a.deliver(out, run, result, time.Since(began))
	case a.json:
		return printJSON(map[string]string{"id": run.ID, "name": run.Name, "workflow": activities.WorkflowID(run.ID)})
	}
	_, err = fmt.Printf("%s is running as %s.\n  lesionlab status %[2]s\n  lesionlab fetch %[2]s\n", cell(run.Name), run.ID)
	return err
}

// resultsFolder returns where a study's results go, unless that would replace something else.
func resultsFolder(out, name string) (string, error) {
	out = cmp.Or(out, filepath.Join("results", folderName(name)))
	return out, outdir.Check(out, outdir.Owner{Name: name, Files: append(activities.FixedFiles(), outdir.Manifest)})
}

// deliver writes a finished run's results folder, and prints its summary.
func (a *app) deliver(out string, run *activities.Run, result *finished, took time.Duration) error {
	if err := publish(out, cmp.Or(run.Folder, "."), result); err != nil {
		return err
	}
	findings := &result.Findings
	if a.json {
		return printJSON(struct {
			ID      string            `json:"id"`
			Name    string            `json:"name"`
			Out     string            `json:"out"`
			Digest  string            `json:"results_sha256"`
			Blocks  activities.Tally  `json:"blocks"`
			Summary []results.Summary `json:"summary"`
			ED50    []results.ED50    `json:"ed50"`
		}{run.ID, findings.Name, out, findings.Digest, result.blocks, findings.Summary, findings.ED50})
	}
	var text strings.Builder
	writeSummary(&text, findings)
	for _, sentence := range report.Highlights(findings) {
		writeWrapped(&text, sentence)
	}
	writeEnding(&text, result.blocks, took, out)
	_, err := os.Stdout.WriteString(text.String())
	return err
}

func writeEnding(text *strings.Builder, blocks activities.Tally, took time.Duration, out string) {
	fmt.Fprintf(text, "\n%s computed and %d reused in %.1f s.\nReport: %s\n",
		counted(blocks.Computed, "block"), blocks.Reused, took.Seconds(), printable(filepath.Join(out, activities.ReportFile)))
}

// folderName turns a study's name into one harmless path element.
func folderName(name string) string {
	const longest = 60
	words := strings.FieldsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '_' && r != '-' && r != '.'
	})
	letters := []rune(strings.Join(words, "-"))
	return cmp.Or(strings.Trim(string(letters[:min(len(letters), longest)]), ".-"), "study")
}
