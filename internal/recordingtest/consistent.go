package recordingtest

import (
	"testing"

	"github.com/lesionlab/lesionlab/models/recording"
)

// Consistent fails unless the stretches are in order and a scan gives each its samples. It returns
// the scan's error.
func Consistent(t testing.TB, reader recording.Reader) error {
	t.Helper()
	header := reader.Header()
	if len(header.Stretches) == 0 || header.Stretches[0].Onset != 0 {
		t.Fatalf("no stretch starts at 0: %v", header.Stretches)
	}
	counts, totals := map[[2]int]int64{}, make([]int64, len(header.Channels))
	err := reader.Scan(header.All(), func(stretch int, samples [][]float32) error {
		for i, run := range samples {
			counts[[2]int{stretch, i}] += int64(len(run))
			totals[i] += int64(len(run))
		}
		return nil
	})
	if err != nil {
		return err
	}
	for s, stretch := range header.Stretches {
		if s > 0 && !(stretch.Onset >= header.Stretches[s-1].Onset) {
			t.Fatalf("stretches out of order: %v", header.Stretches)
		}
		for i, channel := range header.Channels {
			if got := counts[[2]int{s, i}]; totals[i] != channel.Samples || channel.Rate > 0 && got != stretch.Samples(channel.Rate) {
				t.Fatalf("channel %+v gave %d samples, %d of them in the stretch %v", channel, totals[i], got, stretch)
			}
		}
	}
	return nil
}
