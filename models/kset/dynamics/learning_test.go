package dynamics

import (
	"math"
	"testing"

	"github.com/lesionlab/lesionlab/models/kset/circuit"
)

func TestLinearOjaFindsThePrincipalEigenvector(t *testing.T) {
	// The covariance of these has the eigenvectors (0.6, 0.8) and (0.8, -0.6).
	samples, weights := [][2]float64{{1.2, 1.6}, {0.8, -0.6}, {-1.2, -1.6}, {-0.8, 0.6}}, [2]float64{0.3, -0.1}
	for step := range 4000 {
		sample := samples[step%len(samples)]
		sum := weights[0]*sample[0] + weights[1]*sample[1]
		for i := range weights {
			weights[i] = adapt(weights[i], 0.02, sum, sample[i], true)
		}
	}
	near(t, "the first weight", weights[0], 0.6, 1e-5)
	near(t, "the second weight", weights[1], 0.8, 1e-5)
}

func TestOneStepOfEachRule(t *testing.T) {
	for rule, decay := range map[string]float64{Hebb: 0, Oja: 1} {
		for _, sign := range []float64{1, -1} {
			c := wire(2, circuit.Link{To: 1, Weight: 0.5 * sign, Adapts: true})
			c.Cells[0].Inhibitory, c.Cells[1].Inhibitory = sign < 0, sign < 0
			s, got := start(t, c, Settings{}), []float64{0}
			hold(t, s, 1, 20)
			play(t, s, Segment{DurationMS: 0.1, Learning: &Learning{Rule: rule, Rate: 0.3, Cap: 1, MeanMS: 2}})
			from, to := Q(s.x[0], 5)*math.Exp(-0.05), Q(s.x[1], 5)*math.Exp(-0.05)
			s.Weights(got)
			near(t, rule, got[0], sign*(0.5+0.03*to*(from-decay*to*0.5)), 1e-12)
		}
	}
}

func TestLearningKeepsToMasksSignsAndTheCap(t *testing.T) {
	c := build(t, "kii-array", "bulb", 6)
	lost := c.Outputs[5].Cell
	mask, weights := make([]bool, len(c.Links)), make([]float64, len(c.Links))
	for i := range mask {
		mask[i] = i%3 != 0
	}
	for _, rule := range []string{Hebb, Oja} {
		for _, method := range everyMethod {
			s := start(t, c, method)
			s.SetWeights(nil, []int32{lost}, 1)
			learning := &Learning{Rule: rule, Rate: 0.01, Cap: 0.2, MeanMS: 50, Mask: mask}
			play(t, s, Segment{DurationMS: 200, Input: []float64{1, 1, 0.8, 0.3, 0, 1}, Learning: learning})
			s.Weights(weights)
			for i, link := range c.Links {
				learns := mask[i] && link.Adapts && link.From != lost && link.To != lost
				if changed := weights[i] != link.Weight; changed != learns || learns && (weights[i]*link.Weight < 0 || math.Abs(weights[i]) > 0.2) {
					t.Fatalf("%s, %v: link %+v became %g", rule, method, link, weights[i])
				}
			}
		}
	}
}
