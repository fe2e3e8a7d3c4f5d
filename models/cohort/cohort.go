package cohort

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"sort"
	"strings"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/prepare"
)

// Cohort is checked recordings with their labels. People are numbers here, and their names are in
// a Roster.
type Cohort struct {
	Revision int             `json:"revision"`
	Cutting  prepare.Cutting `json:"cutting"`
	// Preprocess and Encoder are resolved.
	Preprocess prepare.Settings `json:"preprocess"`
	Encoder    encode.Settings  `json:"encoder"`
	Channels   []Channel        `json:"channels"`
	// Space is that of the positions of voxels, as recording.Image names it.
	Space string `json:"space,omitempty"`
	// Region is the voxels that the channels of images are made of.
	Region         *prepare.Region `json:"region,omitempty"`
	Classes        []string        `json:"classes"`
	ByEvent        bool            `json:"by_event,omitempty"`
	AllowExclusion bool            `json:"allow_exclusions,omitempty"`
	Recordings     []Recording     `json:"recordings"`

	// The rest is filled in once the recordings are prepared, or by Foresee until then.
	Form  string `json:"form,omitempty"`
	Cases []Case `json:"cases,omitempty"`
	// Steps is the length of the longest sample's spike trains.
	Steps          int     `json:"steps,omitempty"`
	SecondsPerStep float64 `json:"seconds_per_step,omitempty"`
	// Outcomes has an item for each recording.
	Outcomes []Outcome `json:"outcomes,omitempty"`
	// Spikes streams the samples of a recording. Whoever holds the store sets it.
	Spikes func(ctx context.Context, recording int, visit func(sample int, trains encode.Trains) error) error `json:"-"`
}

// Channel is an electrode, or a cluster of voxels with its position in mm.
type Channel struct {
	Name     string     `json:"name"`
	Position [3]float64 `json:"position,omitzero"`
}

// Recording is one member of a cohort.
type Recording struct {
	// Signal digests its samples, as the store holds them, and Values is how many there are.
	Signal  string  `json:"signal"`
	Values  int64   `json:"values"`
	Seconds float64 `json:"seconds"`
	Subject int     `json:"subject"`
	// External marks a recording of the test cohort.
	External bool `json:"external,omitempty"`
	// Class is -1 if the recording as a whole has none.
	Class  int             `json:"class"`
	Events []prepare.Event `json:"events,omitempty"`
	// RunOnsets holds when each of an image's runs after the first begins.
	RunOnsets []float64 `json:"run_onsets,omitempty"`
	Bad       []int     `json:"bad,omitempty"`
	// Cells holds its value in each of Request.Columns, by name.
	Cells map[string]string `json:"cells,omitempty"`
}

// Case is what gets one prediction: all the samples of a recording, or the sample at one event.
type Case struct {
	Recording int `json:"recording"`
	// First and Count are its samples, among those of the recording.
	First   int     `json:"first"`
	Count   int     `json:"count"`
	Class   int     `json:"class"`
	Stretch int     `json:"stretch,omitempty"`
	Onset   float64 `json:"onset,omitempty"`
}

// Outcome is what preparing a recording came to.
type Outcome struct {
	prepare.Tally
	// Unusable says why it gave no sample, if it gave none.
	Unusable string `json:"unusable,omitempty"`
}

// Signals returns the number of signals in a sample: each band of each channel.
func (c *Cohort) Signals() int { return len(c.Channels) * c.Preprocess.SignalsPerChannel() }

// Lines returns the number of spike trains in a sample.
func (c *Cohort) Lines() int { return c.Signals() * c.Encoder.LinesPerSignal() }

// Line returns the channel of a spike train, and the names of its band and its part of the code.
func (c *Cohort) Line(line int) (channel int, band, part string) {
	lines, bands := c.Encoder.LinesPerSignal(), c.Preprocess.SignalsPerChannel()
	return line / lines / bands, c.Preprocess.BandName(line / lines % bands), c.Encoder.LineName(line % lines)
}

// SignalName returns a name such as "O1 8-13 Hz".
func (c *Cohort) SignalName(signal int) string {
	bands := c.Preprocess.SignalsPerChannel()
	return strings.TrimSpace(c.Channels[signal/bands].Name + " " + c.Preprocess.BandName(signal%bands))
}

// LineName returns a name such as "O1 8-13 Hz on".
func (c *Cohort) LineName(line int) string {
	lines := c.Encoder.LinesPerSignal()
	return strings.TrimSpace(c.SignalName(line/lines) + " " + c.Encoder.LineName(line%lines))
}

// ClassName returns "" for -1.
func (c *Cohort) ClassName(class int) string {
	if class < 0 {
		return ""
	}
	return c.Classes[class]
}

// Foresee fills in the cases as they will be if no sample is lost, so that a study can be checked
// before any work.
func (c *Cohort) Foresee(form string) {
	seconds := c.Preprocess.Window
	if c.Cutting == prepare.Epochs {
		seconds = c.Preprocess.Epoch[1] - c.Preprocess.Epoch[0]
	} else if first := c.Preprocess.FirstSeconds; first > 0 {
		seconds = min(seconds, first)
	}
	c.Form, c.Cases, c.Steps = c.Resolve(form), nil, max(1, int(seconds*c.Preprocess.Rate))*c.Encoder.StepsPerValue()
	for i, r := range c.Recordings {
		if !c.ByEvent {
			c.Cases = append(c.Cases, Case{Recording: i, Count: max(1, int(r.Seconds/max(c.Preprocess.Window, 1))), Class: r.Class})
		}
		for k, event := range r.Events {
			run := sort.Search(len(r.RunOnsets), func(n int) bool { return r.RunOnsets[n] > event.Onset+c.Preprocess.Delay })
			c.Cases = append(c.Cases, Case{Recording: i, First: k, Count: 1, Class: event.Class, Stretch: run, Onset: event.Onset})
		}
	}
}

// Digest returns the SHA-256 of everything that determines a stored object of this package.
func Digest(parts ...any) string {
	encoded, err := json.Marshal(append(parts, Revision))
	if err != nil {
		panic(err) // headers and settings hold only finite numbers and text
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}

// HasImages reports whether the channels are voxels.
func (c *Cohort) HasImages() bool { return c.Cutting == prepare.Volumes }
