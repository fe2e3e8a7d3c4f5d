package results

// Findings is everything a study found except the trial rows: all that the report shows.
type Findings struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Digest is the SHA-256 of the trial rows.
	Digest   string    `json:"results_sha256"`
	Variants []Variant `json:"variants"`
	// Statistics describes, in sentences, how the intervals and tests were computed.
	Statistics  string       `json:"statistics"`
	Summary     []Summary    `json:"summary"`
	Differences []Difference `json:"differences"`
	ED50        []ED50       `json:"ed50"`
	Exhibits    []Exhibit    `json:"exhibits,omitempty"`
	Published   []Comparison `json:"published,omitempty"`
}

// Variant describes one point of a sweep, or the only one, "main".
type Variant struct {
	Name       string `json:"name"`
	Seed       uint64 `json:"seed"`
	Replicates int    `json:"replicates"`
	// Methods describes, in sentences, the network and task that ran.
	Methods string   `json:"methods"`
	Metrics []Metric `json:"metrics"`
	Damage  []Damage `json:"damage"`
	Repairs []Repair `json:"repairs"`
}

// Metric describes a measurement that each replicate yields.
type Metric struct {
	Name string `json:"name"`
	// Label titles an axis or a column; Meaning defines the metric in a sentence.
	Label   string `json:"label"`
	Meaning string `json:"meaning"`
	// Rate marks a share in 0–1, which people read as a percentage.
	Rate bool `json:"rate,omitempty"`
	// Binary marks a rate that is 0 or 1 in each replicate by design.
	Binary bool `json:"binary,omitempty"`
	// Chance is what a network that knows nothing scores. Metrics that have it get an ED50.
	Chance *float64 `json:"chance,omitempty"`
	// Headline marks the metric that findings lead with. Each variant has one.
	Headline bool `json:"headline,omitempty"`
	// Diagnostic marks a metric about the simulation rather than the memory: it is tabulated,
	// not plotted or tested.
	Diagnostic bool `json:"diagnostic,omitempty"`
}

// Damage describes one damage entry of a study.
type Damage struct {
	Name string `json:"name"`
	// Axis titles the level, as "Share of synapses pruned".
	Axis string `json:"axis"`
	// Harmless is the level at which this damage does nothing, where curves show the healthy row.
	Harmless float64 `json:"harmless"`
	// Levels run from the mildest to the most severe, which for decay is downwards.
	Levels  []float64 `json:"levels"`
	Methods string    `json:"methods"`
}

// Repair describes one repair entry of a study.
type Repair struct {
	Name    string `json:"name"`
	Methods string `json:"methods"`
}

// Exhibit shows what the first replicate made of a few cues in one condition. The conditions of
// a variant show the same cues in the same order.
type Exhibit struct {
	Condition
	Recalls []Recall `json:"recalls"`
}

// Recall is one cue, the pattern it should bring back, and what came back.
type Recall struct {
	Label    string  `json:"label"`
	Stored   Picture `json:"stored"`
	Cue      Picture `json:"cue"`
	Recalled Picture `json:"recalled"`
	Correct  bool    `json:"correct"`
}

// Picture is a pattern laid out row by row. The last row may be short.
type Picture struct {
	Width  int     `json:"width"`
	Pixels []Pixel `json:"pixels"`
}

// Pixel is the state of one neuron in a Picture.
type Pixel = byte

// The states of a Pixel.
const (
	Light Pixel = iota
	Dark
	Lost
)

// Published is a figure from the literature that a study can be set beside.
type Published struct {
	// Source cites the paper; Model is the paper's name for the network.
	Source string `json:"source"`
	Model  string `json:"model"`
	// Damage is a kind of damage, or None.
	Damage string  `json:"damage"`
	Level  float64 `json:"level"`
	Metric string  `json:"metric"`
	Value  float64 `json:"value"`
}

// Comparison sets a published figure beside one variant's result.
type Comparison struct {
	Published
	Variant string   `json:"variant"`
	Ours    Interval `json:"ours"`
	// RunLow and RunHigh bound the central 95% of single replicates. The published figures are
	// single runs, so one counts as Reproduced when it lies between them.
	RunLow     float64 `json:"run_low"`
	RunHigh    float64 `json:"run_high"`
	Reproduced bool    `json:"reproduced"`
}
