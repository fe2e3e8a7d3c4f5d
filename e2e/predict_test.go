package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// rowsOf returns a CSV file's rows by column name.
func (l lab) rowsOf(name string) (rows []map[string]string) {
	l.Helper()
	records, err := csv.NewReader(strings.NewReader(l.read(name))).ReadAll()
	l.must(err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

// newClinic returns a lab with twelve people in cohort.csv and six others in new.csv.
func newClinic(t *testing.T) lab {
	l := emptyLab(t)
	manifests := map[bool]string{}
	for i := range 18 {
		l.writeEDF(fmt.Sprintf("p%d.edf", i), restOf(i))
		manifests[i < 12] += fmt.Sprintf("p%d.edf,MRN-%d,%s,%d,%s,%d\n", i, 7000+i, []string{"typical", "slowed"}[i%2], 60+i*7%19, []string{"F", "M"}[i/2%2], 29-8*(i%2)-i%3)
	}
	l.write("cohort.csv", "path,subject,group,age,sex,mmse\n"+manifests[true])
	l.write("new.csv", "path,subject,group,age,sex,mmse\n"+manifests[false])
	return l
}

func TestPredictGivesTheScoresOfATestCohort(t *testing.T) {
	t.Parallel()
	const small = "kind: reservoir, cube: {kind: brain, spacing_mm: 25}"
	for name, c := range map[string]struct{ model, data string }{
		"ridge":       {small, "covariates: [age, sex], regress_out: true, use: [O1, O2, Fz]"},
		"target":      {small, "target: mmse"},
		"stdp":        {small + ", stdp: {}, readout: desnn", ""},
		"esnn":        {small + ", readout: esnn", ""},
		"desnn-m":     {small + ", readout: desnn-m", ""},
		"span":        {small + ", readout: {kind: span, span: {epochs: 3}}", ""},
		"stumps":      {"kind: classical, learner: stumps", ""},
		"feedforward": {"kind: feedforward, hidden: [4], epochs: 50", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newClinic(t)
			l.write("s.yaml", fmt.Sprintf("replicates: 1\nmodel: {%s}\ntask: {kind: classify, split: {permutations: 0}, data: {cohort: cohort.csv, test: new.csv, label: group, %s}}\n", c.model, c.data))
			l.run("s.yaml")
			tested := map[string][]map[string]string{}
			for _, row := range l.rowsOf("results/s/predictions.csv") {
				tested[row["variant"]] = append(tested[row["variant"]], row)
			}
			for variant, want := range tested {
				l.start("predict", "results/s", "--data", "new.csv", "--variant", variant, "--out", "scores").succeeds()
				got := l.rowsOf("scores/predictions.csv")
				if len(got) != 6 || len(want) != 6 {
					t.Fatalf("%s scored %d cases, and the study %d", variant, len(got), len(want))
				}
				for i := range want {
					for _, column := range []string{"subject", "label", "predicted", "score_slowed", "score_typical"} {
						if got[i][column] != want[i][column] || got[i]["flag"] == "in_training" {
							t.Errorf("%s: %s of %v, want %q", variant, column, got[i], want[i][column])
						}
					}
				}
				for _, row := range l.rowsOf("scores/summary.csv") {
					if !slices.ContainsFunc(l.rowsOf("results/s/summary.csv"), func(own map[string]string) bool {
						return !slices.ContainsFunc([]string{"variant", "metric", "estimate", "low", "high"}, func(column string) bool { return own[column] != row[column] })
					}) {
						t.Errorf("the study's summary lacks %v", row)
					}
				}
			}
		})
	}
}

func TestPredictNeedsOnlyTheResultsFolder(t *testing.T) {
	t.Parallel()
	l, scratch := newClinic(t), t.TempDir()
	l.write("s.yaml", "replicates: 1\nmodel: {kind: reservoir}\ntask: {kind: classify, data: {cohort: cohort.csv, label: group}, split: {folds: 3}}\n")
	l.withStore(scratch).run("s.yaml", "--set", "task.data.test=new.csv", "--set", "task.split={}", "--out", "tested")
	l.withStore(scratch).run("s.yaml")
	l.withStore(scratch).start("export", "results/s", "--features", "--out", "features.csv").succeeds()
	l.withStore(scratch).start("export", "results/s", "--features", "--variant", "baseline/spectra", "--out", "features.parquet").succeeds()
	if rows := l.rowsOf("features.csv"); len(rows) != 12 || rows[3]["subject"] != "MRN-7003" || rows[3]["recording"] != "p3.edf" || rows[3]["label"] != "slowed" || rows[3]["log count n7"] == "" {
		t.Errorf("features.csv begins %.200s", l.read("features.csv"))
	}
	l.write("mixed.csv", l.read("new.csv")+"again.edf,other,typical,70,F,29\n")
	l.write("again.edf", l.read("p0.edf"))
	for i := range 12 {
		l.must(os.Remove(l.path(fmt.Sprintf("p%d.edf", i))))
	}
	l.must(os.RemoveAll(scratch))
	l.must(os.Rename(l.path("results/s"), l.path("moved")))

	said := l.start("predict", "moved", "--data", "mixed.csv", "--out", "scores").succeeds()
	rows, want := l.rowsOf("scores/predictions.csv"), l.rowsOf("tested/predictions.csv")
	for i := range 6 {
		if rows[i]["score_slowed"] != want[i]["score_slowed"] {
			t.Errorf("got %v, but as a test cohort %v", rows[i], want[i])
		}
	}
	if summary := l.rowsOf("scores/summary.csv"); rows[6]["flag"] != "in_training" || summary[0]["n"] != "6" {
		t.Errorf("a training recording gave %v, and the summary %v", rows[6], summary[0])
	}
	outputs := l.files("scores")
	outputs["the terminal"] = strings.Join(strings.Fields(said), " ")
	if row := "again.edf " + rows[6]["predicted"] + " (score "; !strings.Contains(outputs["the terminal"], row) {
		t.Errorf("the terminal lacks %q:\n%s", row, said)
	}
	for name, content := range outputs {
		if !strings.Contains(content, "not a diagnosis") {
			t.Errorf("%s does not say that it is no diagnosis", name)
		}
	}
	if kept := l.objects("signals"); len(kept) > 0 {
		t.Errorf("the recordings were left in %v", kept)
	}

	l.start("predict", "moved/models/main.json.gz", "--data", "p13.edf", "--out", "one").succeeds()
	if alone := l.rowsOf("one/predictions.csv"); alone[0]["score_slowed"] != rows[1]["score_slowed"] || l.files("one")["summary.csv"] != "" {
		t.Errorf("alone and without a label it gave %v, want %v and no summary", alone, rows[1])
	}
	l.start("predict", "moved", "--data", ".", "--out", "all").succeeds()
	if all := l.rowsOf("all/predictions.csv"); len(all) != 7 || all[2]["sample"] != "p13.edf" || all[2]["score_slowed"] != rows[1]["score_slowed"] {
		t.Errorf("a plain folder gave %v", all)
	}
	l.start("predict", "moved", "--data", "new.csv", "--set", "label=grp").fails(2, "no such column")
	l.start("predict", "moved", "--data", "new.csv", "--set", "preprocess.rate_hz=50").fails(2, "the model fixes how")
	l.start("predict", "moved", "--data", "new.csv", "--variant", "baseline/spectre").fails(2, "baseline/spectra")

	packed := l.read("moved/models/main.json.gz")
	unpacker, err := gzip.NewReader(strings.NewReader(packed))
	l.must(err)
	model, err := io.ReadAll(unpacker)
	l.must(err)
	for _, private := range []string{"MRN", ".edf", "cohort.csv"} {
		if bytes.Contains(model, []byte(private)) {
			t.Errorf("the model holds %q", private)
		}
	}
	edited := func(from, to string) string {
		var file bytes.Buffer
		packer := gzip.NewWriter(&file)
		_, err := packer.Write(bytes.Replace(model, []byte(from), []byte(to), 1))
		l.must(err)
		l.must(packer.Close())
		return file.String()
	}
	for message, content := range map[string]string{
		"is damaged":                packed[:len(packed)/2],
		"not a lesionlab model":     "weights",
		"has version 9":             edited(`"version":1`, `"version":9`),
		`the algorithm "reservoir"`: edited(`"reservoir":`, `"reservoir":9`),
		"not the model that this":   l.read("moved/models/baseline-spectra.json.gz"),
	} {
		l.write("moved/models/main.json.gz", content)
		l.start("predict", "moved", "--data", "new.csv").fails(2, message)
	}
}

func TestPredictReadsATableByItsColumnNames(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	table, reordered := "a,b,c,site,outcome\n", "site,c,b,a\n"
	for i := range 60 {
		a, b, c, site := float64(i%2)+math.Sin(float64(i))/2, math.Cos(float64(3*i)), math.Sin(float64(7*i)), []string{"north", "south", "east"}[i%3]
		table += fmt.Sprintf("%.4f,%.4f,%.4f,%s,%s\n", a, b, c, site, []string{"well", "ill"}[i%2])
		reordered += fmt.Sprintf("%s,%.4f,%.4f,%.4f\n", site, c, b, a)
	}
	l.write("t.csv", table)
	l.write("new.csv", reordered+"west,0,0,1\nnorth,0,90,1\nnorth,0.1,,0\n")
	l.write("short.csv", "a,b,site\n1,2,north\n")
	for _, model := range []string{"{kind: feedforward}", "{kind: reservoir, cube: none, readout: esnn}", "{kind: classical}"} {
		l.write("s.yaml", "replicates: 1\nmodel: "+model+"\ntask: {kind: classify, data: {table: t.csv, label: outcome}}\n")
		l.run("s.yaml")
		l.start("predict", "results/s", "--data", "new.csv", "--out", "scores").succeeds()
		rows, right := l.rowsOf("scores/predictions.csv"), 0
		for i, row := range rows[:60] {
			if row["flag"] == "in_training" && row["predicted"] == []string{"well", "ill"}[i%2] {
				right++
			}
		}
		if right < 50 || !strings.Contains(rows[60]["reason"], "its value of site") {
			t.Errorf("%s: %d of 60 training rows were recognised and right, and a new site gave %v", model, right, rows[60])
		}
	}
	if rows := l.rowsOf("scores/predictions.csv"); rows[61]["flag"] != "unlike_training" || rows[62]["flag"] != "" {
		t.Errorf("an outlier gave %v, and a row with a gap %v", rows[61], rows[62])
	}
	l.start("predict", "results/s", "--data", "short.csv").fails(2, `no column "c"`)
}
