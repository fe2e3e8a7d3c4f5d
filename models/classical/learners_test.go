package classical

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/ridge"
)

// problem has classes of unequal sizes, and every third feature tells something of them.
func problem(rows, width, classCount int) (x ridge.Rows, all []int, classes classify.Levels) {
	x.Width, classes.Names = width, make([]string, classCount)
	for i := range rows {
		class := i % 5 % classCount
		all, classes.Of = append(all, i), append(classes.Of, class)
		for j := range width {
			value := float64((i*i*(2*j+3)+i*(j*j+7)+j*13)%101) / 10
			if j%3 == 0 {
				value += float64(2 * class)
			}
			x.Values = append(x.Values, float32(value))
		}
	}
	return x, all, classes
}

// wantOutput checks the second output, or the only one, for the first rows, from a model that has been saved and read back.
func wantOutput(t *testing.T, fitted *Fitted, x ridge.Rows, outputs int, want []float64, tolerance float64) {
	t.Helper()
	saved, err := json.Marshal(fitted)
	var restored Fitted
	if err != nil || json.Unmarshal(saved, &restored) != nil {
		t.Fatalf("the model cannot be saved: %v", err)
	}
	into := make([]float64, outputs)
	for row, value := range want {
		if restored.Predict(x.Row(row), nil, row, into); !(math.Abs(into[min(1, outputs-1)]-value) <= tolerance) {
			t.Errorf("row %d of %d features gives %v, want %g", row, x.Width, into, value)
		}
	}
}

// The values are from scikit-learn's LogisticRegression(class_weight="balanced", tol=1e-12), on standardised features.
func TestLogisticRegressionAgreesWithScikitLearn(t *testing.T) {
	for _, c := range []struct {
		rows, width, classes int
		second               []float64
	}{
		{30, 4, 2, []float64{0.188397, 0.486727, 0.169838, 0.674637}},
		{30, 4, 3, []float64{0.084528, 0.333536, 0.535117, 0.205116}},
		{30, 300, 2, []float64{0.003856, 0.993719, 0.011058, 0.993152}},
		{400, 20, 3, []float64{0.008461, 0.770459, 0.136407, 0.424267}},
	} {
		x, all, classes := problem(c.rows, c.width, c.classes)
		wantOutput(t, &Fitted{Linear: fitLogistic(x, all, classes)}, x, c.classes, c.second, 5e-5)
	}
}

// The values are from scikit-learn's gradient boosting with n_estimators=150, max_depth=1 and balanced
// sample weights. With 30 rows, binning loses no threshold, and at these widths no two splits tie.
func TestStumpsAgreeWithScikitLearn(t *testing.T) {
	for count, second := range map[int][]float64{2: {0.045932, 0.748893, 0.078396, 0.621339}, 3: {0.078941, 0.805791, 0.091995, 0.052825}} {
		x, all, classes := problem(30, count+1, count)
		wantOutput(t, &Fitted{Stumps: boostClasses(x, all, classes)}, x, count, second, 1e-5)
	}
	x, all, classes := problem(30, 4, 3)
	var targets []float64
	for _, class := range classes.Of {
		targets = append(targets, float64(class))
	}
	wantOutput(t, &Fitted{Stumps: boostNumber(x, all, targets), Regresses: true}, x, 1, []float64{0.239706, 0.703485, 1.524075, 0.185827}, 1e-5)
}

func TestStumpsSplitOffARareValue(t *testing.T) {
	for _, rare := range []float32{-1, 1} {
		x, all, classes := problem(1000, 1, 2)
		clear(x.Values)
		clear(classes.Of)
		x.Values[1], classes.Of[1] = rare, 1
		wantOutput(t, &Fitted{Stumps: boostClasses(x, all, classes)}, x, 2, []float64{0, 1}, 0.01)
	}
}

func TestConstantFeaturesGiveEvenOdds(t *testing.T) {
	x, all, classes := problem(30, 3, 2)
	x.Values = slices.Repeat([]float32{0.1}, len(x.Values))
	wantOutput(t, &Fitted{Linear: fitLogistic(x, all, classes)}, x, 2, []float64{0.5}, 1e-6)
	wantOutput(t, &Fitted{Stumps: boostClasses(x, all, classes)}, x, 2, []float64{0.5}, 1e-6)
}
