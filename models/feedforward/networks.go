package feedforward

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// batch is the family's workspace. It holds a replicate in each lane of its pack, and the
// networks of a replicate pass through that lane in turn.
type batch struct {
	*model
	seed    uint64
	pack    *pack
	teacher *teacher
	// checkpoints and latest hold records: of the healthy networks, and of the last evaluation.
	checkpoints, latest []float32
	members             []member
	// tests holds, for each network of a replicate, the test inputs of every lane.
	tests []stimuli
	// tallies or predictions, as the task needs, has an item for each replicate.
	tallies       []tally
	predictions   [][]float64
	probabilities []float64
}

// member is one network of the batch.
type member struct {
	healthy, latest record
	source          random.Source
	share
	tested examples
}

func (m *model) Open(seed uint64) family.Networks {
	b := &batch{model: m, seed: seed, pack: newPack(&m.architecture, m.lanes), tests: make([]stimuli, m.networks)}
	b.checkpoints = make([]float32, m.lanes*m.networks*m.recordLength())
	b.latest, b.tallies = slices.Clone(b.checkpoints), make([]tally, m.lanes)
	b.probabilities = make([]float64, len(m.material.classes.Names))
	if m.cohort != nil {
		for range m.lanes {
			b.predictions = append(b.predictions, make([]float64, m.cohort.Width()))
		}
	}
	return b
}

func (b *batch) Load(replicates family.Span, checkpoints family.Records) {
	b.members = b.members[:0]
	length := b.networks * b.recordLength()
	for i := range replicates.Len() {
		// There is a single checkpoint for all when the network is imported.
		if _, err := binary.Decode(checkpoints.At(i%checkpoints.Len()), binary.LittleEndian, b.checkpoints[i*length:][:length]); err != nil {
			panic("feedforward: a checkpoint is from another model")
		}
		source := random.Replicate(b.seed, replicates.First+i)
		for part, s := range b.material.draw(source) {
			network := len(b.members)
			b.members = append(b.members, member{b.recordAt(b.checkpoints, network), b.recordAt(b.latest, network), source.Part(part), s, s.test()})
		}
	}
	copy(b.latest, b.checkpoints)
	for part := range b.tests {
		var inputs []kernel.Grid
		for network := part; network < len(b.members); network += b.networks {
			inputs = append(inputs, b.members[network].tested.inputs)
		}
		b.tests[part] = b.pack.stimuliOf(inputs, inputs[0].Rows)
	}
}

func (b *batch) Weights(network int) []float32 { return b.members[network].healthy.parameters }

func (b *batch) Evaluate(ctx context.Context, lesions []*damage.Lesion, treatment *repair.Entry, scores []float64) error {
	var wanted [kernel.Lanes]int
	replicates := wanted[:0]
	for network, lesion := range lesions {
		if lesion == nil {
			continue
		}
		member := &b.members[network]
		*member.latest.reached = *member.healthy.reached
		b.suffer(member.latest.parameters, member.healthy.parameters, lesion)
		if network%b.networks == 0 {
			replicates = append(replicates, network/b.networks)
		}
	}
	if len(replicates) == 0 {
		return nil
	}
	if treatment != nil {
		if err := b.retrain(ctx, lesions, treatment); err != nil {
			return err
		}
	}
	b.score(replicates, scores)
	return ctx.Err()
}

func (b *batch) Exhibit() []results.Recall { return nil }

// Learning averages the curves of a replicate's networks.
func (b *batch) Learning(replicate int) []float64 {
	curve := make([]float64, len(b.healthy.curve))
	for _, member := range b.members[replicate*b.networks:][:b.networks] {
		for i, value := range member.healthy.curve {
			curve[i] += float64(value) / float64(b.networks)
		}
	}
	return curve
}

func (b *batch) Predictions(replicate int) []float64 { return slices.Clone(b.predictions[replicate]) }
