package results

// Ranking orders a sweep's variants by share healthy, then area under the damage curve, then recovery.
type Ranking struct {
	// A replicate is healthy when its undamaged Metric is above HealthyAbove.
	Metric       string  `json:"metric"`
	HealthyAbove float64 `json:"healthy_above"`
	Methods      string  `json:"methods"`
	// Standings has the winner first.
	Standings []Standing `json:"standings"`
	// Fresh has the winner and then the runner-up on replicates that played no part in choosing them.
	Fresh []Standing `json:"fresh"`
	// Confirmed says that the winner is still not behind there.
	Confirmed bool `json:"confirmed"`
}

// Standing is one variant's place in a Ranking.
type Standing struct {
	Variant string   `json:"variant"`
	Healthy Interval `json:"healthy"`
	// Area is the metric's mean over the untreated damage curves. It is nil without damage.
	Area Interval `json:"area"`
	// Recovery is the best repair's mean gain over the damaged conditions. It is nil without one.
	Recovery Interval `json:"recovery"`
}
