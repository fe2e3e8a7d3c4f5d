package cohorts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// bidsName is a file name such as sub-01_task-rest_eeg.edf.
type bidsName struct {
	// entities are such as "task-rest", with run-01 as run-1.
	entities []string
	// suffix and extension are in lower case.
	suffix, extension string
	run               string // as written
}

func parseName(base string) (name bidsName) {
	parts := strings.Split(base, "_")
	name.suffix, name.extension, _ = strings.Cut(strings.ToLower(parts[len(parts)-1]), ".")
	name.entities = parts[:len(parts)-1]
	for i, entity := range name.entities {
		if run, ok := strings.CutPrefix(entity, "run-"); ok {
			name.run, name.entities[i] = run, withoutLeadingZeros(entity)
		}
	}
	return name
}

// entity returns the one with this key, such as "ses-01" for "ses", or "".
func (n bidsName) entity(key string) string {
	for _, entity := range n.entities {
		if strings.HasPrefix(entity, key+"-") {
			return entity
		}
	}
	return ""
}

// appliesTo is the inheritance principle: a sidecar names nothing that the recording does not.
func (n bidsName) appliesTo(recording bidsName) bool {
	return !slices.ContainsFunc(n.entities, func(entity string) bool { return !slices.Contains(recording.entities, entity) })
}

// versionKeys are the entities that tell apart versions of one acquisition.
var versionKeys = []string{"space", "cohort", "res", "den", "desc", "proc", "rec", "echo", "part"}

// acquisition is the same for all formats and versions of one recording.
func (n bidsName) acquisition() string {
	kept := slices.DeleteFunc(slices.Clone(n.entities), func(entity string) bool {
		key, _, _ := strings.Cut(entity, "-")
		return slices.Contains(versionKeys, key)
	})
	slices.Sort(kept)
	return strings.Join(append(kept, n.suffix), "_")
}

var leadingZeros = regexp.MustCompile(`(^|\D)0+(\d)`)

func withoutLeadingZeros(text string) string { return leadingZeros.ReplaceAllString(text, "$1$2") }

// looseSubject is the same for spellings that people and spreadsheets mix up.
func looseSubject(subject string) string {
	return withoutLeadingZeros(strings.TrimPrefix(strings.ToLower(subject), "sub-"))
}

// withPrefix completes a label that was written without its "sub-" or "ses-".
func withPrefix(prefix, label string) string { return prefix + strings.TrimPrefix(label, prefix) }

// compareLabels puts run 2 before run 10.
func compareLabels(a, b string) int {
	const digits = "0123456789"
	stemA, stemB := strings.TrimRight(a, digits), strings.TrimRight(b, digits)
	numberA, numberB := strings.TrimLeft(a[len(stemA):], "0"), strings.TrimLeft(b[len(stemB):], "0")
	return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB), cmp.Compare(a, b))
}
