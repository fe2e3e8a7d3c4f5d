package encode

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var kinds = []string{StepForward, Threshold, MovingWindow, BSA, Population, Level}

func resolved(t testing.TB, s Settings) Settings {
	t.Helper()
	if err := s.Resolve(StepForward); err != nil {
		t.Fatal(err)
	}
	return s
}

func twoSines() []float32 {
	signal := make([]float32, 1000)
	for t := range signal {
		signal[t] = float32(math.Sin(2*math.Pi*float64(t)/200) + 0.5*math.Sin(2*math.Pi*float64(t)/77))
	}
	return signal
}

// wandering returns smooth random signals with an SD near 1.
func wandering(r *rand.Rand, count, length int) [][]float32 {
	signals := make([][]float32, count)
	for i := range signals {
		value := r.NormFloat64()
		for range length {
			value = 0.9*value + 0.44*r.NormFloat64()
			signals[i] = append(signals[i], float32(value))
		}
	}
	return signals
}

func roundTrip(s Settings, signal []float32) (Trains, []float32) {
	e := New(s)
	trains := e.Encode([][]float32{signal})
	return trains, e.Decode(trains, 0, signal[0])
}

func misses(a, b []float32) (rootMeanSquare, worst float64) {
	for i := range a {
		miss := math.Abs(float64(a[i]) - float64(b[i]))
		rootMeanSquare, worst = rootMeanSquare+miss*miss, max(worst, miss)
	}
	return math.Sqrt(rootMeanSquare / float64(len(a))), worst
}

func picture(trains Trains, first, lines int) string {
	var text strings.Builder
	for line := first; line < first+lines; line++ {
		for step := range trains.Steps {
			text.WriteByte(".|"[bit(trains.Has(step, line))])
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String())
}

func TestSpikesByHand(t *testing.T) {
	for _, c := range []struct {
		settings        Settings
		signal, decoded []float32
		want            string
	}{
		{Settings{Kind: Threshold, Threshold: 1}, []float32{5, 6, 9, 9, 7}, []float32{5, 5, 6, 6, 5}, "..|.. ....|"},
		{Settings{Kind: StepForward, Threshold: 1}, []float32{5, 6, 9, 9, 6, 5.5}, []float32{5, 5, 6, 7, 7, 6}, "..||.. .....|"},
		{Settings{Kind: MovingWindow, Threshold: 1, Window: 2}, []float32{0, 3, 3, 4, 2, 3}, []float32{0, 1, 2, 2, 1, 1}, ".||... ....|."},
		{Settings{Kind: Level, Steps: 4, Range: []float64{-2, 4}}, []float32{2, -9, 0.4, -0.5}, []float32{2, -2, 0, -0.5}, ".|.|............ ....||||......|."},
		{Settings{Kind: Population, Fields: 3, Steps: 5, Range: []float64{0, 1}}, []float32{0.5, 7}, []float32{0.5, 1}, "...|...... |.....|... ...|..|..."},
	} {
		trains, decoded := roundTrip(resolved(t, c.settings), c.signal)
		if got := picture(trains, 0, trains.Lines); got != c.want || !slices.Equal(decoded, c.decoded) {
			t.Errorf("%s gives %s and %v, want %s and %v", c.settings.Kind, got, decoded, c.want, c.decoded)
		}
	}
}

func TestStepForwardOnTwoSines(t *testing.T) {
	signal := twoSines()
	trains, decoded := roundTrip(resolved(t, Settings{Threshold: 0.1}), signal)
	if _, worst := misses(signal, decoded); trains.Count() != 274 || worst >= 0.1 {
		t.Errorf("%d spikes and an error of up to %g, want 274 and under 0.1", trains.Count(), worst)
	}
}

func TestBSAOnTwoSines(t *testing.T) {
	signal := twoSines()
	low, high := float64(slices.Min(signal)), float64(slices.Max(signal))
	trains, decoded := roundTrip(resolved(t, Settings{Kind: BSA, Range: []float64{low, high}}), signal)
	miss, _ := misses(signal[21:979], decoded[21:979])
	if miss /= high - low; math.Abs(float64(trains.Count()-509)) > 5 || math.Abs(miss-0.020) > 0.003 {
		t.Errorf("%d spikes and an RMSE of %g, want 509 ± 5 and 0.020 ± 0.003", trains.Count(), miss)
	}
}

func TestReceptiveFields(t *testing.T) {
	s := resolved(t, Settings{Kind: Population, Fields: 6, Range: []float64{0, 1}})
	var excitations []float64
	for field := range s.Fields {
		excitations = append(excitations, excitation(s.distance(s.place(0.5), field)))
	}
	times := s.Times(nil, 0.5)
	for i, want := range []float64{0.0009, 0.0796, 0.7548, 0.7548, 0.0796, 0.0009} {
		time := math.Inf(1)
		if want > 0.1 {
			time = 20 * (1 - excitations[i])
		}
		if math.Abs(excitations[i]-want) > 5e-5 || times[i] != time {
			t.Errorf("field %d has %g at %g, want %g at %g", i+1, excitations[i], times[i], want, time)
		}
	}
}

func TestFieldsFireInTheStepsOfTheirTimes(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 0))
	for range 30 {
		s := resolved(t, Settings{Kind: Population, Fields: 3 + r.IntN(20), Beta: 0.1 + 5*r.Float64(), Steps: 1 + r.IntN(200), Range: []float64{-2, 1}})
		signals := wandering(r, 1, 300)
		want := NewTrains(s.Fields, 300*s.Steps)
		for i, value := range signals[0] {
			for field, time := range s.Times(nil, float64(value)) {
				if !math.IsInf(time, 1) {
					want.Set(i*s.Steps+int(time), field)
				}
			}
		}
		if !slices.Equal(New(s).Encode(signals).Bits, want.Bits) {
			t.Fatalf("%+v fires at other steps", s)
		}
	}
}

func TestSignalsAreEncodedAloneAndZerosAreSilent(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, kind := range kinds {
		s := resolved(t, Settings{Kind: kind})
		e, lines := New(s), s.LinesPerSignal()
		for range 10 {
			length := 1 + r.IntN(60)
			signals := wandering(r, 1+r.IntN(70), length)
			bad := r.IntN(len(signals))
			clear(signals[bad])
			trains := e.Encode(signals)
			if trains.Lines != len(signals)*lines || trains.Steps != length*s.StepsPerValue() {
				t.Fatalf("%s: %d lines of %d steps", kind, trains.Lines, trains.Steps)
			}
			spikes := 0
			for i, signal := range signals {
				alone, decoded := roundTrip(s, signal)
				if picture(alone, 0, lines) != picture(trains, i*lines, lines) || !slices.Equal(decoded, e.Decode(trains, i, signal[0])) {
					t.Fatalf("%s: signal %d depends on its neighbours", kind, i)
				}
				if spikes += alone.Count(); i == bad && (alone.Count() > 0 || !slices.Equal(decoded, signal)) {
					t.Fatalf("%s: zeros give %d spikes and decode to %v", kind, alone.Count(), decoded)
				}
			}
			if spikes != trains.Count() {
				t.Fatalf("%s: there are spikes beyond the lines", kind)
			}
		}
		if e.Encode(nil).Count()+e.Encode([][]float32{{}}).Count() != 0 {
			t.Errorf("%s: nothing gives spikes", kind)
		}
	}
}

func TestCodesOfValueAreAccurateWithinTheRange(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	signal := make([]float32, 2000)
	for i := range signal {
		signal[i] = float32(8*r.Float64() - 4)
	}
	// Half a spike of 20, and a quarter of the spacing of the fields.
	for kind, bound := range map[string]float64{Level: 0.100001, Population: 0.25} {
		_, decoded := roundTrip(resolved(t, Settings{Kind: kind}), signal)
		if _, worst := misses(signal, decoded); worst > bound {
			t.Errorf("%s misses by %g", kind, worst)
		}
	}
}

func TestNegatingASignalSwapsOnAndOff(t *testing.T) {
	signals := wandering(rand.New(rand.NewPCG(3, 0)), 2, 500)
	for i, value := range signals[0] {
		signals[1][i] = -value
	}
	for _, kind := range []string{StepForward, Threshold, MovingWindow, Level} {
		trains := New(resolved(t, Settings{Kind: kind})).Encode(signals)
		if trains.Count() == 0 || picture(trains, 0, 1) != picture(trains, 3, 1) || picture(trains, 1, 1) != picture(trains, 2, 1) {
			t.Errorf("%s is not symmetric", kind)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	signals := wandering(rand.New(rand.NewPCG(1, 0)), 256, 400)
	for _, kind := range kinds {
		b.Run(kind, func(b *testing.B) {
			e := New(resolved(b, Settings{Kind: kind}))
			for b.Loop() {
				e.Encode(signals)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*256*400), "ns/value")
		})
	}
}
