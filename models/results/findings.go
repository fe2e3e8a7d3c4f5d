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
	Curves      []Curve      `json:"curves,omitempty"`
	Survival    []Survival   `json:"survival,omitempty"`
	// Scenes show the first replicate in a few untreated conditions.
	Scenes []Illustration `json:"scenes,omitempty"`
	// Attributions show the first replicate of each variant, or for groups the mean, once for each method.
	Attributions []Attribution `json:"attributions,omitempty"`
	Cohorts      []Cohort      `json:"cohorts,omitempty"`
	// Reviews has one for each variant that classifies cases.
	Reviews []Review `json:"reviews,omitempty"`
	Ranking *Ranking `json:"ranking,omitempty"`
	Search  *Search  `json:"search,omitempty"`
}

// Variant describes one point of a sweep, or the only one, "main".
type Variant struct {
	Name string `json:"name"`
	// Baseline marks a classical method, which runs undamaged beside the networks.
	Baseline bool `json:"baseline,omitempty"`
	// Kind is its model's, and Against names the baselines that it is compared with.
	Kind    string   `json:"kind,omitempty"`
	Against []string `json:"against,omitempty"`
	// Confirms names the variant that this one repeats on fresh replicates.
	Confirms   string `json:"confirms,omitempty"`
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
	// Bounded marks another metric that lies in 0–1.
	Bounded bool `json:"bounded,omitempty"`
	// NonNegative marks a metric without an upper limit that cannot be below 0, such as a count.
	NonNegative bool `json:"non_negative,omitempty"`
	// Binary marks a rate that is 0 or 1 in each replicate by design.
	Binary bool `json:"binary,omitempty"`
	// Chance is what a network that knows nothing scores. Metrics that have it are at best 1, and
	// get an ED50.
	Chance *float64 `json:"chance,omitempty"`
	// Headline marks the metric that findings lead with. Each variant has one.
	Headline bool `json:"headline,omitempty"`
	// Diagnostic marks a metric about the simulation rather than the memory: it is tabulated,
	// not plotted or tested.
	Diagnostic bool `json:"diagnostic,omitempty"`
	// Time marks a count of steps or epochs that may be censored. Its estimate is the Kaplan–Meier
	// median, which is nil when not reached, and its differences are of means cut off at the limit.
	Time bool `json:"time,omitempty"`
	// OverUnits marks a metric whose intervals resample a cohort's subjects or rows.
	OverUnits bool `json:"over_units,omitempty"`
	// Refits names the metric that this one repeats with the readout fitted again after the damage.
	// The two are reported together.
	Refits string `json:"refits,omitempty"`
	// Only, unless empty, lists the kinds of repair under which the metric is reported. None
	// there stands for the healthy, untreated condition alone.
	Only []string `json:"only,omitempty"`
	// Sound, if set, is the range outside which the simulation's other results mean little.
	Sound *SoundRange `json:"sound,omitempty"`
}

// SoundRange has finite bounds, which count as sound. Below and Above are clauses that say what
// lying outside them means, such as "the cube is silent". An empty one leaves that side open.
type SoundRange struct {
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Below string  `json:"below,omitempty"`
	Above string  `json:"above,omitempty"`
}

// Damage describes one damage entry of a study.
type Damage struct {
	Name string `json:"name"`
	// Axis titles the level, as "Share of synapses pruned".
	Axis string `json:"axis"`
	// Harmless is the level at which this damage does nothing, where curves show the healthy row.
	Harmless float64 `json:"harmless"`
	// AlwaysHarms says that it does harm even there, so that the healthy row is no part of its curves.
	AlwaysHarms bool `json:"always_harms,omitempty"`
	// Levels run from the mildest to the most severe, which for decay is downwards.
	// When TwoSided they lie on both sides of Harmless, run upwards, and have no ED50.
	Levels   []float64 `json:"levels"`
	TwoSided bool      `json:"two_sided,omitempty"`
	// Kind is the entry's kind, or the first of those it combines.
	Kind string `json:"kind"`
	// Steps is how long the damage runs, or 0 if it happens at once. With UntilError each run
	// stops when its error passes that, and the conditions report only the metric Tau.
	Steps      int     `json:"steps,omitempty"`
	UntilError float64 `json:"until_error,omitempty"`
	Methods    string  `json:"methods"`
}

// Repair describes one repair entry of a study. It always has its undamaged control, but runs
// only with the damage entries that it can act on.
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
