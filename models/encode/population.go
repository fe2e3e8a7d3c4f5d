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
	// tableDensity is how many entries the table of steps has for each width.
	tableDensity = 1024
)

func (s *Settings) spacing() float64 { return (s.Range[1] - s.Range[0]) / float64(s.Fields-2) }

func (s *Settings) centre(field int) float64 {
	return s.Range[0] + float64(s.spacing()*(float64(field)-0.5))
}

// place returns where a value lies among the fields' centres, which are at 0, 1 and so on.
func (s *Settings) place(value float64) float64 { return (s.clamp(value)-s.Range[0])/s.spacing() + 0.5 }

// distance returns how many widths a place is from a field's centre.
func (s *Settings) distance(place float64, field int) float64 {
	return math.Abs(place-float64(field)) * s.Beta
}

func excitation(distance float64) float64 { return kernel.Exp(-distance * distance / 2) }

// Times appends when each field of a population code fires for a value, in steps and unrounded,
// or +Inf if it does not.
func (s *Settings) Times(times []float64, value float64) []float64 {
	place := s.place(value)
	for field := range s.Fields {
		times = append(times, s.time(s.distance(place, field)))
	}
	return times
}

func (s *Settings) time(distance float64) float64 {
	if distance < reach {
		if strength := excitation(distance); strength >= leastExcitation {
			return float64(s.Steps) * (1 - strength)
		}
	}
	return math.Inf(1)
}

// step returns the step of a spike, or Steps if there is none.
func (s *Settings) step(distance float64) int { return int(min(s.time(distance), float64(s.Steps))) }

// tabulateFields returns the step for each short span of distances, or -1 where that holds two.
func (s *Settings) tabulateFields() []int16 {
	table := make([]int16, int(math.Ceil(reach*tableDensity)))
	for i := range table {
		if table[i] = int16(s.step(float64(i) / tableDensity)); int(table[i]) != s.step(float64(i+1)/tableDensity) {
			table[i] = -1
		}
	}
	return table
}

func (e *Encoder) encodePopulation(trains Trains, line int, signal []float32) {
	s := &e.settings
	fieldsInReach := min(reach/s.Beta, float64(s.Fields))
	for t, value := range signal {
		place := s.place(float64(value))
		for field := max(0, int(place-fieldsInReach)); field <= min(s.Fields-1, int(place+fieldsInReach)); field++ {
			distance := s.distance(place, field)
			if distance >= reach {
				continue
			}
			step := int(e.stepsByDistance[int(distance*tableDensity)])
			if step < 0 {
				step = s.step(distance)
			}
			if step < s.Steps {
				trains.Set(t*s.Steps+step, line+field)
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
