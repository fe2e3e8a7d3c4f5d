package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/results"
)

// design describes made-up findings. Scores fall with severity, faster in later variants.
type design struct {
	variants    []string
	damage      []results.Damage
	repairs     []string
	replicates  int
	pictureSide int
}

var (
	prune = results.Damage{
		Name: "prune", Axis: "Share of synapses pruned", Levels: []float64{0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5},
		Methods: "Pairs of synapses were set to zero in random order. Levels were nested.",
	}
	decay = results.Damage{
		Name: "decay", Axis: "Decay factor D", Harmless: 1, Levels: []float64{0.9, 0.8, 0.7, 0.6},
		Methods: "Every weight was multiplied by D.",
	}
	neuronLoss = results.Damage{
		Name: "neuron-loss", Axis: "Share of neurons lost", Levels: []float64{0.25}, Methods: "Neurons were silenced.",
	}
)

func hopfieldMetrics() []results.Metric {
	return []results.Metric{
		{Name: "recall", Label: "Recall rate", Meaning: "The share of stored patterns recovered from themselves.", Rate: true, Chance: new(0.0)},
		{Name: "response", Label: "Response rate", Meaning: "The share of cues that end on their own pattern.", Rate: true, Chance: new(0.1), Headline: true},
		{Name: "overlap", Label: "Overlap", Meaning: "The mean agreement with the right pattern, from −1 to 1.", Chance: new(0.0)},
		{Name: "settled", Label: "Settled", Meaning: "The share of cues that reached a fixed point.", Rate: true, Diagnostic: true},
	}
}

func (d design) findings() *results.Findings {
	f := &results.Findings{
		Name: "made-up", Description: "What is left of a memory as its synapses are lost?",
		Digest: strings.Repeat("0123456789abcdef", 4), Statistics: "Intervals are 95% percentile bootstraps over replicates.",
	}
	for i, name := range d.variants {
		rule, _, _ := strings.Cut(strings.TrimPrefix(name, "model.rule="), ",")
		v := results.Variant{
			Name: name, Seed: 7, Replicates: d.replicates, Metrics: hopfieldMetrics(), Damage: d.damage,
			Methods: "The network had 36 neurons. It learnt by the " + rule + " rule. Neurons were updated one at a time.",
		}
		for _, repair := range d.repairs {
			v.Repairs = append(v.Repairs, results.Repair{Name: repair, Methods: "Surviving synapses were retrained."})
		}
		f.Variants = append(f.Variants, v)
		for r := range 1 + len(d.repairs) {
			d.addCurves(f, i, r)
		}
	}
	return f
}

// score uses whole thousandths, so that it is the same on every processor.
func (d design) score(variant, repair, metric int, severity float64) float64 {
	untreated := 950 - 20*metric - 450*variant/len(d.variants) - int(severity*severity*400)
	return float64(untreated+(980-untreated)*repair/(repair+1)) / 1000
}

func (d design) interval(estimate, halfWidth float64) results.Interval {
	if d.replicates == 1 {
		return results.Interval{Estimate: &estimate}
	}
	return results.Interval{Estimate: &estimate, Low: new(estimate - halfWidth), High: new(estimate + halfWidth)}
}

func (d design) addCurves(f *results.Findings, variant, repair int) {
	healthy := results.Condition{Variant: d.variants[variant], Damage: results.None, Repair: results.None}
	if repair > 0 {
		healthy.Repair = d.repairs[repair-1]
	}
	d.addCondition(f, healthy, variant, repair, 0)
	for _, damage := range d.damage {
		c := healthy
		c.Damage = damage.Name
		extent := damage.Levels[len(damage.Levels)-1] - damage.Harmless
		for _, c.Level = range damage.Levels {
			d.addCondition(f, c, variant, repair, (c.Level-damage.Harmless)/extent)
		}
		for _, m := range hopfieldMetrics()[:3] {
			ed50 := results.ED50{Variant: c.Variant, Damage: c.Damage, Repair: c.Repair, Metric: m.Name, Chance: *m.Chance}
			if variant > 0 && repair == 0 {
				ed50.Interval = d.interval(damage.Harmless+extent/2, 1.0/64)
			}
			f.ED50 = append(f.ED50, ed50)
		}
	}
}

func (d design) addCondition(f *results.Findings, c results.Condition, variant, repair int, severity float64) {
	for i, m := range hopfieldMetrics() {
		score := d.score(variant, repair, i, severity)
		f.Summary = append(f.Summary, results.Summary{Condition: c, Metric: m.Name, N: d.replicates, Interval: d.interval(score, 0.018)})
		compare := func(applies bool, versus results.Versus, control float64) {
			if !applies || m.Diagnostic {
				return
			}
			row := results.Difference{Condition: c, Metric: m.Name, Versus: versus, N: d.replicates, Interval: d.interval(score-control, 0.021)}
			if d.replicates > 1 {
				row.P = new(0.0005)
				if math.Abs(score-control) < 0.021 {
					row.P = new(0.4)
				}
				row.PHolm = row.P
			}
			f.Differences = append(f.Differences, row)
		}
		compare(severity > 0, results.VersusUndamaged, d.score(variant, repair, i, 0))
		compare(repair > 0, results.VersusUntreated, d.score(variant, 0, i, severity))
		compare(variant > 0, results.VersusFirstVariant, d.score(0, repair, i, severity))
	}
	if d.pictureSide > 0 {
		f.Exhibits = append(f.Exhibits, d.exhibit(c, d.score(variant, repair, 0, severity)))
	}
}

// exhibit shows noise, which is the worst case for the size of the page.
func (d design) exhibit(c results.Condition, score float64) results.Exhibit {
	exhibit := results.Exhibit{Condition: c}
	blank := results.Picture{Width: d.pictureSide, Pixels: make([]results.Pixel, d.pictureSide*d.pictureSide)}
	for cue := range 6 {
		stored := flipped(blank, 2, uint64(cue))
		r := results.Recall{
			Label: string(rune('a' + cue)), Stored: stored, Cue: flipped(stored, 9, 100), Recalled: stored,
			Correct: score*6 > float64(cue)+0.5,
		}
		if !r.Correct {
			r.Recalled = flipped(stored, 4, math.Float64bits(score))
		}
		if c.Damage == neuronLoss.Name {
			r.Recalled.Pixels = slices.Clone(r.Recalled.Pixels)
			for i := 0; i < len(r.Recalled.Pixels); i += 7 {
				r.Recalled.Pixels[i] = results.Lost
			}
		}
		exhibit.Recalls = append(exhibit.Recalls, r)
	}
	return exhibit
}

func flipped(p results.Picture, oneIn, seed uint64) results.Picture {
	random := rand.NewPCG(seed, 1)
	p.Pixels = slices.Clone(p.Pixels)
	for i := range p.Pixels {
		if random.Uint64()%oneIn == 0 {
			p.Pixels[i] ^= results.Dark
		}
	}
	return p
}

// publish adds a published model that gives these recall rates when healthy and at prune 0.5.
func publish(f *results.Findings, model string, healthy, pruned float64) {
	for _, row := range f.Summary {
		if row.Metric != "recall" || row.Repair != results.None || (row.Level != 0 && row.Level != 0.5) {
			continue
		}
		figure := results.Published{Source: "Author (2006), A Journal", Model: model, Damage: row.Damage, Level: row.Level, Metric: row.Metric, Value: healthy}
		if row.Level != 0 {
			figure.Value = pruned
		}
		f.Published = append(f.Published, results.Comparison{
			Published: figure, Variant: row.Variant, Ours: row.Interval, RunLow: *row.Estimate - 0.04, RunHigh: *row.Estimate + 0.04,
			Reproduced: math.Abs(figure.Value-*row.Estimate) <= 0.04,
		})
	}
}

func usual() *results.Findings {
	f := design{
		variants: []string{"model.rule=hebb", "model.rule=storkey", "model.rule=pseudo-inverse"},
		damage:   []results.Damage{prune}, repairs: []string{"retrain"}, replicates: 1000, pictureSide: 6,
	}.findings()
	publish(f, "Net-1", 0.8875, 0.5298)
	publish(f, "Net-2", 0.81, 0.39)
	return f
}

func single() design {
	return design{variants: []string{"main"}, damage: []results.Damage{prune}, repairs: []string{"retrain"}, replicates: 100}
}

func manyVariants(levels int) design {
	d := single()
	d.variants, d.pictureSide = nil, 8
	for i := range 50 {
		d.variants = append(d.variants, fmt.Sprintf("model.rule=%s,task.stored=[2,%d]", []string{"hebb", "storkey"}[i/25], 3+i%25))
	}
	d.damage[0].Levels = nil
	for i := range levels {
		d.damage[0].Levels = append(d.damage[0].Levels, float64(i+1)/float64(2*levels))
	}
	return d
}

const hostileText = "<script>alert(\"x\")</script>'&amp;]]>%s\x00\x1b[2J\u202e\uffff\xff../"

func hostile() *results.Findings {
	long := hostileText + strings.Repeat("Wide記憶", 200)
	damage := results.Damage{Name: long, Axis: long, Levels: []float64{0.5}, Methods: hostileText}
	twin := damage
	twin.Name = strings.ToUpper(long)
	f := design{
		variants: []string{hostileText, long}, damage: []results.Damage{damage, twin},
		repairs: []string{long}, replicates: 10, pictureSide: 6,
	}.findings()
	f.Name, f.Description, f.Statistics, f.Digest = long, hostileText, hostileText, hostileText
	for _, v := range f.Variants {
		v.Metrics[1].Label, v.Metrics[1].Meaning = long, hostileText
	}
	for _, exhibit := range f.Exhibits {
		exhibit.Recalls[0].Label = long
	}
	publish(f, long, 0.1, 0.1)
	return f
}

// shapes holds findings of every shape that a study can take.
func shapes() map[string]*results.Findings {
	vary := func(change func(*design)) *results.Findings {
		d := single()
		change(&d)
		return d.findings()
	}
	uneven := usual()
	uneven.Variants[1].Metrics[1].Chance = new(0.25)
	uneven.Variants[2].Metrics, uneven.Variants[2].Repairs = uneven.Variants[2].Metrics[1:2], nil
	uneven.Variants[0].Damage = nil
	return map[string]*results.Findings{
		"usual":          usual(),
		"plotted":        plotted(),
		"hostile":        hostile(),
		"uneven":         uneven,
		"degeneration":   degeneration(),
		"odd-levels":     oddLevels(),
		"classification": classification(),
		"attribution":    attributed(40),
		"widths":         widths().Findings,
		"ranked":         ranked(),
		"many-variants":  manyVariants(7).findings(),
		"no-damage":      vary(func(d *design) { d.damage, d.pictureSide = nil, 6 }),
		"one-replicate":  vary(func(d *design) { d.replicates, d.repairs = 1, nil }),
		"many-repairs":   vary(func(d *design) { d.repairs = []string{"retrain", "rehearse", "compensate", "limit", "protect"} }),
		"many-levels":    vary(func(d *design) { d.damage, d.pictureSide = manyVariants(100).damage, 32 }),
		"three-damages":  vary(func(d *design) { d.damage, d.pictureSide = []results.Damage{neuronLoss, decay, prune}, 100 }),
	}
}
