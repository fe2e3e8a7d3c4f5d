package span

import "slices"

// pupil is a neuron that meets the same patterns again and again. Its respond and note are Respond
// and Note for the pattern of that number.
type pupil struct {
	Neuron
	patterns []Pattern
	// byStep and byInput list each pattern's spikes, unless the inputs or steps are too many for a table.
	byStep, byInput []*lists
	weights, errors *table
}

// newPupil returns one whose weights are 0.
func newPupil(patterns []Pattern) *pupil {
	p, inputs := &pupil{patterns: patterns}, patterns[0].Neurons
	p.change = make([]float64, inputs)
	if inputs > absent || slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Steps() > absent }) {
		p.Weights = make([]float64, inputs)
		return p
	}
	p.weights, p.errors = new(table), new(table)
	p.Weights, p.filtered = p.weights[:inputs], p.errors[:0]
	for _, pattern := range patterns {
		p.byStep, p.byInput = append(p.byStep, listsOf(pattern.Activity)), append(p.byInput, listsOf(transposed(pattern.Activity)))
	}
	return p
}

func (p *pupil) respond(i int) []int {
	if p.byStep == nil {
		return p.Respond(p.patterns[i], nil)
	}
	p.drives = zeros(p.drives, p.patterns[i].Steps())
	p.byStep[i].addSums(p.drives, p.weights)
	return p.fire(p.drives, p.patterns[i].TicksPerStep, nil)
}

func (p *pupil) note(i int, desired, actual []int) {
	if p.byInput == nil {
		p.Note(p.patterns[i], desired, actual)
		return
	}
	p.filterError(p.patterns[i].Steps(), p.patterns[i].TicksPerStep, desired, actual) // into the table of errors
	p.byInput[i].addSums(p.change, p.errors)
}
