package recording

import (
	"fmt"
	"math"
)

// ImageSurvey is what one pass through an image shows. Its numbers leave out non-finite voxels,
// and are 0 if there are no others.
type ImageSurvey struct {
	Image               *Image
	SumFinite, Min, Max float64
	// NonFinite counts the voxels of all volumes that are NaN or infinite.
	NonFinite int64
	// Blank lists the volumes whose finite voxels, if any, are all equal.
	Blank []int
	// Digest is the xxHash64 of the voxels as little-endian float32.
	Digest uint64
}

// SurveyOfImage reads every volume once.
func SurveyOfImage(reader ImageReader) (*ImageSurvey, error) { return surveyImage(reader, true) }

// MeasureImage is SurveyOfImage without the digest, which is a third of the work.
func MeasureImage(reader ImageReader) (*ImageSurvey, error) { return surveyImage(reader, false) }

func surveyImage(reader ImageReader, digests bool) (*ImageSurvey, error) {
	const cachedVoxels = 1 << 12 // so that each run is decoded, measured and hashed in the nearest cache
	s, t := &ImageSurvey{Image: new(*reader.Image())}, newTally()
	size := s.Image.Voxels()
	none := float32(math.Inf(1))
	low, high := none, -none // of the present volume
	err := reader.Scan(cachedVoxels, func(volume int, voxels []float32) error {
		e := t.measure(voxels)
		low, high = min(low, e.Low), max(high, e.High)
		if digests {
			_, _ = t.digest.Write(bytesOf(voxels)) // a hash cannot fail
		}
		if t.count == int64(volume+1)*int64(size) {
			if low >= high && size > 1 {
				s.Blank = append(s.Blank, volume)
			}
			low, high = none, -none
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.SumFinite, _ = t.totals.Sums()
	s.Min, s.Max = t.limits()
	s.NonFinite, s.Digest = t.count-t.finite, t.digest.Sum64()
	return s, nil
}

// Problems returns what is wrong with the voxels, fatal problems first. File is left empty. The
// repetition time is for CheckRepetitionTime, since a sidecar may overrule the header's.
func (s *ImageSurvey) Problems() []Problem {
	var problems []Problem
	voxels := int64(s.Image.Voxels()) * int64(s.Image.Volumes)
	switch {
	case s.NonFinite == voxels:
		return append([]Problem{{Fatal: true, Text: "no voxel is a finite number"}}, warnings(s.Image.Notes)...)
	case s.Min == s.Max:
		problems = append(problems, Problem{Fatal: true, Text: fmt.Sprintf("every voxel is %g", s.Min)})
	case len(s.Blank) > 0:
		problems = append(problems, Problem{Text: fmt.Sprintf("blank volumes: %d of %d, first volume %d (counted from 0)", len(s.Blank), s.Image.Volumes, s.Blank[0])})
	}
	if s.NonFinite > 0 { // as is usual outside the brain
		problems = append(problems, Problem{Text: fmt.Sprintf("voxels that are NaN or infinite: %d of %d", s.NonFinite, voxels)})
	}
	return append(problems, warnings(s.Image.Notes)...)
}

// CheckRepetitionTime returns a fatal problem if the time is missing or no scanner's, else nil.
func CheckRepetitionTime(seconds float64) *Problem {
	const least, most = 0.02, 30 // from single slices to sparse sampling
	text := fmt.Sprintf("a repetition time of %g s is implausible", seconds)
	switch {
	case seconds >= least && seconds <= most:
		return nil
	case seconds == 0:
		text = "the repetition time is missing"
	case seconds/1000 >= least && seconds/1000 <= most:
		text += fmt.Sprintf(", and probably means %g s", seconds/1000)
	}
	return &Problem{Fatal: true, Text: text + "; state it in seconds"}
}
