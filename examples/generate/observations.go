package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/models/trial"
	"github.com/lesionlab/lesionlab/worker"
)

// subjects has a network for each entry, from another seed than prognosis.yaml's. The names give
// the true damage away, so that the estimates can be judged.
const subjects = `
seed: 7
model: {kind: feedforward, hidden: [12], rule: backprop, rate: 0.5, epochs: 10001}
task: {kind: parity, bits: 5}
damage:
  - {name: scramble-0.07, kind: scramble, levels: [0.07], steps: 100}
  - {name: decay-0.994, kind: decay, levels: [0.994], steps: 100}
  - {name: onset-60, kind: ageing, sigma: 0.02, growth: 0.0002, onset: 60, levels: [0.003], steps: 120}
  - {name: healthy, kind: scramble, levels: [0.001], steps: 100}
`

func writeObservations() {
	const samplesBetweenVisits = 10
	parsed, err := study.Parse(study.Source{Text: []byte(subjects)}, worker.Families())
	check(err)
	variant := parsed.Variants[0]
	model, err := variant.Design.Build(nil)
	check(err)
	profile, table := model.Profile(), []byte("subject,step,error\n")
	for i, entry := range variant.Damage {
		healthy := trial.Healthy{Model: model, Seed: variant.Seed, Replicates: family.Span{First: i, End: i + 1}}
		healthy.Checkpoints, err = model.Train(context.Background(), healthy.Seed, healthy.Replicates, family.Snapshots{})
		check(err)
		condition := trial.Condition{Damage: &entry, Level: entry.Levels[0]}
		outcomes, err := trial.Run(context.Background(), healthy, []trial.Job{{Condition: condition, From: i}})
		check(err)
		shape := trial.ShapeOf(&profile, condition)
		trials := trial.NewTrials(&shape, 1)
		trials.Fill(0, outcomes[0].Records)
		errors := shape.Trace(trials.Details[0], slices.IndexFunc(shape.Traced, func(m results.Metric) bool { return m.Name == "error" }))
		for sample := 0; sample < len(errors); sample += samplesBetweenVisits {
			table = fmt.Appendf(table, "%s,%d,%.4f\n", entry.Name, shape.Steps[sample], errors[sample])
		}
	}
	write("synthetic-visits.csv", table)
	write("synthetic-learning-times.csv", []byte("subject,learning_time,reference_time\nslower,890,610\nfaster,450,610\nfar-slower,30000,610\n"))
}
