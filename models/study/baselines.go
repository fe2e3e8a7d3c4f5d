package study

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// addBaselines appends the classical methods that the variants ask for. Variants that share a
// task, seed and number of replicates share them.
func (s *Study) addBaselines(families []family.Family) error {
	added := map[string]string{}
	for _, variant := range slices.Clip(s.Variants) {
		design, hasBaselines := variant.Design.(family.WithBaselines)
		if !hasBaselines {
			continue
		}
		for _, baseline := range design.Baselines() {
			classical, err := variant.baseline(baseline, families)
			if err != nil {
				return fmt.Errorf("the baseline %s: %w", baseline.Name, err)
			}
			identity := hash(classical.Settings)
			if added[identity] == "" {
				if slices.ContainsFunc(s.Variants, func(v *Variant) bool { return v.Name == classical.Name }) {
					classical.Name += "," + variant.Name
				}
				added[identity], s.Variants = classical.Name, append(s.Variants, classical)
			}
			variant.Against = append(variant.Against, added[identity])
		}
	}
	return nil
}

// baseline returns the variant with another model, and nothing done to it.
func (v *Variant) baseline(baseline family.Baseline, families []family.Family) (*Variant, error) {
	document := v.document
	for key, text := range map[string]string{"model": baseline.Model, "damage": "", "repair": "", "attribution": ""} {
		value, err := settings.ParseValue(text)
		if err != nil {
			return nil, err
		}
		if document, err = document.With(value, key); err != nil {
			return nil, err
		}
	}
	classical, _, err := resolve("baseline/"+baseline.Name, document, families)
	classical.Baseline = true
	return classical, document.Locate(err)
}
