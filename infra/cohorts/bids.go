package cohorts

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/settings"
)

func listBIDS(root files.Path, selection Selection) (*Cohort, error) {
	// Derivatives inherit from the raw data whatever they do not state themselves.
	roots := []files.Path{root}
	if selection.Derivatives != "" {
		derived, err := findDerivatives(root, selection.Derivatives)
		if err != nil {
			return nil, err
		}
		if err := root.Preload("sub-"); err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		roots = append(roots, derived)
	}
	source := roots[len(roots)-1]
	subjects, err := walkSubjects(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	cohort := &Cohort{Columns: identityColumns()}
	var found []candidate
	for _, subject := range subjects {
		found, cohort.Problems = append(found, subject.found...), append(cohort.Problems, subject.warnings...)
	}
	if len(found) == 0 {
		return nil, explainEmpty(root, source, cohort)
	}
	if found, err = selection.narrow(found, true); err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(compareLabels(a.Subject, b.Subject), compareLabels(a.Session, b.Session), compareLabels(a.Run, b.Run),
			cmp.Compare(a.Path.String(), b.Path.String()))
	})
	reportCopies(found)

	var shared sidecars
	rows := make([][]lookup, len(found))
	concurrently(len(found), func(i int) {
		c := &found[i]
		var levels []files.Path
		for _, level := range roots {
			levels = append(levels, level)
			for _, folder := range c.folders {
				level = level.Join(folder)
				levels = append(levels, level)
			}
		}
		if !c.unlisted {
			shared.describe(&c.Member, c.name, levels)
		}
		rows[i] = shared.rowsAbout(c, roots)
	})
	for i := range found {
		cohort.fill(&found[i].Member, rows[i])
		cohort.Members = append(cohort.Members, found[i].Member)
	}
	cohort.accountForEveryone(shared.participants(roots), subjects, source)
	cohort.padValues()
	reportLookalikes(cohort.Members)
	return cohort, nil
}

func reportCopies(found []candidate) {
	first := map[[3]string]files.Path{}
	for i := range found {
		c := &found[i]
		key := [3]string{c.Subject, c.Session, c.name.acquisition()}
		if earlier, repeated := first[key]; repeated && !c.unlisted {
			c.report(fatal(c.Path, "this is another format or version of %s, and would count twice; "+
				"remove one, or list the files you want in a manifest", earlier.Base()))
		} else {
			first[key] = c.Path
		}
	}
}

func findDerivatives(root files.Path, name string) (files.Path, error) {
	name = strings.TrimPrefix(strings.TrimSuffix(strings.ReplaceAll(name, `\`, "/"), "/"), "derivatives/")
	if fs.ValidPath(name) {
		folder := root.Join("derivatives").Join(name)
		if info, err := folder.Stat(); err == nil && info.IsDir() {
			return folder, nil
		}
	}
	return files.Path{}, settings.Problemf("derivatives", "there is no folder %q in %s; %s", name, root.Join("derivatives"),
		adviceOnDerivatives(derivativesOf(root)))
}

// derivativesOf returns the values that Selection.Derivatives can take.
func derivativesOf(root files.Path) (choices []string) {
	folder := root.Join("derivatives")
	entries, _ := folder.List() // a folder that cannot be listed offers no choice
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") || !mayBeFolder(folder, entry):
		case strings.HasPrefix(name, "sub-"):
			choices = append(choices, `"."`)
		default:
			choices = append(choices, name)
		}
	}
	return slices.Compact(choices)
}

func adviceOnDerivatives(choices []string) string {
	if len(choices) == 0 {
		return "the cohort has no derivatives, so leave this key out"
	}
	return "choose among " + listOf(choices)
}

func explainEmpty(root, source files.Path, cohort *Cohort) error {
	cause := fmt.Sprintf("%s holds no recordings named like sub-01/eeg/sub-01_task-rest_eeg.edf or sub-01/func/sub-01_task-rest_bold.nii.gz", source)
	if len(cohort.Problems) > 0 {
		cause += fmt.Sprintf(" (%s is %s)", cohort.Problems[0].File, cohort.Problems[0].Text)
	}
	if choices := derivativesOf(root); len(choices) > 0 || source.String() != root.String() {
		return settings.Problemf("derivatives", "%s; %s", cause, adviceOnDerivatives(choices))
	}
	return fmt.Errorf("%s; for another layout, give a manifest: a table with the columns path and subject", cause)
}
