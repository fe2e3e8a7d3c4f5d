// Package study reads a study file into variants, and plans the work that they need.
package study

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// file is the top level of a study file.
type file struct {
	Schema      string                `json:"$schema" help:"The JSON Schema that editors check this file with."`
	Name        string                `json:"name" help:"Names the results folder and the report. By default the file's name."`
	Description string                `json:"description" help:"A few sentences for the top of the report."`
	Seed        uint64                `json:"seed" min:"0" help:"Fixes every random draw."`
	Replicates  int                   `json:"replicates" min:"1" max:"10000000" help:"The number of independently drawn networks and lesions."`
	Model       settings.Section      `json:"model" required:"yes" help:"The network."`
	Task        settings.Section      `json:"task" required:"yes" help:"What it learns and how it is scored."`
	Damage      []damage.Entry        `json:"damage" help:"What it suffers. Each level of each entry is one condition."`
	Repair      []repair.Entry        `json:"repair" help:"Treatments, each tried in every condition."`
	Attribution *attribution.Settings `json:"attribution" help:"Find the synapses, neurons, channels, bands or regions that performance rests on."`
	Rank        *Rank                 `json:"rank" help:"Rank the variants of the sweep, and confirm the winner on fresh replicates."`
	Search      *searchSection        `json:"search" help:"Search for better settings or features, and report the result on cases or replicates that the search never saw."`
	Sweep       settings.Section      `json:"sweep" help:"Keys such as model.rule, each with a list of values. Every combination is a variant."`
}

// Rank is the rank section of a study.
type Rank struct {
	HealthyAbove float64 `json:"healthy_above" shorthand:"yes" above:"0" below:"1" help:"The undamaged score above which a replicate counts as healthy. By default 0.9."`
}

func defaultFile() file { return file{Seed: 1, Replicates: 100} }

// Study is a study file with every default filled in and its sweep expanded. Its JSON form is
// what workers and manifests hold.
type Study struct {
	Name        string     `json:"name"`
	Description string     `json:"description,omitempty"`
	Rank        *Rank      `json:"rank,omitempty"`
	Search      *Search    `json:"search,omitempty"`
	Variants    []*Variant `json:"variants"`
}

// Variant is one point of a sweep.
type Variant struct {
	Role
	Settings `json:"settings"`
	// Inputs holds the SHA-256 of each input's decoded content, in the order of Design.Inputs.
	// Whoever reads the files fills it in.
	Inputs []string `json:"inputs,omitempty"`
	// Roster is the digest of the names behind its cohort, if it has one. Only outputs depend on it.
	Roster string `json:"roster,omitempty"`

	Family   family.Family `json:"-"`
	Design   family.Design `json:"-"`
	document *settings.Document
	// needs is the Form of a family.Baseline.
	needs string
}

// Role is a variant's place in its study.
type Role struct {
	Name string `json:"name"`
	// Baseline marks a classical method, and Against names those that a network is compared with,
	// the most important first.
	Baseline bool     `json:"baseline,omitempty"`
	Against  []string `json:"against,omitempty"`
	// Confirms names the variant that this one repeats on fresh replicates.
	Confirms string `json:"confirms,omitempty"`

	// The rest serve a search. A Composite is not run: each outer fold is predicted by a variant
	// that is PartOf it.
	Composite bool   `json:"composite,omitempty"`
	PartOf    string `json:"part_of,omitempty"`
	// Candidate marks a variant that is only scored, and may fail. One that Prepares only has its
	// inputs prepared, for candidates to use.
	Candidate bool `json:"candidate,omitempty"`
	Prepares  bool `json:"prepares,omitempty"`
	// Deploy marks the settings that a search chose on all cases. No case is left to score them on.
	Deploy bool `json:"deploy,omitempty"`
}

// Settings are a variant's keys. Model and Task point into its Design.
type Settings struct {
	Seed        uint64                `json:"seed"`
	Replicates  int                   `json:"replicates"`
	Model       any                   `json:"model"`
	Task        any                   `json:"task"`
	Damage      []damage.Entry        `json:"damage,omitempty"`
	Repair      []repair.Entry        `json:"repair,omitempty"`
	Attribution *attribution.Settings `json:"attribution,omitempty"`
}

// Source is the text of a study file.
type Source struct {
	// File is what messages call it, and DefaultName names a study that does not name itself.
	File, DefaultName string
	Text              []byte
	// Overrides are assignments such as "model.rule=storkey".
	Overrides []string
}

// Parse reads and checks a study, as far as that can be done without its data.
func Parse(source Source, families []family.Family) (*Study, error) {
	document, err := settings.Parse(source.File, source.Text)
	if err != nil {
		return nil, err
	}
	document, overridden, err := override(document, source.Overrides)
	if err != nil {
		return nil, err
	}
	points, err := sweep(document, overridden)
	if err != nil {
		return nil, err
	}
	study := &Study{}
	var search *searchSection
	for _, point := range points {
		variant, top, err := resolve(point.name, point.document, families)
		if err != nil {
			return nil, variant.Locate(err)
		}
		study.Name, study.Description = strings.TrimSpace(top.Name), strings.TrimSpace(top.Description)
		study.Rank, search, study.Variants = top.Rank, top.Search, append(study.Variants, variant)
	}
	study.Name = cmp.Or(study.Name, source.DefaultName)
	if study.Rank != nil {
		if study.Rank.HealthyAbove = cmp.Or(study.Rank.HealthyAbove, 0.9); len(points) < 2 {
			return nil, document.Locate(settings.Problemf("rank", "there is nothing to rank without a sweep of at least two variants"))
		}
	}
	if err := study.addBaselines(families); err != nil || search == nil {
		return study, err
	}
	return study, study.addSearch(search, families)
}

// Restore reads a study from its JSON form.
func Restore(encoded []byte, families []family.Family) (*Study, error) {
	var stored struct {
		Name, Description string
		Rank              *Rank
		Search            *Search
		Variants          []struct {
			Role
			Settings json.RawMessage
			Inputs   []string
			Roster   string
		}
	}
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return nil, err
	}
	study := &Study{Name: stored.Name, Description: stored.Description, Rank: stored.Rank, Search: stored.Search}
	if err := study.Search.restore(families); err != nil {
		return nil, err
	}
	for _, saved := range stored.Variants {
		document, err := settings.Parse("the stored study", asYAML(saved.Settings))
		if err != nil {
			return nil, err
		}
		variant, _, err := resolve(saved.Name, document, families)
		if err != nil {
			return nil, variant.Locate(err)
		}
		if variant.Role, variant.Inputs, variant.Roster = saved.Role, saved.Inputs, saved.Roster; len(saved.Inputs) != len(variant.Design.Inputs()) {
			return nil, fmt.Errorf("the stored study lacks the digests of its inputs")
		}
		study.Variants = append(study.Variants, variant)
	}
	return study, nil
}

// asYAML escapes the characters that a JSON string may hold bare, but that YAML refuses or folds.
func asYAML(encoded []byte) []byte {
	var text []byte
	for _, r := range string(encoded) {
		if r > '~' {
			text = fmt.Appendf(text, `\U%08x`, r)
		} else {
			text = append(text, byte(r))
		}
	}
	return text
}

// Locate gives a settings.Problem of this variant its file and line.
func (v *Variant) Locate(err error) error { return v.Blame(v.document.Locate(err)) }

// Blame adds the variant's name to an error, if the study has several.
func (v *Variant) Blame(err error) error {
	if err != nil && v.Name != mainVariant {
		return fmt.Errorf("%w (in variant %s)", err, v.Name)
	}
	return err
}

// resolve returns the variant even with an error, so that it can locate it.
func resolve(name string, document *settings.Document, families []family.Family) (*Variant, file, error) {
	v, top := &Variant{Role: Role{Name: name}, document: document}, defaultFile()
	err := document.Decode("", &top)
	if err == nil {
		v.Settings = Settings{Seed: top.Seed, Replicates: top.Replicates, Damage: top.Damage, Repair: top.Repair, Attribution: top.Attribution}
		err = v.resolveDesign(families)
	}
	if err == nil {
		err = v.resolveEntries()
	}
	return v, top, err
}

func (v *Variant) resolveDesign(families []family.Family) error {
	kinds := make([]string, len(families))
	for i, f := range families {
		kinds[i] = f.Kind
	}
	if v.document.Text("model.kind") == "" {
		return settings.Problemf("model", "the key kind is missing, as in model: {kind: %s}; the kinds are %s", kinds[0], strings.Join(kinds, ", "))
	}
	kind, err := settings.OneOf("model.kind", v.document.Text("model.kind"), kinds)
	if err != nil {
		return err
	}
	v.Family = families[slices.Index(kinds, kind)]
	v.Design = v.Family.New()
	v.Model, v.Task = v.Design.Sections()
	if err := v.document.Decode("model", v.Model); err != nil {
		return err
	}
	if err := v.document.Decode("task", v.Task); err != nil {
		return err
	}
	return v.Design.Resolve()
}

func (v *Variant) resolveEntries() error {
	var damages, repairs []string
	for i := range v.Damage {
		if err := v.Damage[i].Resolve(); err != nil {
			return settings.Under(settings.Item("damage", i), err)
		}
		damages = append(damages, v.Damage[i].Name)
	}
	for i := range v.Repair {
		v.Repair[i].Resolve()
	}
	for i := 0; i < len(v.Repair); i++ {
		control := v.Repair[i].RandomControl()
		if control != nil && !slices.ContainsFunc(v.Repair, func(other repair.Entry) bool { return other.Protects(control) }) {
			v.Repair = append(v.Repair, *control)
		}
		repairs = append(repairs, v.Repair[i].Name)
	}
	if err := checkNames("damage", damages); err != nil {
		return err
	}
	return checkNames("repair", repairs)
}

func checkNames(list string, names []string) error {
	seen := map[string]bool{}
	for i, name := range names {
		if name == results.None {
			return settings.Problemf(settings.Item(list, i), "the name %q is kept for the control", name)
		}
		if seen[name] {
			return settings.Problemf(settings.Item(list, i), "an earlier entry is also called %q; give one of them a name", name)
		}
		seen[name] = true
	}
	return nil
}
