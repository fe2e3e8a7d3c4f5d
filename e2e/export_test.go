package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const exportStudy = `
name: small
replicates: 12
model: {kind: hopfield}
task:
  patterns: {random: 5, size: 40}
  stored: [3, 5]
damage:
  - {kind: prune, levels: [0.3, 0.6]}
repair:
  - kind: retrain
`

func exportLab(t *testing.T, runArgs ...string) lab {
	l := emptyLab(t)
	l.write("small.yaml", exportStudy)
	l.run(append(runArgs, "small.yaml")...)
	return l
}

func (l lab) startExport(args string) *process {
	return l.start(append([]string{"export", "results/small"}, strings.Fields(args)...)...)
}

// exported returns the file that the arguments give, and whether its network was trained again.
func (l lab) exported(args string) (content string, trained bool) {
	l.Helper()
	var printed struct {
		File    string
		Trained bool `json:"trained_again"`
	}
	l.decode(l.startExport(args+" --json --force").succeeds(), &printed)
	return l.read(printed.File), printed.Trained
}

func TestNumPyFindsHebbsWeightsWithThePrunedShareZero(t *testing.T) {
	t.Parallel()
	python := os.Getenv("LESIONLAB_PYTHON")
	if python == "" {
		t.Skip("LESIONLAB_PYTHON is not set")
	}
	l := exportLab(t)
	l.startExport("--replicate 7 --out healthy.npz").succeeds()
	l.startExport("--replicate 7 --level 0.30 --out pruned.npz").succeeds()
	output, err := exec.CommandContext(t.Context(), python, "testdata/check_export.py", l.path("healthy.npz"), l.path("pruned.npz")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestExportIsTheSameWithoutTheStore(t *testing.T) {
	t.Parallel()
	l := exportLab(t)
	var earlier []string
	for _, args := range []string{"", "--replicate 11", "--network 0", "--level 0.3", "--damage prune --level 0.6", "--level 0.6 --repair retrain"} {
		stored, trainedWithStore := l.exported(args)
		again, trainedWithout := l.withStore(t.TempDir()).exported(args)
		if stored != again || trainedWithStore || !trainedWithout {
			t.Errorf("%q: same file %v, trained with the store %v and without %v", args, stored == again, trainedWithStore, trainedWithout)
		}
		if slices.Contains(earlier, stored) {
			t.Errorf("%q gives the network of other arguments", args)
		}
		earlier = append(earlier, stored)
	}
}

func TestExportRefusesMistakes(t *testing.T) {
	t.Parallel()
	l := exportLab(t, "--set", "sweep={model.rule: [hebb, storkey]}")
	l.startExport("").fails(2, "--variant is needed, to choose one of model.rule=hebb, model.rule=storkey")
	l.write("small.safetensors", "mine")
	for args, want := range map[string]string{
		"":                   "small.safetensors already exists",
		"--variant storkey":  "not one of model.rule=hebb, model.rule=storkey",
		"--damage prun":      `not one of none, prune; did you mean "prune"`,
		"--damage prune":     "--level is needed, to choose one of 0.3, 0.6",
		"--level 0.5":        "not one of 0.3, 0.6",
		"--repair rest":      "not one of none, retrain",
		"--replicate 12":     "replicates, 0 to 11",
		"--network -1":       "networks, 0 to 1",
		"--out weights.json": "must end in .safetensors or .npz",
	} {
		l.startExport("--variant model.rule=hebb "+args).fails(2, want)
	}
	if l.read("small.safetensors") != "mine" {
		t.Error("an existing file was replaced")
	}
}

func TestExportNamesItsFileHarmlesslyAndMakesItsFolder(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.start("init", "outcome").succeeds()
	l.run("outcome.yaml", "--set=name=up/../../and away", "--set=replicates=1", "--set=model.epochs=5", "--out=results/small")
	var printed struct{ File string }
	if l.decode(l.startExport("--json").succeeds(), &printed); printed.File != "up-..-..-and-away.safetensors" {
		t.Errorf("the weights went to %s", printed.File)
	}
	l.startExport("--features --out new/features.csv").succeeds()
	l.startExport("--features --out new/features.csv").fails(2, "features.csv already exists")
}

func TestAStudyIsToldHowToConvertACheckpoint(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.write("model.pt", "\x80\x02")
	l.write("own.yaml", "model: {kind: hopfield}\ntask:\n  patterns: {file: model.pt}\n")
	l.start("check", "own.yaml").fails(2, "model.pt: a PyTorch checkpoint .*save_file")
}
