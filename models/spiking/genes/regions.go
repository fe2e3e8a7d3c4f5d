package genes

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/damage"
	"github.com/lesionlab/lesionlab/models/dataset"
)

// readExpression makes a group of each region that holds neurons, with baselines from the table.
func (n *Network) readExpression(table *dataset.Table, regions []int, regionNames []string) error {
	if len(regions) == 0 || len(regionNames) == 0 {
		return errors.New("cannot have an effect: this network has no atlas of regions")
	} else if len(regionNames) > math.MaxUint16 {
		return fmt.Errorf("the atlas has %d regions, and the limit is %d", len(regionNames), math.MaxUint16)
	}
	wanted := map[string]bool{}
	for _, g := range n.genes {
		for _, symbol := range append([]string{g.Name}, g.Symbols...) {
			wanted[damage.GeneKey(symbol)] = true
		}
	}
	t, err := orient(table, regionNames, wanted)
	if err != nil {
		return err
	}
	for i, given := range n.settings.List {
		for _, symbol := range given.Symbols {
			if t.probes[damage.GeneKey(symbol)] == nil {
				return fmt.Errorf("the table has no %s, which %s names", symbol, listKey(i, "symbols"))
			}
		}
	}
	byGene, used := make([][]float64, len(n.genes)), []string{}
	for k, g := range n.genes {
		symbols := slices.DeleteFunc(slices.Clone(g.Symbols), func(symbol string) bool { return t.probes[damage.GeneKey(symbol)] == nil })
		if len(symbols) > 0 {
			used = append(used, fmt.Sprintf("%s (as %s)", g.Name, strings.Join(symbols, " and ")))
		} else if t.probes[damage.GeneKey(g.Name)] != nil {
			symbols, used = []string{g.Name}, append(used, g.Name)
		}
		if byGene[k], err = t.profile(symbols, len(regionNames), n.settings.Expression.Log2); err != nil {
			return err
		}
	}
	if len(used) == 0 {
		return fmt.Errorf("the table has none of the genes %.200s; if it calls them otherwise, give their symbols", strings.Join(n.Names(), ", "))
	}
	listed := make([]bool, len(regionNames))
	for _, r := range t.records {
		listed[r.region] = true
	}
	groups, covered := map[int]uint16{}, 0
	n.groupOf, n.baselines = make([]uint16, len(regions)), nil
	for neuron, region := range regions {
		if region >= 0 && listed[region] {
			covered++
		}
		if _, known := groups[region]; !known {
			baselines := ones(len(n.genes))
			for k := 0; k < len(baselines) && region >= 0; k++ {
				baselines[k] = byGene[k][region]
			}
			groups[region], n.baselines = uint16(len(n.baselines)), append(n.baselines, baselines)
		}
		n.groupOf[neuron] = groups[region]
	}
	if covered == 0 {
		return errors.New("cannot have an effect: no neuron lies in the table's regions")
	}
	scale := "linear"
	if n.settings.Expression.Log2 {
		scale = "base-2 logarithmic"
	}
	n.tableMethods = fmt.Sprintf(" A table of %s values, whose regions hold %d of the %d neurons, set the baselines of %s, each relative to its mean over regions; all other baselines were 1.",
		scale, covered, len(regions), strings.Join(used, ", "))
	return nil
}

// means averages values region by region.
type means struct{ sums, counts []float64 }

func newMeans(regions int) means { return means{make([]float64, regions), make([]float64, regions)} }

func (m means) add(region int, value float64) {
	if !math.IsNaN(value) {
		m.sums[region] += value
		m.counts[region]++
	}
}

// relative divides each region's mean by the mean over regions. It is NaN where there is no value.
func (m means) relative() []float64 {
	values, overall := make([]float64, len(m.sums)), newMeans(1)
	for region, sum := range m.sums {
		values[region] = sum / m.counts[region]
		overall.add(0, values[region])
	}
	for region := range values {
		values[region] /= overall.sums[0] / overall.counts[0]
	}
	return values
}

// profile returns a gene's baseline in each region. Every probe counts alike, whatever its unit.
func (t *expressionTable) profile(symbols []string, regions int, log2 bool) ([]float64, error) {
	overProbes := newMeans(regions)
	for _, symbol := range symbols {
		for _, probe := range t.probes[damage.GeneKey(symbol)] {
			overRecords := newMeans(regions)
			for _, r := range t.records {
				value, err := t.value(r, probe, log2)
				if err != nil {
					return nil, err
				}
				overRecords.add(r.region, value)
			}
			for region, value := range overRecords.relative() {
				overProbes.add(region, value)
			}
		}
	}
	if len(symbols) > 0 && slices.Max(overProbes.counts) == 0 {
		return nil, fmt.Errorf("%s is empty or 0 in every region, so it has no mean to scale by; remove it from the table", strings.Join(symbols, " and "))
	}
	baselines := overProbes.relative()
	for region, baseline := range baselines {
		if math.IsNaN(baseline) {
			baselines[region] = 1
		}
	}
	return baselines, nil
}
