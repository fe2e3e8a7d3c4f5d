package e2e

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const ownFamily = "../examples/own-family"

// buildOwnFamily builds the example's module in the lab's folder. In place of go mod tidy, which
// needs the network, the module is given this one's requirements and sums.
func (l lab) buildOwnFamily() {
	folder := l.TempDir()
	requirements := regexp.MustCompile(`(?ms)^require \(.*?^\)\n`).FindAllString(l.textOf("../go.mod"), -1)
	l.must(os.WriteFile(filepath.Join(folder, "go.mod"), []byte(l.textOf(ownFamily+"/go.mod")+strings.Join(requirements, "")), 0o666))
	l.must(os.WriteFile(filepath.Join(folder, "go.sum"), []byte(l.textOf("../go.sum")), 0o666))
	build := exec.Command("go", "build", "-ldflags=-s", "-modfile", filepath.Join(folder, "go.mod"), "-o", filepath.Join(l.dir, "willshaw"))
	build.Dir, build.Env = ownFamily, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil {
		l.Fatalf("%v: %s", err, output)
	}
}

func TestAFamilyFromAnotherModule(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	l.must(os.CopyFS(l.dir, os.DirFS(ownFamily)))
	l.buildOwnFamily()
	for _, block := range l.blocksOf("../docs/contributing.md") {
		for _, command := range block.commands("./willshaw") {
			l.shell(command).succeeds()
		}
	}
	hits := map[string]float64{}
	for _, row := range l.outcomeOf(l.shell("./willshaw run willshaw.yaml --json")).Summary {
		if row.Metric == "hits" {
			hits[fmt.Sprint(row.Damage, " ", row.Level, " ", row.Repair)] = *row.Estimate
		}
	}
	// A neuron of the answer fires only if it has all four of the cue's synapses at full strength.
	for condition, want := range map[string]float64{
		"none 0 none":           1,
		"prune 0.1 none":        math.Pow(0.9, 4),
		"prune 0.2 none":        math.Pow(0.8, 4),
		"prune 0.2 retrain":     math.Pow(0.8, 4),
		"neuron-loss 0.25 none": 0.75,
		"decay 0.9 none":        0,
		"decay 0.9 retrain":     1,
	} {
		if got, ran := hits[condition]; !ran || math.Abs(got-want) > 0.02 { // about five standard errors
			t.Errorf("%s: hits are %v, want %v; all are %v", condition, got, want, hits)
		}
	}
	l.shell("./willshaw check willshaw.yaml --set task.active=64").fails(2, `task.active: it must be below model.size`)
}
