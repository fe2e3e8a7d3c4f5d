package family_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/results"
)

// square has four synapses, from two inputs to two neurons, and a bias. It scores its sensitivity.
func square() family.Plain {
	return family.Plain{
		Metrics: []results.Metric{{Name: "sensitivity", Headline: true}},
		Layout:  damage.Layout{Synapses: 4, Biases: 1, Neurons: 2},
		Ends:    func(synapse int) (from, to int) { return -1, synapse % 2 },
		Train:   func(n *family.Network) { copy(n.Weights, []float32{1, 2, 3, 4, 5}) },
		Retrain: func(n *family.Network) { copy(n.Weights, []float32{9, 9, 9, 9, 9}) },
		Score:   func(n *family.Network, scores []float64) { scores[0] = n.Sensitivity },
	}
}

func loaded(t *testing.T, plain family.Plain, replicate int) family.Networks {
	t.Helper()
	model, err := plain.Model()
	if err != nil {
		t.Fatal(err)
	}
	checkpoints, err := model.Train(t.Context(), 7, family.Span{End: replicate + 1}, family.Snapshots{})
	if err != nil {
		t.Fatal(err)
	}
	networks := model.Open(7)
	networks.Load(family.Span{First: replicate, End: replicate + 1}, checkpoints.Slice(replicate, replicate+1))
	return networks
}

func TestAPlainModelSuffersEachLesionAfresh(t *testing.T) {
	networks := loaded(t, square(), 0)
	for _, c := range []struct {
		name      string
		harm      func(*damage.Lesion)
		treatment *repair.Entry
		want      []float32
	}{
		{"cut", func(l *damage.Lesion) { l.Cut = []uint32{2} }, nil, []float32{1, 2, 0, 4, 5}},
		{"lost", func(l *damage.Lesion) { l.Lost = []uint32{1} }, nil, []float32{1, 0, 3, 0, 5}},
		{"retrained", func(l *damage.Lesion) { l.Cut = []uint32{0} }, &repair.Entry{Kind: repair.Retrain}, []float32{0, 9, 9, 9, 9}},
		{"redrawn", func(l *damage.Lesion) { l.Redrawn, l.Draws, l.Scale = []uint32{0}, []float64{0.99}, 2 }, nil, []float32{8, 4, 6, 8, 10}},
		{"boosted", func(l *damage.Lesion) { l.Boost, l.Factors = 2, []float64{1, 0.5, 1, 1, 3} }, nil, []float32{2, 2, 6, 8, 15}},
		{"dulled", func(l *damage.Lesion) { l.Sensitivity = 0.5 }, nil, []float32{1, 2, 3, 4, 5}},
	} {
		lesion, scores := damage.None(), []float64{-1}
		c.harm(lesion)
		if err := networks.Evaluate(t.Context(), []*damage.Lesion{lesion}, c.treatment, scores); err != nil {
			t.Fatal(err)
		}
		if got := networks.Export(0)[0].Values; !slices.Equal(got, c.want) || scores[0] != lesion.Sensitivity {
			t.Errorf("%s: weights %v and score %v, want %v and %v", c.name, got, scores[0], c.want, lesion.Sensitivity)
		}
	}
}

func TestAPlainReplicateKeepsItsSource(t *testing.T) {
	plain := square()
	plain.Train = func(n *family.Network) { n.Weights[0] = float32(n.Source % 1e6) }
	plain.Score = func(n *family.Network, scores []float64) { scores[0] = float64(n.Source % 1e6) }
	networks, scores, want := loaded(t, plain, 2), []float64{0}, float64(random.Replicate(7, 2)%1e6)
	err := networks.Evaluate(t.Context(), []*damage.Lesion{damage.None()}, nil, scores)
	if trained := float64(networks.Weights(0)[0]); err != nil || trained != want || scores[0] != want {
		t.Errorf("trained with %v and scored with %v (%v), want %v", trained, scores[0], err, want)
	}
}

func TestAnIncompleteFamilyIsToldWhatItLacks(t *testing.T) {
	for want, spoil := range map[string]func(*family.Plain){
		"Score":    func(p *family.Plain) { p.Score = nil },
		"Ends":     func(p *family.Plain) { p.Ends = nil },
		"paired":   func(p *family.Plain) { p.Layout.Paired = true },
		"Headline": func(p *family.Plain) { p.Metrics[0].Headline = false },
		"retrain":  func(p *family.Plain) { p.Retrain = nil },
	} {
		plain := square()
		spoil(&plain)
		model, err := plain.Model()
		if err == nil {
			err = new(model.Profile()).Check()
		}
		if err == nil {
			_, err = model.DescribeRepair(&repair.Entry{Kind: repair.Retrain})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a complaint about %s", err, want)
		}
	}
	for _, profile := range []family.Profile{{Batch: 1}, {Networks: 1}, {Networks: 1, Batch: 3}} {
		if profile.Metrics = square().Metrics; profile.Check() == nil {
			t.Errorf("%d networks in batches of %d were accepted", profile.Networks, profile.Batch)
		}
	}
}
