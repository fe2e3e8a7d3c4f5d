package analysis

import (
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
)

// Attributions names and places the values in one block's records.
func Attributions(block study.Attribution, records family.Records) []results.Attribution {
	profile, request := &block.Arm.Profile, block.Request
	sites := make([]results.Site, request.Count(profile))
	grouping, methods := request.Grouping(profile), request.Describe(profile)
	var attributions []results.Attribution
	for i := range records.Len() {
		if grouping != nil {
			sites = grouping.Sites
		} else if i == 0 || profile.Rewired != nil {
			atlas := profile.AtlasOf(block.Arm.Seed, block.Piece.Replicates.First+i)
			siteOf := atlas.Synapse
			if request.Elements == repair.Neurons {
				siteOf = atlas.Neuron
			}
			for element := range sites {
				sites[element] = siteOf(element)
			}
		}
		result := trial.ReadAttribution(records.At(i))
		attribution := results.Attribution{
			Variant: block.Arm.Name, Replicate: block.Piece.Replicates.First + i,
			Method: request.Method, Elements: request.Elements, Methods: methods,
			Metric: profile.Metrics[request.Metric(profile)].Name, Intact: result.Intact, Empty: result.Empty,
		}
		if grouping != nil {
			attribution.Replicates = 1
		}
		for element, site := range sites {
			attribution.Contributions = append(attribution.Contributions, results.Contribution{Site: site, Value: result.Values[element], StandardError: result.StandardErrors[element]})
		}
		attributions = append(attributions, attribution)
	}
	return attributions
}

// ShownAttributions returns those that findings hold: the mean over replicates for groups, and the
// first replicate for synapses and neurons, which have no counterpart in the next.
// all is in the order of the plan's blocks.
func ShownAttributions(all []results.Attribution) []results.Attribution {
	var shown []results.Attribution
	for first, end := 0, 0; first < len(all); first = end {
		end++
		for end < len(all) && all[end].Replicate > 0 {
			end++
		}
		if all[first].Replicates == 0 || end == first+1 {
			shown = append(shown, all[first])
		} else {
			shown = append(shown, meanAttribution(all[first:end]))
		}
	}
	return shown
}

func meanAttribution(replicates []results.Attribution) results.Attribution {
	n := float64(len(replicates))
	meanOf := func(value func(*results.Attribution) float64) (mean, standardError float64) {
		var sum, squares float64
		origin := value(&replicates[0]) // so that equal values have no error at all
		for i := range replicates {
			offset := value(&replicates[i]) - origin
			sum, squares = sum+offset, squares+float64(offset*offset)
		}
		return origin + sum/n, math.Sqrt(max(squares-sum*sum/n, 0) / (n - 1) / n)
	}
	mean := replicates[0]
	mean.Replicates, mean.Contributions = len(replicates), slices.Clone(mean.Contributions)
	mean.Intact, _ = meanOf(func(a *results.Attribution) float64 { return a.Intact })
	mean.Empty, _ = meanOf(func(a *results.Attribution) float64 { return a.Empty })
	for i := range mean.Contributions {
		c := &mean.Contributions[i]
		c.Value, c.StandardError = meanOf(func(a *results.Attribution) float64 { return a.Contributions[i].Value })
	}
	return mean
}
