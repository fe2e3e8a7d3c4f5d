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
	*binned
	// sums has, for each output, each training row's score so far.
	sums []float64
	// pulls and curvatures are each training row's weighted derivatives, for the next stump.
	pulls, curvatures []float64
	histograms        [abreast][256]float64
}

func newBooster(x ridge.Rows, training []int, weights, start []float64) *booster {
	rows := len(training)
	b := &booster{
		Stumps: Stumps{Mean: meansOf(x, training), Start: start}, binned: newBinned(x, training, weights),
		pulls: make([]float64, rows), curvatures: make([]float64, rows),
	}
	for _, score := range start {
		b.sums = append(b.sums, slices.Repeat([]float64{score}, rows)...)
	}
	return b
}

// tally sums the pulls in each bin of some neighbouring features.
func (b *booster) tally(bins [][abreast]uint8) {
	h, pulls := &b.histograms, b.pulls[:len(bins)]
	for i := range h {
		clear(h[i][:mostBins+1])
	}
	for i, pull := range pulls {
		row := &bins[i]
		h[0][row[0]] += pull
		h[1][row[1]] += pull
		h[2][row[2]] += pull
		h[3][row[3]] += pull
	}
}

// split returns the feature, and the last bin below the cut, that explain most of the pulls.
func (b *booster) split() (feature, last int, found bool) {
	var total, greatest float64
	for _, pull := range b.pulls {
		total += pull
	}
	for i, c := range b.columns {
		if i%abreast == 0 {
			b.tally(b.bins[i/abreast])
		}
		sum, histogram := 0.0, b.histograms[i%abreast][:len(c.thresholds)]
		for bin, below := range c.below[:len(histogram)] {
			sum += histogram[bin]
			excess, spread := sum-float64(below*total), below*(1-below)
			if excess*excess > greatest*spread {
				feature, last, greatest = i, bin, excess*excess/spread
			}
		}
	}
	return feature, last, greatest > 0
}

// grow adds a stump to an output, unless no split helps.
func (b *booster) grow(output int, rate float64) {
	feature, last, found := b.split()
	if !found {
		return
	}
	bins := b.bins[feature/abreast]
	side := func(row int) uint { return uint(last-int(bins[row][uint(feature)%abreast])) >> 63 } // a branch would be a coin toss
	var pulls, curvatures, leaves [2]float64
	for row, pull := range b.pulls {
		pulls[side(row)] += pull
		curvatures[side(row)] += b.curvatures[row]
	}
	const leastCurvature = 1e-9
	for i := range leaves {
		leaves[i] = rate * pulls[i] / max(curvatures[i], leastCurvature)
	}
	sums := b.sums[output*len(bins):][:len(bins)]
	for row := range sums {
		sums[row] += leaves[side(row)]
	}
	b.Stumps.Stumps = append(b.Stumps.Stumps, Stump{output, feature, b.columns[feature].thresholds[last], leaves[0], leaves[1]})
}

// boostClasses lowers the class-balanced cross-entropy. Two classes need stumps only for the second.
func boostClasses(x ridge.Rows, training []int, classes classify.Levels) *Stumps {
	weights, outputs := balancedWeights(training, classes), len(classes.Names)
	b := newBooster(x, training, weights, make([]float64, outputs))
	first, rate := 0, shrinkage*float64(outputs-1)/float64(outputs)
	if outputs == 2 {
		first, rate = 1, shrinkage
	}
	probabilities, truths, scratch := make([]float64, len(b.sums)), make([]float64, len(b.sums)), make([]float64, len(training))
	for i, row := range training {
		truths[classes.Of[row]*len(training)+i] = 1
	}
	for range rounds {
		softmaxEach(probabilities, b.sums, scratch)
		for output := first; output < outputs; output++ {
			for i, weight := range weights {
				p, truth := probabilities[output*len(weights)+i], truths[output*len(weights)+i]
				b.pulls[i], b.curvatures[i] = weight*(truth-p), weight*p*(1-p)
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
