// Package results holds what a study found, in the form that tables and the report share.
package results

// None names the damage of a healthy network and the repair of an untreated one.
const None = "none"

// Condition is one cell of a study's design. The healthy one has Damage None and Level 0.
type Condition struct {
	Variant string  `json:"variant"`
	Damage  string  `json:"damage"`
	Level   float64 `json:"level"`
	Repair  string  `json:"repair"`
}

// Series is one metric of one condition, with a value for each replicate from 0 up.
type Series struct {
	Condition
	Metric string
	Values []float64
	// Censored marks times that were only known to exceed their value. It is nil when none can be.
	Censored []bool
}

// Interval is an estimate with its 95% bounds. Nil stands for what the data cannot give:
// the bounds of a single replicate, or a point that was never reached.
type Interval struct {
	Estimate *float64 `json:"estimate"`
	Low      *float64 `json:"low"`
	High     *float64 `json:"high"`
}

// Summary is a Series reduced to its estimate.
type Summary struct {
	Condition
	Metric string `json:"metric"`
	N      int    `json:"n"`
	Interval
}

// Versus names the control that a Difference is taken against.
type Versus string

// The controls. Each shares its replicates with the condition it is compared with.
const (
	VersusUndamaged    Versus = "undamaged"         // same variant and repair, no damage
	VersusUntreated    Versus = "untreated"         // same variant, damage and level, no repair
	VersusFirstVariant Versus = "first-variant"     // same damage, level and repair in the first variant
	VersusRandom       Versus = "random-protection" // same condition, with random elements protected
	VersusBaseline     Versus = "baseline"          // a classical method on the same folds; healthy only
	VersusChance       Versus = "chance"            // what a classifier that knows nothing scores; healthy only
)

// Difference is a condition's metric minus its control's, paired by replicate.
type Difference struct {
	Condition
	Metric string `json:"metric"`
	Versus Versus `json:"versus"`
	// Baseline names the variant, for VersusBaseline.
	Baseline string `json:"baseline,omitempty"`
	N        int    `json:"n"`
	Interval
	// P is two-sided, from a sign-flip test. PHolm corrects it over the differences that share
	// this variant, metric and kind of control. Both are nil for a single replicate.
	P     *float64 `json:"p"`
	PHolm *float64 `json:"p_holm"`
}

// ED50 is the level at which a metric first falls half-way from healthy to chance. Its estimate
// or a bound is nil when that lies beyond the levels that ran.
type ED50 struct {
	Variant string  `json:"variant"`
	Damage  string  `json:"damage"`
	Repair  string  `json:"repair"`
	Metric  string  `json:"metric"`
	Chance  float64 `json:"chance"`
	Interval
}
