package single

import (
	"flag"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/internal/expect"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/spiking/engine"
)

var runs = flag.Int("runs", 7, "how many neurons look for a pattern")

// Over 95% of the published runs of 450 s succeed. These last 150 s, and may fall short of
// that by two standard errors.
func TestFindsARepeatingPattern(t *testing.T) {
	model := build(t, &DetectSettings{})
	var successes, latency, strong float64
	for run := range *runs {
		networks := load(t, model, run)
		scores := evaluate(t, networks, damage.None(), nil)
		inside, outside := strongAmong(networks.Weights(0)[:1000]), strongAmong(networks.Weights(0)[1000:])
		t.Logf("run %d: scores %.3g, strong weights %d and %d", run, scores, inside, outside)
		if scores[successMetric] == 1 {
			successes, latency, strong = successes+1, latency+scores[latencyMetric], strong+float64(inside)
			if inside == 0 || outside > 0 {
				t.Errorf("run %d has strong weights outside the pattern, or none in it", run)
			}
		}
	}
	if n := float64(*runs); successes/n < 0.95-2*math.Sqrt(0.95*0.05/n) {
		t.Errorf("only %g of %g runs succeeded", successes, n)
	}
	t.Logf("%g successes averaged a latency of %.2f ms and %.0f strong weights", successes, latency/successes, strong/successes)
}

// An independent implementation learnt throughout and was judged on the last 50 s of 150. All 7 runs
// succeeded, with latencies of 4.7–5.9 ms, the last false alarm near 10 s and about 290 strong weights.
// That takes a pattern from the very first block, whose rates are still uniform. The default, from
// settled rates, gives about 6.5 ms and 270. The tolerances are two standard errors of the difference.
func TestLearningTakesTheKnownCourse(t *testing.T) {
	s := &DetectSettings{}
	expect.Must(t, s.Resolve())
	const judgedFrom, blocks = 100 * blocksPerSecond, 150 * blocksPerSecond
	var latencies, lastAlarms, strong []float64
	for run := range 7 {
		source := random.Replicate(1, run)
		input := newStimulus(s, newBackground(1000, source.Stream(forPattern)).block(nil, 0), source)
		neuron := newSTDPNeuron(slices.Repeat([]float64{startingWeight}, s.Inputs))
		neuron.startLearning(nil)
		var present []bool
		var judged []int
		var block engine.Activity
		lastAlarm, scores := 0, make([]float64, 4)
		for number := range blocks {
			block.Fired, block.Ends = block.Fired[:0], block.Ends[:0]
			present = append(present, input.next(&block))
			for _, tick := range neuron.listen(&block, nil, nil) {
				if !present[number] {
					lastAlarm = tick
				}
				if number >= judgedFrom {
					judged = append(judged, tick-judgedFrom*blockTicks)
				}
			}
		}
		if judge(judged, present[judgedFrom:], scores); scores[successMetric] != 1 || strongAmong(neuron.weights[1000:]) > 0 {
			t.Errorf("run %d scores %.3g, with %d strong weights outside the pattern", run, scores, strongAmong(neuron.weights[1000:]))
		}
		latencies, lastAlarms = append(latencies, scores[latencyMetric]), append(lastAlarms, milliseconds(lastAlarm)/1000)
		strong = append(strong, float64(strongAmong(neuron.weights)))
	}
	t.Logf("latencies %.2g, last false alarms %.3g, strong weights %g", latencies, lastAlarms, strong)
	slices.Sort(lastAlarms)
	expect.Near(t, "mean latency", stat.Mean(latencies, nil), 5.3, 0.9)
	expect.Near(t, "mean strong weights", stat.Mean(strong, nil), 290, 20)
	expect.Near(t, "median time of the last false alarm", lastAlarms[3], 9.5, 1)
}

func strongAmong[T float32 | float64](weights []T) int {
	return len(slices.DeleteFunc(slices.Clone(weights), func(weight T) bool { return weight <= 0.9 }))
}

func TestOnlyRepetitionSetsThePatternApart(t *testing.T) {
	s := &DetectSettings{}
	expect.Must(t, s.Resolve())
	d := s.open(random.Replicate(1, 0)).(*detector)
	d.drawTest()
	var blocks, spikes [2]float64
	for block, present := range d.present {
		kind := 0
		if present {
			if kind = 1; d.present[block-1] {
				t.Fatalf("blocks %d and %d both hold the pattern", block-1, block)
			}
		}
		blocks[kind]++
		for tick := range blockTicks {
			spikes[kind] += float64(len(d.test.At(block*blockTicks + tick)))
		}
	}
	expect.Near(t, "share of blocks with the pattern", blocks[1]/1000, 0.25, 0.03)
	expect.Near(t, "rate without the pattern", spikes[0]/blocks[0]*20/2000, 64, 1)
	expect.Near(t, "rate with the pattern", spikes[1]/blocks[1]*20/2000, 64, 2)
}

func TestJitterHasItsDeviation(t *testing.T) {
	for _, deviation := range []float64{0, 10, 100} {
		var sum, squares float64
		quantiles := normalQuantiles(deviation)
		for _, q := range quantiles {
			sum, squares = sum+float64(q), squares+float64(q*q)
		}
		expect.AllNear(t, "sum and deviation", []float64{sum, math.Sqrt(squares / float64(len(quantiles)))}, []float64{0, deviation}, deviation/100)
	}
}

func play(neuron *stdpNeuron, spikes ...spike) (fired []int, trace []float32) {
	var input engine.Activity
	extend(&input, spikes, 1000)
	trace = make([]float32, 1000)
	return neuron.listen(&input, nil, trace), trace
}

func TestOneSpikePeaksAtItsWeight(t *testing.T) {
	_, trace := play(newSTDPNeuron([]float64{0.6, 0, 0, 0}), spike{0, 0})
	expect.Near(t, "peak", float64(slices.Max(trace)), 0.6, 1e-4)
	expect.Near(t, "tick of the peak", float64(slices.Index(trace, slices.Max(trace))), 46, 0)
}

func TestOnlyTheNearestSpikesPair(t *testing.T) {
	// Input 0 is strong enough to fire the neuron a tick later. Input 3 is fixed.
	neuron := newSTDPNeuron([]float64{18, 0.01, 0.05, 0.01})
	neuron.startLearning([]uint32{0, 3})
	fired, _ := play(neuron, spike{10, 1}, spike{50, 1}, spike{50, 3}, spike{100, 0}, spike{400, 2}, spike{450, 2}, spike{450, 3})
	if !slices.Equal(fired, []int{101}) {
		t.Fatalf("fired at %v, want only 101", fired)
	}
	want := []float64{18, 0.01 + math.Exp(-5.1/16.8)/32, 0.05 - 0.85/32*math.Exp(-29.9/33.7), 0.01}
	expect.AllNear(t, "weights", neuron.weights, want, 1e-12)
}

func TestJudging(t *testing.T) {
	present, scores := []bool{false, true, false, true}, make([]float64, 4)
	for _, c := range []struct {
		fired []int
		want  []float64
	}{
		{[]int{540, 900, 1560}, []float64{1, 1, 0, 5}},
		{[]int{499, 540, 1560}, []float64{0, 1, 5, 5}},
		{[]int{600, 1600}, []float64{0, 1, 0, 10}},
		{[]int{540}, []float64{0, 0.5, 0, 4}},
		{nil, []float64{0, 0, 0, 50}},
	} {
		judge(c.fired, present, scores)
		expect.AllNear(t, "scores", scores, c.want, 0)
	}
}
