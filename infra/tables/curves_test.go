package tables

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/results"
)

func randomTraces(count, steps int) []results.Trace {
	random := rand.New(rand.NewPCG(1, 2))
	traces := make([]results.Trace, count)
	for i := range traces {
		trace := results.Trace{Condition: pruned, Replicate: i / 2 % 1000, Metric: []string{"error", "accuracy"}[i%2]}
		trace.Level = float64(i / 2000)
		for step := range steps {
			trace.Steps, trace.Values = append(trace.Steps, 5*step), append(trace.Values, random.Float64())
		}
		traces[i] = trace
	}
	return traces
}

func writeCurves(t testing.TB, traces []results.Trace) []byte {
	t.Helper()
	var file bytes.Buffer
	writer := NewCurveWriter(&file)
	for _, trace := range traces {
		must(t, writer.Write(trace))
	}
	must(t, writer.Close())
	return file.Bytes()
}

func TestCurvesComeBackAcrossRowGroups(t *testing.T) {
	for _, want := range [][]results.Trace{nil, slices.Concat(randomTraces(1, 1), randomTraces(1, 1), randomTraces(3000, 99))} {
		file := writeCurves(t, want)
		var got []results.Trace
		must(t, ReadCurves(bytes.NewReader(file), int64(len(file)), func(trace results.Trace) error {
			got = append(got, trace)
			return nil
		}))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("the %d traces read differ from the %d written", len(got), len(want))
		}
	}
}

func TestCurveWriterRefusesMalformedTraces(t *testing.T) {
	for want, trace := range map[string]results.Trace{
		"2 steps but 1 values": {Steps: []int{0, 1}, Values: []float64{0}},
		"has step 3":           {Steps: []int{3, 3}, Values: []float64{0, 0}},
		"has step 2147483648":  {Steps: []int{math.MaxInt32 + 1}, Values: []float64{0}},
		"not among replicates": {Replicate: -1},
	} {
		if err := NewCurveWriter(new(bytes.Buffer)).Write(trace); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestReadCurvesReportsOtherTablesAndTheCallersError(t *testing.T) {
	stop := errors.New("stop")
	read := func(file []byte) error {
		return ReadCurves(bytes.NewReader(file), int64(len(file)), func(results.Trace) error { return stop })
	}
	if err := read(writeCurves(t, randomTraces(3, 2))); !errors.Is(err, stop) {
		t.Errorf("got %v, want the caller's error", err)
	}
	if err := read(writeTrials(t)); err == nil || err.Error() != `not a table of curves: column 6 should be "step"` {
		t.Errorf("a table of trials gave %v", err)
	}
}

func BenchmarkWriteCurves(b *testing.B) {
	const traces, steps = 10_000, 100
	study := randomTraces(traces, steps)
	for b.Loop() {
		writer := NewCurveWriter(new(byteCounter))
		for _, trace := range study {
			if err := writer.Write(trace); err != nil {
				b.Fatal(err)
			}
		}
		must(b, writer.Close())
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*traces*steps), "ns/row")
}
