package damage_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/repair"
	"github.com/lesionlab/lesionlab/models/settings"
)

// row is five neurons at x = -2 to 2. Network 1 is the mirror image of network 0.
type row struct{}

var (
	rowEnds   = [][2]int{{0, 1}, {1, 0}, {1, 2}, {1, 3}, {2, 1}, {3, 4}, {4, 3}, {-1, 0}}
	rowLayout = damage.Layout{
		Synapses: 8, Neurons: 5, Genes: []string{"APP", "Aβ", "M1/M3"},
		Anatomy: &damage.Anatomy{
			Positions: [][3]float32{{-2, 0, 0}, {-1, 0, 0}, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}},
			Regions:   []int{0, 0, -1, 1, 1}, RegionNames: []string{"Hippocampus", "Insula", "Pons"}, Signed: true,
		},
	}
)

func (row) Weights(int) []float32 { return []float32{8, -7, -6, -5, 4, 3, 2, 1} }

func (row) Inhibitory(network int) []bool {
	return []bool{false, network == 0, false, network == 1, false}
}

func (row) EachSynapse(network int, visit func(synapse, from, to int)) {
	for synapse, ends := range rowEnds {
		for i, neuron := range ends {
			if network == 1 && neuron >= 0 {
				ends[i] = 4 - neuron
			}
		}
		visit(synapse, ends[0], ends[1])
	}
}

func parseEntry(text string, layout damage.Layout) (*damage.Entry, error) {
	document, err := settings.Parse("study.yaml", []byte("{"+text+"}"))
	if err != nil {
		return nil, err
	}
	entry := &damage.Entry{}
	if err := document.Decode("", entry); err != nil {
		return nil, err
	}
	if err := entry.Resolve(); err != nil {
		return nil, err
	}
	return entry, entry.Check(layout)
}

func rowCourse(t *testing.T, text string) (*damage.Entry, *damage.Course) {
	t.Helper()
	entry, err := parseEntry(text, rowLayout)
	expect.Must(t, err)
	course := damage.NewCourse(entry, rowLayout)
	startRow(course, 0, 0)
	return entry, course
}

func startRow(course *damage.Course, network, replicate int) {
	course.Start(damage.Subject{Among: row{}, Network: network, Source: random.Replicate(1, replicate)})
}

func TestPlacesSelectTheirElementsInEachNetwork(t *testing.T) {
	for text, want := range map[string][2][]uint32{
		"neuron-loss, hemisphere: left":                       {{0, 1}, {0, 1}},
		"neuron-loss, sphere: {centre: [1, 0, 0], radius: 1}": {{2, 3, 4}, {2, 3, 4}},
		"neuron-loss, regions: [insula, HIPPOCAMPUS]":         {{0, 1, 3, 4}, {0, 1, 3, 4}},
		"neuron-loss, only: inhibitory":                       {{1}, {3}},
		"neuron-loss, only: excitatory, hemisphere: right":    {{3, 4}, {4}},
		"prune, hemisphere: right":                            {{3, 5, 6}, {0, 1, 4, 7}},
		"prune, only: inhibitory":                             {{1, 2, 3}, {1, 2, 3}},
		"prune, only: excitatory, regions: Hippocampus":       {{0, 4, 7}, {5, 6}},
		"prune, hemisphere: right, order: weakest":            {{3, 5, 6}, {0, 1, 4, 7}},
	} {
		_, course := rowCourse(t, "levels: 1, kind: "+text)
		for _, network := range []int{0, 1, 0} {
			startRow(course, network, 0)
			half := removed(course.At(0.5))
			whole := removed(course.At(1))
			if !slices.Equal(slices.Sorted(slices.Values(whole)), want[network]) || !slices.Equal(half, whole[:(len(whole)+1)/2]) {
				t.Errorf("%s removes %v and then %v from network %d, want half and then all of %v", text, half, whole, network, want[network])
			}
		}
	}
}

func TestOrdersHoldWithinAPlace(t *testing.T) {
	_, course := rowCourse(t, "kind: prune, order: weakest, hemisphere: left, levels: 1")
	if got := course.At(1).Cut; !slices.Equal(got, []uint32{7, 4, 1, 0}) {
		t.Errorf("weakest first gives %v", got)
	}
	_, course = rowCourse(t, "kind: neuron-loss, order: hubs, levels: 1")
	seconds := map[uint32]bool{}
	for replicate := range 20 {
		startRow(course, 0, replicate)
		lost := course.At(1).Lost // the neurons have 3, 5, 2, 3 and 2 links
		if seconds[lost[1]] = true; lost[0] != 1 || lost[1]+lost[2] != 3 {
			t.Fatalf("hubs first gives %v", lost)
		}
	}
	if len(seconds) != 2 {
		t.Errorf("ties always fall the same way: %v", seconds)
	}
	if startRow(course, 1, 0); course.At(0.2).Lost[0] != 3 {
		t.Error("the mirrored network kept its hub")
	}
}

func TestScalingStaysWithinItsPlace(t *testing.T) {
	for _, text := range []string{"kind: scramble, levels: 0.3", "kind: decay, levels: 0.999"} {
		entry, course := rowCourse(t, text+", hemisphere: right, steps: 600")
		lesion := course.At(entry.Levels[0])
		for synapse, factor := range lesion.Factors {
			want, inside := 1.0, rowEnds[synapse][1] > 2
			if inside && entry.Kind == damage.Decay {
				want = math.Pow(0.999, 600)
			}
			if same := math.Abs(factor*lesion.Scale-want) < 1e-12; same == (inside && entry.Kind == damage.Scramble) {
				t.Errorf("%s multiplies synapse %d by %g", text, synapse, factor*lesion.Scale)
			}
		}
	}
}

func TestCompensationCountsWhatSurvivorsLost(t *testing.T) {
	for text, want := range map[string]float64{
		"kind: neuron-loss, hemisphere: right, levels: 1": 1, // nothing runs from right to left
		"kind: neuron-loss, hemisphere: left, levels: 1":  2,
		"kind: prune, hemisphere: right, levels: 1":       8.0 / 5,
		"kind: decay, hemisphere: left, levels: 0.5":      8.0 / 6,
		// Synapses onto dead neurons are no loss to the living.
		"kind: neuron-loss, hemisphere: right, levels: 1, with: [{kind: prune, hemisphere: right, levels: 1}]": 1,
	} {
		entry, course := rowCourse(t, text)
		expect.Near(t, text, new(repair.Mender).Compensate(&repair.Entry{}, course.At(entry.Levels[0]), rowLayout).Boost, want, 1e-12)
	}
}

func TestPlacesAreNamedAndDescribed(t *testing.T) {
	entry, _ := rowCourse(t, "kind: prune, levels: 1, sphere: {centre: [-1, 0, 0.5], radius: 2}, regions: [Hippocampus, Insula], only: inhibitory")
	if want := "prune(sphere=2 around [-1 0 0.5],regions=[Hippocampus Insula],only=inhibitory)"; entry.Name != want || entry.IsPlain() {
		t.Errorf("the name is %s, want %s", entry.Name, want)
	}
	if methods := entry.Describe().Methods; !strings.Contains(methods, "confined to the inhibitory synapses onto neurons within 2 of (-1, 0, 0.5) and in Hippocampus or Insula.") {
		t.Error(methods)
	}
}

func TestPlacesThatCannotHaveAnEffectAreRefused(t *testing.T) {
	for text, phrase := range map[string]string{
		"neuron-loss, sphere: {centre: [9, 9, 9], radius: 1}": "holds no neuron; they lie within x -2 to 2",
		"neuron-loss, sphere: {centre: [9, 9], radius: 1}":    "sphere.centre: give three numbers",
		"neuron-loss, regions: [Insula, hipocampus]":          `regions.1: "hipocampus" is not a region of the atlas; did you mean "Hippocampus"?`,
		"neuron-loss, regions: Pons":                          "no neuron lies in Pons",
		"prune, regions: Insula, hemisphere: left":            "all of these places",
		"neuron-loss, hemisphere: left":                       "removes none of the 2 neurons there",
		"prune, order: hubs":                                  "goes with neuron-loss",
		"neuron-loss, order: weakest":                         "goes with prune",
		"sensitivity, hemisphere: left":                       "does not apply",
	} {
		_, err := parseEntry("levels: 0.2, kind: "+text, rowLayout)
		expect.Refused(t, err, phrase)
	}
	for text, phrase := range map[string]string{
		"sphere: {centre: [0, 0, 0], radius: 1}": "no positions", "hemisphere: left": "no positions",
		"regions: Insula": "no atlas", "only: inhibitory": "not divided", "order: hubs": "no hubs",
	} {
		_, err := parseEntry("levels: 1, kind: neuron-loss, "+text, damage.Layout{Synapses: 8, Neurons: 5})
		expect.Refused(t, err, phrase)
	}
	oneSided := damage.Layout{Synapses: 1, Neurons: 2, Anatomy: &damage.Anatomy{Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}}}}
	_, err := parseEntry("levels: 1, kind: neuron-loss, hemisphere: right", oneSided)
	expect.Refused(t, err, "no two sides")
}
