package encode

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// A grid search reads at most this many values, in excerpts of at most excerptValues. BSA, which
// costs more for each, reads a quarter as many.
const (
	searchValues  = 1 << 16
	excerptValues = 1000
)

// Fit fills the parameters that resolved settings leave open, and clears their Fit.
//
// The range is that of the examples, made symmetric for the level code. The threshold encoder takes
// mean + SD/2 of the size of the changes, averaged over the examples. Both read every value.
// The step-forward, moving-window and BSA parameters are those of a grid with the least squared
// reconstruction error on at most 65,536 values (16,384 for BSA), in excerpts of up to 1,000 that
// are scattered over the examples.
//
// Examples that are constant or not finite are left out, and with none left the defaults apply.
func Fit(s Settings, examples [][]float32) Settings {
	if !s.Fit {
		return s
	}
	s.Fit = false
	var varying [][]float32
	low, high := math.Inf(1), math.Inf(-1)
	for _, example := range examples {
		if len(example) == 0 {
			continue
		}
		least, most := float64(slices.Min(example)), float64(slices.Max(example))
		// Volumes may come one at a time, and a lone value still tells of the range.
		if (least < most || len(example) == 1 && most != 0) && !math.IsInf(least, 0) && !math.IsInf(most, 0) && least <= most {
			low, high = min(low, least), max(high, most)
			if least < most {
				varying = append(varying, example)
			}
		}
	}
	if s.takes("range") && len(s.Range) == 0 && low < high {
		if s.Kind == Level {
			low, high = -max(-low, high), max(-low, high)
		}
		s.Range = []float64{low, high}
	}
	if len(varying) > 0 {
		switch s.Kind {
		case Threshold:
			s.Threshold = typicalChange(varying)
		case StepForward, MovingWindow:
			s = searchChanges(s, excerpts(varying, searchValues))
		case BSA:
			s = searchBSA(s, excerpts(varying, searchValues/4))
		}
	}
	s.fillDefaults()
	return s
}

func typicalChange(examples [][]float32) float64 {
	total := 0.0
	for _, example := range examples {
		var sum, squares float64
		for t, value := range example[1:] {
			size := math.Abs(float64(value) - float64(example[t]))
			sum, squares = sum+size, squares+float64(size*size)
		}
		n := float64(len(example) - 1)
		total += sum/n + float64(0.5*math.Sqrt(max(0, squares-sum*sum/n)/max(1, n-1)))
	}
	return total / float64(len(examples))
}

// excerpts cuts the examples into pieces and keeps as many as the budget allows. It steps through
// them by the golden ratio, since an even stride could meet one band or channel every time.
func excerpts(examples [][]float32, budget int) [][]float32 {
	var pieces [][]float32
	values := 0
	for _, example := range examples {
		parts := (len(example) + excerptValues - 1) / excerptValues
		for part := range parts {
			pieces = append(pieces, example[part*len(example)/parts:(part+1)*len(example)/parts])
		}
		values += len(example)
	}
	if values <= budget {
		return pieces
	}
	var kept [][]float32
	for i := uint32(0); ; i++ {
		piece := pieces[uint64(i*0x9E3779B9)*uint64(len(pieces))>>32]
		if budget -= len(piece); budget < 0 {
			return kept
		}
		kept = append(kept, piece)
	}
}

// searchChanges tries thresholds from 1/8 to 16 times the typical change, four to each doubling.
func searchChanges(s Settings, examples [][]float32) Settings {
	var thresholds []float64
	if typical := typicalChange(examples); typical > 0 {
		for quarter := -12; quarter <= 16; quarter++ {
			thresholds = append(thresholds, typical*kernel.Exp(float64(quarter)*(math.Ln2/4)))
		}
	}
	windows := []int{0}
	if s.Kind == MovingWindow {
		windows = choices(s.Window, 1, 2, 3, 5, 8, 12, 20)
	}
	var grid []Settings
	for _, window := range windows {
		for _, threshold := range choices(s.Threshold, thresholds...) {
			grid = append(grid, Settings{Kind: s.Kind, Window: window, Threshold: threshold})
		}
	}
	return best(s, grid, examples)
}

func searchBSA(s Settings, examples [][]float32) Settings {
	var grid []Settings
	for _, taps := range choices(s.Taps, 17, 21, 33, 49, 65, 81) {
		for _, cutoff := range choices(s.Cutoff, 0.02, 0.035, 0.05, 0.065, 0.08) {
			for _, threshold := range choices(s.Threshold, 0.8, 0.9, 0.95) {
				grid = append(grid, Settings{Kind: BSA, Range: s.Range, Taps: taps, Cutoff: cutoff, Threshold: threshold})
			}
		}
	}
	return best(s, grid, examples)
}

func choices[T int | float64](given T, open ...T) []T {
	if given != 0 {
		return []T{given}
	}
	return open
}

// batched groups neighbours of equal length, as many as the kernels take at once.
func batched(examples [][]float32) (batches [][][]float32) {
	for _, example := range examples {
		if n := len(batches); n == 0 || len(batches[n-1]) == kernel.DeconvolveLanes || len(batches[n-1][0]) != len(example) {
			batches = append(batches, nil)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], example)
	}
	return batches
}

// best returns the first of the grid with the least error, or s if the grid is empty.
func best(s Settings, grid []Settings, examples [][]float32) Settings {
	least, batches := math.Inf(1), batched(examples)
	for _, candidate := range grid {
		encoder, squares := New(candidate), 0.0
		for i := 0; i < len(batches) && squares < least; i++ {
			trains := encoder.Encode(batches[i])
			for signal, example := range batches[i] {
				for t, value := range encoder.Decode(trains, signal, example[0]) {
					miss := float64(value) - float64(example[t])
					squares += float64(miss * miss)
				}
			}
		}
		if squares < least {
			s, least = candidate, squares
		}
	}
	return s
}
