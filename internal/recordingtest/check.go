// Package recordingtest compares readers of recordings with values that other programs read.
package recordingtest

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/recording"
)

// Data returns a path in the reference data, or skips the test if there is none.
func Data(t testing.TB, relative string) string {
	t.Helper()
	root := os.Getenv("LESIONLAB_REFERENCE_DATA")
	if root == "" {
		t.Skip("LESIONLAB_REFERENCE_DATA is not set")
	}
	return filepath.Join(root, filepath.FromSlash(relative))
}

type expectedFile struct {
	Channels    []expectedChannel
	Annotations *[]struct {
		Onset    float64 `json:"onset_s"`
		Duration float64 `json:"duration_s"`
		Text     string
	}
	Note string
}

type expectedChannel struct {
	Name      string
	Rate      float64 `json:"rate_hz"`
	Samples   int64   `json:"n_samples"`
	ValueUnit string  `json:"value_unit"`
	At        map[int]float64
	Sum       float64
	SumAbs    float64 `json:"sum_abs"`
}

// Check compares a recording's channels, samples and annotations with an .expected.json file.
func Check(t testing.TB, reader recording.Reader, expectedPath string) {
	t.Helper()
	CheckChannels(t, reader, expectedPath)
	expected, got := readExpected(t, expectedPath).Annotations, reader.Header().Annotations
	if expected == nil {
		return
	}
	if len(got) != len(*expected) {
		t.Fatalf("%d annotations, want %d: %v", len(got), len(*expected), got)
	}
	for i, want := range *expected {
		if got[i].Text != want.Text || !within(got[i].Onset, want.Onset, 1e-6) || !within(got[i].Duration, want.Duration, 1e-6) {
			t.Errorf("annotation %d is %v, want %v", i, got[i], want)
		}
	}
}

// CheckChannels is Check without the annotations.
func CheckChannels(t testing.TB, reader recording.Reader, expectedPath string) {
	t.Helper()
	expected, loaded := readExpected(t, expectedPath), Load(t, reader)
	if len(loaded.Head.Channels) != len(expected.Channels) {
		t.Fatalf("%d channels, want %d", len(loaded.Head.Channels), len(expected.Channels))
	}
	for i, want := range expected.Channels {
		if strings.Contains(expected.Note, "stores no channel labels") {
			want.Name = strconv.Itoa(i + 1)
		}
		want.check(t, loaded.Head.Channels[i], loaded.Samples[i])
	}
}

func (want expectedChannel) check(t testing.TB, got recording.Channel, samples []float32) {
	t.Helper()
	if got.Name != want.Name || got.Samples != want.Samples || !within(got.Rate, want.Rate, 1e-9*want.Rate) {
		t.Fatalf("channel %+v, want %q with %d samples at %g Hz", got, want.Name, want.Samples, want.Rate)
	}
	// A trigger channel may claim any unit.
	if want.ValueUnit != "" && got.Kind != recording.Trigger && (got.Kind == recording.Voltage) != (want.ValueUnit == "uV") {
		t.Errorf("%s is of kind %s, but its values are %s", got.Name, got.Kind, want.ValueUnit)
	}
	for index, value := range want.At {
		if !within(float64(samples[index]), value, 1e-6*math.Abs(value)+1e-6) {
			t.Errorf("%s[%d] is %v, want %v", got.Name, index, samples[index], value)
		}
	}
	var sum, sumAbs float64
	for _, sample := range samples {
		sum, sumAbs = sum+float64(sample), sumAbs+math.Abs(float64(sample))
	}
	if !within(sum, want.Sum, 1e-6*want.SumAbs) || !within(sumAbs, want.SumAbs, 1e-6*want.SumAbs) {
		t.Errorf("%s has sums %v and %v, want %v and %v", got.Name, sum, sumAbs, want.Sum, want.SumAbs)
	}
}

// Load reads a whole recording, and fails unless it has as many samples as its header says.
func Load(t testing.TB, reader recording.Reader) *recording.Memory {
	t.Helper()
	loaded, err := recording.Load(reader)
	if err != nil {
		t.Fatal(err)
	}
	for i, channel := range loaded.Head.Channels {
		if int64(len(loaded.Samples[i])) != channel.Samples {
			t.Fatalf("%s has %d samples, but the header says %d", channel.Name, len(loaded.Samples[i]), channel.Samples)
		}
	}
	return loaded
}

func readExpected(t testing.TB, path string) (expected expectedFile) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &expected)
	}
	if err != nil {
		t.Fatal(err)
	}
	return expected
}

func within(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }
