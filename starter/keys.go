package starter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

func (a *app) keysCommand() *cobra.Command {
	var kinds []string
	for _, f := range a.families {
		kinds = append(kinds, f.Kind)
	}
	return &cobra.Command{
		Use: "keys [FAMILY] [KEY]", Short: "Describe the keys of study files, with their defaults and ranges",
		Long: "Describe the keys of study files, with their defaults and ranges.\n\n" +
			"With a family, these are its keys under model and task, and otherwise the rest. KEY shows\n" +
			"only that key and those within it. The families are " + strings.Join(kinds, ", ") + ".",
		Example: "  lesionlab keys damage\n  lesionlab keys hopfield\n  lesionlab keys reservoir task.data.encoder",
		Args:    cobra.MaximumNArgs(2), ValidArgs: kinds,
		RunE: func(_ *cobra.Command, arguments []string) error {
			keys, err := a.keysNamed(arguments, kinds)
			if err != nil {
				return badInput{err}
			}
			var text strings.Builder
			for _, key := range keys {
				if text.WriteString(key.Path); len(key.Facts) > 0 {
					fmt.Fprintf(&text, "  (%s)", strings.Join(key.Facts, "; "))
				}
				if text.WriteString("\n"); key.Help != "" {
					writeWrapped(&text, key.Help)
				}
			}
			_, err = fmt.Print(text.String())
			return err
		},
	}
}

func (a *app) keysNamed(arguments, kinds []string) ([]settings.Key, error) {
	keys, others := study.CommonKeys(), kinds
	if len(arguments) == 2 || len(arguments) == 1 && slices.Contains(kinds, arguments[0]) {
		kind, err := settings.OneOf("family", arguments[0], kinds)
		if err != nil {
			return nil, err
		}
		keys, others, arguments = study.FamilyKeys(a.families[slices.Index(kinds, kind)]), nil, arguments[1:]
	}
	if len(arguments) == 0 {
		return keys, nil
	}
	section, _, _ := strings.Cut(arguments[0], ".")
	if others != nil && (section == "model" || section == "task") {
		return nil, errors.New("name a family before the key; the families are " + strings.Join(kinds, ", "))
	}
	var path string
	for word := range strings.SplitSeq(arguments[0], ".") {
		choices := others
		for _, key := range keys {
			if rest, within := strings.CutPrefix(key.Path, path); within {
				if next, _, _ := strings.Cut(rest, "."); next != "" && !slices.Contains(choices, next) {
					choices = append(slices.Clip(choices), next)
				}
			}
		}
		if len(choices) == 0 {
			return nil, fmt.Errorf("%s has no keys within it", strings.TrimSuffix(path, "."))
		}
		word, err := settings.OneOf(strings.TrimSuffix(path, "."), word, choices)
		if err != nil {
			return nil, err
		}
		if slices.Contains(others, word) {
			return nil, fmt.Errorf("give the family and the key apart, as in: lesionlab keys %s model", word)
		}
		path, others = path+word+".", nil
	}
	return slices.DeleteFunc(keys, func(key settings.Key) bool { return !strings.HasPrefix(key.Path+".", path) }), nil
}
