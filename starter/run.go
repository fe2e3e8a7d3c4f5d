package starter

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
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
	command := &cobra.Command{
		Use: "run STUDY", Short: "Run a study, or resume it", Args: oneArgument,
		Example: "  lesionlab run letters.yaml\n  lesionlab run letters.yaml --set replicates=200 --set damage.0.order=weakest",
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.run(command.Context(), arguments[0], out, overrides)
		},
	}
	command.Flags().StringVar(&out, "out", "", "the results folder (default results/NAME)")
	addSetFlag(command, &overrides)
	a.addStoreFlag(command)
	a.addClusterFlags(command, "run on the Temporal cluster at this host:port instead of in this process")
	a.addOutputFlags(command)
	return command
}

func addSetFlag(command *cobra.Command, overrides *[]string) {
	command.Flags().StringArrayVar(overrides, "set", nil, "change a key of the study, as key.path=value; may be repeated")
}

func (a *app) run(ctx context.Context, path, out string, overrides []string) error {
	began := time.Now()
	study, err := a.load(ctx, path, overrides)
	if err != nil {
		return err
	}
	out = cmp.Or(out, filepath.Join("results", folderName(study.plan.Name)))
	if err := outdir.Check(out, outdir.Owner{Name: study.plan.Name, Files: append(activities.FixedFiles(), outdir.Manifest)}); err != nil {
		return err
	}
	objects, err := openStore(ctx, a.store)
	if err != nil {
		return err
	}
	result, err := a.execute(ctx, study, objects)
	if err != nil {
		return err
	}
	if err := publish(out, study.folder, result); err != nil {
		return err
	}
	findings := &result.Findings
	if a.json {
		return printJSON(struct {
			Name    string            `json:"name"`
			Out     string            `json:"out"`
			Digest  string            `json:"results_sha256"`
			Blocks  activities.Tally  `json:"blocks"`
			Summary []results.Summary `json:"summary"`
			ED50    []results.ED50    `json:"ed50"`
		}{findings.Name, out, findings.Digest, result.blocks, findings.Summary, findings.ED50})
	}
	var text strings.Builder
	writeSummary(&text, findings)
	for _, sentence := range report.Highlights(findings) {
		writeWrapped(&text, sentence)
	}
	writeEnding(&text, result.blocks, began, out)
	_, err = os.Stdout.WriteString(text.String())
	return err
}

func writeEnding(text *strings.Builder, blocks activities.Tally, began time.Time, out string) {
	fmt.Fprintf(text, "\n%s computed and %d reused in %.1f s.\nReport: %s\n",
		counted(blocks.Computed, "block"), blocks.Reused, time.Since(began).Seconds(), printable(filepath.Join(out, activities.ReportFile)))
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
