package recording

import (
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// ErrChanged means that a second reading differs from the first.
var ErrChanged = errors.New("the file changed while it was being read; run again once it is complete")

// Unchanged returns a reader whose scans fail with ErrChanged unless they match the survey. A scan
// that a visit ends is still read to its end, unless abandoned says that its samples are not wanted.
func (s *Survey) Unchanged(reader Reader, abandoned func() bool) (Reader, error) {
	was, now := s.Header, reader.Header()
	sameTiming := func(a, b Channel) bool { return a.Rate == b.Rate }
	if !slices.EqualFunc(was.Channels, now.Channels, sameTiming) || !slices.Equal(was.Stretches, now.Stretches) ||
		was.Epoched != now.Epoched || was.EpochStart != now.EpochStart {
		return nil, ErrChanged
	}
	return &unchanged{reader, s, abandoned}, nil
}

type unchanged struct {
	Reader
	survey    *Survey
	abandoned func() bool
}

func (u *unchanged) Scan(channels []int, visit Visit) error {
	digests := make([]xxhash.Digest, len(channels))
	for i := range digests {
		digests[i].Reset()
	}
	var ended error
	err := u.Reader.Scan(channels, func(stretch int, samples [][]float32) error {
		for i, run := range samples {
			_, _ = digests[i].Write(bytesOf(run)) // a hash cannot fail
		}
		if ended == nil {
			ended = visit(stretch, samples)
		}
		if u.abandoned() {
			return ended
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, channel := range channels {
		if digests[i].Sum64() != u.survey.Channels[channel].Digest {
			return ErrChanged
		}
	}
	return ended
}

// Unchanged returns a reader whose whole scans fail with ErrChanged unless they match the survey.
func (s *ImageSurvey) Unchanged(reader ImageReader) ImageReader { return &unchangedImage{reader, s} }

type unchangedImage struct {
	ImageReader
	survey *ImageSurvey
}

func (u *unchangedImage) Scan(most int, visit func(volume int, voxels []float32) error) error {
	digest := xxhash.New()
	err := u.ImageReader.Scan(most, func(volume int, voxels []float32) error {
		_, _ = digest.Write(bytesOf(voxels)) // a hash cannot fail
		return visit(volume, voxels)
	})
	if err == nil && digest.Sum64() != u.survey.Digest {
		return ErrChanged
	}
	return err
}
