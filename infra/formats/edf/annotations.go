package edf

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/formats/internal/ansi"
	"github.com/lesionlab/lesionlab/models/recording"
)

// A list of annotations is an onset, an optional duration and any number of texts.
const (
	durationMark = "\x15"
	textEnd      = "\x14"
	listEnd      = "\x00"
)

// annotationParser collects the annotations of one record after another.
type annotationParser struct {
	annotations []recording.Annotation
	// unreadable counts the lists that were left out.
	unreadable int
}

// parse reads one annotation signal of one record. It returns the time stamp that opens it, which
// is a list whose first text is empty, or NaN if there is none.
func (p *annotationParser) parse(content []byte) (stamp float64, err error) {
	stamp = math.NaN()
	for first := true; ; first = false {
		if content = bytes.TrimLeft(content, listEnd+" "); len(content) == 0 {
			return stamp, nil
		}
		var list []byte
		list, content, _ = bytes.Cut(content, []byte(listEnd))
		onset, duration, texts, ok := cutTiming(list)
		if !ok {
			p.unreadable++
			continue
		}
		if rest, isStamp := bytes.CutPrefix(texts, []byte(textEnd)); first && (isStamp || len(texts) == 0) {
			stamp = onset
			// Nihon Kohden's exports run the next list on from the stamp, without ending it.
			if nextOnset, nextDuration, nextTexts, ok := cutTiming(rest); ok && len(nextTexts) > 0 && (rest[0] == '+' || rest[0] == '-') {
				onset, duration, texts = nextOnset, nextDuration, nextTexts
			}
		}
		for text := range bytes.SplitSeq(texts, []byte(textEnd)) {
			if text = bytes.TrimSpace(text); len(text) == 0 {
				continue
			}
			if len(p.annotations) == recording.MaxAnnotations {
				return 0, fmt.Errorf("more than the limit of %d annotations", recording.MaxAnnotations)
			}
			p.annotations = append(p.annotations, recording.Annotation{Onset: onset, Duration: duration, Text: ansi.Decode(text)})
		}
	}
}

// cutTiming splits a list into its onset, its duration and its texts.
func cutTiming(list []byte) (onset, duration float64, texts []byte, ok bool) {
	timing, texts, found := bytes.Cut(list, []byte(textEnd))
	if !found {
		return 0, 0, nil, false
	}
	onsetText, durationText, _ := bytes.Cut(timing, []byte(durationMark))
	if onset, ok = parseSeconds(onsetText); ok && len(durationText) > 0 {
		duration, ok = parseSeconds(durationText)
	}
	return onset, max(duration, 0), texts, ok
}

func parseSeconds(text []byte) (float64, bool) {
	const longest = 1e12
	seconds, err := strconv.ParseFloat(strings.Replace(string(bytes.TrimSpace(text)), ",", ".", 1), 64)
	return seconds, err == nil && math.Abs(seconds) < longest
}
