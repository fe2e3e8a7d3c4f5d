// Package encode turns signals into spikes, and spikes back into signals.
package encode

// The kinds of encoder.
const (
	Threshold    = "threshold"
	StepForward  = "step-forward"
	MovingWindow = "moving-window"
	BSA          = "bsa"
	Population   = "population"
	Level        = "level"
)

// Settings are the encoder keys of a study.
type Settings struct {
	Kind      string    `json:"kind,omitempty" shorthand:"yes" oneof:"step-forward threshold moving-window bsa population level" help:"How signals become spikes. By default step-forward for EEG and level for fMRI."`
	Threshold float64   `json:"threshold,omitempty" for:"step-forward threshold moving-window bsa" above:"0" help:"The change that makes a spike, in the units of the scaled signal. By default 0.5, or 0.9 for bsa."`
	Window    int       `json:"window,omitempty" for:"moving-window" min:"1" max:"10000" help:"The number of earlier samples that are averaged. By default 5."`
	Taps      int       `json:"taps,omitempty" for:"bsa" min:"2" max:"1000" help:"The length of the filter. By default 21."`
	Cutoff    float64   `json:"cutoff,omitempty" for:"bsa" above:"0" below:"0.5" help:"The filter's cut-off in cycles per sample. By default 0.05."`
	Fields    int       `json:"fields,omitempty" for:"population" min:"3" max:"100" help:"The number of receptive fields. By default 10."`
	Beta      float64   `json:"beta,omitempty" for:"population" above:"0" help:"The spacing of the fields over their width. By default 1.5."`
	Steps     int       `json:"steps,omitempty" for:"population level" min:"1" max:"1000" help:"The time steps that each value lasts. By default 20."`
	Range     []float64 `json:"range,omitempty" for:"bsa population level" help:"The least and greatest value to encode. By default -4 and 4."`
	Fit       bool      `json:"fit,omitempty" help:"Fit the parameters that are not given to each recording, from that recording alone."`
}
