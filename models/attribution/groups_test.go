package attribution_test

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/analysis"
	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/results"
)

// planted returns 40 people, in half of whom the 8-13 Hz lines of O1 and O2 spike more often.
func planted(t *testing.T, form string) *dataset.Table {
	const people, steps = 40, 200
	c := &cohort.Cohort{Classes: []string{"a", "b"}, Form: form, Steps: steps, SecondsPerStep: 0.01}
	for name := range strings.FieldsSeq("F3 F4 T7 Cz P4 O1 O2") {
		c.Channels = append(c.Channels, cohort.Channel{Name: name})
	}
	expect.Must(t, cmp.Or(c.Preprocess.Resolve(c.Cutting, len(c.Channels)), c.Encoder.Resolve(encode.StepForward)))
	for i := range people {
		c.Recordings = append(c.Recordings, cohort.Recording{Subject: i, Class: i % 2})
		c.Cases = append(c.Cases, cohort.Case{Recording: i, Count: 1, Class: i % 2})
	}
	c.Spikes = func(_ context.Context, person int, visit func(int, encode.Trains) error) error {
		trains, stream := encode.NewTrains(c.Lines(), steps), random.Replicate(1, person).Stream(random.For("planted"))
		for line := range c.Lines() {
			rate := 0.1
			if channel, band, _ := c.Line(line); person%2 == 1 && channel >= 5 && band == "8-13 Hz" {
				rate = 0.25
			}
			for step := range steps {
				if stream.Float64() < rate {
					trains.Set(step, line)
				}
			}
		}
		return visit(0, trains)
	}
	if form == cohort.Trains {
		return &dataset.Table{Cohort: c}
	}
	counts := make([]float32, people*c.Lines())
	for person := range people {
		expect.Must(t, c.CountSpikes(t.Context(), person, person, counts))
	}
	return &dataset.Table{Cohort: c, Arrays: []dataset.Array{{Values: counts}}}
}

func TestShapleyValuesOfGroupsFindAPlantedEffect(t *testing.T) {
	for form, model := range map[string]string{cohort.SpikeCounts: "{kind: classical, features: spike-counts}", cohort.Trains: "{kind: reservoir}"} {
		parsed, err := studytest.Study{Text: "model: " + model + "\ntask: {kind: classify, data: {cohort: c, label: group}, split: {permutations: 0}}"}.Parse()
		expect.Must(t, err)
		built, err := parsed.Variants[0].Design.Build([]*dataset.Table{planted(t, form)})
		expect.Must(t, err)
		profile, first := built.Profile(), family.Span{End: 1}
		checkpoints, err := built.Train(t.Context(), 1, first, family.Snapshots{})
		expect.Must(t, err)
		subjects := attribution.Subjects{Networks: built.Open(1), Profile: &profile, Seed: 1, Replicates: first}
		subjects.Networks.Load(first, checkpoints)
		for kind, want := range map[string][]string{family.Channels: {"O1", "O2"}, family.Bands: {"8-13 Hz"}, family.Regions: {"left occipital", "right occipital"}} {
			if kind == family.Regions && form == cohort.Trains { // spikes spread to the neurons between O1 and O2
				want = []string{"left occipital", "midline", "right occipital"}
			}
			request := attribution.NewRequest(attribution.Shapley, kind, 8)
			computed, err := attribution.Compute(t.Context(), subjects, request)
			expect.Must(t, cmp.Or(request.Check(&profile), err))
			values, sum := computed[0].Values, 0.0
			var top []string
			for i, site := range request.Grouping(&profile).Sites {
				if sum += values[i]; values[i] >= slices.Sorted(slices.Values(values))[len(values)-len(want)] {
					top = append(top, site.Name)
				}
			}
			if slices.Sort(top); !slices.Equal(top, want) || !strings.HasSuffix(profile.Metrics[request.Metric(&profile)].Name, "auc") {
				t.Errorf("%s: the top %s are %v of %.2f, want %v by AUC", model, kind, top, values, want)
			}
			expect.Near(t, "the sum", sum, computed[0].Intact-computed[0].Empty, 1e-12)
		}
		expect.Refused(t, attribution.NewRequest(attribution.Saliency, family.Bands, 0).Check(&profile), "saliency does not apply to bands")
	}
	expect.Refused(t, attribution.NewRequest(attribution.Shapley, family.Channels, 0).Check(&family.Profile{}), "no channels to rank")
}

func TestGroupsAreAveragedOverReplicatesAndNeuronsAreNot(t *testing.T) {
	var all []results.Attribution
	for _, groups := range []int{1, 0} {
		for replicate, value := range []float64{1, 3} {
			all = append(all, results.Attribution{Replicate: replicate, Replicates: groups, Contributions: []results.Contribution{{Value: value}}})
		}
	}
	var got []float64
	for _, shown := range analysis.ShownAttributions(all) {
		got = append(got, float64(shown.Replicates), shown.Contributions[0].Value, shown.Contributions[0].StandardError)
	}
	expect.AllNear(t, "replicates, value and standard error", got, []float64{2, 2, 1, 0, 1, 0}, 0)
}
