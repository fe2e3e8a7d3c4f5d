package cohorts

import (
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/settings"
)

// candidate is a recording before selection.
type candidate struct {
	Member
	modality, task string
	// name and folders, which lead from the root to the file, are for BIDS.
	name    bidsName
	folders []string
	// events is the table that a manifest names, if any.
	events *files.Path
	// unlisted marks a folder that could not be listed or a row without a usable path. Either may
	// stand for any recording.
	unlisted bool
}

// narrow returns the selected candidates. Only BIDS needs a task to be chosen, since in a
// manifest the task may well be the label.
func (s Selection) narrow(all []candidate, oneTask bool) ([]candidate, error) {
	chosen, err := choose(all, "modality", nonEmpty(strings.ToLower(s.Modality)), true, "", func(c candidate) string { return c.modality })
	if err != nil {
		return nil, err
	}
	chosen, err = choose(chosen, "sessions", s.Sessions, false, "ses-", func(c candidate) string { return c.Session })
	if err != nil {
		return nil, err
	}
	chosen, err = choose(chosen, "space", nonEmpty(s.Space), true, "space-", func(c candidate) string {
		if at := slices.IndexFunc(c.name.entities, func(entity string) bool { return strings.HasPrefix(entity, "space-") }); at >= 0 {
			return c.name.entities[at]
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	return choose(chosen, "task", nonEmpty(s.Task), oneTask, "task-", func(c candidate) string { return c.task })
}

func nonEmpty(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

// choose keeps the candidates that have a wanted label, with or without its BIDS prefix.
func choose(all []candidate, key string, wanted []string, needsOne bool, prefix string, labelOf func(candidate) string) ([]candidate, error) {
	bare := func(label string) string { return strings.TrimPrefix(label, prefix) }
	var choices []string
	for _, c := range all {
		if labelOf(c) != "" {
			choices = append(choices, bare(labelOf(c)))
		}
	}
	slices.SortFunc(choices, compareLabels)
	choices = slices.Compact(choices)
	if len(wanted) == 0 {
		if needsOne && len(choices) > 1 {
			return nil, settings.Problemf(key, "the cohort has more than one; choose among %s", listOf(choices))
		}
		return all, nil
	}
	isWanted := map[string]bool{}
	for _, label := range wanted {
		if len(choices) == 0 {
			return nil, settings.Problemf(key, "no recording has %q, or any other; leave this key out", label)
		}
		if !slices.Contains(choices, bare(label)) {
			return nil, settings.Problemf(key, "no recording has %q; choose among %s", label, listOf(choices))
		}
		isWanted[bare(label)] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		mayHoldIt := c.unlisted && labelOf(c) == ""
		return !isWanted[bare(labelOf(c))] && !mayHoldIt
	}), nil
}
