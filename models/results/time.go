package results

// Metrics that no family reports itself.
const (
	// Tau is the first step at which a network's error passed the entry's until_error.
	Tau = "tau"
	// TrainingError is the metric of a learning curve, whose condition is the healthy one and
	// whose steps are epochs.
	TrainingError = "training_error"
)

// Trace is one replicate's metric step by step: rows of the curves table. It ends early, with
// the step of failure, if the run did.
type Trace struct {
	Condition
	Replicate int
	Metric    string
	Steps     []int
	Values    []float64
}

// Curve is the mean of a condition's traces. A run that ended early keeps its last value.
type Curve struct {
	Condition
	Metric string     `json:"metric"`
	Steps  []int      `json:"steps"`
	Points []Interval `json:"points"`
}

// Survival is the Kaplan–Meier curve of a Time metric, with Greenwood log-log bands.
type Survival struct {
	Condition
	Metric string `json:"metric"`
	N      int    `json:"n"`
	// Censored runs were still going at Limit.
	Censored int     `json:"censored"`
	Limit    float64 `json:"limit"`
	// The share is 1 before the first time, and Points[i] from Times[i] on. Bounds are nil at 0.
	Times  []float64  `json:"times"`
	Points []Interval `json:"points"`
}
