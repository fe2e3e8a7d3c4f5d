package tables

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/lesionlab/lesionlab/models/encode"
)

type spikeRow struct {
	Sample  int32   `parquet:"sample"`
	Step    int32   `parquet:"step"`
	Time    float64 `parquet:"time_s"`
	Channel string  `parquet:"channel"`
	Band    string  `parquet:"band"`
	Line    string  `parquet:"line"`
}

func spikeLines(channels int, bands ...string) (lines []SpikeLine) {
	for channel := range channels {
		for _, band := range bands {
			name := "µ" + strconv.Itoa(channel)
			lines = append(lines, SpikeLine{name, band, "on"}, SpikeLine{name, band, "off"})
		}
	}
	return lines
}

func randomTrains(r *rand.Rand, lines, steps int, rate float64) encode.Trains {
	trains := encode.NewTrains(lines, steps)
	for i := range lines * steps {
		if r.Float64() < rate {
			trains.Set(i/lines, i%lines)
		}
	}
	return trains
}

// writeSpikes writes samples whose times overlap, as those of epochs may.
func writeSpikes(t *testing.T, lines []SpikeLine, samples, steps int, rate float64) (file []byte, rows []spikeRow) {
	t.Helper()
	var buffer bytes.Buffer
	r, w := rand.New(rand.NewPCG(1, 0)), NewSpikeWriter(&buffer, lines)
	for sample := range samples {
		trains := randomTrains(r, len(lines), steps, rate)
		must(t, w.Write(sample, float64(sample), 0.25, trains))
		for step := range steps {
			for i, line := range lines {
				if trains.Has(step, i) {
					rows = append(rows, spikeRow{int32(sample), int32(step), float64(sample) + float64(step)/4, line.Channel, line.Band, line.Line})
				}
			}
		}
	}
	must(t, w.Close())
	return buffer.Bytes(), rows
}

func TestSpikesReadBack(t *testing.T) {
	for _, c := range []struct {
		lines          []SpikeLine
		samples, steps int
		rate           float64
	}{
		{spikeLines(19, "1-4", "4-8", "8-13"), 7, 400, 0.9},
		{spikeLines(700, ""), 3, 20, 0.1},
		{spikeLines(200, "a", "b"), 1, 3, 1},
		{spikeLines(1, ""), 50, 500, 0.001},
		{spikeLines(1, ""), 2, 5, 0},
	} {
		file, want := writeSpikes(t, c.lines, c.samples, c.steps, c.rate)
		got, err := parquet.Read[spikeRow](bytes.NewReader(file), int64(len(file)))
		if must(t, err); !slices.Equal(got, want) {
			t.Errorf("%d lines: the %d rows read differ from the %d written", len(c.lines), len(got), len(want))
		}
	}
}

func TestSpikeWriterReportsFaults(t *testing.T) {
	reader, closed := io.Pipe()
	must(t, reader.Close())
	w, trains := NewSpikeWriter(closed, spikeLines(1, "")), encode.NewTrains(2, 1)
	trains.Set(0, 1)
	if w.Write(0, 0, 1, encode.NewTrains(3, 1)) == nil {
		t.Error("trains with other lines were accepted")
	}
	if must(t, w.Write(0, 0, 1, trains)); w.Close() == nil || w.Write(1, 0, 1, trains) == nil {
		t.Error("a failed write went unreported")
	}
}

func TestPandasAndDuckDBReadSpikes(t *testing.T) {
	python := environment(t, "LESIONLAB_PYTHON")
	file, rows := writeSpikes(t, spikeLines(300, "1-4", "4-8", ""), 5, 100, 0.33)
	var text bytes.Buffer
	must(t, writeRowsCSV(&text, rows))
	output, err := exec.CommandContext(t.Context(), python, filepath.Join("testdata", "check_spikes.py"),
		saved(t, "spikes.parquet", string(file)), saved(t, "spikes.csv", text.String())).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func BenchmarkSpikeWriter(b *testing.B) {
	lines := spikeLines(64, "1-4", "4-8", "8-13", "13-30")
	var size byteCounter
	var samples []encode.Trains
	for seed := range uint64(64) {
		samples = append(samples, randomTrains(rand.New(rand.NewPCG(seed, 0)), len(lines), 400, 0.08))
	}
	w, spikes := NewSpikeWriter(&size, lines), 0
	for i := 0; b.Loop(); i++ {
		must(b, w.Write(i, 4*float64(i), 0.01, samples[i%64]))
		spikes += samples[i%64].Count()
	}
	must(b, w.Close())
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(spikes), "ns/spike")
	b.ReportMetric(float64(size)/float64(spikes), "B/spike")
}
