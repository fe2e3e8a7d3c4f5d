package classify

import (
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
)

var forFolds = random.For("folds")

// Fold divides the rows, each part in table order.
type Fold struct{ Training, HeldOut []int }

func (c *Cases) checkFolds() error {
	groupsWith, seen := make([]int, len(c.Classes.Names)), map[[2]int]bool{}
	for row, class := range c.Classes.Of {
		if pair := [2]int{class, c.groups.Of[row]}; !seen[pair] {
			seen[pair] = true
			groupsWith[class]++
		}
	}
	count := slices.Min(groupsWith)
	if count >= c.Folds {
		return nil
	}
	what, remedy := "cases", "merge or remove that class, or check that the label is a class and not a measurement"
	if c.groupColumn != "" {
		what = fmt.Sprintf("values of %q", c.groupColumn)
	}
	if count >= 2 {
		remedy = fmt.Sprintf("use at most %d folds", count)
	}
	return settings.Problemf("task.split.folds", "%d folds need at least %d %s in every class, but %q has %d; %s",
		c.Folds, c.Folds, what, c.Classes.Names[slices.Index(groupsWith, count)], count, remedy)
}

// DrawFolds returns one replicate's folds. Groups, in random order, each join the fold that has
// least of their classes so far; for single rows that is plain stratification.
func (c *Cases) DrawFolds(replicate random.Source) []Fold {
	folds, foldOf := make([]Fold, max(c.Folds, 1)), c.assignGroups(replicate)
	for row, group := range c.groups.Of {
		for f := range folds {
			if f == foldOf[group] {
				folds[f].HeldOut = append(folds[f].HeldOut, row)
			} else {
				folds[f].Training = append(folds[f].Training, row)
			}
		}
	}
	return folds
}

// assignGroups draws again if a fold holds out a whole class, which its network could then not
// learn. Some tables allow nothing else, so the last draw stands.
func (c *Cases) assignGroups(replicate random.Source) []int {
	members := make([][]int, len(c.groups.Names))
	for row, group := range c.groups.Of {
		members[group] = append(members[group], c.Classes.Of[row])
	}
	order, stream := make([]uint32, len(members)), replicate.Stream(forFolds)
	random.Ascending(order)
	const mostDraws = 100
	for draw := 1; ; draw++ {
		stream.Shuffle(order, 0, len(order))
		if foldOf, learnable := c.deal(members, order); learnable || c.Folds == 0 || draw == mostDraws {
			return foldOf
		}
	}
}

// deal returns each group's fold, and whether every fold leaves some of every class to train on.
func (c *Cases) deal(members [][]int, order []uint32) (foldOf []int, learnable bool) {
	totals, learnable := c.Classes.counts(), true
	foldOf, sizes, held := make([]int, len(members)), make([]int, max(c.Folds, 1)), make([][]int, max(c.Folds, 1))
	for f := range held {
		held[f] = make([]int, len(totals))
	}
	for _, group := range order {
		best, least := 0, math.Inf(1)
		for f := range held {
			crowding := 0.0
			for _, class := range members[group] {
				crowding += float64(held[f][class]) / float64(totals[class]*totals[class])
			}
			if crowding < least || crowding == least && sizes[f] < sizes[best] {
				best, least = f, crowding
			}
		}
		foldOf[group] = best
		for _, class := range members[group] {
			held[best][class]++
			sizes[best]++
			learnable = learnable && held[best][class] < totals[class]
		}
	}
	return foldOf, learnable
}
