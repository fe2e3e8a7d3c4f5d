package study

import (
	"runtime"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/family"
)

// ProductKey returns where the store keeps what a recording's job gives.
func ProductKey(job *cohort.Job) string { return Key("spikes", cohort.Digest(runtime.GOARCH, job)) }

// RecordingBlocks divides a cohort so that short recordings share a block. Each is still stored
// on its own, so the division does not matter to what is reused.
func RecordingBlocks(c *cohort.Cohort) []family.Span {
	const mostValues, mostRecordings = 2 << 20, 32
	var spans []family.Span
	var values int64
	for i, r := range c.Recordings {
		if values += r.Values; i == 0 || values > mostValues || spans[len(spans)-1].Len() == mostRecordings {
			spans, values = append(spans, family.Span{First: i}), r.Values
		}
		spans[len(spans)-1].End = i + 1
	}
	return spans
}
