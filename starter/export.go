package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/infra/formats/tensors"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

// exportFlags say which network to write, and where. Text is empty when its flag was not given.
type exportFlags struct {
	out                                     string
	force, features                         bool
	variant, damage, level, repair, network string
	replicate                               int
}

func (a *app) exportCommand() *cobra.Command {
	var f exportFlags
	command := &cobra.Command{
		Use: "export DIR", Short: "Write a healthy or lesioned network's weights or signals, or each case's features, for other tools", Args: oneArgument,
		Example: "  lesionlab export results/letters --variant model.rule=hebb --damage prune --level 0.3 --out pruned.npz\n" +
			"  lesionlab export results/alzheimers --features --out features.csv",
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.export(command.Context(), arguments[0], f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "the `FILE` to write, ending in .safetensors or .npz, or in .edf for a K-set's signals (default: NAME.safetensors)")
	flags.BoolVar(&f.features, "features", false, "write the features of each case instead, to a .csv or .parquet file (default: NAME-features.csv)")
	flags.BoolVar(&f.force, "force", false, "replace the file if it exists")
	flags.StringVar(&f.variant, "variant", "", "the variant's `NAME`, if the study has several")
	flags.IntVar(&f.replicate, "replicate", 0, "the replicate `N`, counted from 0")
	flags.StringVar(&f.damage, "damage", "", "the damage entry's `NAME` (default: none, or the only entry if --level is given)")
	flags.StringVar(&f.level, "level", "", "the level `X` of that damage, if it has several")
	flags.StringVar(&f.repair, "repair", "", "the repair entry's `NAME` (default: none)")
	flags.StringVar(&f.network, "network", "", "the load or fold `N`, counted from 0 (default: the last)")
	a.addStoreFlag(command)
	a.addOutputFlags(command)
	return command
}

func (a *app) export(ctx context.Context, dir string, f exportFlags) error {
	if f.features && (f.damage+f.level+f.repair+f.network != "" || f.replicate != 0) {
		return badInput{errors.New("--features are those of the healthy model trained on everyone, so --damage, --level, --repair, --network and --replicate do not apply")}
	}
	recorded, err := readManifest(dir)
	if err != nil {
		return err
	}
	original, err := a.reload(ctx, dir, recorded)
	if err != nil {
		return err
	}
	objects, err := a.readStore(ctx)
	if err != nil {
		return err
	}
	library := activities.NewLibrary(objects, a.families)
	if len(original.Cohorts) > 0 {
		if original.Plan, err = library.PreparedPlan(ctx, original.Plan.Study, original.Prepared); err != nil {
			return err
		}
	}
	specimen, err := f.specimen(original.Plan)
	if err != nil {
		return badInput{err}
	}
	if f.features {
		warnOfOtherAlgorithms(recorded.Versions, original.Plan.Study, specimen.Arm.Family.Kind)
		return a.exportFeatures(ctx, library, specimen.Arm, original.Cohorts, cmp.Or(f.out, folderName(original.Plan.Name)+"-features.csv"), f.force)
	}
	path := cmp.Or(f.out, folderName(original.Plan.Name)+string(tensors.Safetensors))
	signals := strings.EqualFold(filepath.Ext(path), ".edf")
	format, err := tensors.FormatOf(path)
	if err != nil && !signals {
		return badInput{fmt.Errorf("--out %s: %w, or in .edf for a K-set's signals", path, err)}
	}
	if err := outdir.CheckFile(path, f.force); err != nil { // before training, which may be long
		return err
	}
	warnOfOtherAlgorithms(recorded.Versions, original.Plan.Study, specimen.Arm.Family.Kind)
	if signals {
		return a.exportSignals(ctx, library, specimen, path, f.force)
	}
	arrays, trained, err := library.Export(ctx, specimen)
	if err != nil {
		return err
	}
	if err := outdir.WriteFile(path, f.force, func(w io.Writer) error { return tensors.Write(w, format, arrays) }); err != nil {
		return err
	}
	return a.printExport(path, specimen, arrays, trained)
}

func warnOfOtherAlgorithms(then versions, s *study.Study, kind string) {
	now := activities.Revisions(s)
	differs := func(algorithm string) bool { return then.Revisions[algorithm] != now[algorithm] }
	if then.Arch != runtime.GOARCH || slices.ContainsFunc([]string{"inputs", "trials", kind}, differs) {
		fmt.Fprintln(os.Stderr, "lesionlab: warning: these results were made by other algorithms than this build's, so the weights may differ from those behind them")
	}
}

func (a *app) printExport(path string, s activities.Specimen, arrays []dataset.Array, trained bool) error {
	type outline struct {
		Name  string `json:"name"`
		Shape []int  `json:"shape"`
	}
	var outlines []outline
	lines := [][]string{{"array", "shape"}}
	for _, array := range arrays {
		outlines = append(outlines, outline{array.Name, append([]int{}, array.Shape...)})
		lines = append(lines, []string{array.Name, fmt.Sprint(array.Shape)})
	}
	names := s.Condition.Names
	if a.json {
		return printJSON(struct {
			File string `json:"file"`
			results.Condition
			Replicate int       `json:"replicate"`
			Network   int       `json:"network"`
			Trained   bool      `json:"trained_again"`
			Arrays    []outline `json:"arrays"`
		}{path, names, s.Replicate, s.Network, trained, outlines})
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Wrote %s: variant %s, replicate %d, network %d, damage %s, level %s, repair %s.\n",
		path, names.Variant, s.Replicate, s.Network, names.Damage, settings.Number(names.Level), names.Repair)
	if trained {
		text.WriteString("The store lacks its checkpoint, so it was trained again.\n")
	}
	text.WriteString("\n")
	writeTable(&text, lines)
	_, err := os.Stdout.WriteString(printable(text.String()))
	return err
}
