package e2e

import (
	"encoding/csv"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/models/results"
)

type manifest struct {
	Files    []string
	Digest   string `json:"results_sha256"`
	Blocks   tally
	Versions struct{ Lesionlab, Go string }
	Inputs   []struct{ Path, SHA256 string }
	Study    struct {
		Variants []struct {
			Settings struct {
				Seed  int
				Model struct{ Rule, Update string }
			}
		}
	}
}

// wholeFolder requires a results folder to hold its manifest's files, the given others and no more.
func (l lab) wholeFolder(folder string, others ...string) (m manifest) {
	l.Helper()
	files := l.files(folder)
	l.decode(files["manifest.json"], &m)
	got, want := slices.Sorted(maps.Keys(files)), slices.Sorted(slices.Values(append(others, m.Files...)))
	if !slices.Equal(got, want) {
		l.Errorf("%s holds %q, want %q", folder, got, want)
	}
	return m
}

func TestResultsFolderKeepsTheContract(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	printed := l.run("shapes.yaml", "--set", "repair=[retrain]")
	if printed.Name != "shapes" || printed.Out != filepath.Join("results", "shapes") {
		t.Fatalf("study %q went to %q", printed.Name, printed.Out)
	}

	m := l.wholeFolder(printed.Out)
	if m.Digest != printed.Digest || m.Blocks != printed.Blocks || m.Blocks.Reused != 0 || m.Versions.Lesionlab == "" || m.Versions.Go == "" {
		t.Errorf("the manifest is %+v, but the run printed %s and %+v", m, printed.Digest, printed.Blocks)
	}
	if len(m.Inputs) != 2 || m.Inputs[0].Path != "patterns.csv" || m.Inputs[1].Path != "cues.csv" || m.Inputs[0].SHA256 == m.Inputs[1].SHA256 {
		t.Errorf("the inputs are %+v", m.Inputs)
	}
	if resolved := m.Study.Variants[0].Settings; resolved.Seed != 1 || resolved.Model.Rule != "pseudo-inverse" || resolved.Model.Update != "async" {
		t.Errorf("the study lacks its settings or their defaults: %+v", resolved)
	}
	if !slices.ContainsFunc(m.Files, regexp.MustCompile(`^figures/[^/]+\.svg$`).MatchString) {
		t.Errorf("there is no figure among %q", m.Files)
	}
	if report := l.read("results/shapes/report.html"); !strings.Contains(report, "<svg") || regexp.MustCompile(`(src=|<link[^>]*href=|url\()["']?(https?:)?//`).MatchString(report) {
		t.Error("the report does not show its figures offline")
	}

	const summaryColumns = "variant damage level repair metric n estimate low high"
	for file, want := range map[string]string{
		"trials.parquet":  "variant damage level repair replicate metric value censored",
		"summary.parquet": summaryColumns,
	} {
		if got := l.parquetColumns(path.Join(printed.Out, file)); got != want {
			t.Errorf("%s has columns %q, want %q", file, got, want)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(l.read("results/shapes/summary.csv"))).ReadAll()
	l.must(err)
	if got := strings.Join(rows[0], " "); got != summaryColumns {
		t.Errorf("summary.csv has columns %q", got)
	}
	l.wantOneStory(l.trials(printed.Out), printed.Summary, rows[1:])

	var conditions []string
	for _, row := range rows[1:] {
		conditions = append(conditions, strings.Join(row[:4], " "))
	}
	if got, want := slices.Compact(conditions), []string{
		"main none 0 none", "main none 0 retrain", "main prune 0.3 none", "main prune 0.3 retrain", "main prune 0.6 none", "main prune 0.6 retrain",
	}; !slices.Equal(got, want) {
		t.Errorf("the conditions are %q, want %q", got, want)
	}
}

func (l lab) parquetColumns(name string) string {
	l.Helper()
	content := strings.NewReader(l.read(name))
	file, err := parquet.OpenFile(content, content.Size())
	l.must(err)
	return strings.Join(slices.Concat(file.Schema().Columns()...), " ")
}

// wantOneStory requires the printed summary and summary.csv to describe the trials.
func (l lab) wantOneStory(trials []results.Series, printed []results.Summary, rows [][]string) {
	l.Helper()
	if len(printed) != len(trials) || len(rows) != len(trials) {
		l.Fatalf("%d series have %d printed and %d written summaries", len(trials), len(printed), len(rows))
	}
	for i, series := range trials {
		s, mean := printed[i], stat.Mean(series.Values, nil)
		if s.Condition != series.Condition || s.Metric != series.Metric || s.N != len(series.Values) {
			l.Errorf("summary %+v stands for %d values of %s in %v", s, len(series.Values), series.Metric, series.Condition)
		}
		if math.Abs(*s.Estimate-mean) > 1e-12 || *s.Low > *s.Estimate || *s.High < *s.Estimate {
			l.Errorf("%s of %v has mean %g, but estimate %g [%g, %g]", s.Metric, s.Condition, mean, *s.Estimate, *s.Low, *s.High)
		}
		for column, want := range []float64{float64(s.N), *s.Estimate, *s.Low, *s.High} {
			if got, err := strconv.ParseFloat(rows[i][5+column], 64); err != nil || got != want {
				l.Errorf("summary.csv has %q where the run printed %g", rows[i], want)
			}
		}
	}
}

func TestResultsGoToStandardOutputAndLittleElseIsSaid(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	plain := l.start("run", "shapes.yaml")
	if !regexp.MustCompile(`(?s)recall \[95% interval\].*\n +prune +0\.6 +none +0\.\d{3} \[.*Report: results.shapes.report\.html\n$`).MatchString(plain.succeeds()) {
		t.Errorf("want a table and the report's path: %v", plain)
	}
	if withoutProgress(plain.stderr.String()) != "" {
		t.Errorf("want nothing but progress on standard error: %v", plain)
	}
	quiet := l.startRun("everything.yaml", "--quiet")
	if l.outcomeOf(quiet); quiet.stderr.String() != "" {
		t.Errorf("want nothing on standard error: %v", quiet)
	}
	verbose := l.startRun("shapes.yaml", "--verbose")
	if l.outcomeOf(verbose); !strings.Contains(verbose.stderr.String(), "study started") {
		t.Errorf("want logs on standard error: %v", verbose)
	}
}

func TestRerunReplacesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	first := l.run("shapes.yaml")
	mine := []string{"notes.txt", "figures/mine.svg"}
	for _, name := range mine {
		l.write(path.Join(first.Out, name), "mine")
	}
	second := l.run("shapes.yaml", "--set", "damage.0.kind=neuron-loss")
	m := l.wholeFolder(second.Out, mine...)
	if m.Digest != second.Digest || m.Digest == first.Digest || slices.ContainsFunc(m.Files, regexp.MustCompile("prune").MatchString) {
		t.Errorf("the folder still describes the first run: %+v", m)
	}
	for _, name := range mine {
		if got := l.read(path.Join(first.Out, name)); got != "mine" {
			t.Errorf("%s now holds %q", name, got)
		}
	}
}

func TestAStudysNameIsOnlyText(t *testing.T) {
	t.Parallel()
	for name, folder := range map[string]string{"<script>alert(1)</script>": "script-alert-1-script", "../x": "x", "..": "study", "red\x1b[31m": "red-31m"} {
		t.Run(folder, func(t *testing.T) {
			l := newLab(t)
			l.write("named.yaml", "name: "+strconv.Quote(name)+"\n"+l.read("random.yaml"))
			l.edit("named.yaml", "kind: prune", "kind: prune, name: "+strconv.Quote(name))
			before := l.files(".")
			if printed := l.start("run", "named.yaml").succeeds(); strings.Contains(printed, "\x1b") {
				t.Errorf("the name controls the terminal: %q", printed)
			}
			for file, content := range l.files(".") {
				if _, old := before[file]; !old && !strings.HasPrefix(file, "results/"+folder+"/") {
					t.Errorf("%s is outside results/%s", file, folder)
				}
				if kind := path.Ext(file); (kind == ".html" || kind == ".svg") && strings.Contains(content, "<script>alert") {
					t.Errorf("%s holds the name as markup", file)
				}
			}
			l.wholeFolder(path.Join("results", folder))
		})
	}
}

func TestTheDefaultStoreIsPrivate(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	l := newLab(t).withEnv(environment(home)...).withStore("")
	l.run("shapes.yaml")
	var plan struct{ Store string }
	l.decode(l.start("check", "--json", "shapes.yaml").succeeds(), &plan)
	info, err := os.Stat(plan.Store)
	l.must(err)
	if !strings.HasPrefix(plan.Store, home) || info.Mode().Perm() != 0o700 || len(l.withStore(plan.Store).objects("trials")) == 0 {
		t.Errorf("the store is %s, with mode %v; want the trials in a private folder below %s", plan.Store, info.Mode(), home)
	}
}
