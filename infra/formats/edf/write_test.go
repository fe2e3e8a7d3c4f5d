package edf

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

// noise returns a channel of 20 µV at each rate.
func noise(stretches []recording.Stretch, rates ...float64) *recording.Memory {
	r, m := rand.New(rand.NewPCG(1, 0)), &recording.Memory{Head: recording.Header{Stretches: stretches}}
	for i, rate := range rates {
		channel := recording.Channel{Name: "E" + strconv.Itoa(i), Kind: recording.Voltage, Rate: rate}
		for _, stretch := range stretches {
			channel.Samples += stretch.Samples(rate)
		}
		samples := make([]float32, channel.Samples)
		for i := range samples {
			samples[i] = float32(20 * r.NormFloat64())
		}
		m.Head.Channels, m.Samples = append(m.Head.Channels, channel), append(m.Samples, samples)
	}
	return m
}

func writeAndRead(t *testing.T, m *recording.Memory) *recording.Memory {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, m); err != nil {
		t.Fatal(err)
	}
	return load(t, file.Bytes())
}

func TestWrittenFilesReadBack(t *testing.T) {
	for name, want := range map[string]*recording.Memory{
		"whole seconds":    noise([]recording.Stretch{{Seconds: 3}}, 256, 256),
		"a part second":    noise([]recording.Stretch{{Seconds: 2.002}}, 500),
		"fractional rates": noise([]recording.Stretch{{Seconds: 20}}, 487.5, 12.8),
		"slow":             noise([]recording.Stretch{{Seconds: 300}}, 1/3.0),
		"gaps":             noise([]recording.Stretch{{Seconds: 1.5}, {Onset: 10.25, Seconds: 2}}, 128),
		"annotations only": noise([]recording.Stretch{{}}),
	} {
		want.Head.Annotations = []recording.Annotation{{Onset: 1.125, Duration: 0.5, Text: "yeux fermés"}, {Text: "+1"}, {Onset: -20, Text: "early"}}
		got := writeAndRead(t, want)
		if !slices.Equal(got.Head.Annotations, want.Head.Annotations) || len(got.Head.Notes) > 0 || (got.Head.Format == "EDF+D") != (name == "gaps") ||
			!slices.EqualFunc(got.Head.Stretches, want.Head.Stretches, func(a, b recording.Stretch) bool {
				return a.Onset == b.Onset && math.Abs(a.Seconds-b.Seconds) < 1e-9
			}) {
			t.Errorf("%s: %+v", name, got.Head)
		}
		for i, channel := range got.Head.Channels {
			halfStep := 0.51 * (channel.High - channel.Low) / math.MaxUint16
			if math.Abs(channel.Rate/want.Head.Channels[i].Rate-1) > 1e-9 || channel.Kind != recording.Voltage || halfStep > 0.002 ||
				!slices.EqualFunc(got.Samples[i], want.Samples[i], func(a, b float32) bool { return math.Abs(float64(a-b)) <= halfStep }) {
				t.Errorf("%s: channel %+v differs", name, channel)
			}
		}
	}
}

func TestCodesAndFlatChannelsAreWritten(t *testing.T) {
	m := noise([]recording.Stretch{{Seconds: 1}}, 3, 3, 3)
	m.Head.Channels[0].Kind, m.Head.Channels[1].Kind = recording.Trigger, recording.Other
	m.Samples = [][]float32{{0, 255, 1}, {0, 65535, 7}, {5, 5, 5}}
	if got := writeAndRead(t, m); !slices.Equal(slices.Concat(got.Samples...), slices.Concat(m.Samples...)) {
		t.Errorf("got %v", got.Samples)
	}
}

func TestWriteRefusesWhatEDFCannotHold(t *testing.T) {
	for want, spoil := range map[string]func(*recording.Memory){
		"not numbers":      func(m *recording.Memory) { m.Samples[0][9] = float32(math.NaN()) },
		"16 ASCII":         func(m *recording.Memory) { m.Head.Channels[0].Name = "a name that is too long" },
		"has 255 samples":  func(m *recording.Memory) { m.Samples[0] = m.Samples[0][1:] },
		"cut each stretch": func(m *recording.Memory) { m.Head.Stretches[0].Seconds = 255.0 / 256 },
	} {
		m := noise([]recording.Stretch{{Seconds: 1}}, 256)
		spoil(m)
		if err := Write(io.Discard, m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkAnHourOf64Channels(b *testing.B) {
	var content bytes.Buffer
	if err := Write(&content, noise([]recording.Stretch{{Seconds: 3600}}, slices.Repeat([]float64{500}, 64)...)); err != nil {
		b.Fatal(err)
	}
	path := filepath.Join(b.TempDir(), "hour.edf")
	if err := os.WriteFile(path, content.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		opened, err := Open(files.Local(path))
		if err != nil {
			b.Fatal(err)
		}
		if err := opened.Scan(opened.Header().All(), func(int, [][]float32) error { return nil }); err != nil {
			b.Fatal(err)
		}
		opened.Close()
	}
}
