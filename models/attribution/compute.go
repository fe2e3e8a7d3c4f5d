package attribution

import (
	"context"
	"math"
	"math/bits"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
)

var forOrders = random.For("shapley-orders")

// Subjects is a loaded batch of replicates.
type Subjects struct {
	Networks   family.Networks
	Profile    *family.Profile
	Seed       uint64
	Replicates family.Span
}

// Result is one replicate's attribution of the request's metric.
type Result struct {
	// Intact and Empty are the performance with all of the elements and with none.
	Intact, Empty          float64
	Values, StandardErrors []float64
}

// Compute returns each replicate's result. An element is removed from all of a replicate's networks.
func Compute(ctx context.Context, subjects Subjects, request Request) ([]Result, error) {
	g := newGame(subjects, request)
	everything := make([]uint32, g.count)
	random.Ascending(everything)
	if err := g.playAll(ctx, nil, func(r int, performance float64) { g.results[r].Intact = performance }); err != nil {
		return nil, err
	}
	if err := g.playAll(ctx, everything, func(r int, performance float64) { g.results[r].Empty = performance }); err != nil {
		return nil, err
	}
	switch {
	case request.Method == Saliency:
		g.weigh()
		return g.results, nil
	case request.Method == SingleLesion:
		return g.results, g.removeEach(ctx, everything)
	case request.isExact(g.count):
		return g.results, g.enumerate(ctx)
	default:
		return g.results, g.sampleOrders(ctx)
	}
}

// game scores a batch with chosen elements removed.
type game struct {
	Subjects
	request Request
	count   int
	results []Result
	lesions []*damage.Lesion
	scores  []float64
	// members lists the synapses or neurons of each replicate's groups. It is nil for single elements.
	members   [][][]uint32
	ofNeurons bool
}

func newGame(subjects Subjects, request Request) *game {
	g := &game{Subjects: subjects, request: request, count: request.Count(subjects.Profile), ofNeurons: request.ofNeurons()}
	if grouping := request.Grouping(g.Profile); grouping != nil {
		g.ofNeurons = grouping.OfNeurons
		for replicate := g.Replicates.First; replicate < g.Replicates.End; replicate++ {
			g.members = append(g.members, grouping.Members(random.Replicate(g.Seed, replicate)))
		}
	}
	g.scores = make([]float64, g.Replicates.Len()*len(g.Profile.Metrics))
	for range g.Replicates.Len() {
		g.results = append(g.results, Result{Values: make([]float64, g.count), StandardErrors: make([]float64, g.count)})
		lesion := damage.None()
		for range g.Profile.Networks {
			g.lesions = append(g.lesions, lesion)
		}
	}
	return g
}

func (g *game) remove(replicate int, elements []uint32, deepens bool) {
	if g.members != nil {
		var members []uint32
		for _, group := range elements {
			members = append(members, g.members[replicate][group]...)
		}
		elements = members
	}
	lesion := g.lesions[replicate*g.Profile.Networks]
	if lesion.Deepens = deepens; g.ofNeurons {
		lesion.Lost = elements
	} else {
		lesion.Cut = elements
	}
}

func (g *game) play(ctx context.Context, note func(replicate int, performance float64)) error {
	if err := g.Networks.Evaluate(ctx, g.lesions, nil, g.scores); err != nil {
		return err
	}
	metric := g.request.Metric(g.Profile)
	for r := range g.results {
		note(r, g.scores[r*len(g.Profile.Metrics)+metric])
	}
	return ctx.Err()
}

// playAll removes the same elements from every replicate.
func (g *game) playAll(ctx context.Context, elements []uint32, note func(replicate int, performance float64)) error {
	for r := range g.results {
		g.remove(r, elements, false)
	}
	return g.play(ctx, note)
}

func (g *game) weigh() {
	saliency := g.saliency(g.request)
	for network := range g.lesions {
		values := g.results[network/g.Profile.Networks].Values
		for element, share := range saliency(network) {
			values[element] += share / float64(g.Profile.Networks)
		}
	}
}

// saliency returns a function that weighs a network's elements. It keeps the last replicate's
// atlas, which may be costly to make.
func (s Subjects) saliency(request Request) func(network int) []float64 {
	var atlas family.Atlas
	last := -1
	return func(network int) []float64 {
		if replicate := s.Replicates.First + network/s.Profile.Networks; replicate != last && request.ofNeurons() {
			atlas, last = s.Profile.AtlasOf(s.Seed, replicate), replicate
		}
		return weigh(s.Networks.Weights(network), s.Profile, atlas, request)
	}
}

func weigh(weights []float32, profile *family.Profile, atlas family.Atlas, request Request) []float64 {
	values, total := make([]float64, request.Count(profile)), 0.0
	for synapse, weight := range weights[:profile.Layout.Synapses] {
		elements := [2]int{synapse, -1}
		if request.ofNeurons() {
			elements[0], elements[1] = atlas.Ends(synapse)
		}
		for _, element := range elements {
			if element >= 0 {
				values[element] += math.Abs(float64(weight))
				total += math.Abs(float64(weight))
			}
		}
	}
	for element := range values {
		values[element] /= max(total, math.SmallestNonzeroFloat64)
	}
	return values
}

func (g *game) removeEach(ctx context.Context, everything []uint32) error {
	for element := range everything {
		err := g.playAll(ctx, everything[element:element+1], func(r int, performance float64) {
			g.results[r].Values[element] = g.results[r].Intact - performance
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// enumerate adds each subset's performance to the values of the elements in it, and takes it from
// the others', weighted by the share of orders in which the subset just precedes or follows them.
func (g *game) enumerate(ctx context.Context) error {
	n := g.count
	share := make([]float64, n) // share[k] of the orders put exactly k given others before an element
	share[0] = 1 / float64(n)
	for k := 1; k < n; k++ {
		share[k] = share[k-1] * float64(k) / float64(n-k)
	}
	removed := make([]uint32, 0, n)
	for subset := range uint(1) << n {
		removed = removed[:0]
		for element := range n {
			if subset>>element&1 == 0 {
				removed = append(removed, uint32(element))
			}
		}
		size := bits.OnesCount(subset)
		err := g.playAll(ctx, removed, func(r int, performance float64) {
			for element := range n {
				if subset>>element&1 == 1 {
					g.results[r].Values[element] += float64(share[size-1] * performance)
				} else {
					g.results[r].Values[element] -= float64(share[size] * performance)
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// sampleOrders removes the elements one by one, which is an order of restoring them run backwards.
func (g *game) sampleOrders(ctx context.Context) error {
	orders, streams := make([][]uint32, len(g.results)), make([]random.Stream, len(g.results))
	for r := range orders {
		orders[r], streams[r] = make([]uint32, g.count), random.Replicate(g.Seed, g.Replicates.First+r).Stream(forOrders)
		random.Ascending(orders[r])
	}
	before := make([]float64, len(g.results))
	for range g.request.Orders {
		for r, order := range orders {
			streams[r].Shuffle(order, 0, g.count)
			before[r] = g.results[r].Intact
		}
		for position := range g.count {
			for r, order := range orders {
				g.remove(r, order[:position+1], position > 0)
			}
			err := g.play(ctx, func(r int, performance float64) {
				element, gain := orders[r][position], before[r]-performance
				g.results[r].Values[element] += gain
				g.results[r].StandardErrors[element] += float64(gain * gain)
				before[r] = performance
			})
			if err != nil {
				return err
			}
		}
	}
	n := float64(g.request.Orders)
	for _, result := range g.results {
		for element, sum := range result.Values {
			result.Values[element] = sum / n
			result.StandardErrors[element] = math.Sqrt(max(result.StandardErrors[element]-sum*sum/n, 0) / (n - 1) / n)
		}
	}
	return nil
}
