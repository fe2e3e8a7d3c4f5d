package deploy

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/novelty"
	"github.com/lesionlab/lesionlab/models/study"
)

// Measurer returns the traits of the stored signal with a digest.
type Measurer func(ctx context.Context, signal string) (*novelty.Traits, error)

// fewestToRecognise is the least number of features by which a row can be told from all others.
const fewestToRecognise = 4

// Train returns the final model of one of a plan's Finals, given its prepared inputs and the
// checkpoint of replicate 0.
func Train(ctx context.Context, arm *study.Arm, inputs []*dataset.Table, checkpoint []byte, measure Measurer) (*Model, error) {
	final, err := arm.Design.(family.Deployer).TrainFinal(ctx, arm.Built, arm.Seed, checkpoint)
	if err != nil {
		return nil, err
	}
	cases := arm.Cases()
	everyone := cases.Everyone()
	m := &Model{
		Format: format, Version: version, Notice: Notice, Revisions: Revisions(arm.Variant, cases.Recorded != nil),
		Schema: cases.Schema(final.UsesCovariates), Cases: len(everyone), Inputs: make([][]byte, len(inputs)),
	}
	for i, input := range arm.Design.Inputs() {
		if !strings.HasPrefix(input.Key, "task.data") {
			if m.Inputs[i], err = inputs[i].Encode(); err != nil {
				return nil, err
			}
		}
	}
	if cases.Recorded != nil {
		bare := *cases.Recorded
		bare.Recordings, bare.Cases, bare.Outcomes, m.Cohort = nil, nil, nil, &bare
	}
	for _, row := range everyone {
		m.Seen = append(m.Seen, fingerprint(cases, row))
	}
	slices.Sort(m.Seen)
	// Where the rows of a table often coincide, a match does not show that it is the same case.
	if m.Seen = slices.Compact(m.Seen); cases.Recorded == nil && (len(m.Schema.Features) < fewestToRecognise || 100*len(m.Seen) < 99*len(everyone)) {
		m.Seen = nil
	}
	// A person's other cases would make each look more ordinary than a stranger does.
	if apart := cases.OnePerPerson(everyone); len(apart) >= novelty.FewestCases {
		everyone = apart
	}
	m.Novelty = novelty.Fit(final.Features, everyone, scalesOf(cases))
	if m.Signals, err = fitSignals(ctx, cases, everyone, measure); err != nil {
		return nil, err
	}
	if m.State, err = json.Marshal(final.State); err != nil {
		return nil, err
	}
	m.Study, err = studyOf(arm.Variant)
	return m, err
}

func fitSignals(ctx context.Context, cases *classify.Cases, rows []int, measure Measurer) (*novelty.Signals, error) {
	if cases.Standardises() || cases.Recorded.HasImages() {
		return nil, nil
	}
	var signals []string
	for _, row := range rows {
		signals = append(signals, cases.Recorded.Recordings[cases.Recorded.Cases[row].Recording].Signal)
	}
	slices.Sort(signals) // digests are in no order that matters, so the first are a fair sample
	signals = slices.Compact(signals)
	var all []*novelty.Traits
	for _, signal := range signals[:min(len(signals), novelty.MostRecordings)] {
		traits, err := measure(ctx, signal)
		if err != nil {
			return nil, err
		}
		all = append(all, traits)
	}
	return novelty.FitSignals(all), nil
}

// scalesOf returns each case's amplitude, or nil if its features come from no recording.
func scalesOf(cases *classify.Cases) (scales []float64) {
	for row := 0; !cases.Standardises() && row < cases.Rows(); row++ {
		scales = append(scales, cases.Recorded.Outcomes[cases.Recorded.Cases[row].Recording].Scale)
	}
	return scales
}

// fingerprint digests the samples of a case's recording, or its row's features.
func fingerprint(cases *classify.Cases, row int) string {
	if c := cases.Recorded; c != nil {
		return c.Recordings[c.Cases[row].Recording].Signal[:16]
	}
	var values []byte
	for _, feature := range cases.Features {
		if values = append(values, ','); !math.IsNaN(feature.Values[row]) {
			values = binary.LittleEndian.AppendUint64(values, math.Float64bits(feature.Values[row]))
		}
	}
	sum := sha256.Sum256(values)
	return hex.EncodeToString(sum[:8])
}

// studyOf keeps a variant's model and task, without the paths of its cases, which may name people.
func studyOf(v *study.Variant) ([]byte, error) {
	encoded, err := json.Marshal(v.Task)
	if err != nil {
		return nil, err
	}
	var task, data map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &task); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(task["data"], &data); err != nil {
		return nil, err
	}
	for _, key := range []string{"table", "cohort", "test"} {
		if data[key] != nil {
			data[key] = json.RawMessage(`"withheld"`)
		}
	}
	if task["data"], err = json.Marshal(data); err != nil {
		return nil, err
	}
	kept := &study.Variant{Role: study.Role{Name: v.Name}, Inputs: v.Inputs, Settings: study.Settings{Seed: v.Seed, Replicates: 1, Model: v.Model, Task: task}}
	return json.Marshal(study.Study{Name: "model", Variants: []*study.Variant{kept}})
}
