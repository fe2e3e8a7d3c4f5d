package signal

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
)

//go:embed testdata/expected.json
var expectedJSON []byte

func noise(channels, count int) [][]float32 {
	signals, state := make([][]float32, channels), int64(1)
	for i := range signals {
		for range count {
			state = state * 48271 % 2147483647
			signals[i] = append(signals[i], float32(state%2001)/16-62.5)
		}
	}
	return signals
}

// agreesWithSciPy compares with a case of testdata/expected.py.
func agreesWithSciPy[T float32 | float64](t *testing.T, name string, got []T, tolerance float64) {
	t.Helper()
	var cases map[string][]float64
	if err := json.Unmarshal(expectedJSON, &cases); err != nil {
		t.Fatal(err)
	}
	last := len(got) - 1
	places := []int{0, 1, 2, last - 2, last - 1}
	for i := range 20 {
		places = append(places, last*(i+1)/20)
	}
	for i, place := range places {
		if near := math.Abs(float64(got[place])-cases[name][i]) <= tolerance; !near {
			t.Errorf("%s: value %d is %v, want %v", name, place, got[place], cases[name][i])
			return
		}
	}
}

type maker func(channels int, emit Emit) (Stream, error)

func filtering(filters ...Filter) maker {
	return func(channels int, emit Emit) (Stream, error) { return NewZeroPhase(filters, channels, emit) }
}

func resampling(from float64) maker {
	return func(channels int, emit Emit) (Stream, error) { return NewResampler(from, 100, channels, emit) }
}

// through writes stretches in runs of up to longest samples, or whole if that is 0.
func through(t *testing.T, newStream maker, longest int, stretches ...[][]float32) (output [][]float32) {
	t.Helper()
	stream, err := newStream(len(stretches[0]), func(signals [][]float32) error {
		if output == nil {
			output = make([][]float32, len(signals))
		}
		for i, run := range signals {
			output[i] = append(output[i], run...)
			clear(run)
		}
		return nil
	})
	r := rand.New(rand.NewPCG(1, 2))
	for _, input := range stretches {
		for done := 0; done < len(input[0]) && err == nil; {
			count, runs := len(input[0])-done, slices.Clone(input)
			if longest > 0 {
				count = min(count, r.IntN(longest+1))
			}
			for i := range runs {
				runs[i] = runs[i][done : done+count]
			}
			err, done = stream.Write(runs), done+count
		}
		if err == nil {
			err = stream.End()
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// Values are float32 between the two passes. In the padding they reach 225, where those are 1.5e-5
// apart, and the output is rounded again.
func TestFiltersAgreeWithSciPy(t *testing.T) {
	for name, filter := range map[string]Filter{
		"1-4": Butterworth(1, 4, 100), "13-30": Butterworth(13, 30, 100), "0.1-45": Butterworth(0.1, 45, 100),
		"high": Butterworth(0.5, 0, 100), "low": Butterworth(0, 20, 100), "notch": Notch(50, 256),
	} {
		for _, count := range []int{7, 300, 50000} {
			agreesWithSciPy(t, fmt.Sprint(name, " ", count), through(t, filtering(filter), 0, noise(1, count))[0], 2e-5)
		}
	}
}

func TestPiecesMatchTheWholeSignal(t *testing.T) {
	for _, filter := range []Filter{Butterworth(1, 4, 100), Butterworth(0.1, 45, 100), Butterworth(10, 10.5, 100), Notch(50, 500)} {
		input := noise(1, 60000)
		whole := through(t, func(channels int, emit Emit) (Stream, error) {
			z, err := NewZeroPhase([]Filter{filter}, channels, emit)
			z.piece = len(input[0])
			return z, err
		}, 0, input)[0]
		spacing := float64(slices.Max(whole)) * 0x1p-23
		for i, got := range through(t, filtering(filter), 0, input)[0] {
			if math.Abs(float64(got-whole[i])) > spacing {
				t.Fatalf("value %d is %v in pieces and %v in one", i, got, whole[i])
			}
		}
	}
}

func TestResamplingAgreesWithSciPy(t *testing.T) {
	for _, rate := range []float64{95, 256, 487.5, 499.98, 500} {
		var got []float32
		for _, count := range []int{13, 9001} {
			got = through(t, resampling(rate), 0, noise(1, count))[0]
			agreesWithSciPy(t, fmt.Sprint(rate, " Hz ", count), got, 1e-4)
		}
		// SciPy's gain varies with the phase, by up to a thousandth.
		agreesWithSciPy(t, fmt.Sprint(rate, " Hz plain"), got, 62.5e-3)
	}
}

func TestResamplingKeepsTimeAndIgnoresOffsetAndDrift(t *testing.T) {
	for _, rate := range []float64{95, 256, 487.5, 499.98, 1000 / 3.0001} {
		wave := func(time float64) float64 { return 60000 + time + math.Sin(2*math.Pi*7*time) }
		input := make([]float32, int(1000*rate)+1)
		for i := range input {
			input[i] = float32(wave(float64(i) / rate))
		}
		for i, got := range through(t, resampling(rate), 0, [][]float32{input})[0] {
			if want := wave(float64(i) / 100); math.Abs(float64(got)-want) > 0.02 {
				t.Fatalf("%v Hz: value %d is %v, want %v", rate, i, got, want)
			}
		}
	}
}

func TestBitsDependOnlyOnTheChannelAndStretch(t *testing.T) {
	for name, newStream := range map[string]maker{
		"bands": filtering(Butterworth(8, 13, 100), nil, Butterworth(0, 30, 100)),
		"down":  resampling(256), "up": resampling(12), "between": resampling(499.98),
	} {
		stretches := [][][]float32{noise(19, 9000), noise(19, 1), noise(19, 2), noise(19, 40), noise(19, 5000)}
		var want [][]float32
		for channel := range 19 {
			var alone [][]float32
			for _, stretch := range stretches {
				output := through(t, newStream, 0, stretch[channel:channel+1])
				alone = append(alone, make([][]float32, len(output)-len(alone))...)
				for i, run := range output {
					alone[i] = append(alone[i], run...)
				}
			}
			want = append(want, alone...)
		}
		for _, longest := range []int{0, 3, 3000} {
			if !slices.EqualFunc(through(t, newStream, longest, stretches...), want, slices.Equal) {
				t.Errorf("%s: runs of up to %d change the result", name, longest)
			}
		}
	}
}

func TestWelchAgreesWithSciPy(t *testing.T) {
	signals := noise(19, 430)
	slices.Reverse(signals)
	for i := range signals[18] {
		signals[18][i] += 60000
	}
	for _, segment := range []int{200, 75} {
		w, err := NewWelch(100, segment, 50)
		if err != nil {
			t.Fatal(err)
		}
		density := make([]float64, len(signals)*w.Bins)
		w.Power(density, signals)
		agreesWithSciPy(t, fmt.Sprint("welch ", segment), density[18*w.Bins:], 1e-4)
	}
}

func TestWelchEqualsThePlainTransformAtEveryLength(t *testing.T) {
	for segment := 2; segment <= 21; segment++ {
		for _, highest := range []float64{0, 20, 50} {
			w, err := NewWelch(100, segment, highest)
			if err != nil {
				t.Fatal(err)
			}
			run, density := noise(1, segment)[0], make([]float64, w.Bins)
			w.Power(density, [][]float32{run})
			for bin, got := range density {
				var sum complex128
				for i, value := range run {
					turn := 2 * math.Pi * float64(i) / float64(segment)
					sum += cmplx.Rect(float64(value-mean(run))*(1-math.Cos(turn))/2, turn*float64(bin))
				}
				if want := real(sum*cmplx.Conj(sum)) * w.scales[bin]; math.Abs(got-want) > 1e-5*slices.Max(density) {
					t.Errorf("bin %d of a segment of %d has %g, want %g", bin, segment, got, want)
				}
			}
		}
	}
}

func TestImpossibleStreamsAreRefused(t *testing.T) {
	for name, newStream := range map[string]maker{
		"slow filter": filtering(Butterworth(1e-6, 30, 100)), "huge ratio": resampling(1e9), "no rate": resampling(0),
	} {
		if _, err := newStream(1, nil); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

// BenchmarkWelch takes the spectra of one 4 s window of 64 channels.
func BenchmarkWelch(b *testing.B) {
	w, _ := NewWelch(100, 200, 30)
	signals, density := noise(64, 400), make([]float64, 64*w.Bins)
	for b.Loop() {
		w.Power(density, signals)
	}
}
