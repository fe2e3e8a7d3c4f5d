package settings_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/settings"
)

type step struct {
	Kind  string `json:"kind" required:"yes" shorthand:"yes" oneof:"stir bake"`
	Heat  int    `json:"heat" for:"bake" required:"yes" min:"1"`
	Label string `json:"label"`
}

type recipe struct {
	Servings int           `json:"servings" min:"1" max:"12"`
	Batch    uint64        `json:"batch" min:"0"`
	Salt     float64       `json:"salt" min:"0" max:"1"`
	Sugar    *float64      `json:"sugar" above:"-1" below:"5"`
	Vegan    bool          `json:"vegan" stage:"evaluate"`
	Photo    settings.Path `json:"photo"`
	Sizes    []int         `json:"sizes" min:"1"`
	Steps    []step        `json:"steps"`
}

func read(text string) (recipe, error) {
	into := recipe{Servings: 4}
	document, err := settings.Parse("r.yaml", []byte(text))
	if err == nil {
		err = document.Locate(document.Decode("", &into))
	}
	return into, err
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]recipe{
		"servings:\nsalt: 1":                       {Servings: 4, Salt: 1},
		"{servings: 1e1, sugar: 0, vegan: Yes}":    {Servings: 10, Sugar: new(0.0), Vegan: true},
		"batch: 18_446_744_073_709_551_615":        {Servings: 4, Batch: math.MaxUint64},
		"sizes: 010":                               {Servings: 4, Sizes: []int{10}},
		"sizes: []":                                {Servings: 4},
		"steps: [STIR, {heat: 180, kind: bake}]":   {Servings: 4, Steps: []step{{Kind: "stir"}, {Kind: "bake", Heat: 180}}},
		"steps: {kind: stir, label: 007}":          {Servings: 4, Steps: []step{{Kind: "stir", Label: "007"}}},
		"servings: &n 2\nsizes: [*n, *n]":          {Servings: 2, Sizes: []int{2, 2}},
		"\ufeff---\r\nservings: 2\r\n---\r\n# end": {Servings: 2},
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v, want %+v", text, got, err, want)
		}
	}
	if got, _ := read("salt: -0.0"); math.Signbit(got.Salt) {
		t.Error("minus zero keeps its sign, so it would get store keys of its own")
	}
}

func TestMistakesGiveFileLineAndRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"salt: 0\n\nservngs: 2":                `r.yaml:3: servngs: unknown key; did you mean "servings"?`,
		"colour: red":                          "r.yaml:1: colour: unknown key; the keys here are servings, batch, salt,",
		"salt: 0\nstep:\n  - stir":             `r.yaml:2: step: unknown key; did you mean "steps"?`,
		"salt: 0\nstep:\n  # first\n  - stir":  `r.yaml:2: step: unknown key`,
		"salt: 0\nservngs:\n  2":               `r.yaml:2: servngs: unknown key`,
		"salt: 0\nsalt: 1":                     "r.yaml:2: salt: given twice",
		"salt: 30":                             "r.yaml:1: salt: 30 is out of range: it must be at least 0 and at most 1 (for 30%, write 0.3)",
		"salt: 30%":                            `expected a number, found "30%"; write it as 0.3`,
		"salt: 0,3":                            "write numbers with a decimal point",
		"{salt: 0,3}":                          "if it is part of a number, write that with a decimal point",
		"salt: nan":                            "expected a number",
		"salt: 1e999":                          "expected a number",
		"salt: [0.1]":                          "expected a single value, found a list",
		"sugar: 5":                             "it must be above -1 and below 5",
		"sugar: -1":                            "it must be above -1 and below 5",
		"servings: 2.5":                        "expected a whole number",
		"batch: 18446744073709551616":          "expected a whole number",
		"batch: -1":                            "it must be at least 0",
		"vegan: maybe":                         `expected true or false, found "maybe"`,
		"sizes:\n  - 1\n  - 0":                 "r.yaml:3: sizes.1: 0 is out of range",
		"sizes: [1, ~]":                        "sizes.1: expected a single value, found nothing",
		"steps:\n  - stir\n  - bkae":           `r.yaml:3: steps.1: "bkae" is not one of stir, bake; did you mean "bake"?`,
		"steps:\n  - label: x":                 "r.yaml:2: steps.0: the key kind is missing; use one of stir, bake",
		"steps:\n  - kind: bake":               "r.yaml:2: steps.0: the key heat is missing",
		"steps:\n  - bake":                     "r.yaml:2: steps.0: the key heat is missing",
		"steps:\n  - kind: stir\n    heat: 90": "r.yaml:3: steps.0.heat: does not apply to kind stir, only to bake",
		"salt: 0\n\tvegan: true":               "r.yaml:2: not valid YAML",
		"salt: *missing":                       "r.yaml: yaml: unknown anchor",
		"# nothing":                            "r.yaml:1: expected a study",
		"- salt":                               "r.yaml:1: expected a study",
		"salt: 0\n---\nsalt: 1":                "a second YAML document starts at line 2",
	} {
		_, err := read(text)
		expect.Refused(t, err, want)
	}
}

func TestAliasesAndNestingAreBounded(t *testing.T) {
	multiplying := "a0: &a0 [x]\n"
	for i := 1; i < 10; i++ {
		multiplying += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	for _, text := range []string{multiplying, "steps: &loop [*loop]", "sizes: " + strings.Repeat("[", 40) + strings.Repeat("]", 40)} {
		_, err := read(text)
		expect.Refused(t, err, "r.yaml: more than 1000000 values or 32 levels of nesting")
	}
}

func TestWithChangesOnePlaceInACopy(t *testing.T) {
	original, err := settings.Parse("r.yaml", []byte("steps: [&s {kind: bake, heat: 100}, *s]"))
	expect.Must(t, err)
	value, err := settings.ParseValue("200")
	expect.Must(t, err)
	changed, err := original.With(value, "steps[0].heat")
	expect.Must(t, err)
	if got := []string{changed.Text("steps.0.heat"), changed.Text("steps.1.heat"), original.Text("steps.0.heat")}; fmt.Sprint(got) != "[200 100 100]" {
		t.Errorf("the changed place, its alias and the original hold %v", got)
	}
}

func TestIdentityLeavesOutPathsAndZeros(t *testing.T) {
	r := &recipe{Servings: 2, Sugar: new(0.0), Vegan: true, Photo: "cake.png", Steps: []step{{Kind: "stir"}}}
	for want, identity := range map[string]any{
		"map[servings:2 steps:[map[kind:stir]] sugar:0 vegan:true]": settings.Identity(r),
		"map[servings:2 steps:[map[kind:stir]] sugar:0]":            settings.TrainingIdentity(r),
	} {
		if got := fmt.Sprint(identity); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCountRoundsDecimalHalvesUp(t *testing.T) {
	for _, total := range []int{1, 10, 36, 630, 1260, 4950, 124_750, 499_500, 536_854_528} {
		for thousandths := range 1001 {
			if got, want := settings.Count(float64(thousandths)/1000, total), (int64(thousandths)*int64(total)+500)/1000; int64(got) != want {
				t.Errorf("%d thousandths of %d: got %d, want %d", thousandths, total, got, want)
			}
		}
	}
}
