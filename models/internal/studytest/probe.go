package studytest

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// probeFamily simulates nothing. Its metric "fingerprint" is a hash of the checkpoint, lesions
// and treatment that it was handed, so it tests the shared stages apart from any real family.
// A study names it with model: {kind: probe} and task: {}.
var probeFamily = family.Family{Kind: "probe", Revision: 1, New: func() family.Design { return &probe{} }}

const (
	probeNetworks = 2
	probeSynapses = 45
)

type probe struct {
	model struct {
		Kind   string `json:"kind" required:"yes" oneof:"probe"`
		Fault  bool   `json:"fault,omitempty" help:"Score NaN."`
		Placed bool   `json:"placed,omitempty" help:"Claim an anatomy and genes, which serve planning only."`
	}
	task struct{}
}

func (p *probe) Sections() (model, task any)                  { return &p.model, &p.task }
func (*probe) Resolve() error                                 { return nil }
func (*probe) Inputs() []dataset.Input                        { return nil }
func (p *probe) Build([]*dataset.Table) (family.Model, error) { return p, nil }
func (*probe) DescribeRepair(*repair.Entry) (string, error)   { return "Nothing was repaired.", nil }
func (p *probe) Open(uint64) family.Networks                  { return &probeBatch{fault: p.model.Fault} }

func (p *probe) Profile() family.Profile {
	layout := damage.Layout{Synapses: probeSynapses, Paired: true, Biases: 3, Neurons: 10}
	if p.model.Placed {
		layout.Paired, layout.Genes = false, []string{"a", "b", "c"}
		layout.Anatomy = &damage.Anatomy{RegionNames: []string{"even", "odd"}, Signed: true}
		for neuron := range layout.Neurons {
			layout.Anatomy.Positions = append(layout.Anatomy.Positions, [3]float32{float32(neuron) - 4.5})
			layout.Anatomy.Regions = append(layout.Anatomy.Regions, neuron%2)
		}
	}
	return family.Profile{
		Metrics: []results.Metric{
			{Name: "fingerprint", Rate: true, Headline: true, Chance: new(0.2)},
			{Name: "odd", Rate: true, Binary: true},
			{Name: "replicate", Diagnostic: true},
		},
		Published: []results.Published{{Damage: "prune", Level: 0.5, Metric: "fingerprint", Value: 0.5}},
		Layout:    layout,
		Atlas: family.Atlas{
			Synapse: func(int) results.Site { return results.Site{} }, Neuron: func(int) results.Site { return results.Site{} },
			Ends: func(synapse int) (from, to int) { return synapse % 10, synapse / 10 },
		},
		Networks: probeNetworks, Batch: 4, Seconds: 0.01,
	}
}

func (*probe) Train(_ context.Context, _ uint64, replicates family.Span, _ family.Snapshots) (family.Records, error) {
	checkpoints := family.NewRecords(replicates.Len(), 8)
	for i := range replicates.Len() {
		binary.LittleEndian.PutUint64(checkpoints.At(i), uint64(replicates.First+i))
	}
	return checkpoints, nil
}

type probeBatch struct {
	fault       bool
	checkpoints family.Records
	// removed holds each network's three lists. They outlast Load, to expose a false Deepens.
	removed [][3][]uint32
}

func (b *probeBatch) Load(_ family.Span, checkpoints family.Records) { b.checkpoints = checkpoints }

func (*probeBatch) Exhibit() []results.Recall { return []results.Recall{{Label: "probe"}} }

func (b *probeBatch) Scene() *results.Scene {
	return &results.Scene{Caption: fmt.Sprint("replicate ", b.replicate(0))}
}

func (*probeBatch) Export(int) []dataset.Array { return nil }

func (b *probeBatch) replicate(index int) uint64 {
	return binary.LittleEndian.Uint64(b.checkpoints.At(index))
}

func (b *probeBatch) Weights(network int) []float32 {
	weights := make([]float32, probeSynapses)
	for i := range weights {
		weights[i] = float32((i*(1+network%probeNetworks)+int(b.replicate(network/probeNetworks)))%7 - 3)
	}
	return weights
}

func (b *probeBatch) Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error {
	for len(b.removed) < len(lesions) {
		b.removed = append(b.removed, [3][]uint32{})
	}
	for i := range len(lesions) / probeNetworks {
		if lesions[i*probeNetworks] == nil {
			continue
		}
		hash := fingerprint(b.replicate(i))
		if treatment != nil {
			hash.add(uint64(treatment.Epochs))
		}
		for network := i * probeNetworks; network < (i+1)*probeNetworks; network++ {
			b.suffer(network, lesions[network], &hash)
		}
		row := []float64{float64(hash>>11) / (1 << 53), float64(hash >> 11 & 1), float64(b.replicate(i))}
		if b.fault {
			row[0] = math.NaN()
		}
		copy(scores[i*len(row):], row)
	}
	return ctx.Err()
}

// suffer trusts Deepens as a real family would, and takes only the additions.
func (b *probeBatch) suffer(network int, lesion *damage.Lesion, hash *fingerprint) {
	for l, list := range [][]uint32{lesion.Cut, lesion.CutOneWay, lesion.Lost} {
		removed := &b.removed[network][l]
		if !lesion.Deepens {
			*removed = nil
		}
		*removed = append(*removed, list[len(*removed):]...)
		hash.add(uint64(len(*removed)))
		for _, element := range *removed {
			hash.add(uint64(element))
		}
	}
	for _, synapse := range lesion.Redrawn {
		hash.add(uint64(synapse))
	}
	for _, factor := range slices.Concat([]float64{lesion.Scale, lesion.Boost, lesion.Sensitivity}, lesion.Factors, lesion.Draws) {
		hash.add(math.Float64bits(factor))
	}
}

type fingerprint uint64

func (f *fingerprint) add(word uint64) {
	*f = (*f ^ *f>>29 + fingerprint(word) + 1) * 0x9e3779b97f4a7c15
}
