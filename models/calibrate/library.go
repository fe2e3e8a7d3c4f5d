package calibrate

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lesionlab/lesionlab/models/random"
)

const (
	// nodes is the size of the grid of doses. It is even in the square root of the dose, which
	// keeps the early decline sharp and a look-up cheap.
	nodes = 1024
	// stateRatio is the step between the doses at which a path offers a state to match.
	stateRatio = 1.02
	// noiseDraws is a prime, so that no two visits of a path share a draw.
	noiseDraws = 8191
)

// path is one network's score, as an error, against the dose it has had: Σσ², or −Σ ln D.
type path struct {
	doses, scores []float64
	// failure is the dose at which it passed the threshold, or +Inf.
	failure float64
	// stopped means that it was followed no further because it had failed.
	stopped bool
}

func (p path) end() float64 { return p.doses[len(p.doses)-1] }

// at interpolates, and keeps the last score after the end.
func (p path) at(dose float64) float64 {
	next, _ := slices.BinarySearch(p.doses, dose)
	if next == 0 || next == len(p.doses) {
		return p.scores[max(next-1, 0)]
	}
	share := (dose - p.doses[next-1]) / (p.doses[next] - p.doses[next-1])
	return p.scores[next-1] + share*(p.scores[next]-p.scores[next-1])
}

// library is the paths of one condition. Since a score depends on the rate and the time only
// through the dose, it stands for every rate.
type library struct {
	paths []path
	// threshold is the score that counts as failure: +Inf if none is set, or it is another metric's.
	threshold float64
	// ceiling is the worst score that is told apart: a stopped path is only known to be past it.
	ceiling float64
	// lastDose ends the grid.
	lastDose float64
	// grid holds the scores of all paths at the first node, then at the second, and so on.
	grid  []float64
	noise []float64
	exact bool
	// states lists what the surviving networks passed through, in order of measured score.
	states func() []state
}

// state is a moment in the life of a network.
type state struct {
	path        int
	dose, score float64
	// rise is what the score gains from this state to the next.
	rise float64
}

// slidTo moves the state a little along its path, to where it has the score. Otherwise the spacing
// of states would blur a smooth decline.
func (s state) slidTo(score float64) state {
	const furthest = 2
	if shift := (score - s.score) / s.rise; math.Abs(shift) <= furthest {
		s.dose *= math.Exp(shift * math.Log(stateRatio))
	}
	return s
}

func newLibrary(paths []path, threshold, ceiling, noise float64) *library {
	l := &library{paths: paths, threshold: threshold, ceiling: ceiling, exact: noise == 0, grid: make([]float64, (nodes+1)*len(paths))}
	l.lastDose = slices.MaxFunc(paths, func(a, b path) int { return cmp.Compare(a.end(), b.end()) }).end()
	for node := range nodes + 1 {
		dose := l.lastDose * float64(node*node) / ((nodes - 1) * (nodes - 1))
		for i, p := range paths {
			score := ceiling
			if !p.stopped || dose < p.end() {
				score = min(p.at(dose), ceiling)
			}
			l.grid[node*len(paths)+i] = score
		}
	}
	stream := random.Replicate(0, 0).Stream(random.For("calibration"))
	l.noise = make([]float64, noiseDraws+len(paths))
	for i := range l.noise {
		l.noise[i] = noise * distuv.UnitNormal.Quantile(max(stream.Float64(), 1e-16))
	}
	l.states = sync.OnceValue(func() []state { return l.listStates(&stream) })
	return l
}

// listStates samples evenly in log dose: the one prior that does not depend on the unit of time.
func (l *library) listStates(stream *random.Stream) []state {
	var states []state
	for i, p := range l.paths {
		dose, end := p.doses[1]*math.Pow(stateRatio, stream.Float64()), min(p.end(), p.failure)
		for score := p.at(dose); dose < end; dose *= stateRatio {
			tieBreak := 1e-12 * (stream.Float64() - 0.5)
			following := p.at(dose * stateRatio)
			if score != p.scores[0] { // a network that damage has not yet touched would match at every small dose
				states = append(states, state{i, dose, l.measured(score, l.noise[stream.Below(noiseDraws)]) + tieBreak, following - score})
			}
			score = following
		}
	}
	slices.SortFunc(states, func(a, b state) int { return cmp.Compare(a.score, b.score) })
	return states
}

// measured is what an observer would write down.
func (l *library) measured(score, noise float64) float64 {
	if score >= l.ceiling || score+noise >= l.ceiling {
		return l.ceiling
	}
	if score+noise < 0 {
		return 0
	}
	return score + noise
}

// nodeBefore also returns how far the dose lies towards the next node.
func (l *library) nodeBefore(dose float64) (node int, share float64) {
	position := float64(nodes - 1)
	if dose < l.lastDose {
		position *= math.Sqrt(dose / l.lastDose)
	}
	return int(position), position - float64(int(position))
}

// noiseAt returns every path's measurement error at a subject's numbered visit.
func (l *library) noiseAt(visit int) []float64 {
	return l.noise[visit*len(l.paths)%noiseDraws:][:len(l.paths)]
}

// observe measures one path at a dose.
func (l *library) observe(path int, dose float64, visit int) float64 {
	node, share := l.nodeBefore(dose)
	before, after := l.grid[node*len(l.paths)+path], l.grid[(node+1)*len(l.paths)+path]
	score := before + share*(after-before)
	if l.exact {
		return score
	}
	return l.measured(score, l.noiseAt(visit)[path])
}

// rank visits every path as the subject was visited, at a steady dose per unit of time. It
// returns the shares of paths whose total score is as bad as the subject's, and as good.
func (l *library) rank(visits []Visit, rate float64) (asBad, asGood float64) {
	totals, observed := make([]float64, len(l.paths)), 0.0
	for j, visit := range visits {
		observed += min(visit.Score, l.ceiling)
		node, share := l.nodeBefore(rate * visit.Time)
		before, after := l.grid[node*len(totals):][:len(totals)], l.grid[(node+1)*len(totals):][:len(totals)]
		if l.exact { // exact scores need no clipping, which is most of the work
			for i := range totals {
				totals[i] += before[i] + share*(after[i]-before[i])
			}
			continue
		}
		for i, noise := range l.noiseAt(j) {
			totals[i] += l.measured(before[i]+share*(after[i]-before[i]), noise)
		}
	}
	const rounding = 1e-9
	var bad, good int
	for _, total := range totals {
		if total >= observed-rounding {
			bad++
		}
		if total <= observed+rounding {
			good++
		}
	}
	return float64(bad) / float64(len(totals)), float64(good) / float64(len(totals))
}

// shareOf returns the share of paths of which something holds.
func shareOf(paths []path, holds func(path) bool) float64 {
	count := 0
	for _, p := range paths {
		if holds(p) {
			count++
		}
	}
	return float64(count) / float64(len(paths))
}

func (p path) fails() bool { return !math.IsInf(p.failure, 1) }
