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
	"strconv"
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

func (f exportFlags) specimen(plan *study.Plan) (s activities.Specimen, err error) {
	arms := plan.Networks()
	if recommended := plan.Deployed(); f.variant == "" && recommended != nil {
		arms = []*study.Arm{recommended}
	} else if f.variant == "" && plan.Search != nil {
		arms = arms[:1]
	} else if f.variant == "" {
		arms = slices.DeleteFunc(slices.Clone(arms), func(arm *study.Arm) bool { return arm.Description.Baseline || arm.Description.Confirms != "" })
	}
	if arms, err = choose("--variant", f.variant, arms, func(arm *study.Arm) string { return arm.Name }); err != nil {
		return s, err
	}
	s.Arm, s.Replicate = arms[0], f.replicate
	if s.Condition, err = f.condition(s.Arm); err != nil {
		return s, err
	}
	if last := s.Arm.Replicates - 1; s.Replicate < 0 || s.Replicate > last {
		return s, fmt.Errorf("--replicate: %d is not among the replicates, 0 to %d", s.Replicate, last)
	}
	last := s.Arm.Profile.Networks - 1
	if s.Network, err = strconv.Atoi(cmp.Or(f.network, strconv.Itoa(last))); err != nil || s.Network < 0 || s.Network > last {
		return s, fmt.Errorf("--network: %s is not among a replicate's networks, 0 to %d", f.network, last)
	}
	return s, nil
}

func (f exportFlags) condition(arm *study.Arm) (*study.Condition, error) {
	conditions, damage, level := slices.Clone(arm.Conditions), f.damage, f.level
	if damage == "" && level != "" && len(arm.Damage) > 0 {
		conditions = slices.DeleteFunc(conditions, func(c study.Condition) bool { return c.Damage == nil })
	} else {
		damage = cmp.Or(damage, results.None)
	}
	conditions, err := choose("--damage", damage, conditions, func(c study.Condition) string { return c.Names.Damage })
	if err != nil {
		return nil, err
	}
	if number, err := strconv.ParseFloat(level, 64); err == nil {
		level = settings.Number(number) // so that 0.30 finds 0.3
	}
	if conditions, err = choose("--level", level, conditions, func(c study.Condition) string { return settings.Number(c.Level) }); err != nil {
		return nil, err
	}
	if conditions, err = choose("--repair", cmp.Or(f.repair, results.None), conditions, func(c study.Condition) string { return c.Names.Repair }); err != nil {
		return nil, err
	}
	return &conditions[0], nil
}

// choose keeps the items that have the name given to a flag. Without one, all must share a name.
func choose[T any](flag, name string, items []T, nameOf func(T) string) (chosen []T, err error) {
	var names []string
	named := map[string][]T{}
	for _, item := range items {
		own := nameOf(item)
		if named[own] == nil {
			names = append(names, own)
		}
		named[own] = append(named[own], item)
	}
	switch {
	case name == "" && len(names) == 1:
		return items, nil
	case name == "":
		return nil, fmt.Errorf("%s is needed, to choose one of %s", flag, strings.Join(names, ", "))
	case named[name] == nil:
		name, err = settings.OneOf(flag, name, names)
	}
	return named[name], err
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
