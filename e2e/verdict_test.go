package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestAClassifierOpensWithItsVerdictAndNamesEachPersonsCohort(t *testing.T) {
	t.Parallel()
	l := newCohortLab(t, 8)
	manifest := "path,subject,group,age\n"
	for i := range 8 {
		manifest += fmt.Sprintf("p%d.edf,MRN-%d,%s,%d\n", i, 7000+i, []string{"typical", "slowed"}[i%2], 60+i)
	}
	l.write("cohort.csv", manifest)
	l.write("own.yaml", `
replicates: 1
model: {kind: classical}
task: {kind: classify, data: {cohort: cohort.csv, label: group, covariates: [age]}, split: {nearest: 2}}
`)
	if printed := l.start("run", "own.yaml").succeeds(); !strings.HasPrefix(printed, "- The model has not earned its place") || !strings.Contains(printed, "For 6 of 8 people") {
		t.Errorf("the terminal shows:\n%s", printed)
	}
	// Classes alternate with age, so only the youngest and the oldest have both beside them.
	for file, wanted := range map[string][]string{
		"neighbours.csv":  {"\nmain,MRN-7000,MRN-7001,false\nmain,MRN-7000,MRN-7002,false\n", "\nmain,MRN-7003,MRN-7004,true\n"},
		"differences.csv": {",balanced_accuracy,chance,", ",baseline/covariates\n"},
		"confusion.csv":   {"\nmain,slowed,typical,"},
		"calibration.csv": {"\nmain,"},
		"validation.csv":  {"\nmain,calibration_error,,8,", "\nmain,permutation_p,"},
	} {
		for _, want := range wanted {
			if content := l.read("results/own/" + file); !strings.Contains(content, want) {
				t.Errorf("%s lacks %q:\n%s", file, want, content)
			}
		}
	}
}
