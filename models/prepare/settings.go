// Package prepare cleans a recording and cuts it into samples. It uses nothing but that recording
// and fixed settings, so no fold can learn from another through it.
package prepare

import "encoding/json"

// Settings are the preprocess keys of a study.
type Settings struct {
	Channels     []string  `json:"channels,omitempty" help:"The channels to use. By default the scalp electrodes that most of the recordings have."`
	FirstSeconds float64   `json:"first_s,omitempty" above:"0" help:"Use only this many seconds from the start of each recording, cut before any filter."`
	Rate         float64   `json:"rate_hz,omitempty" min:"1" max:"20000" help:"The rate that EEG is resampled to. By default 100."`
	Reference    string    `json:"reference,omitempty" help:"average, none, or channels to subtract the mean of, separated by spaces. By default average, or none for fewer than 8 channels."`
	Notch        []float64 `json:"notch_hz,omitempty" above:"0" help:"Frequencies to remove, such as 50 or 60, before resampling."`
	Scale        string    `json:"scale,omitempty" oneof:"recording channel none" help:"Divide by the median channel SD of the recording, by each channel's own SD, or not at all. By default recording for EEG and channel for fMRI."`
	Bands        Bands     `json:"bands_hz,omitzero" word:"none" help:"Pass bands, each as [low, high], that are encoded separately. By default 1-4, 4-8, 8-13 and 13-30 Hz, or 1-30 Hz for epochs."`
	Window       float64   `json:"window_s,omitempty" above:"0" max:"3600" help:"The length of a sample of continuous EEG. By default 4."`
	Epoch        []float64 `json:"epoch_s,omitempty" min:"-3600" max:"3600" help:"The start and end of a sample relative to its event. By default 0 and 0.8."`
	Reject       float64   `json:"reject_uv,omitempty" above:"0" help:"Drop a sample in which any channel spans more than this, after filtering."`
	Detrend      string    `json:"detrend,omitempty" oneof:"linear mean none" help:"What is removed from each voxel in each run. By default linear."`
	Cluster      int       `json:"cluster,omitempty" min:"1" max:"64" help:"Average blocks of this many voxels each way. By default 1."`
	Delay        float64   `json:"delay_s,omitempty" min:"0" max:"30" help:"How long after an event its volumes begin, for the haemodynamic lag."`
}

// Bands are pass bands. Empty but not nil stands for "none".
type Bands [][]float64

// MarshalJSON spells bands as a study file does.
func (b Bands) MarshalJSON() ([]byte, error) {
	if len(b) == 0 {
		return json.Marshal("none")
	}
	return json.Marshal([][]float64(b))
}

// Cutting says what the samples of a recording are.
type Cutting int

// The ways of cutting.
const (
	// Windows tile each stretch of EEG.
	Windows Cutting = iota
	// Epochs surround events in EEG.
	Epochs
	// Volumes are the single volumes of an image: those within events, or all if it has no labels.
	Volumes
)

// Event marks the place of samples. Class is an index, so that no text from a file is stored.
type Event struct {
	Onset    float64 `json:"onset"`
	Duration float64 `json:"duration,omitempty"`
	Class    int     `json:"class"`
}

// Job is all that one recording's preparation depends on, apart from its samples.
type Job struct {
	// Settings are resolved.
	Settings Settings `json:"settings"`
	Cutting  Cutting  `json:"cutting"`
	// Events are in the order of onset.
	Events []Event `json:"events,omitempty"`
	// Bad channels take no part in the reference, the scale or rejection, and come out as zeros.
	Bad []int `json:"bad,omitempty"`
}

// Sample is a window, epoch or volume, ready to encode.
type Sample struct {
	// Onset is the time of its first value, in seconds from the start of the recording.
	Onset   float64
	Stretch int
	// Class is that of its event, or -1.
	Class int
	// Signals holds every band of the first channel, then those of the second, and so on.
	Signals [][]float32
}

// Tally says what became of a recording.
type Tally struct {
	Samples int `json:"samples"`
	// Rejected samples exceeded reject_uv. Incomplete ones are epochs that reach past a stretch,
	// or events that hold no volume.
	Rejected   int `json:"rejected,omitempty"`
	Incomplete int `json:"incomplete,omitempty"`
	// Scale is what the recording was divided by, if it was by one number.
	Scale float64 `json:"scale,omitempty"`
}
