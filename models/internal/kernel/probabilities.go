package kernel

import "slices"

// Softmax replaces scores by probabilities, after multiplying them by the sharpness.
func Softmax(scores []float64, sharpness float64) {
	greatest := slices.Max(scores)
	for i, score := range scores {
		scores[i] = Exp(float64((score - greatest) * sharpness))
	}
	Normalise(scores)
}

// Normalise turns evidence, none of it negative, into probabilities. No evidence gives equal ones.
func Normalise(evidence []float64) {
	var total float64
	for _, value := range evidence {
		total += value
	}
	for class := range evidence {
		if evidence[class] /= total; total == 0 {
			evidence[class] = 1 / float64(len(evidence))
		}
	}
}
