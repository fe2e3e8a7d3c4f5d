package analysis

import (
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
	var attributions []results.Attribution
	for i := range records.Len() {
		if i == 0 || profile.Rewired != nil {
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
			Method: request.Method, Elements: request.Elements, Methods: request.Describe(profile),
			Metric: profile.Metrics[profile.Headline()].Name, Intact: result.Intact, Empty: result.Empty,
		}
		for element, site := range sites {
			attribution.Contributions = append(attribution.Contributions, results.Contribution{Site: site, Value: result.Values[element], StandardError: result.StandardErrors[element]})
		}
		attributions = append(attributions, attribution)
	}
	return attributions
}
