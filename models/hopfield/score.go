package hopfield

import (
	"math"

	"github.com/lesionlab/lesionlab/models/results"
)

// judge reports whether a retrieval ended on a pattern with the label of its target, and on how
// many surviving neurons it differs from the nearest such pattern.
func (n *network) judge(retrieval int) (recovered bool, distance int) {
	final, target := n.finals.at(retrieval), n.targets[retrieval]
	distance = final.distance(n.learnt.patterns.at(target), n.alive)
	rival := math.MaxInt
	if n.sharedLabels || n.task.Match == matchNearest || n.removed.lost > 0 {
		for p := range n.load {
			if other := final.distance(n.learnt.patterns.at(p), n.alive); n.firstAlike[p] == n.firstAlike[target] {
				distance = min(distance, other)
			} else {
				rival = min(rival, other)
			}
		}
	}
	survivors := n.neurons - n.removed.lost
	switch {
	case survivors == 0 || n.removed.lost > 0 && rival <= distance:
		// The few neurons that are left can agree with a pattern without telling it from others.
		return false, distance
	case n.task.Match == matchExact:
		return distance == 0, distance
	case n.task.Match == matchNearest:
		return distance < rival, distance
	default:
		return float64(survivors-2*distance)/float64(survivors) >= n.task.MinOverlap, distance
	}
}

// score returns the metrics of the last retrievals.
func (n *network) score() (metrics [cycledMetric + 1]float64) {
	var recalled, responded, differences int
	var stops [outOfSweeps + 1]int
	// The usual case needs no look at other patterns, and is worth keeping out of judge.
	plain := n.task.Match == matchExact && !n.sharedLabels && n.removed.lost == 0
	finals, patterns, alive := n.finals, n.learnt.patterns, n.alive
	for retrieval, stop := range n.stops {
		distance := finals.at(retrieval).distance(patterns.at(n.targets[retrieval]), alive)
		recovered := distance == 0
		if !plain {
			recovered, distance = n.judge(retrieval)
		}
		success := 0
		if recovered {
			success = 1
		}
		if retrieval < n.load {
			recalled += success
			continue
		}
		responded += success
		differences += distance
		stops[stop]++
	}
	cues := float64(n.cueCount)
	metrics[recallMetric] = float64(recalled) / float64(n.load)
	metrics[responseMetric] = float64(responded) / cues
	if compared := (n.neurons - n.removed.lost) * n.cueCount; compared > 0 {
		metrics[overlapMetric] = float64(compared-2*differences) / float64(compared)
	}
	metrics[settledMetric] = float64(stops[settled]) / cues
	metrics[cycledMetric] = float64(stops[cycled]) / cues
	return metrics
}

// exhibit pictures the middle cue of each of the first few patterns that have one.
func (n *network) exhibit() []results.Recall {
	const most = 6
	var recalls []results.Recall
	for first := 0; first < n.cueCount && len(recalls) < most; {
		target := n.cues.targets[first]
		end := n.cues.within(target + 1)
		cue := (first + end - 1) / 2
		recovered, _ := n.judge(n.load + cue)
		recall := results.Recall{
			Label: n.labels[target], Correct: recovered,
			Stored: n.picture(n.learnt.patterns.at(target)), Cue: n.picture(n.cueStates.at(cue)), Recalled: n.picture(n.finals.at(n.load + cue)),
		}
		for i := range recall.Recalled.Pixels {
			if n.alive.bit(i) == 0 {
				recall.Recalled.Pixels[i] = results.Lost
			}
		}
		recalls, first = append(recalls, recall), end
	}
	return recalls
}

func (m *model) picture(pattern state) results.Picture {
	pixels := make([]results.Pixel, m.neurons)
	for i := range pixels {
		if (pattern.bit(i) == 1) != m.photographs {
			pixels[i] = results.Dark
		}
	}
	return results.Picture{Width: m.pictureWidth, Pixels: pixels}
}
