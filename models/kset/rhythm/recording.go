package rhythm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/signal"
)

const (
	recordedHz = 1000
	// labelWidth is what EDF allows a channel's name.
	labelWidth = 16
)

// Recording resamples traces to 1 kHz, low-passed, from the zero state at time 0. It is annotated as
// simulated, and its unit is not a voltage, so that it cannot pass for a person's EEG.
func Recording(names []string, traces [][]float64, stepMS float64, marks []recording.Annotation) (*recording.Memory, error) {
	if len(traces) == 0 || len(traces[0]) == 0 {
		return nil, errors.New("the simulation has no signals")
	} else if len(traces) >= recording.MaxChannels {
		return nil, fmt.Errorf("the simulation has %d signals, and a recording holds at most %d", len(traces), recording.MaxChannels-1)
	}
	m := &recording.Memory{Samples: make([][]float32, len(traces))}
	resampler, err := signal.NewResampler(1000/stepMS, recordedHz, len(traces), func(signals [][]float32) error {
		for i, samples := range signals {
			m.Samples[i] = append(m.Samples[i], samples...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	samples := make([][]float32, len(traces))
	for i, trace := range traces {
		samples[i] = make([]float32, len(trace))
		for n, value := range trace[:len(trace)-1] {
			samples[i][n+1] = float32(value)
		}
	}
	if err := resampler.Write(samples); err != nil {
		return nil, err
	}
	if err := resampler.End(); err != nil {
		return nil, err
	}
	count := len(m.Samples[0])
	m.Head.Stretches = []recording.Stretch{{Seconds: float64(count) / recordedHz}}
	m.Head.Annotations = append([]recording.Annotation{{Text: "Simulated by lesionlab; not a recording of a person"}}, marks...)
	taken := map[string]bool{}
	for i, name := range names {
		label := labelOf(name, i, taken)
		if label != name {
			m.Head.Annotations = append(m.Head.Annotations, recording.Annotation{Text: fmt.Sprintf("Channel %s is %s", label, name)})
		}
		m.Head.Channels = append(m.Head.Channels, recording.Channel{Name: label, Kind: recording.Other, Rate: recordedHz, Samples: int64(count), FileUnit: "a.u."})
	}
	return m, nil
}

// labelOf numbers a channel whose name EDF cannot hold, or which another has taken.
func labelOf(name string, index int, taken map[string]bool) string {
	if taken[name] || len(name) > labelWidth || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' }) {
		return "#" + strconv.Itoa(index+1)
	}
	taken[name] = true
	return name
}
