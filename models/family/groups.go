package family

import (
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
)

// The kinds of group that a family may offer.
const (
	Channels = "channels"
	Bands    = "bands"
	Regions  = "regions"
)

// Grouping is named groups of synapses or neurons, which mean the same in every replicate.
type Grouping struct {
	// Sites names each group. Their sheet is what the groups are called, such as "sectors".
	Sites []results.Site
	// Methods says in sentences what the groups are and what removing one does.
	Methods   string
	OfNeurons bool
	// Members lists the elements of each group, none of them in two. Its source is
	// random.Replicate(seed, replicate).
	Members func(source random.Source) [][]uint32
}
