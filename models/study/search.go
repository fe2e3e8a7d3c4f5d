package study

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/search"
	"github.com/lesionlab/lesionlab/models/settings"
)

// searchSection is the search section of a study file.
type searchSection struct {
	SearchSettings
	Parameters settings.Section `json:"parameters" help:"Keys such as model.rate, each with a list of values or a range {from, to, log}."`
}

// SearchSettings say how a search proceeds.
type SearchSettings struct {
	Method      string    `json:"method" required:"yes" oneof:"grid random qea dqipso" help:"How candidates are proposed."`
	Features    bool      `json:"features,omitempty" help:"Also choose the columns or channels that the model sees, from task.data.use or else from all."`
	Population  int       `json:"population" min:"1" max:"1000" help:"The candidates in a generation. By default 10, or 20 for dqipso."`
	Generations int       `json:"generations,omitempty" min:"1" max:"10000" help:"By default 10. A grid runs until it has tried every point."`
	Replicates  int       `json:"replicates" min:"1" max:"100000" help:"The replicates that score a candidate. By default 1 to classify, and otherwise the study's."`
	Objective   Objective `json:"objective" help:"What makes a candidate better. By default the undamaged headline metric."`
}

// Objective is what a search selects by.
type Objective struct {
	Metric    string `json:"metric,omitempty" shorthand:"yes" help:"A metric of the undamaged network, as summary.csv names it."`
	Direction string `json:"direction,omitempty" oneof:"highest lowest" help:"Which is better. Needed for a metric that has no chance level."`
	Area      bool   `json:"area,omitempty" help:"Take the headline metric's mean over the untreated damage curves."`
}

// Search is a study's search, with all that is needed to make its candidates.
type Search struct {
	SearchSettings
	Parameters []Parameter `json:"parameters,omitempty"`
	// Base is the study as written. Candidates start from it, since defaults depend on other keys.
	Base json.RawMessage `json:"base"`
	// Found is set once the search is over, and Digest stands for it where it is left out.
	Found  *results.Search `json:"found,omitempty"`
	Digest string          `json:"digest,omitempty"`

	document *settings.Document
	families []family.Family
}

// addSearch checks the search of a study that has one variant, and adds what it needs prepared.
func (s *Study) addSearch(section *searchSection, families []family.Family) error {
	main := s.Variants[0]
	if err := s.checkSearchable(section); err != nil {
		return main.document.Locate(err)
	}
	plain, err := with(main.document, "search", "")
	if err != nil {
		return err
	}
	s.Search = &Search{SearchSettings: section.SearchSettings, Base: plain.JSON(), document: main.document, families: families}
	if s.Search.Population == 0 {
		if s.Search.Population = 10; section.Method == search.DQiPSO {
			s.Search.Population = 20
		}
	}
	if section.Method != search.Grid {
		s.Search.Generations = cmp.Or(section.Generations, 10)
	}
	if err := s.Search.readParameters(); err != nil {
		return main.document.Locate(err)
	}
	standing, err := s.Search.inputVariants(main)
	s.Variants = append(s.Variants, standing...)
	return main.document.Locate(err)
}

func (s *Study) checkSearchable(section *searchSection) error {
	main := s.Variants[0]
	if axes, _ := main.document.Entries("sweep"); len(axes) > 0 {
		return settings.Problemf("search", "does not go with a sweep; move the sweep's keys to search.parameters, or run a study for each value")
	}
	for i, entry := range main.Damage {
		if len(entry.Levels) == 0 {
			return settings.Problemf(settings.Item("damage", i), "a search needs its levels as a list; run the study without search to find them")
		}
	}
	switch objective := section.Objective; {
	case section.Method == search.Grid && section.Generations > 0:
		return settings.Problemf("search.generations", "does not apply to a grid, which tries every point")
	case objective.Area && objective.Metric != "":
		return settings.Problemf("search.objective", "area is always that of the headline metric, so leave out metric")
	}
	return nil
}

// restore makes a stored search, which may be nil, ready for use.
func (s *Search) restore(families []family.Family) (err error) {
	if s != nil {
		s.families = families
		s.document, err = settings.Parse("the stored study", asYAML(s.Base))
	}
	return err
}

// WithoutTrail returns the study without its list of candidates, which search.csv holds.
func (s *Study) WithoutTrail() *Study {
	if s.Search == nil {
		return s
	}
	brief, search := *s, *s.Search
	search.Found, brief.Search = nil, &search
	return &brief
}

// with returns a document in which each key holds the YAML that follows it.
func with(document *settings.Document, pairs ...string) (*settings.Document, error) {
	for pair := range slices.Chunk(pairs, 2) {
		value, err := settings.ParseValue(string(asYAML([]byte(pair[1]))))
		if err != nil {
			return nil, err
		}
		if document, err = document.With(value, pair[0]); err != nil {
			return nil, err
		}
	}
	return document, nil
}

// vary returns the study as written, with some keys changed. Its error is not located.
func (s *Search) vary(name string, pairs ...string) (*Variant, error) {
	return s.varyFrom(s.document, name, pairs...)
}

func (s *Search) varyFrom(document *settings.Document, name string, pairs ...string) (*Variant, error) {
	document, err := with(document, pairs...)
	if err != nil {
		return nil, err
	}
	variant, _, err := resolve(name, document, s.families)
	return variant, err
}

func isWithin(key, section string) bool {
	return strings.HasPrefix(strings.ReplaceAll(key, "[", ".")+".", section+".")
}
