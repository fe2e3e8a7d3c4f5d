package tables

import (
	"bytes"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

var (
	healthy   = results.Condition{Variant: "main", Damage: results.None, Repair: results.None}
	pruned    = results.Condition{Variant: "σ=1,b", Damage: "prune", Level: 0.3, Repair: "retrain"}
	summaries = []results.Summary{
		{Condition: healthy, Metric: "error", N: 1, Interval: results.Interval{Estimate: new(0.0)}},
		{Condition: pruned, Metric: "tau", N: 20, Interval: results.Interval{Estimate: new(1.0 / 3), Low: new(-1e-7), High: new(2e6)}},
	}
)

func TestCSVTables(t *testing.T) {
	interval := results.Interval{Estimate: new(-0.5), Low: new(-1.0)}
	for want, write := range map[string]func(io.Writer) error{
		"variant,damage,level,repair,metric,n,estimate,low,high\n" +
			"main,none,0,none,error,1,0,,\n" +
			"\"σ=1,b\",prune,0.3,retrain,tau,20,0.3333333333333333,-1e-07,2000000\n": func(w io.Writer) error {
			return WriteSummaryCSV(w, summaries)
		},
		"variant,damage,level,repair,metric,versus,n,estimate,low,high,p,p_holm\n" +
			"main,none,0,none,recall,untreated,5,-0.5,-1,,0,\n": func(w io.Writer) error {
			return WriteDifferencesCSV(w, []results.Difference{
				{Condition: healthy, Metric: "recall", Versus: results.VersusUntreated, N: 5, Interval: interval, P: new(0.0)},
			})
		},
		"variant,damage,repair,metric,chance,estimate,low,high\n" +
			"'=1+1,'@A1,-1,'-2+3,0,-0.5,-1,\n": func(w io.Writer) error {
			return WriteED50CSV(w, []results.ED50{{Variant: "=1+1", Damage: "@A1", Repair: "-1", Metric: "-2+3", Interval: interval}})
		},
		"variant,damage,repair,metric,chance,estimate,low,high\n": func(w io.Writer) error { return WriteED50CSV(w, nil) },
	} {
		var got strings.Builder
		must(t, write(&got))
		if got.String() != want {
			t.Errorf("got\n%swant\n%s", &got, want)
		}
	}
}

func TestPandasAndDuckDBReadTheParquetFiles(t *testing.T) {
	python := environment(t, "LESIONLAB_PYTHON")
	const rows = groupRows + 1001
	few := results.Series{Condition: healthy, Metric: "recall"}
	distinct := results.Series{Condition: pruned, Metric: "tau"}
	for i := range rows {
		few.Values = append(few.Values, float64(i%37)/4)
		distinct.Values, distinct.Censored = append(distinct.Values, float64(i)/8), append(distinct.Censored, i%3 == 0)
	}
	all := []results.Series{{Condition: healthy, Metric: "error", Values: make([]float64, rows)}, few, distinct}
	for i := range 300 {
		all = append(all, results.Series{Condition: results.Condition{Variant: "sweep", Level: float64(i)}, Metric: "auc", Values: []float64{0, 1}})
	}
	var summary bytes.Buffer
	must(t, WriteSummaryParquet(&summary, summaries))
	output, err := exec.CommandContext(t.Context(), python, filepath.Join("testdata", "check_parquet.py"),
		saved(t, "trials.parquet", string(writeTrials(t, all...))),
		saved(t, "empty.parquet", string(writeTrials(t))),
		saved(t, "summary.parquet", summary.String())).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
