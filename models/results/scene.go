package results

// Scene is what one network did in one condition, for the report to draw. Any part may be absent.
type Scene struct {
	// Caption says what was shown to the network.
	Caption string  `json:"caption,omitempty"`
	Raster  *Raster `json:"raster,omitempty"`
	Plots   []Plot  `json:"plots,omitempty"`
	Brain   *Brain  `json:"brain,omitempty"`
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
	Rows  int `json:"rows"`
	Steps int `json:"steps"`
	// Label titles the rows, and SecondsPerStep is 0 if steps have no stated length.
	Label          string  `json:"label"`
	SecondsPerStep float64 `json:"seconds_per_step,omitempty"`
	// Bits has bit i%8 of byte i/8 set for a spike, where i is step × Rows + row.
	Bits []byte `json:"bits"`
}

// Brain is neurons in space.
type Brain struct {
	Positions [][3]float32 `json:"positions"`
}
