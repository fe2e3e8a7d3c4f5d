package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/delimited"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/internal/synthetic"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
)

// carryOver is how far another site's habits may move the probability from a minute of EEG. It was
// fixed before any was measured, at half the standard error of a proportion among 25 people.
const carryOver = 0.05

const wirings = 5 // the study's replicates

const carryOverStudy = `
replicates: 5
model: {kind: reservoir}
task: {kind: classify, data: {cohort: home.csv, label: group, test: away.csv}, split: {permutations: 0}}
`

type participant struct {
	group string
	*recording.Memory
}

// A habit is a way in which a site's files differ. Those that leave the samples alone allow no change.
type habit struct {
	name, format string
	tolerance    float64
	change       func(l lab, m *recording.Memory)
}

var habits = []habit{
	{"reordered and renamed", "edf", 0, func(_ lab, m *recording.Memory) {
		for i := range m.Head.Channels {
			name := strings.ToUpper(recording.Canonical(m.Head.Channels[i].Name))
			m.Head.Channels[i].Name = "EEG " + strings.NewReplacer("T7", "T3", "P8", "T6").Replace(name) + "-LE"
		}
		slices.Reverse(m.Head.Channels)
		slices.Reverse(m.Samples)
	}},
	{"referred to Cz", "edf", carryOver, func(l lab, m *recording.Memory) {
		cz, err := m.Head.Find("Cz")
		l.must(err)
		reference := slices.Clone(m.Samples[cz])
		mapSamples(m, func(i int, value float32) float32 { return value - reference[i] })
	}},
	{"rescaled", "edf", carryOver, func(_ lab, m *recording.Memory) {
		mapSamples(m, func(_ int, value float32) float32 { return 3.7*value + 250 })
	}},
	{"at 95 Hz", "edf", carryOver, conformedTo(prepare.Settings{Rate: 95})},
	{"at 250 Hz", "edf", carryOver, conformedTo(prepare.Settings{Rate: 250})},
	{"at 256 Hz", "edf", carryOver, conformedTo(prepare.Settings{Rate: 256})},
	{"as BrainVision", "vhdr", carryOver, func(lab, *recording.Memory) {}},
	{"as text", "csv", carryOver, func(lab, *recording.Memory) {}},
}

func mapSamples(m *recording.Memory, change func(i int, value float32) float32) {
	for _, samples := range m.Samples {
		for i, value := range samples {
			samples[i] = change(i, value)
		}
	}
}

func conformedTo(s prepare.Settings) func(lab, *recording.Memory) {
	return func(l lab, m *recording.Memory) {
		view, err := prepare.Conform(m, m.Head.All(), &s)
		l.must(err)
		conformed, err := recording.Load(view)
		l.must(err)
		*m = *conformed
	}
}

// writeSite saves a copy of each person's recording in a site's habit, and a manifest of them.
func (l lab) writeSite(site string, people []participant, h habit) {
	manifest := "path,subject,group,rate_hz\n"
	for i, person := range people {
		m, err := recording.Load(person.Memory)
		l.must(err)
		m.Head.Channels = slices.Clone(m.Head.Channels)
		if h.change != nil {
			h.change(l, m)
		}
		name := fmt.Sprintf("%s%d", site, i)
		switch h.format {
		case "vhdr":
			l.writeBrainVision(name, m)
		case "csv":
			l.writeRows(name+".csv", m)
		default:
			l.writeEDF(name+".edf", m)
		}
		manifest += fmt.Sprintf("%s.%s,%[1]s,%[3]s,%g\n", name, h.format, person.group, m.Head.Channels[0].Rate)
	}
	l.write(site+".csv", manifest)
}

func (l lab) writeBrainVision(name string, m *recording.Memory) {
	header := fmt.Sprintf("Brain Vision Data Exchange Header File Version 1.0\n[Common Infos]\nDataFile=%s.eeg\nDataFormat=BINARY\nDataOrientation=VECTORIZED\n"+
		"NumberOfChannels=%d\nSamplingInterval=%v\n[Binary Infos]\nBinaryFormat=IEEE_FLOAT_32\n[Channel Infos]\n", name, len(m.Samples), 1e6/m.Head.Channels[0].Rate)
	var data []byte
	for i, channel := range m.Head.Channels {
		header, data = header+fmt.Sprintf("Ch%d=%s,,1,uV\n", i+1, channel.Name), recording.AppendFloats(data, m.Samples[i])
	}
	l.write(name+".vhdr", header)
	l.write(name+".eeg", string(data))
}

func (l lab) writeRows(name string, m *recording.Memory) {
	var text []byte
	for _, channel := range m.Head.Channels {
		text = append(text, channel.Name+","...)
	}
	for i := range m.Samples[0] {
		text[len(text)-1] = '\n'
		for _, samples := range m.Samples {
			text = append(strconv.AppendFloat(text, float64(samples[i]), 'f', 2, 32), ',')
		}
	}
	l.write(name, string(text[:len(text)-1]))
}

// externalScores runs the study, and returns each test subject's probability of a class under each model.
func (l lab) externalScores(class string) (scores map[string][]float64, accuracy float64) {
	l.Helper()
	got := l.run("study.yaml")
	scores = map[string][]float64{}
	for _, row := range l.predictions(got, map[string]string{}) {
		p, err := strconv.ParseFloat(row["score_"+class], 64)
		if err != nil || !(p >= 0 && p <= 1) || !strings.HasPrefix(row["subject"], "away") {
			l.Fatalf("not a test subject's probability: %v", row)
		}
		scores[row["variant"]] = append(scores[row["variant"]], p)
	}
	return scores, l.estimate(got, healthy("main"), "balanced_accuracy")
}

func wantCarryOver(t *testing.T, home, away []participant) {
	l, plain := emptyLab(t), habit{format: "edf"}
	l.write("study.yaml", carryOverStudy)
	l.writeSite("home", home, plain)
	l.writeSite("away", away, plain)
	want, accuracy := l.externalScores(home[0].group)
	if t.Logf("balanced accuracy %.3f", accuracy); len(want["main"]) != wirings*len(away) || slices.Max(want["main"])-slices.Min(want["main"]) < 6*carryOver {
		t.Fatalf("%d people get the probabilities %v, which are too alike to show a change", len(away), want["main"])
	}
	for _, h := range habits {
		l.writeSite("away", away, h)
		got, _ := l.externalScores(home[0].group)
		for variant, scores := range want {
			largest, crossed := 0.0, 0
			for i, p := range scores {
				if largest = max(largest, math.Abs(got[variant][i]-p)); got[variant][i] > 0.5 != (p > 0.5) {
					crossed++
				}
			}
			if t.Logf("%s, %s: largest change %.4f, %d decisions changed", h.name, variant, largest, crossed); largest > h.tolerance {
				t.Errorf("%s, a probability of %s changes by %.4f, and may by %g", h.name, variant, largest, h.tolerance)
			}
		}
	}
	l.writeSite("away", away, habit{format: "edf", change: conformedTo(prepare.Settings{FirstSeconds: 8})})
	short, accuracy := l.externalScores(home[0].group)
	if t.Logf("from 8 s, balanced accuracy %.3f", accuracy); len(short["main"]) != wirings*len(away) || accuracy <= 0.5 {
		t.Errorf("recordings of 8 s get the probabilities %v, and balanced accuracy %g", short["main"], accuracy)
	}
}

func TestPredictionsCarryOverToAnotherSite(t *testing.T) {
	t.Parallel()
	var people []participant
	for i := range 24 {
		person := synthetic.Person{Seed: uint64(i), Slowing: 0.5 * float64(i%2)}
		people = append(people, participant{[]string{"typical", "slowed"}[i%2], person.Rest(0, synthetic.Electrodes, 200, 60)})
	}
	wantCarryOver(t, people[:16], people[16:])
}

func TestReferencePredictionsCarryOverToAnotherSite(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(filepath.Dir(referenceStudy(t, "alzheimers-eeg.yaml")), "..", "data", "labelled", "ds004504-edf")
	l, sites := emptyLab(t), [2][]participant{}
	for i := range 65 { // the first 36 have Alzheimer's disease, and the next 29 are controls
		reader, err := recordings.Open(files.Local(fmt.Sprintf("%s/sub-%03d/eeg/sub-%03[2]d_task-eyesclosed_eeg.edf", folder, i+1)), delimited.Options{})
		l.must(err)
		m, err := recording.Load(reader)
		l.must(err)
		l.must(reader.Close())
		sites[i%3/2] = append(sites[i%3/2], participant{[]string{"A", "C"}[i/36], m})
	}
	wantCarryOver(t, sites[0], sites[1])
}
