package e2e

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

// A curve is a metric's expected value at some levels of pruning.
type curve struct {
	variant, repair, metric string
	atLevel                 map[float64]float64
}

// The values were measured with independent NumPy programs.
var referenceStudies = []struct {
	file      string
	tolerance float64
	curves    []curve
}{
	{"letters.yaml", 0.02, []curve{
		{"model.rule=hebb", "none", "recall", map[float64]float64{0: 0.500, 0.5: 0.401}},
		{"model.rule=hebb", "none", "response", map[float64]float64{0: 0.465, 0.4: 0.380, 0.5: 0.363}},
		{"model.rule=hebb", "retrain", "recall", map[float64]float64{0.5: 0.958}},
		{"model.rule=storkey", "none", "recall", map[float64]float64{0: 1, 0.5: 0.777}},
		{"model.rule=storkey", "none", "response", map[float64]float64{0: 0.971, 0.5: 0.722}},
		{"model.rule=pseudo-inverse", "none", "recall", map[float64]float64{0: 1, 0.5: 0.837}},
		{"model.rule=pseudo-inverse", "none", "response", map[float64]float64{0: 0.979, 0.5: 0.768}},
	}},
	{"digits.yaml", 0.02, []curve{
		{"main", "none", "recall", map[float64]float64{0: 1, 0.1: 1, 0.3: 0.998, 0.5: 0.961, 0.7: 0.858}},
		{"main", "none", "response", map[float64]float64{0: 0.405, 0.1: 0.387, 0.3: 0.357, 0.5: 0.313, 0.7: 0.265}},
	}},
	{"hopfield-large.yaml", 0.03, []curve{{"main", "none", "response", map[float64]float64{0: 0.997, 0.5: 0.52}}}},
	{"hopfield-small.yaml", 0.01, []curve{{"main", "none", "response", map[float64]float64{0: 0.902, 0.5: 0.437}}}},
}

// referenceStudy returns a reference study's path, or skips the test.
func referenceStudy(t *testing.T, file string) string {
	t.Helper()
	data := os.Getenv("LESIONLAB_REFERENCE_DATA")
	if data == "" {
		t.Skip("LESIONLAB_REFERENCE_DATA is unset, so there are no reference studies to run")
	}
	path, err := filepath.Abs(filepath.Join(data, "..", "studies", file))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReferenceStudiesGiveTheirStatedValues(t *testing.T) {
	t.Parallel()
	for _, study := range referenceStudies {
		t.Run(study.file, func(t *testing.T) {
			l := emptyLab(t)
			got := l.run(referenceStudy(t, study.file))
			for _, c := range study.curves {
				for level, want := range c.atLevel {
					condition := results.Condition{Variant: c.variant, Damage: "prune", Level: level, Repair: c.repair}
					if level == 0 {
						condition.Damage = results.None
					}
					if value := l.estimate(got, condition, c.metric); math.Abs(value-want) > study.tolerance {
						t.Errorf("%s of %v is %.4f, want %g ± %g", c.metric, condition, value, want, study.tolerance)
					}
				}
			}
		})
	}
}
