package cohort

import (
	"math"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// chirps has three channels at 100 Hz, each a sweep whose power depends on where segments fall.
func chirps(seconds float64) *recording.Memory {
	m := &recording.Memory{Head: recording.Header{Stretches: []recording.Stretch{{Seconds: seconds}}}}
	for c, name := range []string{"Fz", "Cz", "Pz"} {
		samples := make([]float32, int(100*seconds))
		for i := range samples {
			time := float64(i) / 100
			samples[i] = float32(float64(c+1) * math.Sin(2*math.Pi*(float64(c)+1.3*time)*time))
		}
		m.Samples = append(m.Samples, samples)
		m.Head.Channels = append(m.Head.Channels, recording.Channel{Name: name, Kind: recording.Voltage, Rate: 100, Samples: int64(len(samples))})
	}
	return m
}

func cohortOf(t *testing.T, s prepare.Settings, r Recording) *Cohort {
	c := &Cohort{Preprocess: s, Channels: []Channel{{Name: "Fz"}, {Name: "Cz"}, {Name: "Pz"}}, Recordings: []Recording{r}}
	if len(r.Events) > 0 {
		c.Cutting, c.ByEvent = prepare.Epochs, true
	}
	must(t, c.Preprocess.Resolve(c.Cutting, 3))
	must(t, c.Encoder.Resolve(encode.StepForward))
	return c
}

func featuresOf(t *testing.T, c *Cohort, form string, m *recording.Memory) (rows [][]float32, prepared *Prepared) {
	signal, err := prepare.Conform(m, m.Head.All(), &c.Preprocess)
	must(t, err)
	prepared, err = c.JobFor(form, 0).Run(t.Context(), signal, func(record []byte) error {
		if !HasSpikes(form) {
			rows = append(rows, make([]float32, len(c.FeatureNames(form))))
			c.ReadFeatures(form, record, rows[len(rows)-1])
		}
		return nil
	})
	must(t, err)
	return rows, prepared
}

// The expected values are from scipy.signal.welch(x, 100, nperseg=200) of the whole 12 s, summed
// over low <= f < high and multiplied by 0.5 Hz.
func TestPowerIsThatOfTheWholeRecordingWhateverTheWindow(t *testing.T) {
	for _, window := range []float64{4, 0.5, 3} {
		c := cohortOf(t, prepare.Settings{Scale: "none", Window: window}, Recording{})
		for form, want := range map[string]map[string]float64{
			Spectra:   {"Fz 1-2 Hz": -5.13797, "Cz 11-12 Hz": -2.43696, "Pz 29-30 Hz": -2.17119},
			BandPower: {"Fz 1-4 Hz": -2.43607, "Cz 8-13 Hz": -1.69122, "Pz 13-30 Hz": -0.45102},
		} {
			rows, _ := featuresOf(t, c, form, chirps(12))
			for name, value := range want {
				if got := rows[0][slices.Index(c.FeatureNames(form), name)]; len(rows) != 1 || math.Abs(float64(got)-value) > 1e-4 {
					t.Errorf("with windows of %g s, %s of %s is %g, want %g", window, name, form, got, value)
				}
			}
		}
	}
}

func TestShortSamplesKeepTheirPowerInTheSameBins(t *testing.T) {
	m := chirps(0.8)
	for i := range m.Samples[0] {
		m.Samples[0][i] = float32(2 * math.Sin(2*math.Pi*10.3*float64(i)/100))
	}
	c := cohortOf(t, prepare.Settings{Scale: "none"}, Recording{})
	rows, _ := featuresOf(t, c, Spectra, m)
	bins, total := rows[0][:spectrumBins], 0.0
	for _, value := range bins {
		total += math.Exp(float64(value))
	}
	peak := slices.Index(bins, slices.Max(bins))
	if name := c.FeatureNames(Spectra)[peak]; name != "Fz 10-11 Hz" || c.FeatureBand(Spectra, peak) != "8-13 Hz" || math.Abs(total-2) > 0.01 {
		t.Errorf("a wave of 10.3 Hz and power 2 peaks at %s, in %s, with power %g", name, c.FeatureBand(Spectra, peak), total)
	}
}

func TestEveryFormHasTheSameCasesAndFiniteNumbers(t *testing.T) {
	m := chirps(20)
	for i := range 30 {
		m.Samples[0][500+i] += float32(400 * math.Sin(float64(i)/2))
	}
	m.Samples[1][7] = float32(math.NaN())
	events := []prepare.Event{{Onset: 1}, {Onset: 4.8, Class: 1}, {Onset: 11, Class: 1}, {Onset: 11.3}, {Onset: 19.9}}
	for _, events := range [][]prepare.Event{nil, events} {
		c := cohortOf(t, prepare.Settings{Reject: 200}, Recording{Events: events, Bad: []int{1}})
		_, spikes := featuresOf(t, c, Trains, m)
		must(t, c.Gather(Trains, []*Prepared{spikes}))
		for _, form := range []string{Spectra, BandPower, Waveform} {
			if !c.Offers(form) {
				continue
			}
			rows, got := featuresOf(t, c, form, m)
			if spikes.Rejected != 1 || got.Tally != spikes.Tally || !slices.Equal(got.Places, spikes.Places) || len(rows) != len(c.Cases) {
				t.Errorf("%s has %d rows from %+v, and spikes %d cases from %+v", form, len(rows), got, len(c.Cases), spikes)
			}
			if all := slices.Concat(rows...); !(slices.Min(all) > -50 && slices.Max(all) < 50) {
				t.Errorf("%s runs from %g to %g", form, slices.Min(all), slices.Max(all))
			}
		}
	}
}

func TestWaveformsAreMeansOverBins(t *testing.T) {
	m := chirps(4)
	c := cohortOf(t, prepare.Settings{Scale: "none", Bands: prepare.Bands{}, Epoch: []float64{-0.06, 0.04}}, Recording{Events: []prepare.Event{{Onset: 2}}})
	rows, _ := featuresOf(t, c, Waveform, m)
	names, cz := c.FeatureNames(Waveform), m.Samples[1]
	if len(names) != 12 || names[6] != "Cz at 0 ms" || math.Abs(float64(rows[0][6]-(cz[200]+cz[201]+cz[202])/3)) > 1e-6 || math.Abs(float64(rows[0][7]-cz[203])) > 1e-6 {
		t.Errorf("%q are %v, from %v", names, rows[0], cz[194:204])
	}
}
