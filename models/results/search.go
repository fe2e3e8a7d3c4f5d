package results

// UntunedBaseline names the study as written, beside the result of a nested search.
const UntunedBaseline = "baseline/untuned"

// Search is what a search over settings and features tried, and what that was worth.
type Search struct {
	Methods string `json:"methods"`
	// Objective is the metric that candidates were scored by, or its mean over the damage curves
	// if Area is set. Lowest says that less is better.
	Objective Metric `json:"objective"`
	Area      bool   `json:"area,omitempty"`
	Lowest    bool   `json:"lowest,omitempty"`
	// Keys name the values of each candidate. Features is what it chose from, if it chose.
	Keys     []string `json:"keys,omitempty"`
	Features []string `json:"features,omitempty"`
	// Folds has the search within each outer fold of a task that classifies, and Overall the one
	// whose winner is recommended. With a test cohort the only fold serves for both.
	Folds   []Trail `json:"folds,omitempty"`
	Overall *Trail  `json:"overall,omitempty"`
	// Tuned and Untuned are the objective on cases or replicates that played no part in the
	// search, and Gain is their paired difference.
	Tuned   Interval `json:"tuned"`
	Untuned Interval `json:"untuned"`
	Gain    Interval `json:"gain"`
}

// Trail is the course of one search.
type Trail struct {
	Generations [][]Candidate `json:"generations"`
	Winner      Candidate     `json:"winner"`
}

// Candidate is one point that a search tried.
type Candidate struct {
	Values   []string `json:"values,omitempty"`
	Features []string `json:"features,omitempty"`
	// Score is optimistic for a winner. It is nil if the candidate could not run, and Problem says why.
	Score   *float64 `json:"score"`
	Problem string   `json:"problem,omitempty"`
}

// Recommended returns the winner whose settings are the ones to use.
func (s *Search) Recommended() Candidate {
	if s.Overall == nil {
		return s.Folds[0].Winner
	}
	return s.Overall.Winner
}

// Settings spells a candidate's values as assignments.
func (s *Search) Settings(c Candidate) []string {
	assignments := make([]string, len(c.Values))
	for i, value := range c.Values {
		assignments[i] = s.Keys[i] + "=" + value
	}
	return assignments
}

// Beats reports whether one candidate scored better than another.
func (s *Search) Beats(a, b Candidate) bool {
	return a.Score != nil && (b.Score == nil || *a.Score != *b.Score && *a.Score < *b.Score == s.Lowest)
}
