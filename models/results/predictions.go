package results

// Predictions is one replicate's out-of-fold predictions.
type Predictions struct {
	Variant   string
	Replicate int
	Classes   []string
	Rows      []Prediction
}

// Prediction is one case, with a score for each class.
type Prediction struct {
	// Case is its place among all the cases, scored or not.
	Case             int `json:"-"`
	Subject, Sample  string
	Fold             int
	Label, Predicted string
	Scores           []float64
}
