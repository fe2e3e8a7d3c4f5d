package recording

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
)

// generated returns 5,000 samples of noise with a standard deviation of 20, each passed through change.
func generated(seed uint64, change func(i int, noise float64) float64) []float32 {
	r, samples := rand.New(rand.NewPCG(seed, 0)), make([]float32, 5000)
	for i := range samples {
		samples[i] = float32(change(i, 20*r.NormFloat64()))
	}
	return samples
}

func scaled(seed uint64, gain, offset float64) []float32 {
	return generated(seed, func(_ int, noise float64) float64 { return noise*gain + offset })
}

func voltages(samples ...[]float32) *Memory {
	m := &Memory{Samples: samples, Head: Header{Stretches: []Stretch{{Seconds: 50}}}}
	for i, run := range samples {
		m.Head.Channels = append(m.Head.Channels, Channel{Name: string(rune('a' + i)), Kind: Voltage, Rate: 100, Samples: int64(len(run))})
	}
	return m
}

func surveyed(t testing.TB, reader Reader) *Survey {
	t.Helper()
	survey, err := SurveyOf(reader)
	if err != nil {
		t.Fatal(err)
	}
	return survey
}

// inPieces visits one channel a few samples at a time.
type inPieces struct {
	*Memory
	size int
}

func (p inPieces) Scan(_ []int, visit Visit) error {
	for piece := range slices.Chunk(p.Samples[0], p.size) {
		if err := visit(0, [][]float32{piece}); err != nil {
			return err
		}
	}
	return nil
}

func TestSurveyMatchesAPlainLoopHoweverVisitsFall(t *testing.T) {
	m := voltages(scaled(1, 1, 5))
	var sum, sumAbs float64
	for _, sample := range m.Samples[0] {
		sum, sumAbs = sum+float64(sample), sumAbs+math.Abs(float64(sample))
	}
	got := surveyed(t, m).Channels[0]
	if math.Abs(got.Sum-sum) > 1e-8 || math.Abs(got.SumAbs-sumAbs) > 1e-8 || got.Digest != xxhash.Sum64(bytesOf(m.Samples[0])) ||
		got.Min != float64(slices.Min(m.Samples[0])) || got.Max != float64(slices.Max(m.Samples[0])) {
		t.Errorf("%+v, want sums %v and %v", got, sum, sumAbs)
	}
	if deviations := got.Spread / 20; deviations < 4.8 || deviations > 6.4 { // 256 normal draws span 5.6
		t.Errorf("the spread is %g standard deviations", deviations)
	}
	for _, size := range []int{1, 7, 255, 256, 300, 4999} {
		if other := surveyed(t, inPieces{m, size}).Channels[0]; other != got {
			t.Errorf("visits of %d give %+v, want %+v", size, other, got)
		}
	}
}

func wantOneProblem(t *testing.T, problems []Problem, fatal bool, text string) {
	t.Helper()
	if len(problems) != 1 || problems[0].Fatal != fatal || !strings.Contains(problems[0].Text, text) {
		t.Errorf("the problems are %+v, want one with %q", problems, text)
	}
}

func TestProblemsOfChannels(t *testing.T) {
	good, flat := scaled(1, 1, 60_000), scaled(0, 0, 3)
	withNaN, noRate, noted := scaled(2, 1, 0), voltages(good), voltages(good)
	withNaN[77], noRate.Head.Channels[0].Rate, noted.Head.Notes = float32(math.NaN()), 0, []string{"odd"}
	for _, c := range []struct {
		recording *Memory
		fatal     bool
		text      string
	}{
		{voltages(good, withNaN), true, `not finite in channel "b"`},
		{noRate, true, "no sampling rate"},
		{voltages(), true, "no samples"},
		{voltages(flat, flat), true, "every channel is flat"},
		{voltages(flat, good, flat), false, `flat throughout in channels "a", "c"`},
		{voltages(generated(3, func(i int, noise float64) float64 { return noise * float64(min(1, i/1000)) })), false, "a tenth of the time"},
		{voltages(generated(3, func(i int, noise float64) float64 { return min(300, noise+400*math.Sin(float64(i)/100)) })), false, "clipped"},
		{voltages(scaled(1, 1e-6, 0)), false, "probably V"},
		{voltages(scaled(1, 1e-3, 60)), false, "probably mV"},
		{voltages(scaled(1, 1e3, 0)), false, "probably nV"},
		{noted, false, "odd"},
	} {
		wantOneProblem(t, surveyed(t, c.recording).Problems(c.recording.Head.All()), c.fatal, c.text)
	}
	m := voltages(good, flat, withNaN)
	m.Head.Channels[1].Kind = Trigger
	if problems := surveyed(t, m).Problems([]int{0, 1}); len(problems) > 0 {
		t.Errorf("an offset, a silent trigger and a channel not chosen give %+v", problems)
	}
}

func TestFingerprints(t *testing.T) {
	keys := func(samples ...[]float32) []uint64 {
		m := voltages(samples...)
		return surveyed(t, m).Fingerprints(m.Head.All())
	}
	share := func(a, b []uint64) bool {
		return slices.ContainsFunc(a, func(key uint64) bool { return slices.Contains(b, key) })
	}
	original := keys(scaled(1, 1, 0), scaled(2, 1, 0))
	if !slices.Equal(original, keys(scaled(2, 1, 0), scaled(1, 1, 0))) {
		t.Error("the order of channels matters")
	}
	if !share(original, keys(generated(2, func(_ int, noise float64) float64 { return math.Round(noise*10)/1e4 + 3 }))) {
		t.Error("a copy with another gain, offset and resolution is not recognised")
	}
	for name, shape := range map[string]func(int, float64) float64{
		"flat":    func(int, float64) float64 { return 4 },
		"counter": func(i int, _ float64) float64 { return float64(i % 200) },
		"clock":   func(i int, _ float64) float64 { return float64(i) / 250 },
		"trigger": func(i int, _ float64) float64 { return float64(i % 97 * max(0, 1-i%20)) },
	} {
		if got := keys(generated(0, shape)); len(got) > 0 {
			t.Errorf("a %s channel has keys", name)
		}
	}
	var seen []uint64
	for seed := range uint64(200) {
		drifting := keys(generated(seed, func(i int, noise float64) float64 { return 20*float64(i) + noise/2 }), scaled(1000+seed, 1, 0))
		if share(drifting, seen) {
			t.Fatalf("recording %d passes for an earlier one", seed)
		}
		seen = append(seen, drifting...)
	}
}

type volumes [][]float32

func (v volumes) Image() *Image { return &Image{Grid: [3]int{len(v[0]), 1, 1}, Volumes: len(v)} }
func (v volumes) Close() error  { return nil }

func (v volumes) Scan(_ int, visit func(int, []float32) error) error {
	for i, voxels := range v {
		for run := range slices.Chunk(voxels, 1) { // so that no run alone tells a blank volume
			if err := visit(i, run); err != nil {
				return err
			}
		}
	}
	return nil
}

func TestImageSurvey(t *testing.T) {
	nan := float32(math.NaN())
	survey := func(v volumes) *ImageSurvey {
		s, err := SurveyOfImage(v)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	got := survey(volumes{{1, nan, 5}, {-2, 3, 4}})
	want := ImageSurvey{Image: got.Image, SumFinite: 11, Min: -2, Max: 5, NonFinite: 1, Digest: xxhash.Sum64(bytesOf([]float32{1, nan, 5, -2, 3, 4}))}
	if !reflect.DeepEqual(*got, want) {
		t.Errorf("%+v, want %+v", *got, want)
	}
	wantOneProblem(t, got.Problems(), false, "1 of 6")
	wantOneProblem(t, survey(volumes{scaled(1, 1, 0), scaled(1, 0, 7)}).Problems(), false, "first volume 1")
	wantOneProblem(t, survey(volumes{{2, 2}, {2, 2}}).Problems(), true, "every voxel is 2")
	wantOneProblem(t, survey(volumes{{nan, nan}}).Problems(), true, "no voxel")
}

func TestRepetitionTimes(t *testing.T) {
	if problem := CheckRepetitionTime(0.72); problem != nil {
		t.Error(problem)
	}
	for seconds, text := range map[float64]string{0: "missing", 2000: "probably means 2 s", -1: "implausible", math.NaN(): "implausible"} {
		wantOneProblem(t, []Problem{*CheckRepetitionTime(seconds)}, true, text)
	}
}

func BenchmarkSurvey(b *testing.B) {
	m := voltages(slices.Repeat(scaled(1, 1, 0), 360))
	b.SetBytes(4 * m.Head.Channels[0].Samples)
	for b.Loop() {
		surveyed(b, inPieces{m, 4000})
	}
}
