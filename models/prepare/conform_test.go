package prepare

import (
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/recording"
)

func load(t *testing.T, reader recording.Reader, channels []int, s Settings) *recording.Memory {
	t.Helper()
	conformed, err := Conform(reader, channels, &s)
	if err != nil {
		t.Fatal(err)
	}
	m, err := recording.Load(conformed)
	if err != nil {
		t.Fatal(err)
	}
	for i, channel := range m.Head.Channels {
		if int(channel.Samples) != len(m.Samples[i]) {
			t.Fatalf("%d samples are stated and %d given", channel.Samples, len(m.Samples[i]))
		}
	}
	return m
}

func TestConformBringsRatesTogether(t *testing.T) {
	wave := func(time float64) float64 { return 60000 + sine(5, time) }
	mixed := &recording.Memory{Head: recording.Header{Stretches: []stretch{{Seconds: 400}, {Onset: 500, Seconds: 2}}}}
	for _, rate := range []float64{256, 100, 95, 487.5} {
		one := record(rate, 1, func(_ int, time float64) float64 { return wave(time) }, mixed.Head.Stretches...)
		mixed.Head.Channels, mixed.Samples = append(mixed.Head.Channels, one.Head.Channels[0]), append(mixed.Samples, one.Samples[0])
	}
	m := load(t, mixed, []int{3, 0, 2, 1}, Settings{Rate: 100})
	if !slices.Equal(m.Head.Stretches, mixed.Head.Stretches) || !slices.Equal(m.Samples[3], mixed.Samples[1]) {
		t.Errorf("the stretches (%v) or the channel at 100 Hz changed", m.Head.Stretches)
	}
	for _, values := range m.Samples {
		follows(t, values[:40000], 0, 0.02, wave)
		follows(t, values[40000:], 500, 0.02, wave)
	}
}

func TestNotchRemovesMainsBeforeResampling(t *testing.T) {
	humming := record(500, 1, func(_ int, time float64) float64 { return sine(5, time) + 20*sine(50, time+0.005) }, stretch{Seconds: 20})
	m := load(t, humming, []int{0}, Settings{Rate: 100, Notch: []float64{50, 300}})
	follows(t, m.Samples[0][300:1700], 3, 0.01, func(time float64) float64 { return sine(5, time) })
}

func TestNothingAfterFirstSecondsIsUsed(t *testing.T) {
	step := record(256, 1, func(_ int, time float64) float64 { return 7 + 1000*float64(int(time/12.5)) },
		stretch{Seconds: 3}, stretch{Onset: 10, Seconds: 5}, stretch{Onset: 20, Seconds: 5})
	m := load(t, step, []int{0}, Settings{Rate: 100, FirstSeconds: 12.5, Notch: []float64{50}})
	if want := []stretch{{Seconds: 3}, {Onset: 10, Seconds: 2.5}}; !slices.Equal(m.Head.Stretches, want) {
		t.Errorf("got %v, want %v", m.Head.Stretches, want)
	}
	follows(t, m.Samples[0], 0, 1e-5, func(float64) float64 { return 7 })
	if m := load(t, record(0.5, 1, clock, stretch{Seconds: 20}), []int{0}, Settings{FirstSeconds: 6}); !slices.Equal(m.Samples[0], []float32{0, 2, 4}) {
		t.Errorf("got the volumes %v", m.Samples[0])
	}
}

func TestConformRefuses(t *testing.T) {
	s := &resolved(t, Job{}, 1).Settings
	for text, reader := range map[string]*recording.Memory{
		"too slowly to hold 13-30 Hz": record(50, 1, clock, stretch{Seconds: 1}),
		"is not known":                record(0, 1, clock, stretch{}),
		"no samples":                  record(100, 1, clock, stretch{}),
	} {
		_, err := Conform(reader, []int{0}, s)
		refused(t, err, text)
	}
	short := record(200, 1, clock, stretch{Seconds: 1})
	short.Samples[0] = short.Samples[0][:150]
	_, _, err := tryCut(t, short, Job{})
	refused(t, err, "after 150 of its 200 samples")
}
