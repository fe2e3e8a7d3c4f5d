// Package attribution finds the elements that a network's performance rests on. It is written
// once for every family: it only removes elements and asks for the score.
package attribution

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/settings"
)

// The methods.
const (
	Saliency     = "saliency"
	SingleLesion = "single-lesion"
	Shapley      = "shapley"
)

const (
	// mostEnumerated is the most elements whose every subset is tried, for exact Shapley values.
	mostEnumerated = 16
	defaultOrders  = 200
)

// Settings is the attribution section of a study.
type Settings struct {
	Methods    []string `json:"methods" required:"yes" shorthand:"yes" oneof:"saliency single-lesion shapley" help:"How importance is measured."`
	Elements   []string `json:"elements,omitempty" oneof:"synapses neurons channels bands regions" help:"What is ranked. By default synapses."`
	Orders     int      `json:"orders,omitempty" min:"2" max:"1000000" help:"The random orders behind Shapley values of many elements. By default 200."`
	Replicates int      `json:"replicates,omitempty" min:"1" max:"100000" help:"How many of the replicates are analysed. By default up to 10."`
}

// Requests returns one request for each kind of element and each method.
func (s *Settings) Requests() []Request {
	var requests []Request
	kinds := s.Elements
	if len(kinds) == 0 {
		kinds = []string{repair.Synapses}
	}
	for _, elements := range kinds {
		for _, method := range s.Methods {
			requests = append(requests, NewRequest(method, elements, s.Orders))
		}
	}
	return requests
}

// Request is all that determines one attribution of a replicate.
type Request struct {
	Method, Elements string
	Orders           int
}

// NewRequest returns a request. With 0 orders it takes the default.
func NewRequest(method, elements string, orders int) Request {
	if method != Shapley {
		return Request{method, elements, 0}
	}
	return Request{method, elements, cmp.Or(orders, defaultOrders)}
}

func (r Request) ofNeurons() bool { return r.Elements == repair.Neurons }

// Count returns the number of elements.
func (r Request) Count(profile *family.Profile) int {
	if !r.OfGroups() {
		return profile.Layout.Count(r.ofNeurons())
	}
	if grouping := r.Grouping(profile); grouping != nil {
		return len(grouping.Sites)
	}
	return 0
}

// isExact reports whether Shapley values try every subset. Groups belong to models that are slow to
// score, so theirs do only if that is no more work than the orders.
func (r Request) isExact(count int) bool {
	return count <= mostEnumerated && (!r.OfGroups() || 1<<count <= count*r.Orders)
}

// Seconds roughly estimates one replicate.
func (r Request) Seconds(profile *family.Profile) float64 {
	evaluations := float64(r.Count(profile))
	switch {
	case r.Method == Saliency:
		evaluations = 2
	case r.Method == Shapley && r.isExact(r.Count(profile)):
		evaluations = math.Ldexp(1, r.Count(profile))
	case r.Method == Shapley:
		evaluations *= float64(r.Orders)
	}
	return evaluations * profile.Seconds
}

// Check refuses a request that has nothing to rank or would never finish.
func (r Request) Check(profile *family.Profile) error {
	const mostHours = 6
	advice := "saliency, neurons or fewer orders"
	if r.OfGroups() {
		if err := r.checkGroups(profile); err != nil {
			return err
		}
		advice = "single-lesion, regions or fewer orders"
	} else if r.Count(profile) == 0 || profile.Atlas.Synapse == nil && profile.Rewired == nil {
		return settings.Problemf("", "this network has no %s that can be ranked", r.Elements)
	}
	if hours := r.Seconds(profile) / 3600; hours > mostHours {
		return settings.Problemf("", "%s over %d %s would take about %.0f hours for each replicate, and the limit is %d; use %s",
			r.Method, r.Count(profile), r.Elements, hours, mostHours, advice)
	}
	return nil
}

// Describe says how the values were computed.
func (r Request) Describe(profile *family.Profile) string {
	if grouping := r.Grouping(profile); grouping != nil {
		return r.describeMethod(profile, grouping.Sites[0].Sheet) + " " + grouping.Methods
	}
	return r.describeMethod(profile, r.Elements)
}

func (r Request) describeMethod(profile *family.Profile, elements string) string {
	switch {
	case r.Method == Saliency && r.ofNeurons():
		return "A neuron's saliency is its share of the absolute weight on the synapses that touch neurons."
	case r.Method == Saliency:
		return "A synapse's saliency is its share of the network's absolute weight."
	case r.Method == SingleLesion:
		return fmt.Sprintf("A single-lesion effect is the performance lost when just that one of the %s is removed.", elements)
	case r.isExact(r.Count(profile)):
		return fmt.Sprintf("A Shapley value is an element's mean gain over all orders of restoring the %s, computed exactly.", elements)
	case r.OfGroups():
		return fmt.Sprintf("A Shapley value is an element's mean gain over %d random orders of restoring the %s.", r.Orders, elements)
	default:
		return fmt.Sprintf("A Shapley value is an element's mean gain over %d random orders of restoring the %s, with its standard error over those orders.", r.Orders, elements)
	}
}
