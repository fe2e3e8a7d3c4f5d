package single

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

type spike struct{ tick, input uint32 }

// extend adds so many ticks to an activity, holding spikes whose times count from the first of them.
func extend(activity *engine.Activity, spikes []spike, ticks int) {
	activity.Ends = append(activity.Ends, make([]uint32, ticks)...)
	places := activity.Ends[len(activity.Ends)-ticks:]
	for _, s := range spikes {
		places[s.tick]++
	}
	end := uint32(len(activity.Fired))
	for tick, count := range places {
		places[tick], end = end, end+count
	}
	fired := slices.Grow(activity.Fired, len(spikes))[:end]
	// Filling moves each place from the start of its tick to the end.
	for _, s := range spikes {
		fired[places[s.tick]] = s.input
		places[s.tick]++
	}
	activity.Fired = fired
}
