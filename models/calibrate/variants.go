package calibrate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

// sensitivityOf reads model.sensitivity from any family's settings, 0 if it has none, and returns
// all else that bears on learning.
func sensitivityOf(v *study.Variant) (lambda float64, rest string) {
	var model map[string]any
	encoded, _ := json.Marshal(v.Model) // the settings were read from JSON
	_ = json.Unmarshal(encoded, &model)
	lambda, _ = model["sensitivity"].(float64)
	delete(model, "sensitivity")
	encoded, _ = json.Marshal([]any{model, v.Task, v.Seed, v.Replicates})
	return lambda, string(encoded)
}

// chooseVariant returns the named variant, or else the only one that can stand for a healthy person.
func chooseVariant(s *study.Study, name string) (*study.Variant, error) {
	var names []string
	var networks, normal []*study.Variant
	for _, v := range s.Variants {
		if v.Baseline || v.Confirms != "" {
			continue
		}
		names, networks = append(names, v.Name), append(networks, v)
		if lambda, _ := sensitivityOf(v); lambda == 1 {
			normal = append(normal, v)
		}
	}
	switch {
	case name != "":
		name, err := settings.OneOf("--variant", name, names)
		if err != nil {
			return nil, err
		}
		return networks[slices.Index(names, name)], nil
	case len(networks) == 1:
		return networks[0], nil
	case len(normal) == 1:
		return normal[0], nil
	}
	return nil, fmt.Errorf("the study has %d variants; choose the one that stands for a healthy person, as in --variant '%s'", len(names), strings.Join(names[:min(len(names), 1)], ""))
}

// sensitivitySweep returns the λ of each variant that differs from the chosen one in nothing else.
func sensitivitySweep(s *study.Study, chosen *study.Variant) map[string]float64 {
	own, wanted := sensitivityOf(chosen)
	sweep, seen := map[string]float64{chosen.Name: own}, map[float64]bool{own: true}
	for _, v := range s.Variants {
		if lambda, rest := sensitivityOf(v); lambda > 0 && rest == wanted && !seen[lambda] {
			sweep[v.Name], seen[lambda] = lambda, true
		}
	}
	return sweep
}
