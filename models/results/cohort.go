package results

import (
	"reflect"

	"github.com/lesionlab/lesionlab/models/recording"
)

// Cohort says what became of a cohort's recordings.
type Cohort struct {
	// Variant is the first that used it.
	Variant string `json:"variant"`
	// These count what was used, and then the samples that were lost to artefacts or to a recording's ends.
	Subjects   int `json:"subjects"`
	Recordings int `json:"recordings"`
	Samples    int `json:"samples"`
	Rejected   int `json:"rejected"`
	Incomplete int `json:"incomplete"`
	// Unselected says, in phrases such as "23 with Group F", which recordings the classes left out.
	Unselected []string `json:"unselected,omitempty"`
	// Problems are fatal for recordings that were excluded, and otherwise warnings.
	Problems []recording.Problem `json:"problems,omitempty"`
}

// SameAs reports whether the two differ only in their variant.
func (c Cohort) SameAs(other Cohort) bool {
	c.Variant = other.Variant
	return reflect.DeepEqual(c, other)
}

// Excluded counts the files that have a fatal problem.
func Excluded(problems []recording.Problem) int {
	files := map[string]bool{}
	for _, problem := range problems {
		if problem.Fatal {
			files[problem.File] = true
		}
	}
	return len(files)
}

// SplitProblems tells the reasons for exclusions from mere warnings.
func SplitProblems(problems []recording.Problem) (fatal, warnings []recording.Problem) {
	for _, problem := range problems {
		if problem.Fatal {
			fatal = append(fatal, problem)
		} else {
			warnings = append(warnings, problem)
		}
	}
	return fatal, warnings
}
