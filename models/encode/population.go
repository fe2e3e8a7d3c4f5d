package encode

import (
	"math"

	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

const (
	// leastExcitation is what a field needs to fire.
	leastExcitation = 0.1
	// reach is a distance, in widths, beyond which no field has that.
	reach = 2.15
)

func (s *Settings) spacing() float64 { return (s.Range[1] - s.Range[0]) / float64(s.Fields-2) }

func (s *Settings) centre(field int) float64 {
	return s.Range[0] + float64(s.spacing()*(float64(field)-0.5))
}

// place returns where a value lies among the fields' centres, which are at 0, 1 and so on.
func (s *Settings) place(value float64) float64 { return (s.clamp(value)-s.Range[0])/s.spacing() + 0.5 }

func (s *Settings) excitation(place float64, field int) float64 {
	widths := (place - float64(field)) * s.Beta
	return kernel.Exp(-widths * widths / 2)
}

// Excitations appends how strongly a value excites each field of a population code, from 0 to 1.
func (s *Settings) Excitations(excitations []float64, value float64) []float64 {
	place := s.place(value)
	for field := range s.Fields {
		excitations = append(excitations, s.excitation(place, field))
	}
	return excitations
}

// Times appends when each field of a population code fires for a value, in steps and unrounded,
// or +Inf if it does not.
func (s *Settings) Times(times []float64, value float64) []float64 {
	place := s.place(value)
	for field := range s.Fields {
		times = append(times, s.time(place, field))
	}
	return times
}

func (s *Settings) time(place float64, field int) float64 {
	if math.Abs(place-float64(field))*s.Beta < reach {
		if excitation := s.excitation(place, field); excitation >= leastExcitation {
			return float64(s.Steps) * (1 - excitation)
		}
	}
	return math.Inf(1)
}

func (s *Settings) encodePopulation(trains Trains, line int, signal []float32) {
	for t, value := range signal {
		place := s.place(float64(value))
		for field := range s.Fields {
			if time := s.time(place, field); time < float64(s.Steps) {
				trains.Set(t*s.Steps+int(time), line+field)
			}
		}
	}
}

// decodePopulation weights the centres by the excitation that the middle of each spike's step implies.
func (s *Settings) decodePopulation(values []float32, trains Trains, line int, value float32) {
	for t := range values {
		var sum, weights float64
		for step := range s.Steps {
			for field := range s.Fields {
				if trains.Has(t*s.Steps+step, line+field) {
					weight := float64(s.Steps-step) - 0.5
					sum, weights = sum+float64(weight*s.centre(field)), weights+weight
				}
			}
		}
		if weights > 0 {
			value = float32(sum / weights)
		}
		values[t] = value
	}
}
