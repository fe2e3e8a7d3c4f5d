package starter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/deploy"
	"github.com/lesionlab/lesionlab/models/study"
)

// savedModel is a model file, with the name of its study and its own digest.
type savedModel struct {
	*deploy.Model
	study, digest string
}

// openModel reads a model file, or the one that a results folder has for a variant.
func (a *app) openModel(path, variant string) (*savedModel, error) {
	saved, expected := &savedModel{study: strings.TrimSuffix(filepath.Base(path), ".json.gz")}, ""
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		recorded, err := readManifest(path)
		if err != nil {
			return nil, err
		}
		name, err := modelFileOf(recorded, variant)
		if err != nil {
			return nil, badInput{fmt.Errorf("%s: %w", path, err)}
		}
		path, saved.study, expected = filepath.Join(path, name), recorded.Name, recorded.FileDigests[name]
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, badInput{err}
	}
	if saved.Model, err = deploy.Decode(bytes.NewReader(content), a.families); err != nil {
		return nil, badInput{fmt.Errorf("%s: %w", path, err)}
	}
	if saved.digest = study.Digest(content); expected != "" && saved.digest != expected {
		return nil, badInput{fmt.Errorf("%s is not the model that this study wrote; run the study again, or name that file in place of the folder", path)}
	}
	if expected == "" && variant != "" && variant != saved.Variant.Name {
		return nil, badInput{fmt.Errorf("--variant: %s holds only the variant %s", path, saved.Variant.Name)}
	}
	return saved, nil
}

// modelFileOf takes by default the variant that a search chose, or else the only one that is no baseline.
func modelFileOf(recorded *manifest, variant string) (string, error) {
	var ran struct{ Variants []study.Role }
	_ = json.Unmarshal(recorded.Study, &ran) // a folder that no study wrote has no variants
	saved := slices.DeleteFunc(slices.Clone(ran.Variants), func(r study.Role) bool { return recorded.FileDigests[study.ModelFile(r.Name)] == "" })
	isNamed := func(r study.Role) bool { return r.Name == variant }
	switch {
	case len(saved) == 0:
		return "", fmt.Errorf("holds no model. Only the task classify leaves one, and not with split.nearest, which trains a model for each person; " +
			"to score new people that way, name them as task.data.test")
	case slices.ContainsFunc(ran.Variants, isNamed) && !slices.ContainsFunc(saved, isNamed) && saved[0].Deploy:
		return "", fmt.Errorf("a search saves only the variant %s; for a baseline, run the study without the search", saved[0].Name)
	case slices.ContainsFunc(ran.Variants, isNamed) && !slices.ContainsFunc(saved, isNamed):
		return "", fmt.Errorf("no model was saved for %s. A study saves the first %d variants of a sweep, and none with split.nearest; "+
			"run it again with this variant's values given by --set", variant, study.MostFinals)
	case variant == "" && slices.ContainsFunc(saved, func(r study.Role) bool { return r.Deploy }):
		saved = slices.DeleteFunc(saved, func(r study.Role) bool { return !r.Deploy })
	case variant == "" && slices.ContainsFunc(saved, func(r study.Role) bool { return !r.Baseline }):
		saved = slices.DeleteFunc(saved, func(r study.Role) bool { return r.Baseline })
	}
	saved, err := choose("--variant", variant, saved, func(r study.Role) string { return r.Name })
	if err != nil {
		return "", err
	}
	return study.ModelFile(saved[0].Name), nil
}
