package prepare

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
)

func TestWindowsStayWithinStretches(t *testing.T) {
	for want, stretches := range map[string][]stretch{
		"0:0+400/-1 0:4+400/-1 2:30+400/-1": {{Seconds: 11}, {Onset: 20, Seconds: 3}, {Onset: 30, Seconds: 4}},
		"1:5+300/-1":                        {{Seconds: 1}, {Onset: 5, Seconds: 3}, {Onset: 10, Seconds: 2}},
	} {
		samples, _ := cut(t, record(100, 1, clock, stretches...), Job{Settings: untouched()})
		if got := places(samples); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSamplesHoldTheValuesOfTheirTime(t *testing.T) {
	windows, epochs := Job{Settings: untouched()}, Job{Settings: untouched(), Cutting: Epochs}
	windows.Settings.Window, epochs.Settings.Epoch = 50, []float64{-0.2, 0.8}
	for i := range 600 {
		epochs.Events = append(epochs.Events, Event{Onset: 0.2 + 0.3*float64(i)})
	}
	for count, job := range map[int]Job{4: windows, 600: epochs} {
		samples, _ := cut(t, record(100, 2, clock, stretch{Seconds: 210}), job)
		if len(samples) != count {
			t.Errorf("got %d samples, want %d", len(samples), count)
		}
		for _, sample := range samples {
			follows(t, sample.Signals[1], sample.Onset, 1e-4, func(time float64) float64 { return time })
		}
	}
}

func TestEpochsPastAStretchAreCounted(t *testing.T) {
	job := Job{Settings: untouched(), Cutting: Epochs}
	job.Settings.Epoch = []float64{-0.2, 0.8}
	for class, onset := range []float64{0.1, 0.2, 0.506, 4.2, 4.21, 7, 10.2, 1e300} {
		job.Events = append(job.Events, Event{Onset: onset, Class: class})
	}
	samples, tally := cut(t, record(100, 1, clock, stretch{Seconds: 5}, stretch{Onset: 10, Seconds: 5}), job)
	if got := places(samples); got != "0:0+100/1 0:0.31+100/2 0:4+100/3 1:10+100/6" || tally.Incomplete != 4 {
		t.Errorf("got %s, %+v", got, tally)
	}
}

func TestEpochedFiles(t *testing.T) {
	const seconds, start = 257.0 / 256, -51.0 / 256
	file := record(256, 1, clock, stretch{Seconds: seconds}, stretch{Onset: seconds, Seconds: seconds})
	file.Head.Epoched, file.Head.EpochStart = true, start
	if samples, _ := cut(t, file, Job{Settings: untouched()}); places(samples) != "0:0+101/-1 1:1.00391+101/-1" {
		t.Errorf("got %s", places(samples))
	}
	job := Job{Settings: untouched(), Cutting: Epochs, Events: []Event{{Onset: -start}, {Onset: seconds - start, Class: 1}}}
	job.Settings.Epoch = []float64{-0.2, 0.8}
	if samples, _ := cut(t, file, job); places(samples) != "0:0+100/0 1:1.00391+100/1" {
		t.Errorf("got %s", places(samples))
	}
	job.Settings.Epoch = []float64{0, 1}
	_, _, err := tryCut(t, file, job)
	refused(t, err, "the file's epochs run from -0.1992")
}

func TestReferenceScaleAndBands(t *testing.T) {
	// The good channels share a 6 Hz wave, and have 10 Hz waves that cancel.
	amplitudes := []float64{10, -40, 30, math.NaN()}
	file := record(500, 4, func(c int, time float64) float64 {
		return 1000*float64(c) + 50*sine(6, time) + amplitudes[c]*sine(10, time)
	}, stretch{Seconds: 200})
	for _, c := range []struct {
		reference, scale string
		common           float64
		want             []float64
	}{
		{"average", "recording", 30 / math.Sqrt2, []float64{math.Sqrt2 / 3, -4 * math.Sqrt2 / 3, math.Sqrt2, 0}},
		{"E0", "channel", 0, []float64{0, -math.Sqrt2, math.Sqrt2, 0}},
		{"e0 E2 E3", "none", 0, []float64{-10, -60, 10, 0}},
	} {
		samples, tally := cut(t, file, Job{Settings: Settings{Reference: c.reference, Scale: c.scale}, Bad: []int{3}})
		if math.Abs(tally.Scale-c.common) > 0.1 {
			t.Errorf("the scale is %v, want %v", tally.Scale, c.common)
		}
		for channel, amplitude := range c.want {
			middle, tolerance := samples[25], math.Abs(amplitude)/100
			follows(t, middle.Signals[4*channel+2], middle.Onset, tolerance, func(time float64) float64 { return amplitude * sine(10, time) })
			follows(t, middle.Signals[4*channel], middle.Onset, tolerance, func(float64) float64 { return 0 })
		}
	}
}

func TestRejectionIsInMicrovolts(t *testing.T) {
	file := record(100, 3, func(c int, time float64) float64 {
		if c == 2 || c == 1 && time > 5 && time < 6 {
			return 80 * sine(10, time)
		}
		return 40 * sine(10, time)
	}, stretch{Seconds: 12})
	samples, tally := cut(t, file, Job{Settings: Settings{Reject: 120}, Bad: []int{2}})
	if got := places(samples); got != "0:0+400/-1 0:8+400/-1" || tally.Rejected != 1 {
		t.Errorf("got %s, %+v", got, tally)
	}
}

func TestCutRefuses(t *testing.T) {
	flat := record(256, 9, func(c int, _ float64) float64 { return 60000.1 * float64(c) }, stretch{Seconds: 5})
	for text, job := range map[string]Job{
		"most of its channels are flat": {},
		"every channel is flat":         {Settings: Settings{Scale: "channel"}},
		"among the channels in use":     {Settings: Settings{Reference: "Cz"}},
		`reference "E1" is marked bad`:  {Settings: Settings{Reference: "E1"}, Bad: []int{1}},
		"every channel is marked bad":   {Bad: flat.Head.All()},
	} {
		_, _, err := tryCut(t, flat, job)
		refused(t, err, text)
	}
	flat.Samples[4][700] = float32(math.Inf(1))
	_, _, err := tryCut(t, flat, Job{Settings: untouched()})
	refused(t, err, `"E4" has values that are not finite`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	job := resolved(t, Job{}, 9)
	if _, err := Cut(ctx, conform(t, flat, job), job, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestVolumesAreStandardisedWithinRuns(t *testing.T) {
	// The pattern has no mean or trend, and an SD of 1.
	pattern := []float64{1, -1, -1, 1}
	file := record(0.5, 3, func(voxel int, time float64) float64 {
		return []float64{900 + 3*time + (5+10*math.Floor(time/16))*pattern[int(time/2)%4], 1234.5, 1000 + 0.1*time}[voxel]
	}, stretch{Seconds: 16}, stretch{Onset: 16, Seconds: 8})
	samples, _ := cut(t, file, Job{Cutting: Volumes})
	for i, s := range samples {
		if got := slices.Concat(s.Signals...); !slices.Equal(got, []float32{float32(pattern[i%4]), 0, 0}) || s.Class != -1 || len(samples) != 12 {
			t.Errorf("volume %d of %d is %v, of class %d", i, len(samples), got, s.Class)
		}
	}
	samples, tally := cut(t, file, Job{Cutting: Volumes, Settings: Settings{Delay: 4}, Events: []Event{
		{Onset: 0.0001, Duration: 4}, {Onset: 2, Duration: 1}, {Onset: 5.1, Class: 1}, {Onset: 9, Duration: 4, Class: 2}, {Onset: 30, Duration: 2},
	}})
	if got := places(samples); got != "0:4+1/0 0:6+1/0 0:10+1/1 0:14+1/2 1:16+1/2" || tally.Incomplete != 1 {
		t.Errorf("got %s, %+v", got, tally)
	}
}
