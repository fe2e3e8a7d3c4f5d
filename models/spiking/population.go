package spiking

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

// population encodes a table's cases with Gaussian fields that span each feature's training values.
type population struct {
	cases     *classify.Cases
	code      encode.Settings
	low, high []float64
}

func newPopulation(cases *classify.Cases, training []int) *population {
	p := &population{cases: cases, code: encode.Settings{Kind: encode.Population, Range: []float64{0, 1}}}
	_ = p.code.Resolve(encode.Population) // these settings are valid
	for _, feature := range cases.Features {
		low, high := feature.Range(training)
		p.low, p.high = append(p.low, low), append(p.high, high)
	}
	return p
}

func (p *population) lines() int { return len(p.low) * p.code.Fields }

// activity lists a case's spikes by unrounded time. A missing value or a constant feature is silent.
func (p *population) activity(row int) *engine.Activity {
	times := make([]float64, 0, p.lines())
	for i, feature := range p.cases.Features {
		if value := feature.Values[row]; p.high[i] > p.low[i] && !math.IsNaN(value) {
			times = p.code.Times(times, (value-p.low[i])/(p.high[i]-p.low[i]))
		} else {
			times = append(times, slices.Repeat([]float64{math.Inf(1)}, p.code.Fields)...)
		}
	}
	a := &engine.Activity{Neurons: len(times), Ends: make([]uint32, p.code.Steps)}
	for line, time := range times {
		if !math.IsInf(time, 1) {
			a.Fired = append(a.Fired, uint32(line))
			a.Ends[min(int(time), p.code.Steps-1)]++
		}
	}
	slices.SortStableFunc(a.Fired, func(i, j uint32) int { return cmp.Compare(times[i], times[j]) })
	for step := 1; step < len(a.Ends); step++ {
		a.Ends[step] += a.Ends[step-1]
	}
	return a
}

func (p *population) stimuli() *stimuli {
	s := madeStimuli(p.cases.Rows(), p.code.Steps, p.lines(), func(_ random.Source, row int) encode.Trains {
		trains, a := encode.NewTrains(p.lines(), p.code.Steps), p.activity(row)
		for step := range a.Steps() {
			for _, line := range a.At(step) {
				trains.Set(step, int(line))
			}
		}
		return trains
	})
	s.methods = fmt.Sprintf("Each feature was encoded over %d steps by %d Gaussian receptive fields, which spanned its range in the training folds.", p.code.Steps, p.code.Fields)
	return s
}
