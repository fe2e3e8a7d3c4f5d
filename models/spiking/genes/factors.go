package genes

import "github.com/lesionlab/lesionlab/models/spiking/engine"

const (
	tau = iota
	threshold
	excitability
	excitation
	inhibition
	ampar
	nmdar
	gabra
	gabrb
	pv
)

var parameters = [...]string{"tau", "threshold", "excitability", "excitation", "inhibition", "ampar", "nmdar", "gabra", "gabrb", "pv"}

var effects = [len(parameters)]string{
	tau: "scaled the membrane's time constant", threshold: "scaled the threshold", excitability: "divided the threshold",
	excitation: "scaled excitation", inhibition: "scaled inhibition",
	ampar: "scaled fast excitation", nmdar: "scaled slow excitation", gabra: "scaled fast inhibition", gabrb: "scaled slow inhibition",
	pv: "also scaled fast inhibition",
}

// least keeps a time constant above zero and a threshold finite.
const least = 0.05

// factors averages the genes that control one parameter.
func (n *Network) factors(expression []float64) engine.Factors {
	mean := func(parameter int) float64 {
		if len(n.controllers[parameter]) == 0 {
			return 1
		}
		sum := 0.0
		for _, k := range n.controllers[parameter] {
			sum += expression[k]
		}
		return sum / float64(len(n.controllers[parameter]))
	}
	return engine.Factors{
		Tau:       max(mean(tau), least),
		Threshold: mean(threshold) / max(mean(excitability), least),
		AMPAR:     mean(excitation) * mean(ampar),
		NMDAR:     mean(excitation) * mean(nmdar),
		GABRA:     mean(inhibition) * mean(gabra) * mean(pv),
		GABRB:     mean(inhibition) * mean(gabrb),
	}
}
