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

// mostFoldRows bounds the rows that all of a replicate's folds list between them.
const mostFoldRows = 100_000_000

// planFolds settles which rows are trained on and which are scored, and checks that they suffice.
func (c *Cases) planFolds() error {
	for row := range c.Rows() {
		if _, isTested := slices.BinarySearch(c.test, row); !isTested {
			c.pool = append(c.pool, row)
		}
	}
	if c.data.Test != nil && (len(c.test) == 0 || len(c.pool) == 0) {
		return settings.Problemf("task.data.test", "the cohort or the test cohort has no usable recording")
	}
	if err := c.checkFolds(); err != nil {
		return err
	}
	if nested := c.split.Nested; nested != nil {
		if nested.Fold >= c.Folds {
			return settings.Problemf("task.split.nested.fold", "there are only %d outer folds, which count from 0", c.Folds)
		}
		outer := c.DrawFolds(random.Replicate(nested.Seed, 0))[nested.Fold]
		if c.pool, c.test, c.firstFold, c.split.Nearest = outer.Training, outer.HeldOut, nested.Fold, nil; nested.Inner {
			c.test, c.firstFold, c.dealt = nil, 0, max(2, min(DefaultFolds, slices.Min(c.groupsByClass())))
		}
		if err := c.checkFolds(); err != nil {
			return settings.Problemf("task.split", "too few cases are left for folds within the outer folds: %v", err)
		}
	}
	c.planVerdicts()
	if counts := c.verdictsByClass(); c.Targets == nil && c.split.Nested == nil && slices.Contains(counts, 0) {
		return settings.Problemf("task.data", "no case of the class %q is left to score", c.Classes.Names[slices.Index(counts, 0)])
	}
	return nil
}

// groupsByClass counts the groups of the pool that have each class.
func (c *Cases) groupsByClass() []int {
	counts, seen := make([]int, len(c.Classes.Names)), map[[2]int]bool{}
	for _, row := range c.pool {
		if pair := [2]int{c.Classes.Of[row], c.groups.Of[row]}; !seen[pair] {
			seen[pair] = true
			counts[pair[0]]++
		}
	}
	return counts
}

func (c *Cases) checkFolds() error {
	counts := c.groupsByClass()
	count := slices.Min(counts)
	what, remedy := "cases", "merge or remove that class, or give a measurement as target rather than label"
	if c.Recorded != nil && (c.groupName == bySubject || c.groupName == byRun) {
		what, remedy = c.groupName+"s", "add some, "+remedy
	} else if c.groupName != "" {
		what = fmt.Sprintf("values of %q", c.groupName)
	}
	rarest := fmt.Sprintf(" in every class, but %q has %d", c.Classes.Names[slices.Index(counts, count)], count)
	if c.data.Label == "" {
		rarest, remedy = fmt.Sprintf(", but there are %d", count), "add some"
	}
	switch c.Folds = c.dealt; {
	case c.test != nil && count == 0:
		return settings.Problemf("task.data", "training needs %s%s", what, rarest)
	case c.test != nil && c.split.Nearest == nil:
		c.Folds = 1
	case c.test != nil:
		c.Folds = len(c.rowsBy(c.people, c.test))
	case c.dealt == 0 && c.split.LeaveOut != "" && count < 2:
		return settings.Problemf(leaveOutKey, "needs at least 2 %s%s; %s", what, rarest, remedy)
	case c.dealt == 0 && c.split.LeaveOut != "":
		c.Folds = len(c.rowsBy(c.groups, c.pool))
	case count < c.dealt:
		if count >= 2 {
			remedy = fmt.Sprintf("use at most %d folds", count)
		}
		return settings.Problemf("task.split.folds", "%d folds need at least %d %s%s; %s", c.dealt, c.dealt, what, rarest, remedy)
	}
	if c.Folds*c.Rows() > mostFoldRows {
		return settings.Problemf("task.split", "%d folds of %d cases are too many; use folds rather than leave_out", c.Folds, c.Rows())
	}
	return nil
}

// rowsBy gathers rows by their level, in the order of the levels.
func (*Cases) rowsBy(levels Levels, rows []int) [][]int {
	members := make([][]int, len(levels.Names))
	for _, row := range rows {
		members[levels.Of[row]] = append(members[levels.Of[row]], row)
	}
	return slices.DeleteFunc(members, func(rows []int) bool { return len(rows) == 0 })
}

// DrawFolds returns one replicate's folds. Groups, in random order, each join the fold that has
// least of their classes so far; for single rows that is plain stratification.
func (c *Cases) DrawFolds(replicate random.Source) []Fold {
	var folds []Fold
	switch {
	case c.test != nil && c.split.Nearest == nil:
		return []Fold{{c.pool, c.test}}
	case c.test != nil:
		for _, rows := range c.rowsBy(c.people, c.test) {
			folds = append(folds, Fold{c.pool, rows})
		}
	default:
		folds = make([]Fold, max(c.Folds, 1))
		members, foldOf := c.rowsBy(c.groups, c.pool), make([]int, c.Rows())
		for group, fold := range c.assignGroups(members, replicate) {
			for _, row := range members[group] {
				foldOf[row] = fold
			}
		}
		for _, row := range c.pool {
			for f := range folds {
				if f == foldOf[row] {
					folds[f].HeldOut = append(folds[f].HeldOut, row)
				} else {
					folds[f].Training = append(folds[f].Training, row)
				}
			}
		}
	}
	for f := 0; c.split.Nearest != nil && f < len(folds); f++ {
		folds[f].Training = c.nearest(folds[f])
	}
	return folds
}

// assignGroups draws again if a fold holds out a whole class, which its network could then not
// learn. Some tables allow nothing else, so the last draw stands.
func (c *Cases) assignGroups(members [][]int, replicate random.Source) []int {
	if c.dealt == 0 {
		foldOf := make([]int, len(members))
		for group := range foldOf {
			foldOf[group] = min(group, max(c.Folds-1, 0))
		}
		return foldOf
	}
	order, stream := make([]uint32, len(members)), replicate.Stream(forFolds)
	random.Ascending(order)
	const mostDraws = 100
	for draw := 1; ; draw++ {
		stream.Shuffle(order, 0, len(order))
		if foldOf, learnable := c.deal(members, order); learnable || draw == mostDraws {
			return foldOf
		}
	}
}

// deal returns each group's fold, and whether every fold leaves some of every class to train on.
func (c *Cases) deal(members [][]int, order []uint32) (foldOf []int, learnable bool) {
	totals, learnable := make([]int, len(c.Classes.Names)), true
	for _, row := range c.pool {
		totals[c.Classes.Of[row]]++
	}
	foldOf, sizes, held := make([]int, len(members)), make([]int, c.dealt), make([][]int, c.dealt)
	for f := range held {
		held[f] = make([]int, len(totals))
	}
	for _, group := range order {
		best, least := 0, math.Inf(1)
		for f := range held {
			crowding := 0.0
			for _, row := range members[group] {
				class := c.Classes.Of[row]
				crowding += float64(held[f][class]) / float64(totals[class]*totals[class])
			}
			if crowding < least || crowding == least && sizes[f] < sizes[best] {
				best, least = f, crowding
			}
		}
		foldOf[group] = best
		for _, row := range members[group] {
			class := c.Classes.Of[row]
			held[best][class]++
			sizes[best]++
			learnable = learnable && held[best][class] < totals[class]
		}
	}
	return foldOf, learnable
}

// FreshFolds is how Describe says that folds are redrawn, which a search's outer folds are not.
const FreshFolds = "Each replicate was a fresh"

func (c *Cases) describeFolds() (text string) {
	switch {
	case c.Folds == 0:
		return " Every case was scored."
	case c.test != nil:
		text = fmt.Sprintf(" The model was trained on %d cases and scored on %d others.", len(c.pool), len(c.test))
	case c.dealt == 0:
		text = fmt.Sprintf(" Each of %d folds left one %s out, and their predictions were scored together.", c.Folds, c.split.LeaveOut)
	default:
		text = fmt.Sprintf(" %s stratified cross-validation with %d folds, scored on its pooled out-of-fold predictions.", FreshFolds, c.Folds)
		if c.groupName != "" {
			text += fmt.Sprintf(" Rows with the same %s stayed in one fold.", c.groupName)
		}
	}
	if c.Recorded != nil && (c.groupName == byRun || len(c.people.Names) == 1) {
		text += " The same people were trained on and tested, so the scores say nothing of new people."
	}
	if n := c.split.Nearest; n != nil {
		text += fmt.Sprintf(" Each person's model was trained on the %d people nearest to them by the standardised covariates; if those were all of one class, that was the prediction.", n.People)
	}
	if len(c.verdicts) < len(c.scored()) {
		text += " The predictions for a subject's recordings with one label were averaged, and counted once."
	}
	return text
}
