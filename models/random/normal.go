package random

import (
	"math"
	"sync"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

// The ziggurat of Marsaglia and Tsang (2000) covers the bell with layers of equal area.
const (
	layers    = 256
	layerArea = 0.00492867323399
	tailStart = 3.6541528853610088
)

func bell(z float64) float64 { return kernel.Exp(-z * z / 2) }

// layerWidths run from the base, which stands for the tail too, up to 0 at the peak.
var layerWidths = sync.OnceValue(func() *[layers + 1]float64 {
	widths := [layers + 1]float64{layerArea / bell(tailStart), tailStart}
	for i := 1; i < layers-1; i++ {
		widths[i+1] = math.Sqrt(-2 * kernel.Log(layerArea/widths[i]+bell(widths[i])))
	}
	return &widths
})

// Normal returns a standard normal number, with the same bits on every processor.
func (s *Stream) Normal() float64 {
	widths := layerWidths()
	for {
		draw := s.Uint64()
		layer := draw % layers
		z := float64(int64(draw)>>11) / (1 << 52) * widths[layer]
		if math.Abs(z) < widths[layer+1] {
			return z
		}
		if layer == 0 {
			return math.Copysign(s.normalTail(), z)
		}
		low, high := bell(widths[layer]), bell(widths[layer+1])
		if low+float64(s.Float64()*(high-low)) < bell(z) {
			return z
		}
	}
}

func (s *Stream) normalTail() float64 {
	for {
		excess := -kernel.Log(1-s.Float64()) / tailStart
		if -2*kernel.Log(1-s.Float64()) > excess*excess {
			return tailStart + excess
		}
	}
}
