package genes

import (
	"cmp"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

const (
	mostPoints = 512
	mostLines  = 6
)

// trace keeps each gene's mean over groups at one update in 1<<thinning, so that its size is bounded.
type trace struct {
	means             []float32
	offered, thinning int
}

func (t *trace) add(expression []float64, genes int) {
	if t.offered++; (t.offered-1)%(1<<t.thinning) != 0 {
		return
	}
	if len(t.means) == mostPoints*genes {
		for point := range mostPoints / 2 {
			copy(t.means[point*genes:][:genes], t.means[2*point*genes:])
		}
		t.means, t.thinning = t.means[:mostPoints/2*genes], t.thinning+1
	}
	for k := range genes {
		sum := 0.0
		for i := k; i < len(expression); i += genes {
			sum += expression[i]
		}
		t.means = append(t.means, float32(sum/float64(len(expression)/genes)))
	}
}

// Plot shows the genes that moved farthest from baseline, over the settling and the last sample.
func (s *State) Plot() results.Plot {
	n := s.network
	seconds := float64(n.settings.Every) * n.stepMs / 1000
	lines := make([]results.Line, len(n.genes))
	draw := func(t *trace, first, end int) {
		for i, mean := range t.means {
			if line, update := &lines[i%len(lines)], first+(i/len(lines))<<t.thinning; update < end {
				line.X, line.Y = append(line.X, float32(float64(update)*seconds)), append(line.Y, mean)
			}
		}
	}
	if len(s.during.means) == 0 {
		draw(&s.before, -s.settling, 1)
	} else {
		draw(&s.before, -s.settling, 0)
		draw(&s.during, 0, math.MaxInt)
	}
	for k := range lines {
		lines[k].Name, lines[k].Marked = n.genes[k].Name, len(lines[k].Y) == 1
	}
	moved := func(line results.Line) float32 { return max(slices.Max(line.Y)-1, 1-slices.Min(line.Y)) }
	slices.SortStableFunc(lines, func(a, b results.Line) int { return cmp.Compare(moved(b), moved(a)) })
	caption := "Expression settles before time 0, when the last sample begins."
	if len(n.baselines) > 1 {
		caption += " Each line is a mean over regions."
	}
	if len(lines) > mostLines {
		lines, caption = lines[:mostLines], caption+" These are the genes that moved most."
	}
	return results.Plot{Title: "Gene expression", Caption: caption, X: "Time (s)", Y: "Expression, relative to baseline", Lines: lines}
}
