package calibrate

import (
	"fmt"
	"math"
	"slices"
)

// mostPairs of networks settle the quantiles of a ratio as well as all pairs would.
const mostPairs = 20_000

// learners is the epochs that each network took at one λ, or +Inf if it never learnt.
type learners struct {
	lambda float64
	epochs []float64
}

// ratioCurve is the log ratio of a learning time to a reference person's, against log λ, over the
// range in which a higher λ learns faster.
type ratioCurve struct {
	logLambdas []float64
	ratios     []span
}

// newRatioCurve takes the sweep in order of λ, and the index of the reference person's.
func newRatioCurve(sweep []learners, reference int) (*ratioCurve, error) {
	ratios := make([]span, len(sweep))
	for i, l := range sweep {
		pairs := logRatios(l.epochs, sweep[reference].epochs)
		if len(pairs) == 0 {
			return nil, fmt.Errorf("no network learnt the task at λ = %g; raise model.epochs", sweep[reference].lambda)
		}
		ratios[i] = spanOf(pairs)
	}
	falls := func(i int) bool {
		return ratios[i].estimate > ratios[i+1].estimate && !math.IsInf(ratios[i].estimate, 1)
	}
	first, end := reference, reference
	for first > 0 && falls(first-1) {
		first--
	}
	for end < len(sweep)-1 && falls(end) {
		end++
	}
	if first == end {
		return nil, fmt.Errorf("learning does not get faster with λ around %g; sweep model.sensitivity over lower values, or raise model.epochs", sweep[reference].lambda)
	}
	curve := &ratioCurve{ratios: ratios[first : end+1]}
	for _, l := range sweep[first : end+1] {
		curve.logLambdas = append(curve.logLambdas, math.Log(l.lambda))
	}
	return curve, nil
}

// logRatios never pairs a replicate with itself: two people do not share their initial weights.
func logRatios(epochs, reference []float64) []float64 {
	var ratios []float64
	for shift := 1; shift < len(reference) && len(ratios) < mostPairs; shift++ {
		for i, taken := range epochs {
			if other := reference[(i+shift)%len(reference)]; !math.IsInf(other, 1) {
				ratios = append(ratios, math.Log(max(taken, 1)/max(other, 1)))
			}
		}
	}
	return ratios
}

// lambda returns the λ whose median ratio is the observed one, within those whose central 95% hold it.
func (c *ratioCurve) lambda(ratio float64) (span, error) {
	x := math.Log(ratio)
	if slowest, fastest := c.ratios[0].estimate, last(c.ratios).estimate; x > slowest || x < fastest {
		return span{}, fmt.Errorf("the ratio of learning times is outside the monotone range, %.3g to %.3g for λ from %.3g down to %.3g",
			math.Exp(fastest), math.Exp(slowest), math.Exp(last(c.logLambdas)), math.Exp(c.logLambdas[0]))
	}
	// between interpolates from point i towards the next, and stays there if that has no value.
	between := func(i, next int, of func(span) float64) float64 {
		share := (x - of(c.ratios[i])) / (of(c.ratios[next]) - of(c.ratios[i]))
		return math.Exp(c.logLambdas[i] + share*(c.logLambdas[next]-c.logLambdas[i]))
	}
	found := span{low: math.Inf(-1), high: math.Inf(1)}
	reached := max(slices.IndexFunc(c.ratios, func(r span) bool { return r.estimate <= x }), 1)
	found.estimate = between(reached, reached-1, func(r span) float64 { return r.estimate })
	if i := slices.IndexFunc(c.ratios, func(r span) bool { return r.low <= x }); i > 0 {
		found.low = between(i, i-1, func(r span) float64 { return r.low })
	}
	i := len(c.ratios) - 1
	for c.ratios[i].high < x {
		i--
	}
	if i < len(c.ratios)-1 {
		found.high = between(i+1, i, func(r span) float64 { return r.high })
	}
	return found, nil
}
