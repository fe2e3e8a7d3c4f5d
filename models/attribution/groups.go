package attribution

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// OfGroups reports whether the elements are channels, bands or regions.
func (r Request) OfGroups() bool { return r.Elements != repair.Synapses && !r.ofNeurons() }

// Grouping is nil unless the elements are groups that the model offers.
func (r Request) Grouping(profile *family.Profile) *family.Grouping {
	if !r.OfGroups() || profile.Groups == nil {
		return nil
	}
	return profile.Groups(r.Elements)
}

// Metric returns the place of the metric that is shared out. For a classifier's groups that is AUC:
// losing a whole group shifts every score, and a frozen readout's accuracy mostly measures that shift.
// A cube's readout is refitted, since each fold's shifts by its own amount, which spoils a pooled AUC too.
func (r Request) Metric(profile *family.Profile) int {
	for _, name := range []string{"refitted_auc", "refitted_r2", "auc"} {
		if at := slices.IndexFunc(profile.Metrics, func(m results.Metric) bool { return m.Name == name }); at >= 0 && r.OfGroups() {
			return at
		}
	}
	return profile.Headline()
}

var groupsNeed = map[string]string{
	family.Channels: "a cube or a classical model that reads a cohort of recordings",
	family.Bands:    "a cube or a classical model that reads a cohort's EEG in frequency bands",
	family.Regions:  "neurons, electrodes or voxels with known positions",
}

func (r Request) checkGroups(profile *family.Profile) error {
	if r.Count(profile) == 0 {
		return settings.Problemf("elements", "this model has no %s to rank: they need %s", r.Elements, groupsNeed[r.Elements])
	}
	if r.Method == Saliency {
		return settings.Problemf("methods", "saliency does not apply to %s; use single-lesion or shapley", r.Elements)
	}
	return nil
}
