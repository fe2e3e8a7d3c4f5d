package hopfield

import "github.com/lesionlab/lesionlab/models/results"

// publishedLetters are the rates that Iyengar reports for two networks the paper does not define.
func publishedLetters() []results.Published {
	figure := func(model, metric string, level, value float64) results.Published {
		damage := "prune"
		if level == 0 {
			damage = results.None
		}
		return results.Published{Source: "Iyengar (2006)", Model: model, Damage: damage, Level: level, Metric: metric, Value: value}
	}
	return []results.Published{
		figure("Hopfield-1", "recall", 0, 0.8875),
		figure("Hopfield-1", "recall", 0.5, 0.4998),
		figure("Hopfield-1", "response", 0, 0.6319),
		figure("Hopfield-1", "response", 0.5, 0.1891),
		figure("Hopfield-2", "recall", 0, 0.5708),
		figure("Hopfield-2", "recall", 0.5, 0.4458),
		figure("Hopfield-2", "response", 0, 0.4667),
		figure("Hopfield-2", "response", 0.4, 0.4041),
	}
}
