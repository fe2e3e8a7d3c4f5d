package study

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/search"
	"github.com/lesionlab/lesionlab/models/settings"
)

// maxInputVariants bounds the ways in which a search may prepare its inputs.
const maxInputVariants = 64

// Parameter is a key that a search varies, over Choices if there are any and otherwise over a range.
type Parameter struct {
	Key     string   `json:"key"`
	Choices []Choice `json:"choices,omitempty"`
	Range   *Range   `json:"range,omitempty"`
	Whole   bool     `json:"whole,omitempty"`
}

// Choice is a value as people read it, and as a study file does.
type Choice struct {
	Name string `json:"name"`
	YAML string `json:"yaml"`
}

// Range is the numbers between two bounds.
type Range struct {
	From float64 `json:"from" required:"yes"`
	To   float64 `json:"to" required:"yes"`
	Log  bool    `json:"log,omitempty"`
}

func (p *Parameter) place() string { return "search.parameters." + p.Key }

func (p *Parameter) axis() search.Parameter {
	if p.Range == nil {
		return search.Parameter{Choices: len(p.Choices)}
	}
	return search.Parameter{Low: p.Range.From, High: p.Range.To, Log: p.Range.Log, Whole: p.Whole}
}

// at returns the value that an optimiser's number stands for.
func (p *Parameter) at(value float64) Choice {
	if p.Range == nil {
		return p.Choices[int(value)]
	}
	return Choice{settings.Number(value), settings.Number(value)}
}

// extremes returns every choice, or both ends of the range.
func (p *Parameter) extremes() []Choice {
	if p.Range == nil {
		return p.Choices
	}
	return []Choice{p.at(p.Range.From), p.at(p.Range.To)}
}

func (s *Search) readParameters() error {
	entries, err := s.document.Entries("search.parameters")
	if err != nil {
		return err
	} else if len(entries) == 0 && !s.Features {
		return settings.Problemf("search", "there is nothing to search; give parameters, or features: true")
	}
	for _, entry := range entries {
		parameter, err := s.readParameter(entry)
		if err != nil {
			return err
		}
		s.Parameters = append(s.Parameters, parameter)
	}
	for i := range s.Parameters {
		if err := s.checkValues(&s.Parameters[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Search) readParameter(entry settings.Entry) (Parameter, error) {
	const mostChoices = 200
	p := Parameter{Key: entry.Key}
	switch {
	case !isWithin(p.Key, "model") && !isWithin(p.Key, "task"):
		return p, settings.Problemf(p.place(), "only keys of model and task can be searched, such as model.rule")
	case isWithin(p.Key, "task.split") || isWithin("task.split", p.Key):
		return p, settings.Problemf(p.place(), "the split is what judges a search, so it cannot be searched")
	case s.Features && isWithin("task.data.use", p.Key):
		return p, settings.Problemf(p.place(), "features: true already chooses task.data.use")
	case slices.ContainsFunc(s.Parameters, func(other Parameter) bool { return settings.SameKey(other.Key, p.Key) }):
		return p, settings.Problemf(p.place(), "given twice")
	case len(entry.Items) == 1 && entry.Items[0].IsMapping():
		p.Range = &Range{}
		if err := s.document.Decode(p.place(), p.Range); err != nil {
			return p, err
		}
		if err := p.axis().Check(); err != nil {
			return p, settings.Problemf(p.place(), "%v", err)
		}
		return p, nil
	case len(entry.Items) < 2 || len(entry.Items) > mostChoices:
		return p, settings.Problemf(p.place(), "give a list of 2 to %d values, or a range such as {from: 0.01, to: 1, log: true}", mostChoices)
	}
	for _, item := range entry.Items {
		choice := Choice{item.String(), string(item.JSON())}
		if slices.Contains(p.Choices, choice) {
			return p, settings.Problemf(p.place(), "%s is given twice", choice.Name)
		}
		p.Choices = append(p.Choices, choice)
	}
	return p, nil
}

// checkValues refuses a value that no candidate could have, and notes whether a range is of whole numbers.
func (s *Search) checkValues(p *Parameter) error {
	var inputs []string
	for _, choice := range p.extremes() {
		variant, company, err := s.admit(p, choice)
		if err != nil {
			return settings.Problemf(p.place(), "cannot be %s: %v", choice.Name, err)
		}
		if inputs = append(inputs, inputsOf(variant)); p.Range != nil && len(inputs) == 1 {
			between := p.at(p.Range.From + min(0.5, (p.Range.To-p.Range.From)/2))
			_, err := s.vary(mainVariant, append(company, p.Key, between.YAML)...)
			p.Whole = err != nil && strings.Contains(err.Error(), settings.NotWhole)
		}
	}
	if p.Range != nil && inputs[0] != inputs[1] {
		return settings.Problemf(p.place(), "changes how the data are prepared, which is done before the search; give a list of values rather than a range")
	}
	return nil
}

// admit returns a variant that has the value. Since one key may need another, such as a rule that
// has a rate, it also tries the value in the company of the other parameters' values.
func (s *Search) admit(p *Parameter, choice Choice) (variant *Variant, company []string, refusal error) {
	var firsts []string
	companies := [][]string{nil}
	for _, other := range s.Parameters {
		if other.Key != p.Key {
			firsts = append(firsts, other.Key, other.extremes()[0].YAML)
			for _, value := range other.extremes() {
				companies = append(companies, []string{other.Key, value.YAML})
			}
		}
	}
	for _, company := range append(companies, slices.Clip(firsts)) {
		variant, err := s.vary(mainVariant, append(company, p.Key, choice.YAML)...)
		if err == nil {
			return variant, company, nil
		} else if refusal == nil {
			refusal = err
		}
	}
	return nil, nil, refusal
}

// inputsOf spells what a variant reads and how that is prepared.
func inputsOf(v *Variant) string {
	encoded, _ := json.Marshal(v.Design.Inputs()) // they hold only finite numbers and text
	return string(encoded)
}

// inputVariants returns a variant for each further way in which candidates need their inputs.
func (s *Search) inputVariants(main *Variant) ([]*Variant, error) {
	combinations := [][]string{nil}
	for _, p := range s.Parameters {
		changesInputs := slices.ContainsFunc(p.Choices, func(choice Choice) bool {
			variant, company, err := s.admit(&p, choice)
			without, otherErr := s.vary(mainVariant, company...)
			return err == nil && (otherErr != nil || inputsOf(variant) != inputsOf(without))
		})
		if !changesInputs {
			continue
		}
		if len(combinations)*len(p.Choices) > maxInputVariants {
			return nil, settings.Problemf(p.place(), "the data would be prepared in more than the limit of %d ways", maxInputVariants)
		}
		var crossed [][]string
		for _, pairs := range combinations {
			for _, choice := range p.Choices {
				crossed = append(crossed, append(slices.Clip(pairs), p.Key, choice.YAML))
			}
		}
		combinations = crossed
	}
	var variants []*Variant
	seen := map[string]bool{inputsOf(main): true}
	for _, pairs := range combinations {
		var names []string
		for pair := range slices.Chunk(pairs, 2) {
			names = append(names, fmt.Sprintf("%s=%s", pair[0], strings.ReplaceAll(pair[1], `"`, "")))
		}
		if variant, err := s.vary("inputs/"+strings.Join(names, ","), pairs...); err == nil && !seen[inputsOf(variant)] {
			seen[inputsOf(variant)], variant.Prepares, variants = true, true, append(variants, variant)
		}
	}
	return variants, nil
}
