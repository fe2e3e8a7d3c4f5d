package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/settings"
)

const (
	mainVariant = "main"
	maxVariants = 2000
)

// override applies assignments, and returns the keys that they set.
func override(document *settings.Document, assignments []string) (*settings.Document, []string, error) {
	var keys []string
	for _, assignment := range assignments {
		key, text, found := strings.Cut(assignment, "=")
		if key = strings.TrimSpace(key); !found || strings.Trim(key, ".[]") == "" {
			return nil, nil, fmt.Errorf("--set %s: expected key.path=value, as in model.rule=storkey", assignment)
		}
		value, err := settings.ParseValue(text)
		if err != nil {
			return nil, nil, fmt.Errorf("--set %s: %w", key, err)
		}
		if swept, inSweep := strings.CutPrefix(key, "sweep."); inSweep {
			document, err = document.With(value, "sweep", swept)
		} else if searched, inSearch := strings.CutPrefix(key, "search.parameters."); inSearch {
			document, err = document.With(value, "search.parameters", searched)
		} else {
			document, err = document.With(value, key)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("--set %w", err)
		}
		keys = append(keys, key)
	}
	return document, keys, nil
}

// point is one combination of a sweep's values.
type point struct {
	name     string
	document *settings.Document
}

// sweep returns every combination, the last key varying fastest. An overridden key is not swept.
func sweep(document *settings.Document, overridden []string) ([]point, error) {
	axes, err := document.Entries("sweep")
	if err != nil {
		return nil, document.Locate(err)
	}
	points := []point{{"", document}}
	for i, axis := range axes {
		if slices.ContainsFunc(overridden, func(key string) bool { return settings.SameKey(key, axis.Key) }) {
			continue
		}
		if err := checkAxis(axis, axes[:i], len(points)); err != nil {
			return nil, document.Locate(err)
		}
		var crossed []point
		for _, p := range points {
			for _, value := range axis.Items {
				varied, err := p.document.With(value, axis.Key)
				if err != nil {
					return nil, document.Locate(settings.Under("sweep", err))
				}
				crossed = append(crossed, point{strings.TrimPrefix(p.name+","+axis.Key+"="+value.String(), ","), varied})
			}
		}
		points = crossed
	}
	if points[0].name == "" {
		points[0].name = mainVariant
	}
	return points, nil
}

func checkAxis(axis settings.Entry, earlier []settings.Entry, pointsSoFar int) error {
	key := "sweep." + axis.Key
	section, _, _ := strings.Cut(strings.ReplaceAll(axis.Key, "[", "."), ".")
	if _, err := settings.OneOf(key, section, []string{"model", "task", "damage", "repair", "attribution", "seed", "replicates"}); err != nil {
		return err
	}
	if slices.ContainsFunc(earlier, func(other settings.Entry) bool { return settings.SameKey(other.Key, axis.Key) }) {
		return settings.Problemf(key, "given twice")
	}
	if len(axis.Items) == 0 {
		return settings.Problemf(key, "give at least one value")
	}
	if pointsSoFar*len(axis.Items) > maxVariants {
		return settings.Problemf(key, "the sweep makes more than the limit of %d variants", maxVariants)
	}
	seen := map[string]bool{}
	for _, value := range axis.Items {
		if seen[value.String()] {
			return settings.Problemf(key, "%s is given twice", value)
		}
		seen[value.String()] = true
	}
	return nil
}
