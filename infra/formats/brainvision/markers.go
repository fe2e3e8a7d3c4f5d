package brainvision

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

// marker is an event. Its position counts samples from 0.
type marker struct {
	kind, description string
	position, size    int64
	// date is the clock time of a new segment, if it has one. It serves only to measure pauses.
	date time.Time
}

func (m marker) startsSegment() bool { return strings.EqualFold(m.kind, "New Segment") }

func readMarkers(path files.Path) (markers []marker, err error) {
	const maxMarkerBytes = 256 << 20
	err = readEntries(path, maxMarkerBytes, func(e entry) error {
		if e.section != "marker infos" || !strings.HasPrefix(e.key, "mk") {
			return nil
		}
		if len(markers) == recording.MaxAnnotations {
			return fmt.Errorf("more than the limit of %d markers", recording.MaxAnnotations)
		}
		fields := e.fields(6)
		position, positionErr := strconv.ParseInt(fields[2], 10, 48)
		size, sizeErr := strconv.ParseUint(cmp.Or(fields[3], "1"), 10, 48)
		if positionErr != nil || sizeErr != nil {
			return errors.New("a marker must give type, description, position and size, the last two as whole numbers")
		}
		m := marker{kind: fields[0], description: fields[1], position: position - 1, size: int64(size)}
		if date, seconds := fields[5], "20060102150405"; len(date) > len(seconds) {
			m.date, _ = time.Parse(seconds, date[:len(seconds)]+"."+date[len(seconds):]) // zeros stand for no date
		}
		markers = append(markers, m)
		return nil
	})
	return markers, err
}

// segmentation says how an analysis cut the data.
type segmentation struct {
	aroundMarkers bool
	// samples is the length of every segment, or 0.
	samples int64
}

func readSegmentation(s *settings) segmentation {
	kind := strings.ToUpper(s.text("SegmentationType"))
	if kind == "" || kind == "NOTSEGMENTED" {
		return segmentation{}
	}
	return segmentation{kind == "MARKERBASED", s.count("SegmentDataPoints", 0, maxCount)}
}

// readTimeline sets the stretches and annotations.
func (r *reader) readTimeline(header files.Path, markerFile string, segments segmentation) error {
	var markers []marker
	if markerFile != "" {
		path, err := r.companion(header, markerFile, "marker file")
		if err != nil {
			return err
		}
		if markers, err = readMarkers(path); err != nil {
			return fmt.Errorf("marker file %s: %w", path.Base(), err)
		}
	}
	total, rate, listed := r.header.Channels[0].Samples, r.header.Channels[0].Rate, len(markers)
	markers = slices.DeleteFunc(markers, func(m marker) bool { return m.position < 0 || m.position >= total })
	if outside := listed - len(markers); outside > 0 {
		r.note("%d markers lie outside the data and are left out; the data file may have been cut short", outside)
	}
	dates := map[int64]time.Time{0: {}}
	if segments.samples > 0 {
		if total%segments.samples != 0 || total/segments.samples > recording.MaxAnnotations {
			return r.inData(fmt.Errorf("its %d samples do not make up to %d whole segments of %d", total, recording.MaxAnnotations, segments.samples))
		}
		for start := int64(0); start < total; start += segments.samples {
			dates[start] = time.Time{}
		}
	}
	for _, m := range markers {
		if m.startsSegment() {
			dates[m.position] = m.date
		}
	}
	starts := slices.Sorted(maps.Keys(dates))
	r.stretchEnds = append(slices.Clone(starts[1:]), total)
	if segments.aroundMarkers {
		r.findEpochs(markers, starts)
	}
	// pauses holds the time not recorded before each stretch, in all.
	pauses := make([]float64, len(starts))
	for i, start := range starts {
		if i > 0 {
			pauses[i] = pauses[i-1]
			if from, to := dates[starts[i-1]], dates[start]; !r.header.Epoched && !from.IsZero() && !to.IsZero() {
				pauses[i] += max(0, to.Sub(from).Seconds()-r.header.Stretches[i-1].Seconds)
			}
		}
		r.header.Stretches = append(r.header.Stretches, recording.Stretch{Onset: float64(start)/rate + pauses[i], Seconds: float64(r.stretchEnds[i]-start) / rate})
	}
	for _, m := range markers {
		if m.position > 0 || !m.startsSegment() {
			r.header.Annotations = append(r.header.Annotations, recording.Annotation{
				Onset: float64(m.position)/rate + pauses[r.stretchOf(m.position)], Duration: float64(m.size) / rate, Text: m.kind + "/" + m.description,
			})
		}
	}
	return nil
}

func (r *reader) stretchOf(position int64) int {
	stretch, _ := slices.BinarySearch(r.stretchEnds, position+1)
	return stretch
}

// findEpochs marks the recording as epoched if its stretches are of one length, and each has its
// "Time 0" marker at the same place.
func (r *reader) findEpochs(markers []marker, starts []int64) {
	lead, marked := int64(-1), map[int]bool{}
	for _, m := range markers {
		if !strings.EqualFold(m.kind, "Time 0") {
			continue
		}
		stretch := r.stretchOf(m.position)
		if lead >= 0 && m.position-starts[stretch] != lead || r.stretchEnds[stretch]-starts[stretch] != r.stretchEnds[0] {
			return
		}
		lead, marked[stretch] = m.position-starts[stretch], true
	}
	if len(marked) == len(starts) {
		r.header.Epoched, r.header.EpochStart = true, float64(-lead)/r.header.Channels[0].Rate
	}
}
