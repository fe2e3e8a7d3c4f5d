package span

import "context"

// Match compares an answer with its targets.
type Match struct {
	// Hits counts the targets that have a spike of their own within the tolerance. Every other
	// spike is an extra.
	Hits, Extras int
}

// Compare pairs rising ticks with rising targets.
func Compare(desired, actual []int, tolerance int) Match {
	hits, next := 0, 0
	for _, target := range desired {
		for next < len(actual) && actual[next] < target-tolerance {
			next++
		}
		if next < len(actual) && actual[next] <= target+tolerance {
			hits, next = hits+1, next+1
		}
	}
	return Match{Hits: hits, Extras: len(actual) - hits}
}

// Lesson is a pattern and the ticks at which to answer it.
type Lesson struct {
	Pattern Pattern
	Desired []int
	// Tolerance is in ticks.
	Tolerance int
	Rate      float64
}

// Teach trains until the neuron hits every target without extras, or the epochs run out. It
// returns the epochs used and whether they were enough.
func (n *Neuron) Teach(ctx context.Context, lesson Lesson, epochs int) (used int, learnt bool) {
	for ; ; used++ {
		actual := n.Respond(lesson.Pattern, nil)
		learnt = Compare(lesson.Desired, actual, lesson.Tolerance) == Match{Hits: len(lesson.Desired)}
		if learnt || used == epochs || ctx.Err() != nil {
			return used, learnt
		}
		n.Note(lesson.Pattern, lesson.Desired, actual)
		n.Learn(lesson.Rate)
	}
}
