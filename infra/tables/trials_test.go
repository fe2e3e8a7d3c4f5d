package tables

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/lesionlab/lesionlab/models/results"
)

func writeTrials(t testing.TB, all ...results.Series) []byte {
	t.Helper()
	var file bytes.Buffer
	writer := NewTrialWriter(&file)
	for _, series := range all {
		must(t, writer.Write(series))
	}
	must(t, writer.Close())
	return file.Bytes()
}

func readTrials(file []byte) (all []results.Series, err error) {
	err = ReadTrials(bytes.NewReader(file), int64(len(file)), func(series results.Series) error {
		all = append(all, series)
		return nil
	})
	return all, err
}

func sameSeries(a, b results.Series) bool {
	sameBits := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
	return a.Condition == b.Condition && a.Metric == b.Metric &&
		slices.EqualFunc(a.Values, b.Values, sameBits) && slices.Equal(a.Censored, b.Censored)
}

func randomStudy(series, replicates, distinct int) []results.Series {
	random := rand.New(rand.NewPCG(1, 2))
	all := make([]results.Series, series)
	for i := range all {
		all[i] = results.Series{Condition: pruned, Metric: []string{"recall", "overlap"}[i%2], Values: make([]float64, replicates)}
		all[i].Level = float64(i/2) / float64(series)
		for j := range replicates {
			all[i].Values[j] = float64(random.IntN(distinct)) / float64(distinct)
		}
	}
	return all
}

func TestTrialsKeepEveryBit(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 1, math.NaN(), math.Inf(1)}))
	rapid.Check(t, func(r *rapid.T) {
		var want []results.Series
		for i := range rapid.IntRange(0, 8).Draw(r, "series") {
			series := results.Series{Metric: fmt.Sprint("m", i), Values: rapid.SliceOfN(value, 1, 300).Draw(r, "values")}
			series.Condition = rapid.SampledFrom([]results.Condition{healthy, pruned, {}}).Draw(r, "condition")
			marks := rapid.SliceOfN(rapid.Bool(), len(series.Values), len(series.Values)).Draw(r, "censored")
			if i%2 == 0 && slices.Contains(marks, true) {
				series.Censored = marks
			}
			want = append(want, series)
		}
		if got, err := readTrials(writeTrials(t, want...)); err != nil || !slices.EqualFunc(got, want, sameSeries) {
			r.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestTrialsSpanRowGroups(t *testing.T) {
	want := slices.Concat(randomStudy(1, groupRows, 1), randomStudy(3, groupRows/2+3, mostDictionary)[1:],
		randomStudy(2, groupRows-5, mostDictionary+1), randomStudy(1000, 10, 26))
	want[2].Censored = make([]bool, len(want[2].Values))
	want[2].Censored[0], want[2].Censored[len(want[2].Values)-1] = true, true
	got, err := readTrials(writeTrials(t, want...))
	must(t, err)
	if !slices.EqualFunc(got, want, sameSeries) {
		t.Error("the series read differ from those written")
	}
}

func TestReadTrialsRefusesOtherFiles(t *testing.T) {
	type trial struct {
		conditionColumns
		Replicate int32   `parquet:"replicate"`
		Metric    string  `parquet:"metric"`
		Value     float64 `parquet:"value"`
		Censored  bool    `parquet:"censored"`
	}
	type wide struct {
		trial
		Extra int `parquet:"extra"`
	}
	type textual struct {
		conditionColumns
		Replicate string `parquet:"replicate"`
	}
	var skipping, late, extra, text, summary bytes.Buffer
	must(t, parquet.Write(&skipping, []trial{{Replicate: 0}, {Replicate: 2}}))
	must(t, parquet.Write(&late, []trial{{Replicate: 0}, {Replicate: 1, Metric: "tau"}}))
	must(t, parquet.Write(&extra, []wide{{}}))
	must(t, parquet.Write(&text, []textual{{}}))
	must(t, WriteSummaryParquet(&summary, summaries))
	for want, file := range map[string][]byte{
		"row 2 has replicate 2 where 1 should follow":   skipping.Bytes(),
		"row 2 has replicate 1 where 0 should follow":   late.Bytes(),
		`column "extra" does not belong`:                extra.Bytes(),
		`column "replicate" should be a required INT32`: text.Bytes(),
		`column 5 should be "replicate"`:                summary.Bytes(),
		"not a readable Parquet file":                   []byte(clean),
	} {
		if _, err := readTrials(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestReadTrialsRefusesADamagedFile(t *testing.T) {
	file := writeTrials(t, randomStudy(3, 20, 5)...)
	for size := range file {
		if _, err := readTrials(file[:size]); err == nil {
			t.Errorf("%d of %d bytes passed for a whole file", size, len(file))
		}
	}
	opened, err := parquet.OpenFile(bytes.NewReader(file), int64(len(file)))
	must(t, err)
	values := opened.Metadata().RowGroups[0].Columns[valueColumn].MetaData
	file[values.DictionaryPageOffset+values.TotalCompressedSize-2] ^= 1
	if _, err := readTrials(file); !errors.Is(err, parquet.ErrCorrupted) {
		t.Errorf("a flipped bit gave %v", err)
	}
}

func TestReadTrialsStopsAtTheCallersError(t *testing.T) {
	file, stop, calls := writeTrials(t, randomStudy(3, 2, 2)...), errors.New("stop"), 0
	err := ReadTrials(bytes.NewReader(file), int64(len(file)), func(results.Series) error { calls++; return stop })
	if !errors.Is(err, stop) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestWritersReportAFullDisk(t *testing.T) {
	writer := NewTrialWriter(fullDisk{})
	for i, err := range []error{
		writer.Write(randomStudy(1, groupRows, 2)[0]), writer.Close(), NewTrialWriter(fullDisk{}).Close(),
		WriteSummaryParquet(fullDisk{}, summaries), WriteSummaryCSV(fullDisk{}, summaries),
		NewCurveWriter(fullDisk{}).Close(), NewPredictionWriter(fullDisk{}, nil).Close(), WriteRankingCSV(fullDisk{}, nil),
	} {
		if !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("writer %d: got %v", i, err)
		}
	}
}

func TestTrialWriterRefusesUnevenCensoring(t *testing.T) {
	if NewTrialWriter(new(bytes.Buffer)).Write(results.Series{Values: []float64{1, 2}, Censored: []bool{true}}) == nil {
		t.Error("two values with one mark were accepted")
	}
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

func BenchmarkWriteTrials(b *testing.B) {
	for _, c := range []struct {
		name                         string
		series, replicates, distinct int
	}{{"few values", 32, 200_000, 40}, {"distinct values", 32, 200_000, math.MaxInt32}, {"short series", 10_000, 10, 40}} {
		b.Run(c.name, func(b *testing.B) {
			study := randomStudy(c.series, c.replicates, c.distinct)
			var size byteCounter
			for b.Loop() {
				size = 0
				writer := NewTrialWriter(&size)
				for _, series := range study {
					if err := writer.Write(series); err != nil {
						b.Fatal(err)
					}
				}
				must(b, writer.Close())
			}
			b.ReportMetric(float64(size), "file-bytes")
		})
	}
}

func BenchmarkReadTrials(b *testing.B) {
	file := writeTrials(b, randomStudy(32, 200_000, 40)...)
	for b.Loop() {
		_, err := readTrials(file)
		must(b, err)
	}
}
