package hopfield_test

import (
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/internal/studytest"
)

func TestContradictorySettingsAreRefused(t *testing.T) {
	base := studytest.Study{Text: "{model: {kind: hopfield}, task: {patterns: letters}}", Tables: map[string]*dataset.Table{
		"ab":         studytest.Table([]string{"a", "b"}, spelt("++--", "+-+-")...),
		"b":          studytest.Table([]string{"b"}, spelt("+-++")...),
		"z":          studytest.Table([]string{"z"}, spelt("+-++")...),
		"unlabelled": studytest.Table(nil, spelt("+-++")...),
	}}
	for message, set := range map[string][]string{
		"model.diagonal: applies only to rule hebb":                 {"model.diagonal=true", "model.rule=storkey"},
		"task.min_overlap: applies only to match: overlap":          {"task.min_overlap=0.8"},
		"give exactly one source of patterns":                       {"task.patterns={built_in: letters, file: ab}"},
		"random and size go together":                               {"task.patterns={random: 3}"},
		"give either file or folder":                                {"task.patterns={file: ab, folder: ab}"},
		"give both width and height":                                {"task.patterns={folder: ab, width: 2}"},
		"more than the limit of 32768 neurons":                      {"task.patterns={folder: ab, width: 200, height: 200}"},
		"on_from: applies only to a file or folder":                 {"task.cues.on_from=1"},
		"label, decimal and header apply only to a file":            {"task.cues.header=false"},
		"give either flip or pixels":                                {"task.cues={flip: 0, pixels: 1}"},
		"do not go with a file or folder":                           {"task.cues={file: b, count: 1}"},
		"cannot belong to random patterns":                          {"task.patterns={random: 2, size: 4}", "task.cues.file=b"},
		"task.stored: 6 is out of range: it must be at most 5":      {"task.stored=[6, 1]"},
		"pixels: 37 is out of range: it must be at most 36":         {"task.cues.pixels=37"},
		"Storkey's rule stores at most 80 patterns in 4 neurons":    {"model.rule=storkey", "task.patterns={random: 81, size: 4}"},
		"a cue has 4 values, but a pattern has 36":                  {"task.cues.file=b"},
		`no stored pattern has the label "z"; theirs are a, b`:      {"task.patterns={file: ab}", "task.cues.file=z"},
		"set label to the column":                                   {"task.patterns={file: ab}", "task.cues.file=unlabelled"},
		"no cue belongs to the first 1 patterns":                    {"task.patterns={file: ab}", "task.cues.file=b", "task.stored=[1, 2]"},
		"decay cannot have an effect: scaling every weight alike":   {"damage={kind: decay, levels: 0.5}"},
		"0.0001 cannot have an effect: it removes none of the 630 ": {"damage={kind: prune, levels: 0.0001}"},
	} {
		_, err := base.With(set...).TryPlan()
		expect.Refused(t, err, message)
	}
}
