package novelty

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lesionlab/lesionlab/internal/synthetic"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// correlated draws features that rise together in the first half and fall in the second.
func correlated(r *rand.Rand, width int) []float32 {
	shared, features := r.NormFloat64(), make([]float32, width)
	for i := range features {
		features[i] = float32(math.Copysign(1, float64(width/2-i)-0.5)*shared + 0.3*r.NormFloat64())
	}
	return features
}

func TestFewOrdinaryCasesAreFlaggedAndScrambledOnesAre(t *testing.T) {
	const width, trials, each = 40, 20, 100
	for _, size := range []int{60, 400} {
		r, ordinary, scrambled := rand.New(rand.NewPCG(1, 2)), 0, 0
		for range trials {
			x, rows := ridge.Rows{Width: width}, make([]int, size)
			for i := range rows {
				x.Values, rows[i] = append(x.Values, correlated(r, width)...), i
			}
			d := Fit(x, rows, make([]float64, size))
			for range each {
				features := correlated(r, width)
				_, reasons := d.Judge(features, 0)
				ordinary += min(len(reasons), 1)
				for i := range features { // each feature alone is still ordinary
					features[i] = correlated(r, width)[i]
				}
				_, reasons = d.Judge(features, 0)
				scrambled += min(len(reasons), 1)
			}
		}
		if all := trials * each; ordinary < all/100 || ordinary > all/20 || scrambled < all*99/100 {
			t.Errorf("with %d training cases, %d ordinary and %d scrambled cases of %d were flagged", size, ordinary, scrambled, all)
		}
	}
}

func TestFaultyRecordingsAreFlagged(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	traits := func(person int, spoil func(x [][]float32)) *Traits {
		m := synthetic.Person{Seed: uint64(person)}.Rest(0, synthetic.Electrodes, 100, 10)
		spoil(m.Samples)
		measured, err := TraitsOf(m)
		if err != nil {
			t.Fatal(err)
		}
		return measured
	}
	var training []*Traits
	for person := range 40 {
		training = append(training, traits(person, func([][]float32) {}))
	}
	signals := FitSignals(training)
	for name, spoil := range map[string]func(x [][]float32){
		"flat": func(x [][]float32) {
			for _, channel := range x[:6] {
				clear(channel)
			}
		},
		"noise": func(x [][]float32) {
			for _, channel := range x {
				for i := range channel {
					channel[i] = float32(20 * r.NormFloat64())
				}
			}
		},
	} {
		if _, reasons := signals.Judge(traits(100, spoil)); len(reasons) == 0 {
			t.Errorf("a %s recording was not flagged", name)
		}
	}
	if FitSignals(training[:FewestCases-1]) != nil {
		t.Error("limits were set from too few recordings")
	}
}
