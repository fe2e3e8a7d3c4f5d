package study_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/study"
)

// restored returns the study as a worker reads it, having checked that no setting changed.
func restored(t *testing.T, parsed *study.Study) *study.Study {
	t.Helper()
	encoded := encode(t, parsed)
	again, err := study.Restore(encoded, studytest.Families)
	if err != nil {
		t.Fatalf("%v, restoring %s", err, encoded)
	}
	same := func(a, b *study.Variant) bool { return reflect.DeepEqual(a.Settings, b.Settings) }
	if !bytes.Equal(encode(t, again), encoded) || !slices.EqualFunc(again.Variants, parsed.Variants, same) {
		t.Errorf("the settings changed: stored\n%s, restored\n%s", encoded, encode(t, again))
	}
	return again
}

func TestRestoredStudyHasTheSamePlan(t *testing.T) {
	for _, c := range changes {
		t.Run(c.set, func(t *testing.T) {
			s := c.base.With(c.set)
			want := s.Plan(t)
			got, err := s.Bind(restored(t, want.Study))
			expect.Must(t, err)
			if !slices.Equal(keysOf(got), keysOf(want)) || got.Identity() != want.Identity() {
				t.Error("the keys differ")
			}
		})
	}
}

func TestRestoreRefusesWhatItCannotRun(t *testing.T) {
	stored := string(encode(t, fromTables.Plan(t).Study))
	for want, encoded := range map[string]string{
		"unexpected end of JSON":          stored[:len(stored)/2],
		"lacks the digests of its inputs": strings.Replace(stored, `"inputs"`, `"other"`, 1),
		`"future" is not one of hopfield`: strings.Replace(stored, "hopfield", "future", 1),
		"model.leak: unknown key":         strings.Replace(stored, "temperature", "leak", 1),
	} {
		_, err := study.Restore([]byte(encoded), studytest.Families)
		expect.Refused(t, err, want)
	}
}

// FuzzParse holds that any text is either refused with its place, or survives being stored.
func FuzzParse(f *testing.F) {
	for _, c := range changes {
		f.Add(strings.Replace(c.base.Text, "replicates: 10", "", 1), c.set)
	}
	f.Add(letters.Text+"sweep:\n  model.rule: &rules [hebb, storkey]\n  damage[0].name: *rules\n", "sweep.seed=[1, 2]")
	f.Add("? [a]\n: !!binary aGk=\n<<: {model: ~}\n", "a.b[3]={c: *d}")
	f.Fuzz(func(t *testing.T, text, set string) {
		parsed, err := studytest.Study{Text: text, Set: []string{set}}.Parse()
		if err != nil {
			if !strings.HasPrefix(err.Error(), "study.yaml:") && !strings.HasPrefix(err.Error(), "--set ") {
				t.Errorf("the message gives no place: %v", err)
			}
			return
		}
		for _, variant := range parsed.Variants {
			variant.Inputs = make([]string, len(variant.Design.Inputs()))
		}
		restored(t, parsed)
	})
}
