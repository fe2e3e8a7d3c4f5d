package starter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

// specimen returns the network that the flags name.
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
