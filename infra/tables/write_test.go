package tables

import (
	"bytes"
	"errors"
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
		"variant,damage,level,repair,metric,versus,n,estimate,low,high,p,p_holm,baseline\n" +
			"main,none,0,none,recall,untreated,5,-0.5,-1,,0,,\n": func(w io.Writer) error {
			return WriteDifferencesCSV(w, []results.Difference{
				{Condition: healthy, Metric: "recall", Versus: results.VersusUntreated, N: 5, Interval: interval, P: new(0.0)},
			})
		},
		"variant,damage,repair,metric,chance,estimate,low,high\n" +
			"'=1+1,'@A1,-1,'-2+3,0,-0.5,-1,\n": func(w io.Writer) error {
			return WriteED50CSV(w, []results.ED50{{Variant: "=1+1", Damage: "@A1", Repair: "-1", Metric: "-2+3", Interval: interval}})
		},
		"variant,damage,level,repair,metric,n,censored,time,estimate,low,high\n" +
			"main,none,0,none,tau,4,0,2,-0.5,-1,\n" +
			"main,none,0,none,tau,4,0,7,0,,\n" +
			"main,none,0,none,epochs,4,4,50,1,,\n": func(w io.Writer) error {
			return WriteSurvivalCSV(w, []results.Survival{
				{Condition: healthy, Metric: "tau", N: 4, Limit: 50, Times: []float64{2, 7}, Points: []results.Interval{interval, {Estimate: new(0.0)}}},
				{Condition: healthy, Metric: "epochs", N: 4, Censored: 4, Limit: 50},
			})
		},
		"variant,replicate,method,elements,metric,element,sheet,row,column,value,standard_error\n" +
			"main,1,shapley,neurons,recall,'=n,layer,2,3,-0.25,0\n": func(w io.Writer) error {
			return WriteAttributionCSV(w, []results.Attribution{{
				Variant: "main", Replicate: 1, Method: "shapley", Elements: "neurons", Metric: "recall",
				Contributions: []results.Contribution{{Site: results.Site{Name: "=n", Sheet: "layer", Row: 2, Column: 3}, Value: -0.25}},
			}})
		},
		"stage,rank,variant,healthy_estimate,healthy_low,healthy_high,area_estimate,area_low,area_high,recovery_estimate,recovery_low,recovery_high\n" +
			"selection,1,a,-0.5,-1,,,,,,,\n" +
			"selection,2,b,,,,-0.5,-1,,,,\n" +
			"fresh,1,a,,,,,,,-0.5,-1,\n": func(w io.Writer) error {
			return WriteRankingCSV(w, &results.Ranking{
				Standings: []results.Standing{{Variant: "a", Healthy: interval}, {Variant: "b", Area: interval}},
				Fresh:     []results.Standing{{Variant: "a", Recovery: interval}},
			})
		},
		"subject,sample,replicate,fold,label,predicted,score_ill,score_well,score_other,variant\n" +
			"'=s,1,0,2,ill,well,0.25,0.75,,main\n" +
			"t,,3,0,,,1,,0,'@b\n": func(w io.Writer) error {
			writer := NewPredictionWriter(w, []string{"ill", "well", "other", "ill"})
			return errors.Join(
				writer.Write(results.Predictions{Variant: "main", Classes: []string{"ill", "well"}, Rows: []results.Prediction{
					{Subject: "=s", Sample: "1", Fold: 2, Label: "ill", Predicted: "well", Scores: []float64{0.25, 0.75}},
				}}),
				writer.Write(results.Predictions{Variant: "@b", Replicate: 3, Classes: []string{"other", "ill"}, Rows: []results.Prediction{{Subject: "t", Scores: []float64{0, 1}}}}),
				writer.Close(),
			)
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
	var traces []results.Trace
	for i := range 50_000 {
		traces = append(traces, results.Trace{Condition: pruned, Replicate: i, Metric: "error", Steps: []int{0, 1, 10}, Values: []float64{0, 0.5, float64(i)}})
	}
	var summary bytes.Buffer
	must(t, WriteSummaryParquet(&summary, summaries))
	output, err := exec.CommandContext(t.Context(), python, filepath.Join("testdata", "check_parquet.py"),
		saved(t, "trials.parquet", string(writeTrials(t, all...))),
		saved(t, "empty.parquet", string(writeTrials(t))),
		saved(t, "curves.parquet", string(writeCurves(t, traces))),
		saved(t, "summary.parquet", summary.String())).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
