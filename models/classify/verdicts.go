package classify

import "slices"

// Verdict is what is scored once: a case, or the mean over a subject's recordings with one label.
type Verdict struct {
	Unit, Class int
	Target      float64
	Outputs     []float64
}

// scored returns the rows that get a prediction.
func (c *Cases) scored() []int {
	if c.test != nil {
		return c.test
	}
	return c.pool
}

func (c *Cases) sameAnswer(a, b int) bool {
	return c.Classes.Of[a] == c.Classes.Of[b] && (c.Targets == nil || c.Targets[a] == c.Targets[b])
}

func (c *Cases) planVerdicts() {
	c.verdicts = slices.Collect(slices.Chunk(c.scored(), 1))
	// One person's recordings are all that there is to count.
	if c.Recorded == nil || c.Recorded.ByEvent || len(c.rowsBy(c.people, c.scored())) == 1 && c.split.Nested == nil {
		return
	}
	c.verdicts = nil
	for _, rows := range c.rowsBy(c.people, c.scored()) {
		first := len(c.verdicts)
		for _, row := range rows {
			if at := slices.IndexFunc(c.verdicts[first:], func(same []int) bool { return c.sameAnswer(same[0], row) }); at >= 0 {
				c.verdicts[first+at] = append(c.verdicts[first+at], row)
			} else {
				c.verdicts = append(c.verdicts, []int{row})
			}
		}
	}
}

func (c *Cases) verdictsByClass() []int {
	counts := make([]int, len(c.Classes.Names))
	for _, rows := range c.verdicts {
		counts[c.Classes.Of[rows[0]]]++
	}
	return counts
}

// unitNumbers numbers the units that are scored from 0, and the others -1.
func (c *Cases) unitNumbers() (numbers []int, count int) {
	numbers = slices.Repeat([]int{-1}, len(c.units.Names))
	for _, rows := range c.rowsBy(c.units, c.scored()) {
		numbers[c.units.Of[rows[0]]], count = count, count+1
	}
	return numbers, count
}

// Units returns the number of subjects that are scored, or of runs, groups or rows where there are none.
func (c *Cases) Units() int {
	_, count := c.unitNumbers()
	return count
}

// Verdicts returns what one replicate's predictions are scored as.
func (c *Cases) Verdicts(predictions []float64) []Verdict {
	verdicts := make([]Verdict, len(c.verdicts))
	numbers, _ := c.unitNumbers()
	for i, rows := range c.verdicts {
		v := &verdicts[i]
		if v.Unit, v.Class = numbers[c.units.Of[rows[0]]], c.Classes.Of[rows[0]]; c.Targets != nil {
			v.Target = c.Targets[rows[0]]
		}
		if _, v.Outputs = c.prediction(predictions, rows[0]); len(rows) == 1 {
			continue
		}
		v.Outputs = make([]float64, c.Outputs())
		for _, row := range rows {
			_, outputs := c.prediction(predictions, row)
			for k, output := range outputs {
				v.Outputs[k] += output / float64(len(rows))
			}
		}
	}
	return verdicts
}
