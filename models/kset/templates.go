package kset

import (
	"context"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// templates holds each class's mean amplitudes at unit length, and then the variance of one
// amplitude about its template.
type templates []float64

func normalise(values []float64) []float64 {
	length := math.Sqrt(dot(values, values))
	for i := 0; length > 0 && i < len(values); i++ {
		values[i] /= length
	}
	return values
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// fit presents each pattern once.
func (t templates) fit(ctx context.Context, b *brain, patterns []pattern, classOf func(pattern int) int) (err error) {
	width, responses := len(b.outputs), make([][]float64, len(patterns))
	for i, p := range patterns {
		if responses[i], err = b.respond(ctx, p.input, i); err != nil {
			return err
		}
		for cell, amplitude := range responses[i] {
			t[classOf(i)*width+cell] += amplitude
		}
	}
	for template := range slices.Chunk(t[:len(t)-1], width) {
		normalise(template)
	}
	for i, response := range responses {
		t[len(t)-1] += (2 - 2*dot(normalise(response), t[classOf(i)*width:])) / float64(len(responses)*width)
	}
	return nil
}

// match writes a probability for each class, the greatest being that of the largest dot product.
func (t templates) match(amplitudes, probabilities []float64) {
	const leastVariance = 1e-9
	normalise(amplitudes)
	best, total := 0.0, 0.0
	for class := range probabilities {
		probabilities[class] = dot(amplitudes, t[class*len(amplitudes):])
		best = max(best, probabilities[class])
	}
	for class, product := range probabilities {
		probabilities[class] = kernel.Exp((product - best) / max(t[len(t)-1], leastVariance))
		total += probabilities[class]
	}
	for class := range probabilities {
		probabilities[class] /= total
	}
}
