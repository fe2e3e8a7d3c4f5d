package models_test

import (
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
)

// wandering returns a leaky random walk, from integers alone so that no other revision touches it.
func wandering(seed uint32, count int) []float32 {
	values, level := make([]float32, count), 0
	for i := range values {
		seed = seed*1664525 + 1013904223
		level += int(seed>>24) - 128 - level/16
		values[i] = float32(level) / 8
	}
	return values
}

func wanderingEEG() *recording.Memory {
	m := &recording.Memory{Head: recording.Header{Stretches: []recording.Stretch{{Seconds: 9}, {Onset: 12, Seconds: 5}}}}
	for i, name := range []string{"Fz", "Cz", "Pz", "O1"} {
		m.Head.Channels = append(m.Head.Channels, recording.Channel{Name: name, Kind: recording.Voltage, Rate: 256, Samples: 14 * 256})
		m.Samples = append(m.Samples, wandering(uint32(i), 14*256))
	}
	return m
}

type wanderingImage struct{}

func (wanderingImage) Close() error { return nil }

func (wanderingImage) Image() *recording.Image {
	return &recording.Image{Grid: [3]int{4, 3, 2}, Volumes: 20, Affine: [4][4]float64{{2}, {1: 2}, {2: 2}, {3: 1}}}
}

func (wanderingImage) Scan(_ int, visit func(int, []float32) error) (err error) {
	for volume := 0; volume < 20 && err == nil; volume++ {
		err = visit(volume, wandering(uint32(volume), 24))
	}
	return err
}

func cohortOutput(t *testing.T) (output []any) {
	run := func(source *recording.Memory, job cohort.Job) {
		expect.Must(t, job.Settings.Resolve(job.Cutting, len(source.Samples)))
		expect.Must(t, job.Encoder.Resolve(encode.StepForward))
		signal, err := prepare.Conform(source, source.Head.All(), &job.Settings)
		expect.Must(t, err)
		stored, err := recording.Load(signal)
		expect.Must(t, err)
		prepared, err := job.Run(t.Context(), stored, func(record []byte) error {
			output = append(output, slices.Clone(record))
			return nil
		})
		expect.Must(t, err)
		if prepared.Spikes == 0 && job.Measure == "" {
			t.Fatalf("%+v gives no spikes, and so guards nothing", job)
		}
		output = append(output, stored.Samples, prepared)
	}
	for _, kind := range []string{encode.Threshold, encode.StepForward, encode.MovingWindow, encode.BSA, encode.Population, encode.Level} {
		run(wanderingEEG(), cohort.Job{Encoder: encode.Settings{Kind: kind}})
		run(wanderingEEG(), cohort.Job{Encoder: encode.Settings{Kind: kind, Fit: true}})
	}
	events := []prepare.Event{{Onset: 2, Duration: 6}, {Onset: 8.8, Duration: 4, Class: 1}, {Onset: 14, Duration: 8, Class: 1}}
	for _, job := range []prepare.Job{
		{Settings: prepare.Settings{Rate: 128, Notch: []float64{50}, Reference: "average", Scale: "channel", Window: 1, Reject: 200}, Bad: []int{2}},
		{Settings: prepare.Settings{FirstSeconds: 7, Reference: "Cz", Scale: "none", Bands: prepare.Bands{}}},
		{Settings: prepare.Settings{Epoch: []float64{-0.1, 0.6}}, Cutting: prepare.Epochs, Events: events},
	} {
		run(wanderingEEG(), cohort.Job{Job: job})
		run(wanderingEEG(), cohort.Job{Job: job, Measure: cohort.Spectra})
		if job.Cutting == prepare.Epochs {
			run(wanderingEEG(), cohort.Job{Job: job, Measure: cohort.Waveform})
		}
	}
	for _, s := range []prepare.Settings{{Cluster: 1}, {Cluster: 2, Detrend: "mean", Delay: 4}} {
		layout, err := prepare.NewVoxelLayout(wanderingImage{}.Image(), nil, s.Cluster)
		expect.Must(t, err)
		voxels, err := prepare.Voxels(wanderingImage{}, layout, 2, []int{12, 8})
		expect.Must(t, err)
		run(voxels, cohort.Job{Job: prepare.Job{Settings: s, Cutting: prepare.Volumes, Events: events}, Encoder: encode.Settings{Kind: encode.Level}})
	}
	return output
}
