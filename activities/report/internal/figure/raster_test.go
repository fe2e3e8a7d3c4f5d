package figure

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/encode"
)

func TestCellsHoldRatesWithTheFirstLineAtTheBottom(t *testing.T) {
	trains := encode.NewTrains(70, 3)
	for _, spike := range [][2]int{{0, 62}, {0, 63}, {1, 64}, {2, 65}, {2, 66}} {
		trains.Set(spike[0], spike[1])
	}
	// Lines 63 and 64 share the lower row, and steps 0 and 1 the first column.
	if got := cellRates(trains, 63, 3, 2, 2); !slices.Equal(got, []float64{0, 1, 0.5, 0}) {
		t.Errorf("the rates are %v", got)
	}
}

func TestRasterOfALargeNetworkIsSmall(t *testing.T) {
	r, trains := rand.New(rand.NewPCG(1, 0)), encode.NewTrains(2000, 1000)
	for range 60_000 {
		trains.Set(r.IntN(1000), r.IntN(2000))
	}
	svg := string(Raster{Title: "Cube", LinesLabel: "Neuron", Trains: trains}.Draw().SVG)
	if len(svg) > 100_000 || !strings.Contains(svg, "Time (steps)") || !strings.Contains(svg, "pooled") {
		t.Errorf("the raster has %d bytes, or lacks its axis or legend", len(svg))
	}
}
