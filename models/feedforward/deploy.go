package feedforward

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// final is a saved classifier.
type final struct {
	Inputs       []string              `json:"inputs"`
	Classes      []string              `json:"classes"`
	Standardiser classify.Standardiser `json:"standardiser"`
	Parameters   []float32             `json:"parameters"`
}

// TrainFinal treats everyone as the training cases of a single fold. An imported network stays as it is.
func (d *design) TrainFinal(ctx context.Context, built family.Model, seed uint64, _ []byte) (*family.Final, error) {
	m := *built.(*model)
	cases, whole := m.cohort, *m.material
	state := final{Inputs: whole.inputNames, Classes: cases.Classes.Names, Standardiser: cases.Fit(cases.Everyone())}
	if d.network.imported() {
		state.Standardiser = *whole.draw(random.Replicate(seed, 0))[0].standardiser()
	}
	encode := func(dst []float32, row int) { cases.Encode(dst, row, state.Standardiser) }
	whole.draw = func(random.Source) []share {
		return []share{{training: func() examples { return whole.examplesOf(cases.Everyone(), encode) }}}
	}
	m.material, m.networks = &whole, 1
	records := make([]float32, m.recordLength())
	if state.Parameters = m.recordAt(records, 0).parameters; d.network.imported() {
		m.initialise(state.Parameters, 0)
	} else if err := m.train(ctx, seed, family.Span{End: 1}, records, family.Snapshots{}); err != nil {
		return nil, err
	}
	return &family.Final{State: state, Features: classify.Standardise(cases.Features, state.Standardiser), Names: state.Inputs}, nil
}

// Restore returns a scorer with a pack of its own.
func (d *design) Restore(saved []byte, inputs []*dataset.Table, _ uint64) (family.Scorer, error) {
	var state final
	err := json.Unmarshal(saved, &state)
	m := &model{design: *d, material: &material{inputNames: state.Inputs, classes: classify.Levels{Names: state.Classes}}}
	if err == nil && d.network.imported() {
		m.given, err = readNetwork(inputs[len(inputs)-1].Arrays)
	}
	if err == nil {
		err = m.wire()
	}
	if err != nil {
		return nil, err
	}
	p := newPack(&m.architecture, 1)
	p.put(&p.weights, 0, state.Parameters)
	return func(_ context.Context, cases *classify.Cases, outputs []float64) (ridge.Rows, error) {
		cases.Tabulate()
		m.material.classes = cases.Classes
		for rows := range slices.Chunk(cases.Everyone(), p.chunk) {
			shown := m.material.examplesOf(rows, func(dst []float32, row int) { cases.Encode(dst, row, state.Standardiser) })
			answers := p.forward(&stimuli{Grid: shown.inputs})
			for i, row := range rows {
				readProbabilities(outputs[row*cases.Outputs():][:cases.Outputs()], answers, i, 0)
			}
		}
		return classify.Standardise(cases.Features, state.Standardiser), nil
	}, nil
}
