package family

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Plain describes a model that is one slice of weights. Its Model saves, damages and exports them,
// at the cost of a pass over all of them for each evaluation. The functions run concurrently, and
// must take all their chance from Network.Source.
type Plain struct {
	// Methods, Metrics, Layout and the two times are those of Profile. Synapses cannot be Paired,
	// and the layout can have no Anatomy or Genes.
	Methods                  string
	Metrics                  []results.Metric
	Layout                   damage.Layout
	Seconds, TrainingSeconds float64
	// Ends is that of Atlas. It is needed if Layout has Neurons.
	Ends func(synapse int) (from, to int)

	// Train sets the weights, which start at 0.
	Train func(*Network)
	// Retrain, if set, carries out the repair retrain. Removed synapses are zeroed again after it.
	Retrain func(*Network)
	// Score writes the network's Metrics, in order.
	Score func(network *Network, scores []float64)
}

// Network is one replicate of a Plain model.
type Network struct {
	// Source is the same in training and in every condition.
	Source random.Source
	// Weights are the synapses and then the biases, with any damage done.
	Weights []float32
	// Removed marks the synapses that were pruned or end on a neuron that is Lost.
	Removed, Lost []bool
	// Sensitivity is the factor on every neuron's steepness.
	Sensitivity float64
}

// Model returns the model that p describes.
func (p Plain) Model() (Model, error) {
	switch {
	case p.Train == nil || p.Score == nil || p.Layout.Synapses < 1:
		return nil, errors.New("a family.Plain needs Train, Score and Layout.Synapses")
	case p.Layout.Neurons > 0 && p.Ends == nil:
		return nil, errors.New("a family.Plain with Layout.Neurons needs Ends")
	case p.Layout.Paired || p.Layout.Anatomy != nil || p.Layout.Genes != nil:
		return nil, errors.New("a family.Plain cannot have paired synapses, an anatomy or genes; implement family.Model")
	}
	return plainModel{p}, nil
}

type plainModel struct{ plain Plain }

func (m plainModel) size() int { return m.plain.Layout.Synapses + m.plain.Layout.Biases }

func (m plainModel) Profile() Profile {
	p := m.plain
	return Profile{
		Methods: p.Methods, Metrics: p.Metrics, Layout: p.Layout, Seconds: p.Seconds, TrainingSeconds: p.TrainingSeconds,
		Atlas:    Atlas{Synapse: inRows("synapse"), Neuron: inRows("neuron"), Ends: p.Ends},
		Networks: 1, Batch: 1, Bytes: 16 * int64(m.size()),
	}
}

// inRows places elements in the order of their indexes, for want of any geometry.
func inRows(element string) func(int) results.Site {
	const width = 64
	return func(index int) results.Site {
		return results.Site{Name: fmt.Sprint(element, " ", index), Sheet: element + "s", Row: index / width, Column: index % width}
	}
}

func (m plainModel) DescribeRepair(entry *repair.Entry) (string, error) {
	switch {
	case entry.Kind != repair.Retrain || m.plain.Retrain == nil:
		return "", settings.Problemf("kind", "this family cannot %s", entry.Kind)
	case entry.Rule != "" || entry.Frozen || entry.Epochs != 0:
		return "", settings.Problemf("", "this family's retraining takes no options")
	}
	return "Retraining taught the damaged network again, and removed synapses stayed removed.", nil
}

func (m plainModel) newNetwork() Network {
	layout := m.plain.Layout
	return Network{Weights: make([]float32, m.size()), Removed: make([]bool, layout.Synapses), Lost: make([]bool, layout.Neurons), Sensitivity: 1}
}

func (m plainModel) Train(ctx context.Context, seed uint64, replicates Span, _ Snapshots) (Records, error) {
	checkpoints := NewRecords(replicates.Len(), 4*m.size())
	for i := 0; i < replicates.Len() && ctx.Err() == nil; i++ {
		network := m.newNetwork()
		network.Source = random.Replicate(seed, replicates.First+i)
		m.plain.Train(&network)
		if _, err := binary.Encode(checkpoints.At(i), binary.LittleEndian, network.Weights); err != nil {
			return checkpoints, err
		}
	}
	return checkpoints, ctx.Err()
}

func (m plainModel) Open(seed uint64) Networks {
	return &plainNetworks{plain: m.plain, seed: seed, healthy: make([]float32, m.size()), network: m.newNetwork()}
}

type plainNetworks struct {
	plain   Plain
	seed    uint64
	healthy []float32
	network Network
}

func (n *plainNetworks) Load(replicates Span, checkpoints Records) {
	n.network.Source = random.Replicate(n.seed, replicates.First)
	_, _ = binary.Decode(checkpoints.At(0), binary.LittleEndian, n.healthy) // Train gave it this size
}

func (n *plainNetworks) Weights(int) []float32 { return n.healthy }

func (*plainNetworks) Exhibit() []results.Recall { return nil }

func (n *plainNetworks) Export(int) []dataset.Array {
	return []dataset.Array{{Name: "weight", Shape: []int{len(n.healthy)}, Values: slices.Clone(n.network.Weights)}}
}

func (n *plainNetworks) Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error {
	if lesions[0] == nil {
		return nil
	}
	n.reweigh(lesions[0])
	n.markRemoved(lesions[0])
	n.zeroRemoved()
	n.network.Sensitivity = lesions[0].Sensitivity
	if treatment != nil {
		n.plain.Retrain(&n.network)
		n.zeroRemoved()
	}
	clear(scores)
	n.plain.Score(&n.network, scores)
	return ctx.Err()
}

// reweigh gives a randomised synapse the healthy weight of a random one.
func (n *plainNetworks) reweigh(lesion *damage.Lesion) {
	weights, synapses := n.network.Weights, n.plain.Layout.Synapses
	copy(weights, n.healthy)
	for i, synapse := range lesion.Redrawn {
		weights[synapse] = n.healthy[int(lesion.Draws[i]*float64(synapses))]
	}
	for i, weight := range weights {
		factor := lesion.Scale
		if lesion.Factors != nil {
			factor *= lesion.Factors[i]
		}
		if i < synapses {
			factor *= lesion.Boost
		}
		weights[i] = float32(factor * float64(weight))
	}
}

func (n *plainNetworks) markRemoved(lesion *damage.Lesion) {
	removed, lost := n.network.Removed, n.network.Lost
	clear(removed)
	clear(lost)
	for _, synapse := range lesion.Cut {
		removed[synapse] = true
	}
	if len(lesion.Lost) == 0 {
		return
	}
	for _, neuron := range lesion.Lost {
		lost[neuron] = true
	}
	for synapse := range removed {
		if from, to := n.plain.Ends(synapse); from >= 0 && lost[from] || to >= 0 && lost[to] {
			removed[synapse] = true
		}
	}
}

func (n *plainNetworks) zeroRemoved() {
	for synapse, removed := range n.network.Removed {
		if removed {
			n.network.Weights[synapse] = 0
		}
	}
}
