package e2e

import (
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var undisturbed struct {
	sync.Mutex
	outcome outcome
	objects int
}

// undisturbedRun returns the outcome of everything.yaml, which runs once for all tests, and the
// number of objects that it stores.
func undisturbedRun(t *testing.T) (outcome, int) {
	t.Helper()
	undisturbed.Lock()
	defer undisturbed.Unlock()
	if undisturbed.objects == 0 {
		l := newLab(t).withEnv("GOMAXPROCS=2")
		undisturbed.outcome = l.run("everything.yaml")
		undisturbed.objects = len(l.objects("*"))
	}
	return undisturbed.outcome, undisturbed.objects
}

func TestResultsDoNotDependOnTheProcessor(t *testing.T) {
	t.Parallel()
	want, _ := undisturbedRun(t)
	for _, setting := range []string{"GOMAXPROCS=1", "GODEBUG=cpu.avx512f=off", "GODEBUG=cpu.avx512f=off,cpu.avx2=off,cpu.fma=off"} {
		t.Run(setting, func(t *testing.T) {
			if strings.HasPrefix(setting, "GODEBUG") && runtime.GOARCH != "amd64" {
				t.Skip("only amd64 has these instructions")
			}
			l := newLab(t).withEnv(setting)
			got := l.run("everything.yaml")
			l.wantSameResults(got, want)
			l.wantComputed(got, want.Blocks.Total)
			if !reflect.DeepEqual(got.Summary, want.Summary) {
				t.Error("the estimates or their intervals differ")
			}
		})
	}
}

func TestTablesAsPeopleSaveThemGiveTheSameResults(t *testing.T) {
	t.Parallel()
	want := newLab(t).run("shapes.yaml")
	european := strings.NewReplacer(",", ";", ".", ",").Replace
	for name, save := range map[string]func(string) string{
		"semicolons":      strings.NewReplacer(",", ";").Replace,
		"tabs":            strings.NewReplacer(",", "\t").Replace,
		"decimal commas":  european,
		"byte-order mark": func(table string) string { return "\ufeff" + table },
		"title row":       func(table string) string { return "Shapes, as drawn\n\n" + table },
		"empty rows":      strings.NewReplacer("\n", "\n"+strings.Repeat(",", 16)+"\n\n").Replace,
		"all at once": func(table string) string {
			return strings.ReplaceAll("\ufeffFormen"+strings.Repeat(";", 16)+"\n\n"+european(table), "\n", "\r\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			for _, file := range []string{"patterns.csv", "cues.csv"} {
				l.write(file, save(l.read(file)))
			}
			l.wantSameResults(l.run("shapes.yaml"), want)
		})
	}
}
