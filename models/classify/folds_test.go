package classify_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/random"
)

// eachFold visits many replicates' folds, and requires every row to be held out exactly once.
func eachFold(t *testing.T, cases *classify.Cases, visit func(fold classify.Fold)) {
	t.Helper()
	all := make([]int, cases.Rows())
	for row := range all {
		all[row] = row
	}
	isAll := func(rows []int) bool { return slices.Equal(slices.Sorted(slices.Values(rows)), all) }
	for replicate := range 50 {
		var heldOut []int
		for _, fold := range cases.DrawFolds(random.Replicate(1, replicate)) {
			if heldOut = append(heldOut, fold.HeldOut...); len(fold.HeldOut) == 0 || !isAll(slices.Concat(fold.Training, fold.HeldOut)) {
				t.Fatalf("%v does not divide the rows", fold)
			}
			visit(fold)
		}
		if !isAll(heldOut) {
			t.Fatalf("the folds hold out %v", heldOut)
		}
	}
}

func classCounts(cases *classify.Cases, rows []int) []int {
	counts := make([]int, len(cases.Classes.Names))
	for _, row := range rows {
		counts[cases.Classes.Of[row]]++
	}
	return counts
}

func TestFoldsAreStratifiedAndRedrawn(t *testing.T) {
	cases := casesOf(t, classify.Data{}, classify.Split{Folds: 5}, runs("a 33 b 12 c 5"))
	eachFold(t, cases, func(fold classify.Fold) {
		if n := classCounts(cases, fold.HeldOut); n[0] < 6 || n[0] > 7 || n[1] < 2 || n[1] > 3 || n[2] != 1 {
			t.Fatalf("a fold holds out %v of each class", n)
		}
	})
	draw := func(replicate int) []classify.Fold { return cases.DrawFolds(random.Replicate(1, replicate)) }
	if first := draw(0); !reflect.DeepEqual(first, draw(0)) || reflect.DeepEqual(first, draw(1)) {
		t.Error("folds must depend on the replicate, and on nothing else")
	}
}

func TestGroupsStayTogetherAndLeaveEveryClassToTrainOn(t *testing.T) {
	for _, test := range []struct {
		data      classify.Data
		split     classify.Split
		y, groups string
	}{
		{classify.Data{Subject: "g"}, classify.Split{Folds: 3}, runs("a 12 b 9"), runs("k 3 l 5 m 1 n 4 o 2 p 2 q 4")},
		// Balancing the common class alone would often put k and l, with every rare case, together.
		{classify.Data{}, classify.Split{Folds: 2, Group: "g"}, runs("rare 10 common 100"), runs("k 1 l 69 m 40")},
	} {
		groups := text("g", test.groups)
		cases := casesOf(t, test.data, test.split, test.y, groups)
		eachFold(t, cases, func(fold classify.Fold) {
			for _, row := range fold.HeldOut {
				if slices.ContainsFunc(fold.Training, func(other int) bool { return groups.Text[other] == groups.Text[row] }) {
					t.Fatalf("group %s is both trained on and held out", groups.Text[row])
				}
			}
			if counts := classCounts(cases, fold.Training); slices.Contains(counts, 0) {
				t.Fatalf("a fold trains on %v of each class", counts)
			}
		})
	}
}

func TestWithoutFoldsEveryCaseIsScored(t *testing.T) {
	eachFold(t, casesOf(t, classify.Data{}, classify.Split{}, "a b b"), func(fold classify.Fold) {
		if len(fold.Training) > 0 {
			t.Fatalf("rows %v are trained on", fold.Training)
		}
	})
}
