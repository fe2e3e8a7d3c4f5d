package classical

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/ridge"
)

const (
	rounds    = 150
	shrinkage = 0.1
	mostBins  = 32
)

// Stumps is a sum of trees that each have one split.
type Stumps struct {
	// Mean is that of each feature in training, and Start each output's score before any stump.
	Mean, Start []float64
	Stumps      []Stump
}

// Stump adds Above to an output's score where a feature exceeds the threshold, and otherwise Below.
type Stump struct {
	Output, Feature         int
	Threshold, Below, Above float64
}

func (s *Stump) value(features []float32) float64 {
	if float64(features[s.Feature]) > s.Threshold {
		return s.Above
	}
	return s.Below
}

func (s *Stumps) scores(features []float32, into []float64) {
	copy(into, s.Start)
	for i := range s.Stumps {
		into[s.Stumps[i].Output] += s.Stumps[i].value(features)
	}
}

// booster is Friedman's (2001) gradient boosting. Each stump is split by weighted least squares,
// and its leaves take a Newton step.
type booster struct {
	Stumps
	x        ridge.Rows
	training []int
	columns  []column
	// sums has each training row's scores so far.
	sums []float64
	// pulls and curvatures are each training row's weighted derivatives, for the next stump.
	pulls, curvatures []float64
}

// column is a feature in bins of about equally many training rows.
type column struct {
	bins []uint8
	// thresholds lie between the bins, and below has the share of the rows' weight under each.
	thresholds, below []float64
}

func newBooster(x ridge.Rows, training []int, weights, start []float64) *booster {
	rows := len(training)
	b := &booster{
		Stumps: Stumps{Mean: meansOf(x, training), Start: start}, x: x, training: training,
		sums: slices.Repeat(start, rows), pulls: make([]float64, rows), curvatures: make([]float64, rows),
	}
	sorted := make([]float32, rows)
	for feature := range x.Width {
		for i, row := range training {
			sorted[i] = x.Row(row)[feature]
		}
		slices.Sort(sorted)
		c := column{bins: make([]uint8, rows)}
		for i, first := 1, 0; i < rows; i++ {
			if sorted[i] > sorted[i-1] && (i-first)*mostBins >= rows || sorted[i] == sorted[rows-1] && sorted[i] > sorted[i-1] && len(c.thresholds) == 0 {
				c.thresholds, first = append(c.thresholds, (float64(sorted[i-1])+float64(sorted[i]))/2), i
			}
		}
		c.below = make([]float64, len(c.thresholds)+1)
		for i, row := range training {
			bin, _ := slices.BinarySearch(c.thresholds, float64(x.Row(row)[feature]))
			c.bins[i] = uint8(bin)
			c.below[bin] += weights[i] / float64(rows)
		}
		for bin := range c.thresholds {
			c.below[bin+1] += c.below[bin]
		}
		b.columns = append(b.columns, c)
	}
	return b
}

// split returns the stump that explains most of the pulls, without its leaves.
func (b *booster) split() (best Stump, found bool) {
	var total, greatest float64
	for _, pull := range b.pulls {
		total += pull
	}
	var histogram [256]float64
	for feature, c := range b.columns {
		clear(histogram[:len(c.below)])
		for i, bin := range c.bins[:len(b.pulls)] {
			histogram[bin] += b.pulls[i]
		}
		sum := 0.0
		for bin, threshold := range c.thresholds {
			sum += histogram[bin]
			excess, spread := sum-float64(c.below[bin]*total), c.below[bin]*(1-c.below[bin])
			if excess*excess > greatest*spread {
				best, greatest = Stump{Feature: feature, Threshold: threshold}, excess*excess/spread
			}
		}
	}
	return best, greatest > 0
}

// grow adds a stump to an output, unless no split helps.
func (b *booster) grow(output int, rate float64) {
	stump, found := b.split()
	if !found {
		return
	}
	var pulls, curvatures [2]float64
	for i, row := range b.training {
		side := 0
		if float64(b.x.Row(row)[stump.Feature]) > stump.Threshold {
			side = 1
		}
		pulls[side] += b.pulls[i]
		curvatures[side] += b.curvatures[i]
	}
	const leastCurvature = 1e-9
	stump.Output, stump.Below, stump.Above = output, rate*pulls[0]/max(curvatures[0], leastCurvature), rate*pulls[1]/max(curvatures[1], leastCurvature)
	for i, row := range b.training {
		b.sums[i*len(b.Start)+output] += stump.value(b.x.Row(row))
	}
	b.Stumps.Stumps = append(b.Stumps.Stumps, stump)
}

// boostClasses lowers the class-balanced cross-entropy. Two classes need stumps only for the second.
func boostClasses(x ridge.Rows, training []int, classes classify.Levels) *Stumps {
	weights, outputs := balancedWeights(training, classes), len(classes.Names)
	b := newBooster(x, training, weights, make([]float64, outputs))
	first, rate := 0, shrinkage*float64(outputs-1)/float64(outputs)
	if outputs == 2 {
		first, rate = 1, shrinkage
	}
	probabilities := make([]float64, len(b.sums))
	for range rounds {
		copy(probabilities, b.sums)
		for scores := range slices.Chunk(probabilities, outputs) {
			softmax(scores)
		}
		for output := first; output < outputs; output++ {
			for i, row := range training {
				p, truth := probabilities[i*outputs+output], 0.0
				if classes.Of[row] == output {
					truth = 1
				}
				b.pulls[i], b.curvatures[i] = weights[i]*(truth-p), weights[i]*p*(1-p)
			}
			b.grow(output, rate)
		}
	}
	return new(b.Stumps)
}

// boostNumber lowers the squared error.
func boostNumber(x ridge.Rows, training []int, targets []float64) *Stumps {
	weights, mean := slices.Repeat([]float64{1}, len(training)), 0.0
	for _, row := range training {
		mean += targets[row] / float64(len(training))
	}
	b := newBooster(x, training, weights, []float64{mean})
	b.curvatures = weights
	for range rounds {
		for i, row := range training {
			b.pulls[i] = targets[row] - b.sums[i]
		}
		b.grow(0, shrinkage)
	}
	return new(b.Stumps)
}
