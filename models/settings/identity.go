package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Identity returns the settings that determine a result, for hashing: all that are set, except paths.
func Identity(section any) any { return identity(reflect.ValueOf(section), false) }

// TrainingIdentity is Identity without the keys that cannot change the healthy network.
func TrainingIdentity(section any) any { return identity(reflect.ValueOf(section), true) }

func identity(value reflect.Value, trainingOnly bool) any {
	switch value.Kind() {
	case reflect.Pointer:
		return identity(value.Elem(), trainingOnly)
	case reflect.Struct:
		// Leaving out zero values lets a later version add a key without changing store keys.
		kept := map[string]any{}
		for _, f := range fieldsOf(value.Type()) {
			member := value.FieldByIndex(f.Index)
			irrelevant := f.Type == reflect.TypeFor[Path]() || trainingOnly && f.Tag.Get("stage") == "evaluate"
			if !irrelevant && !member.IsZero() {
				kept[f.key] = identity(member, trainingOnly)
			}
		}
		return kept
	case reflect.Slice:
		kept := make([]any, value.Len())
		for i := range kept {
			kept[i] = identity(value.Index(i), trainingOnly)
		}
		return kept
	default:
		return value.Interface()
	}
}

// Name spells a list entry as its kind followed by the options that are set, other than those
// left out: "prune" or "prune(order=weakest)".
func Name(entry any, leftOut ...string) string {
	value := reflect.Indirect(reflect.ValueOf(entry))
	var kind string
	var options []string
	for _, f := range fieldsOf(value.Type()) {
		switch member := value.FieldByIndex(f.Index); {
		case f.key == "kind":
			kind = member.String()
		case !member.IsZero() && !slices.Contains(leftOut, f.key):
			options = append(options, fmt.Sprintf("%s=%v", f.key, reflect.Indirect(member)))
		}
	}
	if len(options) == 0 {
		return kind
	}
	return kind + "(" + strings.Join(options, ",") + ")"
}
