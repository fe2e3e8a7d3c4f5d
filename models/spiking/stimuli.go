package spiking

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/random"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/cube"
)

const maxInputBits = 1 << 34

var forInput = random.For("input-spikes")

// stimulus is one sample of input. Its number is the same whenever it is shown.
type stimulus struct {
	encode.Trains
	which, number int
}

// stimuli are a task's input spikes, in batches that can be read in any order.
type stimuli struct {
	feed                    cube.Feed
	cases, samples, batches int
	steps, samplesPerCase   int
	secondsPerStep          float64
	methods                 string
	recorded                *cohort.Cohort
	read                    func(ctx context.Context, replicate random.Source, batch int, visit func(stimulus) error) error
}

func (s *stimuli) each(ctx context.Context, replicate random.Source, visit func(stimulus) error) error {
	for batch := range s.batches {
		if err := cmp.Or(ctx.Err(), s.read(ctx, replicate, batch, visit)); err != nil {
			return err
		}
	}
	return nil
}

// madeStimuli has one sample in each case and batch.
func madeStimuli(samples, steps, lines int, sample func(replicate random.Source, which int) encode.Trains) *stimuli {
	return &stimuli{
		feed: cube.Feed{Lines: lines}, cases: samples, samples: samples, batches: samples, steps: steps, samplesPerCase: 1,
		read: func(_ context.Context, replicate random.Source, which int, visit func(stimulus) error) error {
			return visit(stimulus{sample(replicate, which), which, which})
		},
	}
}

func checkInputSize(samples, steps, lines int) error {
	if bits := float64(samples) * float64(steps) * float64(max(lines, 64)); bits > maxInputBits {
		return settings.Problemf("task", "samples × steps × channels is %.3g, and the limit is %.3g", bits, float64(maxInputBits))
	}
	return nil
}

// randomStimuli are noise for the task activity. To recall, each line fires one burst, at a time
// that differs between samples.
func randomStimuli(t *taskSettings, lines int) (*stimuli, error) {
	s := madeStimuli(t.Samples, t.Steps, lines, func(replicate random.Source, which int) encode.Trains {
		trains, stream := encode.NewTrains(lines, t.Steps), replicate.Part(which).Stream(forInput)
		for line := range lines {
			first, end, rate := 0, t.Steps, t.Rate
			if burst := max(t.Steps/10, 1); t.Kind == recallTask {
				first = stream.Below(t.Steps - burst + 1)
				end, rate = first+burst, float64(stream.Below(2))
			}
			for step := first; step < end; step++ {
				if stream.Float64() < rate {
					trains.Set(step, line)
				}
			}
		}
		return trains
	})
	s.methods = fmt.Sprintf("The input was %d samples of %d steps on %d lines, drawn for each replicate", t.Samples, t.Steps, lines)
	if t.Kind == recallTask {
		s.methods += ": about half of the lines each fired one burst, a tenth of the sample long."
	} else {
		s.methods += fmt.Sprintf(": each line spiked with probability %g at each step.", t.Rate)
	}
	return s, checkInputSize(1, t.Steps, lines)
}

// listedStimuli reads a table of spikes. lines is how many the network has, or 0 if it takes any number.
func listedStimuli(table *dataset.Table, t *taskSettings, lines int) (*stimuli, error) {
	var columns [3][]float64
	sizes, keys := [3]int{t.Samples, t.Steps, lines}, [3]string{"task.samples", "task.steps", "the number of input channels"}
	for i, name := range []string{"sample", "step", "channel"} {
		at := table.Find(name)
		if at < 0 || table.Columns[at].IsText() {
			return nil, settings.Problemf("task.spikes", "the table needs the columns sample, step and channel, of whole numbers from 0")
		}
		greatest := 0.0
		for row, value := range table.Columns[at].Numbers {
			if value < 0 || value != math.Trunc(value) || value > math.MaxInt32 {
				return nil, table.Errorf(row, "%s is %g, but must be a whole number from 0", name, value)
			} else if sizes[i] > 0 && int(value) >= sizes[i] {
				return nil, table.Errorf(row, "%s is %g, but they count from 0 and %s is %d", name, value, keys[i], sizes[i])
			} else if value > greatest {
				greatest = value
			}
		}
		columns[i], sizes[i] = table.Columns[at].Numbers, cmp.Or(sizes[i], int(greatest)+1)
	}
	samples, steps, lines := sizes[0], sizes[1], sizes[2]
	all := sync.OnceValue(func() encode.Trains {
		trains := encode.NewTrains(lines, samples*steps)
		for row, sample := range columns[0] {
			trains.Set(int(sample)*steps+int(columns[1][row]), int(columns[2][row]))
		}
		return trains
	})
	s := madeStimuli(samples, steps, lines, func(_ random.Source, which int) encode.Trains {
		words := steps * all().Words()
		return encode.Trains{Lines: lines, Steps: steps, Bits: all().Bits[which*words:][:words]}
	})
	s.methods = fmt.Sprintf("The input was %d samples of %d steps on %d lines, from a table.", samples, steps, lines)
	return s, checkInputSize(samples, steps, lines)
}

// recordedStimuli has a batch for each recording. A small cohort is kept in memory once read. Unless
// used is nil, the channels that it does not mark are silent.
func recordedStimuli(c *cohort.Cohort, used []bool) *stimuli {
	s := &stimuli{
		feed:     cube.Feed{Lines: c.Lines(), Channels: c.Channels, Voxels: c.HasImages(), Space: c.Space},
		recorded: c, cases: len(c.Cases), batches: len(c.Recordings), steps: c.Steps, secondsPerStep: c.SecondsPerStep, methods: c.Describe(cohort.Trains),
	}
	firstNumbers, ranges := make([]int, len(c.Cases)), c.CasesOf()
	for i, one := range c.Cases {
		firstNumbers[i], s.samples, s.samplesPerCase = s.samples, s.samples+one.Count, max(s.samplesPerCase, one.Count)
	}
	const mostKeptBytes = 128 << 20
	keeps := s.samples*s.steps*(c.Lines()+63)/8 <= mostKeptBytes
	var kept sync.Map
	heard := encode.NewTrains(c.Lines(), 1)
	for line := range heard.Lines {
		if used == nil || used[line/(heard.Lines/len(used))] {
			heard.Set(0, line)
		}
	}
	silences := slices.Contains(used, false)
	s.read = func(ctx context.Context, _ random.Source, recording int, visit func(stimulus) error) error {
		first := ranges[recording][0]
		if first == ranges[recording][1] {
			return nil
		}
		if samples, found := kept.Load(recording); found {
			for _, sample := range samples.([]stimulus) {
				if err := visit(sample); err != nil {
					return err
				}
			}
			return nil
		}
		var samples []stimulus
		number := firstNumbers[first] - 1
		err := c.EachSample(ctx, recording, first, func(which int, trains encode.Trains) error {
			for i := 0; silences && i < len(trains.Bits); i++ {
				trains.Bits[i] &= heard.Bits[i%len(heard.Bits)]
			}
			if number++; keeps {
				samples = append(samples, stimulus{trains, which, number})
			}
			return visit(stimulus{trains, which, number})
		})
		if err == nil && keeps {
			kept.Store(recording, slices.Clip(samples))
		}
		return err
	}
	return s
}
