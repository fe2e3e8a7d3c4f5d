package search

import (
	"cmp"
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
)

// walk adds or removes one feature in each generation, and keeps the changes that help.
type walk struct {
	adds bool
	// kept has no mask until the walk's start has been scored.
	kept scored
	// untried is in order of relevance: a walk adds from its front or removes from its back.
	untried []uint32
}

// ranking lists the features from the most relevant, and equal ones at random.
func (s Space) ranking(stream *random.Stream) []uint32 {
	order := make([]uint32, s.Features)
	random.Ascending(order)
	stream.Shuffle(order, 0, len(order))
	if s.Relevance != nil {
		slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(s.Relevance[b], s.Relevance[a]) })
	}
	return order
}

func newWalk(adds bool, ranking []uint32) walk { return walk{adds: adds, untried: ranking} }

func (w *walk) restart(from scored, ranking []uint32) { w.kept, w.untried = from, ranking }

// step returns the next mask, or nil when every feature has been tried. A walk starts from one
// feature or from all.
func (w *walk) step() []bool {
	mask := slices.Clone(w.kept.Mask)
	if mask == nil {
		mask = slices.Repeat([]bool{!w.adds}, len(w.untried))
		if !w.adds {
			return mask
		}
	}
	for len(w.untried) > 0 {
		if feature := w.take(); mask[feature] != w.adds {
			mask[feature] = w.adds
			if slices.Contains(mask, true) {
				return mask
			}
			break
		}
	}
	return nil
}

func (w *walk) take() (feature uint32) {
	if last := len(w.untried) - 1; w.adds {
		feature, w.untried = w.untried[0], w.untried[1:]
	} else {
		feature, w.untried = w.untried[last], w.untried[:last]
	}
	return feature
}

// judge settles a tie in favour of the fewer features.
func (w *walk) judge(found scored) {
	if w.kept.Mask == nil || found.score > w.kept.score || (!w.adds && found.score == w.kept.score) {
		w.kept = found
	}
}
