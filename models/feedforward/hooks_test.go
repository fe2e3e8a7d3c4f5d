package feedforward

import "github.com/lesionlab/lesionlab/models/family"

// WithoutLanes returns the model as it would run if it were too large for lanes.
func WithoutLanes(built family.Model) family.Model {
	m := *built.(*model)
	m.lanes = 1
	return &m
}

// LatestParameters returns those of a network in the last evaluation.
func LatestParameters(networks family.Networks, network int) []float32 {
	return networks.(*batch).members[network].latest.parameters
}
