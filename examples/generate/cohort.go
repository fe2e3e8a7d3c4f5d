package main

import (
	"bytes"
	"fmt"

	"github.com/lesionlab/lesionlab/infra/formats/edf"
	"github.com/lesionlab/lesionlab/internal/synthetic"
	"github.com/lesionlab/lesionlab/models/random"
)

// writeCohort writes a BIDS folder of resting EEG, in half of which the rhythms are slowed.
func writeCohort() {
	const folder, people = "synthetic-eeg/", 24
	draws := random.Replicate(1, 0).Stream(random.For("cohort"))
	participants := "participant_id\tgroup\tage\tsex\tscore\n"
	for i := range people {
		subject, group, slowing := fmt.Sprintf("sub-%02d", i+1), "typical", 0.3*draws.Float64()
		if i%2 == 1 {
			group, slowing = "slowed", 0.3+0.7*draws.Float64()
		}
		participants += fmt.Sprintf("%s\t%s\t%d\t%c\t%.0f\n", subject, group, 60+draws.Below(20), "FM"[draws.Below(2)], 29-12*slowing+2*draws.Float64()-1)
		var file bytes.Buffer
		check(edf.Write(&file, synthetic.Person{Seed: uint64(i), Slowing: slowing}.Rest(0, synthetic.Electrodes, 100, 12)))
		write(fmt.Sprintf("%s%s/eeg/%[2]s_task-rest_eeg.edf", folder, subject), file.Bytes())
	}
	write(folder+"participants.tsv", []byte(participants))
	write(folder+"dataset_description.json", []byte(`{"Name": "Synthetic resting EEG, made by formula", "BIDSVersion": "1.9.0"}`+"\n"))
}

// writeEvokedCohort writes a manifest and the recordings of an oddball experiment.
func writeEvokedCohort() {
	const folder, people, stimuli = "synthetic-evoked/", 8, 48
	manifest := "path,subject\n"
	for i := range people {
		subject := fmt.Sprintf("sub-%02d", i+1)
		manifest += fmt.Sprintf("%s.edf,%[1]s\n", subject)
		var file bytes.Buffer
		check(edf.Write(&file, synthetic.Person{Seed: uint64(100 + i)}.Oddball(0, []string{"Fz", "Cz", "Oz", "Pz"}, 100, stimuli)))
		write(folder+subject+".edf", file.Bytes())
	}
	write(folder+"cohort.csv", []byte(manifest))
}
