package analysis

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

// These bounds keep the findings and the report to a few megabytes, whatever the sweep.
const (
	maxSceneVariants = 3
	maxScenes        = 15
)

// addScene keeps the scene if it is among the few of its variant that tell most.
func (a *analysis) addScene(names results.Condition, scene *results.Scene) {
	if scene == nil {
		return
	}
	var illustrated []string
	for _, arm := range a.plan.Arms {
		if !arm.Baseline && arm.Confirms == "" && len(illustrated) < maxSceneVariants {
			illustrated = append(illustrated, arm.Name)
		}
	}
	if !slices.Contains(illustrated, names.Variant) {
		return
	}
	if wanted := telling(a.arm.Description); slices.Contains(wanted[:min(len(wanted), maxScenes/len(illustrated))], names) {
		a.findings.Scenes = append(a.findings.Scenes, results.Illustration{Condition: names, Scene: *scene})
	}
}

// telling lists a variant's untreated conditions worth drawing, the most telling first: health, the
// ends of each damage entry, then their middles.
func telling(v results.Variant) []results.Condition {
	ends := []results.Condition{{Variant: v.Name, Damage: results.None, Repair: results.None}}
	var middles []results.Condition
	for _, damage := range v.Damage {
		count := len(damage.Levels)
		if count == 0 || damage.UntilError > 0 {
			continue
		}
		at := func(i int) results.Condition {
			return results.Condition{Variant: v.Name, Damage: damage.Name, Level: damage.Levels[i], Repair: results.None}
		}
		switch ends = append(ends, at(count-1)); {
		case count > 1 && damage.TwoSided:
			ends = append(ends, at(0))
		case count > 1:
			middles = append(middles, at((count-1)/2))
		}
	}
	return append(ends, middles...)
}
