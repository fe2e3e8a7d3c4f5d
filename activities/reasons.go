package activities

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/study"
)

// The facts of a study that are not keys of its file.
const (
	factInputs   = "the content of an input"
	factNames    = "the names in the cohort"
	factArch     = "the architecture"
	factRevision = "the revision of "
	factVariant  = "the variant "
)

// dependsOn reports whether a stage's keys can change with a fact.
func dependsOn(stage, fact string) bool {
	is := func(starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(fact, start) })
	}
	switch stage {
	case EncodeRecordings:
		return is("task.data", factInputs, factArch, factVariant, factRevision+"recordings")
	case PrepareInputs:
		return is("task", "model", factInputs, factVariant, factRevision+"recordings", factRevision+"inputs")
	case TrainHealthy, TrainFinal:
		return !is("damage", "repair", "attribution", factRevision+"trials") && dependsOn(Attribute, fact)
	case DamageAndEvaluate:
		return !is("attribution") && dependsOn(Attribute, fact)
	case Attribute:
		return !is("name", "description", factNames, factRevision+"analysis", factRevision+"report")
	case Aggregate:
		return !is(factRevision + "report")
	}
	return true
}

// explain says why each stage has blocks to compute, by comparing the study with its latest run.
func (l *Library) explain(ctx context.Context, s *study.Study, stages []Standing) error {
	key, content, err := submissionOf(s, runtime.GOARCH)
	if err != nil {
		return err
	}
	runs, err := l.Runs(ctx)
	if err != nil {
		return err
	}
	var earlier *Run
	for _, run := range runs {
		if run.Plan == key || run.Name == s.Name && strings.HasPrefix(run.Plan, "plans/") && (earlier == nil || earlier.Plan != key) {
			earlier = run
		}
	}
	otherwise, changes := "the store has no earlier run of this name", map[string]string{}
	if earlier != nil {
		if otherwise = fmt.Sprintf("run %s did not finish", earlier.ID); earlier.Outcome.Succeeded() {
			otherwise = fmt.Sprintf("what run %s stored has been lost or damaged", earlier.ID)
		}
		if before, err := l.objects.Load(ctx, earlier.Plan); err == nil {
			changes = changesBetween(before, content)
		} else if !store.Lacking(err) {
			return err
		}
	}
	for i := range stages {
		stage := &stages[i]
		if stage.Stored == stage.Blocks {
			continue
		}
		for _, fact := range slices.Sorted(maps.Keys(changes)) {
			if dependsOn(stage.Activity, fact) {
				stage.Why = append(stage.Why, changes[fact])
			}
		}
		if len(stage.Why) == 0 {
			stage.Why = []string{otherwise}
		}
	}
	return nil
}

// changesBetween words each fact in which two submissions differ. Variants of one name are compared.
func changesBetween(before, after []byte) map[string]string {
	was, now, changes := factsOf(before), factsOf(after), map[string]string{}
	for _, variant := range slices.Sorted(maps.Keys(now)) {
		if was[variant] == nil {
			changes[factVariant+variant] = factVariant + variant + " is new"
			continue
		}
		either := maps.Clone(was[variant])
		maps.Copy(either, now[variant])
		for fact := range either {
			switch from, to := was[variant][fact], now[variant][fact]; {
			case from == to || changes[fact] != "":
			case fact == factInputs || fact == factNames || len(from)+len(to) > 80:
				changes[fact] = fact + " changed"
			default:
				changes[fact] = fmt.Sprintf("%s changed from %s to %s", fact, cmp.Or(from, "unset"), cmp.Or(to, "unset"))
			}
		}
	}
	for variant := range was {
		if now[variant] == nil {
			changes["name "+variant] = factVariant + variant + " is gone" // which, like a name, alters only the outputs
		}
	}
	return changes
}

// factsOf lists a submission's values by variant, with those of the whole study under "".
func factsOf(submission []byte) map[string]map[string]string {
	var s struct {
		Algorithms
		Study struct {
			Name, Description, Rank, Search any
			Variants                        []struct {
				Name                     string
				Settings, Inputs, Roster any
			}
		}
	}
	_ = json.Unmarshal(submission, &s) // of another version's, whatever can be read is compared
	whole := map[string]string{factArch: s.Arch}
	flatten(whole, "", map[string]any{"name": s.Study.Name, "description": s.Study.Description, "rank": s.Study.Rank, "search": s.Study.Search})
	for name, revision := range s.Revisions {
		whole[factRevision+name] = fmt.Sprint(revision)
	}
	facts := map[string]map[string]string{"": whole}
	for _, variant := range s.Study.Variants {
		facts[variant.Name] = map[string]string{factInputs: fmt.Sprint(variant.Inputs), factNames: fmt.Sprint(variant.Roster)}
		flatten(facts[variant.Name], "", variant.Settings)
	}
	return facts
}

// flatten gives each value its key path. A list of plain values is one value.
func flatten(into map[string]string, path string, value any) {
	below := func(name any) string { return strings.TrimPrefix(fmt.Sprint(path, ".", name), ".") }
	switch value := value.(type) {
	case nil:
		return
	case map[string]any:
		for name, inner := range value {
			flatten(into, below(name), inner)
		}
		return
	case []any:
		if slices.ContainsFunc(value, func(item any) bool { _, isSection := item.(map[string]any); return isSection }) {
			for i, item := range value {
				flatten(into, below(i), item)
			}
			return
		}
	}
	text, _ := json.Marshal(value) // it came from JSON
	into[path] = string(text)
}
