package edf

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/lesionlab/lesionlab/models/recording"
)

// timeline joins records into stretches by their time stamps.
type timeline struct {
	recordSeconds float64
	// tolerance is the largest step in time that is put down to rounded stamps.
	tolerance float64
	// origin and previous are the stamps of the first record and the latest.
	origin, previous float64
	// firsts and onsets hold each stretch's first record and its time from the origin.
	firsts []int
	onsets []float64
	// drift is the furthest that a stamp lies from where the sampling rate puts its record.
	drift float64
	// fault is the first stamp that is missing or out of order.
	fault error
}

func (t *timeline) add(record int, stamp float64) {
	switch step := stamp - t.previous - t.recordSeconds; {
	case t.fault != nil:
	case math.IsNaN(stamp):
		t.fault = fmt.Errorf("record %d has no time stamp", record+1)
	case record == 0:
		t.origin = stamp
	case step < -t.tolerance:
		t.fault = fmt.Errorf("record %d starts %.6g s before the one before it ends", record+1, -step)
	case step > t.tolerance:
		// Drift must not make stretches overlap.
		t.firsts, t.onsets = append(t.firsts, record), append(t.onsets, max(stamp-t.origin, t.onsetOf(record)))
	default:
		t.drift = max(t.drift, math.Abs(stamp-t.origin-t.onsetOf(record)))
	}
	t.previous = stamp
}

// onsetOf returns the time of a record that continues the last stretch.
func (t *timeline) onsetOf(record int) float64 {
	last := len(t.firsts) - 1
	return t.onsets[last] + float64(float64(record-t.firsts[last])*t.recordSeconds)
}

// readTimeline sets the stretches and annotations.
func (r *reader) readTimeline() error {
	const stampRounding = 1.001e-3
	fastest := 0.0
	for _, channel := range r.header.Channels {
		fastest = max(fastest, channel.Rate)
	}
	t := timeline{recordSeconds: r.recordSeconds, firsts: []int{0}, onsets: []float64{0}}
	t.tolerance = min(max(0.5/fastest, stampRounding), r.recordSeconds/2)
	if err := r.readAnnotations(&t); err != nil {
		return err
	}
	if len(r.signals) == 0 {
		r.header.Stretches = []recording.Stretch{{}}
		return nil
	}
	switch discontinuous := strings.HasSuffix(r.header.Format, "+D"); {
	case discontinuous && len(r.lists) == 0:
		return errors.New("the file is marked as discontinuous, but has no annotation signal to say where its gaps are")
	case discontinuous && t.fault != nil:
		return t.fault
	case t.fault != nil:
		r.note("%v; the records are taken as continuous, as the header says", t.fault)
		t.firsts = t.firsts[:1]
	case !discontinuous && len(t.firsts) > 1:
		r.note("the header says that the recording is continuous, but its time stamps show %d gaps, which are kept", len(t.firsts)-1)
	case t.drift > 2*t.tolerance:
		r.note("the time stamps drift by up to %.3g s from the sampling rate, so annotations may be that far off", t.drift)
	}
	r.stretchEnds = append(t.firsts[1:len(t.firsts):len(t.firsts)], r.records)
	for i, end := range r.stretchEnds {
		r.header.Stretches = append(r.header.Stretches, recording.Stretch{Onset: t.onsets[i], Seconds: float64(end-t.firsts[i]) * r.recordSeconds})
	}
	for i := range r.header.Annotations {
		r.header.Annotations[i].Onset -= t.origin
	}
	return nil
}

// readAnnotations passes through the annotation signals. It skips the samples between them, unless
// records are so small that reading many at once is cheaper.
func (r *reader) readAnnotations(t *timeline) error {
	const smallRecordBytes = 4 << 10
	if len(r.lists) == 0 {
		return nil
	}
	size, last, step := int64(r.number.Size()), r.lists[len(r.lists)-1], 1
	from, to := r.lists[0].offset, last.offset+int64(last.samples)*size
	if r.recordBytes <= smallRecordBytes {
		step = min(r.records, int(blockBytes/r.recordBytes))
	}
	var parser annotationParser
	buffer := make([]byte, int64(step-1)*r.recordBytes+to-from)
	for record := range r.records {
		if record%step == 0 {
			span := int64(min(step, r.records-record)-1)*r.recordBytes + to - from
			if err := readAt(r.file, buffer[:span], r.dataStart+int64(record)*r.recordBytes+from); err != nil {
				return err
			}
		}
		for i, list := range r.lists {
			stamp, err := parser.parse(buffer[int64(record%step)*r.recordBytes+list.offset-from:][:int64(list.samples)*size])
			if err != nil {
				return fmt.Errorf("record %d: %w", record+1, err)
			}
			if i == 0 {
				t.add(record, stamp)
			}
		}
	}
	if r.header.Annotations = parser.annotations; parser.unreadable > 0 {
		r.note("%d lists of annotations have no readable onset and are left out", parser.unreadable)
	}
	return nil
}
