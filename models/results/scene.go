package results

// Scene is what one network did in one condition, for the report to draw. Any part may be absent.
type Scene struct {
	// Caption says what was shown to the network.
	Caption string  `json:"caption,omitempty"`
	Raster  *Raster `json:"raster,omitempty"`
	Plots   []Plot  `json:"plots,omitempty"`
	Brain   *Brain  `json:"brain,omitempty"`
}

// Illustration is the scene of one condition.
type Illustration struct {
	Condition
	Scene
}

// Plot is lines on two axes, such as traces, a spectrum or a phase portrait.
type Plot struct {
	Title   string `json:"title"`
	Caption string `json:"caption,omitempty"`
	// X and Y title the axes, with units.
	X     string `json:"x"`
	Y     string `json:"y"`
	LogX  bool   `json:"log_x,omitempty"`
	LogY  bool   `json:"log_y,omitempty"`
	Lines []Line `json:"lines"`
	// Levels are values of Y to read the lines against, such as a threshold.
	Levels []Level `json:"levels,omitempty"`
}

// Level is a named height in a Plot.
type Level struct {
	Name string  `json:"name"`
	Y    float64 `json:"y"`
}

// Line joins points in order. Without X, point i lies at Start + i × Step.
type Line struct {
	Name  string    `json:"name"`
	Start float64   `json:"start,omitempty"`
	Step  float64   `json:"step,omitempty"`
	X     []float32 `json:"x,omitempty"`
	Y     []float32 `json:"y"`
	// Marked shows the points themselves.
	Marked bool `json:"marked,omitempty"`
}

// Raster is the spikes of some neurons.
type Raster struct {
	Caption string `json:"caption,omitempty"`
	Rows    int    `json:"rows"`
	Steps   int    `json:"steps"`
	// Label titles the rows, and SecondsPerStep is 0 if steps have no stated length.
	Label          string  `json:"label"`
	SecondsPerStep float64 `json:"seconds_per_step,omitempty"`
	// Bits has bit i%8 of byte i/8 set for a spike, where i is step × Rows + row.
	Bits []byte `json:"bits"`
}

// Brain is neurons in space. Everything after Positions may be absent.
type Brain struct {
	// Space names the coordinates. If Anatomical, they run to the right, the front and the top.
	Space      string `json:"space"`
	Anatomical bool   `json:"anatomical,omitempty"`
	// Neurons counts those of the network, of which Positions may hold only a sample.
	Neurons   int          `json:"neurons"`
	Positions [][3]float32 `json:"positions"`
	Sites     []InputSite  `json:"sites,omitempty"`

	// Rates is the mean activity, and Frames that of the first sample in spans of FrameLength.
	RateUnit    string  `json:"rate_unit,omitempty"`
	Rates       Field   `json:"rates,omitzero"`
	Frames      []Field `json:"frames,omitempty"`
	FrameLength float64 `json:"frame_length,omitempty"`
	TimeUnit    string  `json:"time_unit,omitempty"`

	// Links are the largest changes of weight if Learnt, and otherwise the largest weights.
	Links  []Link `json:"links,omitempty"`
	Learnt bool   `json:"learnt,omitempty"`

	// States run from the commonest, and Sequence gives the state of each frame.
	States   []State `json:"states,omitempty"`
	Sequence []int   `json:"sequence,omitempty"`

	// Lost lists places in Positions, and InputLost is the share of its input weight that each
	// neuron has lost.
	Lost      []int `json:"lost,omitempty"`
	InputLost Field `json:"input_lost,omitzero"`
}

// Field has a value for each of a Brain's positions, in 255ths of Peak.
type Field struct {
	Peak   float64 `json:"peak"`
	Levels []byte  `json:"levels"`
}

// InputSite is where an input enters a Brain.
type InputSite struct {
	Name     string     `json:"name"`
	Position [3]float32 `json:"position"`
}

// Link is a synapse between two places.
type Link struct {
	From  [3]float32 `json:"from"`
	To    [3]float32 `json:"to"`
	Value float32    `json:"value"`
}

// State is a pattern of activity that recurs, with the share of time spent in it.
type State struct {
	Share float64 `json:"share"`
	Rates Field   `json:"rates"`
}
