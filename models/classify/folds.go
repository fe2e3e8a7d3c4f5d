package classify

import (
	"fmt"
	"math"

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
	for class, count := range groupsWith {
		if count >= c.Folds {
			continue
		}
		what, remedy := "cases", "merge or remove that class, or check that the label is a class and not a measurement"
		if c.groupColumn != "" {
			what = fmt.Sprintf("values of %q", c.groupColumn)
		}
		if count >= 2 {
			remedy = fmt.Sprintf("use at most %d folds", count)
		}
		return settings.Problemf("task.split.folds", "%d folds need at least %d %s in every class, but %q has %d; %s",
			c.Folds, c.Folds, what, c.Classes.Names[class], count, remedy)
	}
	return nil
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

func (c *Cases) assignGroups(replicate random.Source) []int {
	members := make([][]int, len(c.groups.Names))
	for row, group := range c.groups.Of {
		members[group] = append(members[group], c.Classes.Of[row])
	}
	order, stream := make([]uint32, len(members)), replicate.Stream(forFolds)
	random.Ascending(order)
	stream.Shuffle(order, 0, len(order))

	totals := c.Classes.counts()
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
		}
	}
	return foldOf
}
