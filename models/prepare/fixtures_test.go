package prepare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/recording"
)

type stretch = recording.Stretch

// record makes a recording whose channels are E0, E1 and so on. Without value it has no samples.
func record(rate float64, channels int, value func(channel int, time float64) float64, stretches ...stretch) *recording.Memory {
	m := &recording.Memory{Head: recording.Header{Stretches: stretches}, Samples: make([][]float32, channels)}
	for c := range channels {
		channel := recording.Channel{Name: fmt.Sprint("E", c), Rate: rate}
		for _, s := range stretches {
			channel.Samples += s.Samples(rate)
			for i := int64(0); value != nil && i < s.Samples(rate); i++ {
				m.Samples[c] = append(m.Samples[c], float32(value(c, s.Onset+float64(i)/rate)))
			}
		}
		m.Head.Channels = append(m.Head.Channels, channel)
	}
	return m
}

func sine(hertz, time float64) float64 { return math.Sin(2 * math.Pi * hertz * time) }

func clock(_ int, time float64) float64 { return time }

// untouched are the settings that leave values as they are.
func untouched() Settings { return Settings{Reference: "none", Scale: "none", Bands: [][]float64{}} }

func resolved(t testing.TB, job Job, channels int) *Job {
	t.Helper()
	if err := job.Settings.Resolve(job.Cutting, channels); err != nil {
		t.Fatal(err)
	}
	return &job
}

func conform(t testing.TB, reader recording.Reader, job *Job) recording.Reader {
	t.Helper()
	conformed, err := Conform(reader, reader.Header().All(), &job.Settings)
	if err != nil {
		t.Fatal(err)
	}
	return conformed
}

func tryCut(t *testing.T, reader recording.Reader, unresolved Job) (samples []Sample, tally Tally, err error) {
	t.Helper()
	job := resolved(t, unresolved, len(reader.Header().Channels))
	tally, err = Cut(t.Context(), conform(t, reader, job), job, func(sample *Sample) error {
		kept := *sample
		kept.Signals = nil
		for _, values := range sample.Signals {
			kept.Signals = append(kept.Signals, slices.Clone(values))
			clear(values)
		}
		samples = append(samples, kept)
		return nil
	})
	return samples, tally, err
}

func cut(t *testing.T, reader recording.Reader, job Job) ([]Sample, Tally) {
	t.Helper()
	samples, tally, err := tryCut(t, reader, job)
	if err != nil || tally.Samples != len(samples) {
		t.Fatalf("%d samples, %+v, %v", len(samples), tally, err)
	}
	return samples, tally
}

// places spells each sample as stretch:onset+length/class.
func places(samples []Sample) string {
	var words []string
	for _, s := range samples {
		words = append(words, fmt.Sprintf("%d:%.6g+%d/%d", s.Stretch, s.Onset, len(s.Signals[0]), s.Class))
	}
	return strings.Join(words, " ")
}

// follows checks values at 100 Hz against a function of time.
func follows(t *testing.T, values []float32, onset, tolerance float64, want func(time float64) float64) {
	t.Helper()
	for i, got := range values {
		time := onset + float64(i)/100
		if near := math.Abs(float64(got)-want(time)) <= tolerance; !near {
			t.Fatalf("at %g s: got %v, want %v", time, got, want(time))
		}
	}
}

func refused(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
