package results

// Scope says whom a classifier's scores speak of.
type Scope string

// The scopes.
const (
	CrossValidated Scope = "cross-validated" // held out in turn from one cohort
	WithinSubject  Scope = "within-subject"  // held-out runs of the people who were trained on
	External       Scope = "external"        // a test cohort that training never saw
	Untrained      Scope = "untrained"       // every case, by a network that was trained elsewhere
)

// Review looks into a healthy variant's held-out predictions, over all of its replicates.
type Review struct {
	Variant string `json:"variant"`
	Scope   Scope  `json:"scope"`
	// Cases counts what is scored once. Units counts what intervals resample, and Unit names one.
	Cases int    `json:"cases"`
	Units int    `json:"units"`
	Unit  string `json:"unit"`

	// Classes and Reliability are for classes, and Target and Fits for a number.
	Classes     []Class      `json:"classes,omitempty"`
	Reliability *Reliability `json:"reliability,omitempty"`
	Target      string       `json:"target,omitempty"`
	Fits        []Fit        `json:"fits,omitempty"`

	// Permutation is nil if no labels were shuffled.
	Permutation    *Permutation    `json:"permutation,omitempty"`
	Neighbourhoods []Neighbourhood `json:"neighbourhoods,omitempty"`
}

// Class is what became of the cases of one true class.
type Class struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
	// Predicted is its row of the confusion matrix: the share of its cases given each class.
	Predicted   []Interval `json:"predicted"`
	Sensitivity Interval   `json:"sensitivity"`
	Specificity Interval   `json:"specificity"`
	// ROC is the mean sensitivity at evenly spaced false-positive rates from 0 to 1. Of two classes
	// only one has it.
	ROC []float32 `json:"roc,omitempty"`
}

// Reliability is a calibration curve, with the classes weighed equally.
type Reliability struct {
	// Class is the one whose probability is binned. With more than two it is empty, and each case's
	// likeliest class takes its place.
	Class string `json:"class,omitempty"`
	// Bins leaves out the empty ones.
	Bins []Bin `json:"bins"`
	// Error is the expected calibration error: the weighted mean of |Predicted − Observed|.
	Error Interval `json:"error"`
}

// Bin holds the probabilities between From and To, which make up Weight of them all.
type Bin struct {
	From      float64 `json:"from"`
	To        float64 `json:"to"`
	Weight    float64 `json:"weight"`
	Predicted float64 `json:"predicted"`
	Observed  float64 `json:"observed"`
}

// Fit is a case's number and the mean of its predictions.
type Fit struct {
	True      float64 `json:"true"`
	Predicted float64 `json:"predicted"`
}

// Permutation sets the mean headline score against those of validations with shuffled labels.
type Permutation struct {
	Observed float64 `json:"observed"`
	// AsHigh of the Shuffles scored at least Observed, and P is (1 + AsHigh) / (1 + Shuffles).
	Shuffles     int     `json:"shuffles"`
	AsHigh       int     `json:"as_high"`
	P            float64 `json:"p"`
	Percentile95 float64 `json:"percentile_95"`
	// Counts is a histogram of their scores, in equal bins between From and To.
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	Counts []int   `json:"counts"`
}

// Neighbourhood is the people whom one held-out person's own model was trained on.
type Neighbourhood struct {
	Person
	Neighbours []Person `json:"neighbours"`
	// OneClass says that they all had one class, which was then the prediction.
	OneClass bool `json:"one_class,omitempty"`
}

// Person is a subject, with the place of one of their cases among all the cases.
type Person struct {
	Subject string `json:"subject"`
	Case    int    `json:"-"`
}
