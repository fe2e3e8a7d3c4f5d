// Package ridge fits ridge classifiers and regressors, with the same bits on every processor.
package ridge

import "github.com/lesionlab/lesionlab/models/internal/kernel"

// Rows holds a row of finite features for each case, one after another.
type Rows struct {
	Width  int
	Values []float32
	// Noise is the least deviation that a varying feature is divided by, so that one which barely
	// varies does not have its noise magnified.
	Noise float64
}

// Row returns the features of a case.
func (r Rows) Row(i int) []float32 { return r.Values[i*r.Width:][:r.Width] }

// Model is a linear function of standardised features for each output: every class, or the one target.
type Model struct {
	// Mean and Deviation standardise each feature. A constant one has deviation 0 and is ignored.
	Mean, Deviation []float64
	// Weights holds a row of len(Mean) for each output.
	Weights    []float64
	Intercepts []float64
	// Temperature divides the scores before the softmax. It is positive.
	Temperature float64
}

// Scores sets into to the value of each output. With two classes the first is minus the second.
func (m *Model) Scores(row []float32, into []float64) {
	width := len(m.Mean)
	into = into[:len(m.Intercepts)]
	copy(into, m.Intercepts)
	var buffer [256]float64
	for first := 0; first < width; first += len(buffer) {
		standard := buffer[:min(len(buffer), width-first)]
		for j := range standard {
			if standard[j] = 0; m.Deviation[first+j] > 0 {
				standard[j] = (float64(row[first+j]) - m.Mean[first+j]) / m.Deviation[first+j]
			}
		}
		for output := range into {
			into[output] += Dot(standard, m.Weights[output*width+first:])
		}
	}
}

// Probabilities sets into to a probability for each class. The greatest is that of the greatest score.
func (m *Model) Probabilities(row []float32, into []float64) {
	into = into[:len(m.Intercepts)]
	m.Scores(row, into)
	kernel.Softmax(into, 1/m.Temperature)
}

// Dot keeps four sums, so that its additions do not wait for each other.
func Dot[T float](a, b []T) float64 {
	var s0, s1, s2, s3 float64
	b = b[:len(a)]
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += float64(float64(a[0]) * float64(b[0]))
		s1 += float64(float64(a[1]) * float64(b[1]))
		s2 += float64(float64(a[2]) * float64(b[2]))
		s3 += float64(float64(a[3]) * float64(b[3]))
	}
	for i := range a {
		s0 += float64(float64(a[i]) * float64(b[i]))
	}
	return (s0 + s1) + (s2 + s3)
}
