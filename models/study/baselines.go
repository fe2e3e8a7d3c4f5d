package study

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/cohort"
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

// DropUnsuitedBaselines removes those that are meant for another kind of recording. It is
// given the examined cohort of each variant that has one.
func (s *Study) DropUnsuitedBaselines(cohorts map[*Variant]*cohort.Cohort) {
	dropped := map[string]bool{}
	s.Variants = slices.DeleteFunc(s.Variants, func(v *Variant) bool {
		dropped[v.Name] = v.needs != "" && cohorts[v].Resolve(cohort.Classical) != v.needs
		return dropped[v.Name]
	})
	for _, variant := range s.Variants {
		variant.Against = slices.DeleteFunc(variant.Against, func(name string) bool { return dropped[name] })
	}
}

// baseline returns the variant with another model, and nothing done to it.
func (v *Variant) baseline(baseline family.Baseline, families []family.Family) (*Variant, error) {
	document, err := v.document.Without("task", baseline.Without...)
	if err != nil {
		return nil, err
	}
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
	classical.Baseline, classical.needs = true, baseline.Form
	return classical, document.Locate(err)
}
