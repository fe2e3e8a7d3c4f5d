//go:build unix

package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/internal/kernel"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkCube(b *testing.B) {
	w := cube()
	for name, c := range map[string]Config{
		"lif": {}, "stdp": {STDP: &STDPSettings{}}, "short-term": {ShortTerm: &ShortTermSettings{}}, "receptors": {Neuron: NeuronSettings{Kind: Receptors}},
	} {
		b.Run(name, func(b *testing.B) {
			e, input, start, spikes := build(b, w, c), noise(1, w.Inputs, 4000, 0.1), cpuTime(), 0
			for b.Loop() {
				spikes = len(run(b, e, input, RunOptions{Learn: true}).Fired)
			}
			b.ReportMetric(float64(cpuTime()-start)/float64(b.N*input.Steps), "cpu-ns/step")
			b.ReportMetric(float64(spikes)/float64(w.Neurons*input.Steps), "firing")
		})
	}
	b.Run("modulated", func(b *testing.B) {
		e, input := build(b, w, Config{}), noise(1, w.Inputs, 1000, 0.1)
		for b.Loop() {
			run(b, e, input, RunOptions{Modulator: &steady{factors: []Factors{baseline}}})
		}
	})
	b.Run("lesion", func(b *testing.B) {
		e := build(b, w, Config{})
		for b.Loop() {
			must(b, e.SetWeights(w.Weights, nil))
			run(b, e, encode.Trains{}, RunOptions{})
		}
	})
}

// BenchmarkWorkload runs the folder of bench/make_reservoir.py that LESIONLAB_WORKLOAD names, and
// logs digests like those of bench/brian2_reservoir.py.
func BenchmarkWorkload(b *testing.B) {
	folder := os.Getenv("LESIONLAB_WORKLOAD")
	if folder == "" {
		b.Skip("LESIONLAB_WORKLOAD is not set")
	}
	w, samples, config := readWorkload(b, folder)
	w.Targets = append(kernel.Make[uint32](len(w.Targets))[:0], w.Targets...) // in huge pages, as a cube lays them
	for name, c := range map[string]Config{"frozen": {Neuron: config.Neuron}, "stdp": config} {
		b.Run(name, func(b *testing.B) {
			e, counts, least := build(b, w, c), make([]int32, len(samples)*w.Neurons), time.Duration(math.MaxInt64)
			for b.Loop() {
				clear(counts)
				must(b, e.SetWeights(w.Weights, nil))
				start := cpuTime()
				for i, sample := range samples {
					run(b, e, sample, RunOptions{Learn: true}).AddCounts(counts[i*w.Neurons:])
				}
				least = min(least, cpuTime()-start)
			}
			b.ReportMetric(least.Seconds(), "cpu-s")
			b.Logf("counts %x weights %x", digest(b, counts), digest(b, weightsOf(e)[:w.Starts[w.Neurons]]))
		})
	}
}

func digest(b *testing.B, values any) [sha256.Size]byte {
	content, err := binary.Append(nil, binary.LittleEndian, values)
	must(b, err)
	return sha256.Sum256(content)
}

func readWorkload(b *testing.B, folder string) (*Wiring, []encode.Trains, Config) {
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(folder, name))
		must(b, err)
		return content
	}
	eachRow := func(name string, visit func(first, second, third int)) {
		_, rows, _ := strings.Cut(string(read(name)), "\n")
		for row := range strings.FieldsSeq(rows) {
			var cells [3]int
			for i, cell := range strings.Split(row, ",") {
				number, err := strconv.Atoi(cell)
				must(b, err)
				cells[i] = number
			}
			visit(cells[0], cells[1], cells[2])
		}
	}
	var p map[string]float64
	must(b, json.Unmarshal(read("params.json"), &p))
	neurons, inputs := int(p["neurons"]), int(p["channels"])
	var synapses []synapse
	eachRow("synapses.csv", func(pre, post, weight int) { synapses = append(synapses, synapse{pre, post, float32(weight)}) })
	eachRow("input_synapses.csv", func(line, post, weight int) {
		synapses = append(synapses, synapse{neurons + line, post, float32(weight)})
	})
	samples := make([]encode.Trains, int(p["samples"]))
	for i := range samples {
		samples[i] = encode.NewTrains(inputs, int(p["steps"]))
	}
	eachRow("input_events.csv", func(sample, step, line int) { samples[sample].Set(step, line) })
	return wire(neurons, inputs, synapses...), samples, Config{
		Neuron: NeuronSettings{Threshold: p["threshold"], Decay: new(p["decay"]), Refractory: new(int(p["refractory_steps"]))},
		STDP: &STDPSettings{
			TauMS: -1 / math.Log(p["trace_decay"]), Potentiation: new(p["trace_jump"]), Depression: new(p["trace_jump"]),
			MaxWeight: p["max_weight"], Normalise: new(false),
		},
	}
}
