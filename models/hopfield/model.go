package hopfield

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// model is a checked design with its data.
type model struct {
	design
	neurons, patternCount int
	// loads are the numbers of patterns that a replicate's networks store, ascending.
	loads []int
	// given holds the patterns, unless they are random.
	given  states
	labels []string
	// firstAlike[p] is the first pattern with the label of pattern p.
	firstAlike   []int
	sharedLabels bool
	cues         cuePlan
	pictureWidth int
	// photographs are drawn with +1 light, and everything else with +1 as ink.
	photographs bool
}

// cuePlan lists the cues ordered by the pattern they belong to, so that a load's are a prefix.
type cuePlan struct {
	targets []int
	// Either given holds the cues, or flips says how many bits of its pattern each one inverts.
	given states
	flips []int
}

// within returns how many cues belong to the first load patterns.
func (c *cuePlan) within(load int) int {
	count, _ := slices.BinarySearch(c.targets, load)
	return count
}

func (d *design) Build(inputs []*dataset.Table) (family.Model, error) {
	m := &model{design: *d, neurons: d.task.Patterns.Size, patternCount: d.task.Patterns.Random}
	var table *dataset.Table
	if d.task.Patterns.BuiltIn != "" {
		table = dataset.Letters()
	} else if d.task.Patterns.Given() {
		table = inputs[0]
	}
	if table != nil {
		m.neurons, m.patternCount = len(table.Columns)-1, table.Rows()
		m.given, m.labels = statesOf(table), slices.Clone(table.Columns[0].Text)
		m.pictureWidth, m.photographs = table.Width, table.Width > 0
	}
	m.pictureWidth = cmp.Or(m.pictureWidth, d.task.Patterns.Width, int(math.Ceil(math.Sqrt(float64(m.neurons)))))
	m.loads = d.task.Stored
	if len(m.loads) == 0 {
		m.loads = []int{m.patternCount}
	}
	if err := m.checkSize(); err != nil {
		return nil, err
	}
	byLabel := m.indexLabels()
	if !d.task.Cues.Given() {
		return m, m.planNoisyCues()
	}
	return m, m.planGivenCues(table, inputs[len(inputs)-1], byLabel)
}

func (m *model) checkSize() error {
	switch {
	case m.neurons > maxNeurons:
		return settings.Problemf("task.patterns", "%d neurons is more than the limit of %d", m.neurons, maxNeurons)
	case m.patternCount > maxPatterns:
		return settings.Problemf("task.patterns", "%d patterns is more than the limit of %d", m.patternCount, maxPatterns)
	case m.network.Rule == storkey && m.patternCount > storkeyPatternsPerNeuron*m.neurons:
		return settings.Problemf("task.patterns", "Storkey's rule stores at most %d patterns in %d neurons, not %d",
			storkeyPatternsPerNeuron*m.neurons, m.neurons, m.patternCount)
	case m.heaviestLoad() > m.patternCount:
		return settings.OutOfRange("task.stored", float64(m.heaviestLoad()), fmt.Sprintf("at most %d, the number of patterns", m.patternCount), false)
	}
	return nil
}

func (m *model) heaviestLoad() int { return m.loads[len(m.loads)-1] }

// indexLabels numbers unlabelled patterns from 1, and returns the first pattern of each label.
func (m *model) indexLabels() map[string]int {
	if m.labels == nil {
		m.labels = make([]string, m.patternCount)
	}
	byLabel := map[string]int{}
	for p := range m.labels {
		m.labels[p] = cmp.Or(m.labels[p], strconv.Itoa(p+1))
		if _, seen := byLabel[m.labels[p]]; !seen {
			byLabel[m.labels[p]] = p
		}
		m.firstAlike = append(m.firstAlike, byLabel[m.labels[p]])
	}
	m.sharedLabels = len(byLabel) < m.patternCount
	return byLabel
}

func (m *model) planNoisyCues() error {
	noise := m.task.Cues.Pixels
	if share := m.task.Cues.Flip; share != nil {
		if noise = []int{settings.Count(*share, m.neurons)}; *share > 0 && noise[0] == 0 {
			return settings.Problemf("task.cues.flip", "%g of %d bits rounds to none, so the cues would be the patterns themselves; raise it, or give pixels", *share, m.neurons)
		}
	}
	if most := slices.Max(noise); most > m.neurons {
		return settings.OutOfRange("task.cues.pixels", float64(most), fmt.Sprintf("at most %d, the number of neurons", m.neurons), false)
	}
	count := cmp.Or(m.task.Cues.Count, m.patternCount*len(noise))
	if count > maxCues {
		return settings.Problemf("task.cues", "%d cues is more than the limit of %d", count, maxCues)
	}
	for p := range m.heaviestLoad() {
		for k := p; k < count; k += m.patternCount {
			m.cues.targets = append(m.cues.targets, p)
			m.cues.flips = append(m.cues.flips, noise[k/m.patternCount%len(noise)])
		}
	}
	return nil
}

func (m *model) planGivenCues(patterns, table *dataset.Table, byLabel map[string]int) error {
	if size := len(table.Columns) - 1; size != m.neurons {
		advice := ""
		if m.photographs {
			advice = "; set task.patterns.width and height, so that both are scaled alike"
		}
		return settings.Problemf("task.cues", "a cue has %d values, but a pattern has %d%s", size, m.neurons, advice)
	}
	table, err := inOrderOf(patterns, table)
	if err != nil {
		return err
	}
	labels := table.Columns[0].Text
	if labels[0] == "" {
		return settings.Problemf("task.cues", "set label to the column that says which pattern each cue belongs to")
	}
	rows := make([]int, len(labels))
	for row, label := range labels {
		if _, known := byLabel[label]; !known {
			return table.Errorf(row, "no stored pattern has the label %q; theirs are %.200s", label, strings.Join(m.labels, ", "))
		}
		rows[row] = row
	}
	slices.SortStableFunc(rows, func(a, b int) int { return byLabel[labels[a]] - byLabel[labels[b]] })
	unsorted := statesOf(table)
	m.cues.given = newStates(len(rows), m.neurons)
	for cue, row := range rows {
		m.cues.targets = append(m.cues.targets, byLabel[labels[row]])
		copy(m.cues.given.at(cue), unsorted.at(row))
	}
	if m.cues.within(m.loads[0]) == 0 {
		return settings.Problemf("task.stored", "no cue belongs to the first %d patterns", m.loads[0])
	}
	return nil
}

// inOrderOf returns the cues with their columns in the order of the patterns' columns of the same
// names. Tables that name none alike are matched by position.
func inOrderOf(patterns, cues *dataset.Table) (*dataset.Table, error) {
	places := map[string]int{}
	for i, column := range cues.Columns[1:] {
		places[strings.ToLower(column.Name)] = 1 + i
	}
	ordered, missing, moved := *cues, "", false
	ordered.Columns = slices.Clone(cues.Columns)
	for i, column := range patterns.Columns[1:] {
		if place, named := places[strings.ToLower(column.Name)]; named {
			ordered.Columns[1+i], moved = cues.Columns[place], moved || place != 1+i
		} else {
			missing = column.Name
		}
	}
	if len(places) < len(cues.Columns)-1 {
		return cues, nil // names that differ only in case identify nothing
	}
	if moved && missing != "" {
		return nil, settings.Problemf("task.cues", "the cues have some of the patterns' columns in other places, but no column %q; give both tables the same headers", missing)
	}
	return &ordered, nil
}

func (m *model) pairCount() int { return m.neurons * (m.neurons - 1) / 2 }

func (m *model) randomPatterns() bool { return m.task.Patterns.Random > 0 }
