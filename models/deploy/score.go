package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
)

// The flags of a prediction.
const (
	Unlike     = "unlike_training"
	InTraining = "in_training"
)

// Prediction is the model's answer for one new case.
type Prediction struct {
	classify.Scored
	Subject, Sample string
	// Flag is "" for an ordinary case. Distance is a multiple of its limit, or 0 if there is none.
	Flag, Reason string
	Distance     float64
}

// Source returns how the training cases were read, apart from their path.
func (m *Model) Source() dataset.Source {
	inputs := m.Variant.Design.Inputs()
	return inputs[slices.IndexFunc(inputs, func(input dataset.Input) bool { return strings.HasPrefix(input.Key, "task.data") })].Source
}

// Scorer applies a model. It serves one goroutine.
type Scorer struct {
	model *Model
	score family.Scorer
}

// Open returns a new scorer.
func (m *Model) Open() (s *Scorer, err error) {
	defer blameFile(&err)
	inputs := make([]*dataset.Table, len(m.Inputs))
	for i, encoded := range m.Inputs {
		if encoded != nil {
			if inputs[i], err = dataset.Decode(encoded); err != nil {
				return nil, err
			}
		}
	}
	s = &Scorer{model: m}
	s.score, err = m.Variant.Design.(family.Deployer).Restore(m.State, inputs, m.Variant.Seed)
	return s, err
}

// blameFile spares each family from checking that the sizes in an edited file agree.
func blameFile(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w (%v)", errMalformed, cause)
	}
}

// Score predicts cases that the model's Schema has read. They are rows of a table, or come
// from one recording, which needs measure. unknown is as Schema.Read returns it.
func (s *Scorer) Score(ctx context.Context, cases *classify.Cases, unknown []string, measure Measurer) (predictions []Prediction, err error) {
	defer blameFile(&err)
	m, width := s.model, s.model.Schema.Outputs()
	outputs, scales := make([]float64, width*cases.Rows()), scalesOf(cases)
	features, err := s.score(ctx, cases, outputs)
	if err != nil {
		return nil, err
	}
	var wholeDistance float64
	var wholeReasons []string
	if m.Signals != nil {
		traits, err := measure(ctx, cases.Recorded.Recordings[0].Signal)
		if err != nil {
			return nil, err
		}
		wholeDistance, wholeReasons = m.Signals.Judge(traits)
	}
	predictions = make([]Prediction, cases.Rows())
	for row := range predictions {
		p, scale := &predictions[row], 0.0
		if p.Outputs = outputs[row*width:][:width]; scales != nil {
			scale = scales[row]
		}
		var reasons []string
		if m.Novelty != nil {
			p.Distance, reasons = m.Novelty.Judge(features.Row(row), scale)
		}
		p.Distance, reasons = max(p.Distance, wholeDistance), append(reasons, wholeReasons...)
		if unknown[row] != "" {
			reasons = append(reasons, fmt.Sprintf("no training case has its value of %s", unknown[row]))
		}
		if _, seen := slices.BinarySearch(m.Seen, fingerprint(cases, row)); seen {
			p.Flag, p.Reason = InTraining, "the model was trained on it, which flatters its score"
		} else if len(reasons) > 0 {
			p.Flag, p.Reason = Unlike, strings.Join(reasons, "; ")
		}
	}
	return predictions, nil
}

// Assess scores the predictions that have an answer and were not trained on.
func (m *Model) Assess(predictions []Prediction) classify.Assessment {
	var scored []classify.Scored
	for _, p := range predictions {
		if p.Flag != InTraining {
			scored = append(scored, p.Scored)
		}
	}
	return m.Schema.Assess(scored, m.Cohort, m.Variant.Seed)
}
