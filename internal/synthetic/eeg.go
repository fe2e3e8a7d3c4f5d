// Package synthetic makes up recordings for examples, tests and benchmarks. They imitate no one.
package synthetic

import (
	"math"
	"strings"

	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/recording"
)

// Electrodes are the 19 of the 10-20 system, from front to back.
var Electrodes = strings.Fields("Fp1 Fp2 F7 F3 Fz F4 F8 T7 C3 Cz C4 T8 P7 P3 Pz P4 P8 O1 O2")

// Person decides the rhythms of a resting EEG.
type Person struct {
	Seed uint64
	// Slowing, from 0 to 1, lowers the alpha rhythm and moves its power into theta.
	Slowing float64
}

// Rest returns one visit's recording. The person's own traits are the same at every visit.
func (p Person) Rest(visit int, channels []string, rate, seconds float64) *recording.Memory {
	traits := random.Replicate(p.Seed, 0).Stream(random.For("traits"))
	noise := random.Replicate(p.Seed, 1+visit).Stream(random.For("noise"))
	count := int(math.Round(rate * seconds))
	alpha := rhythm(&noise, count, (9.5+1.5*traits.Float64()-1.5*p.Slowing)/rate, 1/rate)
	theta := rhythm(&noise, count, (5+2*traits.Float64())/rate, 2/rate)
	alphaSize, thetaSize := (10+10*traits.Float64())*(1-0.6*p.Slowing), 3+4*traits.Float64()+6*p.Slowing
	m := &recording.Memory{Head: recording.Header{Stretches: []recording.Stretch{{Seconds: seconds}}}}
	for c, name := range channels {
		back, gain := float64(c)/float64(len(channels)), 0.7+0.6*traits.Float64()
		samples, drift := make([]float32, count), 0.0
		for i := range samples {
			drift = drift*(1-20/rate) + uniform(&noise)*math.Sqrt(40/rate)
			samples[i] = float32(gain * (alphaSize*back*back*alpha[i] + thetaSize*(1-back)*theta[i] + 5*drift + uniform(&noise)))
		}
		m.Samples = append(m.Samples, samples)
		m.Head.Channels = append(m.Head.Channels, recording.Channel{Name: name, Kind: recording.Voltage, FileUnit: "uV", Rate: rate, Samples: int64(count)})
	}
	return m
}

// uniform has mean 0 and variance 1.
func uniform(noise *random.Stream) float64 { return (noise.Float64() - 0.5) * math.Sqrt(12) }

// rhythm is noise through a resonator, with unit variance. Both arguments are in cycles per sample.
func rhythm(noise *random.Stream, count int, frequency, width float64) []float64 {
	radius := 1 - math.Pi*width
	pull, values, power := 2*radius*math.Cos(2*math.Pi*frequency), make([]float64, count+2), 0.0
	for i := 2; i < len(values); i++ {
		values[i] = pull*values[i-1] - radius*radius*values[i-2] + uniform(noise)
		power += values[i] * values[i]
	}
	for i := range values {
		values[i] /= math.Sqrt(power / float64(count))
	}
	return values[2:]
}
