package classical

import (
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/groups"
)

// grouping offers the features of a cohort's channels, bands and sectors.
func (m *model) grouping(kind string) *family.Grouping {
	recorded := m.cases.Recorded
	if recorded == nil || m.method.Features == covariateFeatures {
		return nil
	}
	var used []int
	for channel, isUsed := range m.cases.Used {
		if isUsed {
			used = append(used, channel)
		}
	}
	each := len(m.names) / len(used)
	return groups.OfInputs(recorded, kind, len(m.names), func(feature int) (int, string) {
		channel := used[feature/each]
		return channel, recorded.FeatureBand(recorded.Form, channel*each+feature%each)
	}, "Removing one holds its features at their training means.")
}
