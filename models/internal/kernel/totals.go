package kernel

import "math"

// totalLanes is how many running sums share the values, whatever the vector width.
const totalLanes = 8

// Totals accumulates finite values and their magnitudes.
type Totals struct{ sums, magnitudes [totalLanes]float64 }

// Extent describes the finite ones among some values. Without any, Low is +Inf and High is -Inf.
type Extent struct {
	Low, High float32
	Finite    int32
}

// Add takes in fewer than 2³¹ values, the first of them into the first lane.
func (t *Totals) Add(values []float32) Extent {
	e := Extent{Low: float32(math.Inf(1)), High: float32(math.Inf(-1))}
	if whole := len(values) / totalLanes * totalLanes; active != portable && whole > 0 {
		addTotalsVector(t, values[:whole], &e)
		values = values[whole:]
	}
	for i, value := range values {
		if magnitude := math.Abs(float64(value)); magnitude <= math.MaxFloat32 {
			t.sums[i%totalLanes] += float64(value)
			t.magnitudes[i%totalLanes] += magnitude
			e = Extent{min(e.Low, value), max(e.High, value), e.Finite + 1}
		}
	}
	return Extent{e.Low + 0, e.High + 0, e.Finite} // vectors do not tell -0 from 0
}

// Sums returns the sum of the values so far, and that of their magnitudes.
func (t *Totals) Sums() (sum, magnitude float64) {
	for lane := range totalLanes {
		sum, magnitude = sum+t.sums[lane], magnitude+t.magnitudes[lane]
	}
	return sum, magnitude
}
