package readout

import (
	"cmp"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

func readIris(t *testing.T) (columns [4][]float64, classes []int) {
	folder := os.Getenv("LESIONLAB_REFERENCE_DATA")
	if folder == "" {
		t.Skip("LESIONLAB_REFERENCE_DATA is not set")
	}
	file, err := os.Open(filepath.Join(folder, "tables", "iris.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var species []string
	for _, row := range rows[1:] {
		for j := range columns {
			value, err := strconv.ParseFloat(row[j], 64)
			if err != nil {
				t.Fatal(err)
			}
			columns[j] = append(columns[j], value)
		}
		if !slices.Contains(species, row[4]) {
			species = append(species, row[4])
		}
		classes = append(classes, slices.Index(species, row[4]))
	}
	return columns, classes
}

// populationCode ranks the fields of all features by unrounded time, with the training cases' ranges.
func populationCode(t *testing.T, columns [4][]float64, training []int) (samples []*engine.Activity) {
	times := make([][]float64, len(columns[0]))
	for _, column := range columns {
		low, high := math.Inf(1), math.Inf(-1)
		for _, i := range training {
			low, high = min(low, column[i]), max(high, column[i])
		}
		code := encode.Settings{Range: []float64{low, high}}
		if err := code.Resolve(encode.Population); err != nil {
			t.Fatal(err)
		}
		for i, value := range column {
			times[i] = code.Times(times[i], value)
		}
	}
	for _, when := range times {
		var order []uint32
		for field, time := range when {
			if !math.IsInf(time, 1) {
				order = append(order, uint32(field))
			}
		}
		slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(when[a], when[b]) })
		samples = append(samples, sample(len(when), order))
	}
	return samples
}

func TestESNNClassifiesIris(t *testing.T) {
	columns, classes := readIris(t)
	for _, mod := range []float64{0.9, 0} {
		correct := 0
		for fold := range 5 { // the rows are sorted by species, so these folds are stratified
			training := slices.DeleteFunc(first(len(classes)), func(i int) bool { return i%5 == fold })
			r := respond(t, Settings{Kind: ESNN, Mod: mod}, populationCode(t, columns, training)...)
			c := r.Fit(training, classes, 3, newStream())
			for i := fold; i < len(classes); i += 5 {
				if decision(probabilities(t, c, r, i, 3)) == classes[i] {
					correct++
				}
			}
		}
		accuracy := float64(correct) / float64(len(classes))
		if t.Logf("mod %g: accuracy %.3f", mod, accuracy); accuracy < 0.92 {
			t.Error("that is below 0.92")
		}
	}
}
