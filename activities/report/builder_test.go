package report_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

var (
	accuracy = results.Metric{Name: "accuracy", Label: "Accuracy", Rate: true, Chance: new(0.5), Headline: true}
	meanErr  = results.Metric{Name: "error", Label: "Error"}
	epochs   = results.Metric{Name: "epochs", Label: "Epochs to criterion", Time: true}
	tau      = results.Metric{Name: results.Tau, Label: "Time to failure", Time: true}

	scrambling = results.Damage{Name: "scramble", Axis: "Scrambling σ", Levels: []float64{0.01, 0.1, 0.3}, Steps: 10000, UntilError: 0.5}
	decaying   = results.Damage{Name: "decay", Axis: "Decay factor D", Harmless: 1, Levels: []float64{0.999, 0.99, 0.9}, Steps: 10000, UntilError: 0.25}
)

const (
	timeLimit = 10000
	byShapley = "protect(share=0.25,by=shapley,elements=neurons)"
	byChance  = "protect(share=0.25,by=random,elements=neurons)"
)

// builder makes up findings row by row, for studies whose conditions differ in their metrics.
type builder struct{ *results.Findings }

func newBuilder() builder { return builder{&results.Findings{Name: "made-up"}} }

func at(variant, damage string, level float64, repair string) results.Condition {
	return results.Condition{Variant: variant, Damage: damage, Level: level, Repair: repair}
}

func intact(variant string) results.Condition { return at(variant, results.None, 0, results.None) }

func around(value, halfWidth float64) results.Interval {
	return interval(value, value-halfWidth, value+halfWidth)
}

// network adds a variant with its healthy row and its learning.
func (b builder) network(name string, score float64, learningTime int, damage []results.Damage, repairs ...string) *results.Variant {
	v := results.Variant{Name: name, Replicates: 100, Methods: "A network learnt.", Metrics: []results.Metric{accuracy, meanErr, epochs, tau}, Damage: damage}
	b.scores(intact(name), score)
	for _, repair := range repairs {
		v.Repairs = append(v.Repairs, results.Repair{Name: repair})
		b.scores(at(name, results.None, 0, repair), score)
	}
	if learningTime > 0 {
		b.time(intact(name), epochs, learningTime)
		b.curve(intact(name), results.TrainingError, 0.5, 0, learningTime)
	}
	b.Variants = append(b.Variants, v)
	return &b.Variants[len(b.Variants)-1]
}

func (b builder) scores(c results.Condition, score float64) {
	b.Summary = append(b.Summary,
		results.Summary{Condition: c, Metric: accuracy.Name, Interval: around(score, 0.01)},
		results.Summary{Condition: c, Metric: meanErr.Name, Interval: around(1-score, 0.01)})
}

func (b builder) differs(c results.Condition, m results.Metric, versus results.Versus, d results.Interval) {
	p := 0.001
	if *d.Low <= 0 && *d.High >= 0 {
		p = 0.5
	}
	b.Differences = append(b.Differences, results.Difference{Condition: c, Metric: m.Name, Versus: versus, Interval: d, P: &p, PHolm: &p})
}

// time spreads 100 runs evenly around a median, and censors those beyond the limit.
func (b builder) time(c results.Condition, m results.Metric, median int) {
	row := results.Summary{Condition: c, Metric: m.Name}
	if median <= timeLimit {
		row.Interval = around(float64(median), float64(median/10))
	}
	survival := results.Survival{Condition: c, Metric: m.Name, N: 100, Censored: 100, Limit: timeLimit}
	for tenth := 1; tenth <= 10 && median*(5+tenth)/10 <= timeLimit; tenth++ {
		survival.Censored -= 10
		share := around(float64(10-tenth)/10, 0.0625)
		if tenth == 10 {
			share.Low, share.High = nil, nil
		}
		survival.Times, survival.Points = append(survival.Times, float64(median*(5+tenth)/10)), append(survival.Points, share)
	}
	b.Summary, b.Survival = append(b.Summary, row), append(b.Survival, survival)
}

// curve is half-way between its ends at the given step.
func (b builder) curve(c results.Condition, metric string, from, to float64, halfWay int) {
	curve := results.Curve{Condition: c, Metric: metric}
	for step := 0; step <= timeLimit; step += 1 + step/4 {
		curve.Steps = append(curve.Steps, step)
		curve.Points = append(curve.Points, around(from+(to-from)*float64(step)/float64(step+halfWay), 0.01))
	}
	b.Curves = append(b.Curves, curve)
}

func (b builder) failures(variant string, d results.Damage, repair string, medians ...int) {
	for i, median := range medians {
		c := at(variant, d.Name, d.Levels[i], repair)
		b.time(c, tau, median)
		b.curve(c, meanErr.Name, 0.02, d.UntilError, median)
	}
}

func (b builder) damaged(d results.Damage, repair string, healthy float64, scores ...float64) {
	for i, score := range scores {
		c := at("main", d.Name, d.Levels[i], repair)
		b.scores(c, score)
		b.differs(c, accuracy, results.VersusUndamaged, around(score-healthy, 0.01))
	}
}

func degeneration() *results.Findings {
	b := newBuilder()
	b.network("main", 0.99, 392, []results.Damage{scrambling, decaying}, "slow(pace=0.5)")
	b.failures("main", scrambling, results.None, 15000, 156, 20)
	b.failures("main", scrambling, "slow(pace=0.5)", 30000, 312, 40)
	b.differs(at("main", "scramble", 0.3, "slow(pace=0.5)"), tau, results.VersusUntreated, around(21.5, 2))
	b.failures("main", decaying, results.None, 811, 81, 8)
	return b.Findings
}

func oddLevels() *results.Findings {
	b := newBuilder()
	randomise := results.Damage{Name: "randomise", Axis: "Weights randomised", Levels: []float64{1, 2}}
	sensitivity := results.Damage{Name: "sensitivity", Axis: "Sensitivity λ", Harmless: 1, TwoSided: true, Levels: []float64{0.25, 0.5, 2}}
	ageing := results.Damage{Name: "ageing", Kind: "ageing", AlwaysHarms: true, Axis: "Disease slope", Levels: []float64{0, 0.002}, Steps: timeLimit}
	b.network("main", 0.98, 0, []results.Damage{randomise, sensitivity, ageing}, "retrain")
	b.damaged(randomise, results.None, 0.98, 0.8, 0.6)
	b.damaged(randomise, "retrain", 0.98, 0.97, 0.9)
	b.time(at("main", "randomise", 1, "retrain"), epochs, 200)
	b.time(at("main", "randomise", 2, "retrain"), epochs, 30000)
	b.damaged(sensitivity, results.None, 0.98, 0.6, 0.8, 0.95)
	b.damaged(ageing, results.None, 0.98, 0.75, 0.55)
	b.curve(at("main", "ageing", 0, results.None), accuracy.Name, 0.98, 0.5, 10000)
	b.curve(at("main", "ageing", 0.002, results.None), accuracy.Name, 0.98, 0.5, 1000)
	return b.Findings
}

// rival compares a healthy variant with a baseline or, without one, with chance.
func (b builder) rival(variant, baseline string, difference results.Interval, p float64) {
	row := results.Difference{Condition: intact(variant), Metric: accuracy.Name, Versus: results.VersusChance, Baseline: baseline, Interval: difference, PHolm: &p}
	if baseline != "" {
		v := &b.Variants[slices.IndexFunc(b.Variants, func(v results.Variant) bool { return v.Name == variant })]
		row.Versus, v.Against = results.VersusBaseline, append(v.Against, baseline)
	}
	b.Differences = append(b.Differences, row)
}

func classification() *results.Findings {
	b := newBuilder()
	pruning := results.Damage{Name: "prune", Axis: prune.Axis, Levels: []float64{0.1, 0.5}}
	b.network("main", 0.95, 0, []results.Damage{pruning})
	b.damaged(pruning, results.None, 0.95, 0.94, 0.8)
	b.network("baseline/logistic", 0.97, 0, nil).Baseline = true
	b.Reviews = []results.Review{{Variant: "main", Cases: 60, Units: 60, Unit: "subject"}}
	b.rival("main", "", around(0.45, 0.01), 0.001)
	b.rival("main", "baseline/logistic", around(-0.02, 0.01), 0.002)
	return b.Findings
}

func attributed(side int) *results.Findings {
	b := newBuilder()
	loss := results.Damage{Name: "neuron-loss", Axis: neuronLoss.Axis, Levels: []float64{0.25, 0.5}}
	b.network("main", 0.98, 0, []results.Damage{loss}, byShapley, byChance)
	b.damaged(loss, results.None, 0.98, 0.75, 0.6)
	b.damaged(loss, byShapley, 0.98, 0.8, 0.74)
	b.damaged(loss, byChance, 0.98, 0.79, 0.62)
	b.differs(at("main", loss.Name, 0.25, byShapley), accuracy, results.VersusRandom, around(0.01, 0.02))
	b.differs(at("main", loss.Name, 0.5, byShapley), accuracy, results.VersusRandom, around(0.12, 0.02))
	shapley := results.Attribution{Variant: "main", Method: "shapley", Elements: "neurons", Metric: accuracy.Name, Intact: 0.98, Empty: 0.5}
	for i := range 12 {
		shapley.Contributions = append(shapley.Contributions, results.Contribution{
			Site: results.Site{Name: fmt.Sprint("hidden ", i+1), Sheet: "Hidden layer", Column: i}, Value: float64(2*i-3) / 200, StandardError: 0.002,
		})
	}
	saliency := results.Attribution{Variant: "main", Method: "saliency", Elements: "synapses", Metric: accuracy.Name}
	random := rand.NewPCG(1, 1)
	for i := range side * side {
		site := results.Site{Name: fmt.Sprint("synapse ", i), Sheet: "Input to hidden", Row: i / side, Column: i % side}
		if site.Row == side-1 {
			site.Sheet, site.Row = "Hidden to output", 0
		}
		saliency.Contributions = append(saliency.Contributions, results.Contribution{Site: site, Value: float64(random.Uint64()%1000) / float64(500*side*side)})
	}
	b.Attributions = []results.Attribution{shapley, saliency}
	return b.Findings
}

func widths(damage ...results.Damage) builder {
	b := newBuilder()
	for i, learningTime := range []int{30000, 3000, 900, 400} {
		name := fmt.Sprintf("model.hidden=[%d]", 3*i+3)
		b.network(name, float64(86+4*i)/100, learningTime, damage)
		for _, d := range damage {
			b.failures(name, d, results.None, 40000, 20000, 40000/(1+i*i*i*100))
		}
	}
	return b
}

func ranked() *results.Findings {
	b := widths(scrambling)
	r := &results.Ranking{Metric: accuracy.Name, HealthyAbove: 0.9, Methods: "Variants were ranked.", Confirmed: true}
	for i, v := range slices.Backward(b.Variants) {
		r.Standings = append(r.Standings, results.Standing{Variant: v.Name, Healthy: around(float64(65+10*i)/100, 0.04), Area: around(float64(70+i)/100, 0.02)})
	}
	for _, standing := range r.Standings[:2] {
		b.network("fresh/"+standing.Variant, 0.123, 77, nil).Confirms = standing.Variant
		r.Fresh = append(r.Fresh, standing)
	}
	b.Ranking = r
	return b.Findings
}
