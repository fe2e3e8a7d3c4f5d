// Package recording describes EEG and fMRI after decoding, free of any file format. Nothing here
// can hold a patient's name, identifier or dates, so readers have nowhere to put them.
package recording

import (
	"math"
	"slices"
	"strings"
)

// Limits far above real use, which keep a wrong header from exhausting memory.
const (
	MaxChannels    = 4096
	MaxAnnotations = 2_000_000
	MaxRate        = 1e6
	MaxVoxels      = 1 << 27
)

// Reader streams a recording, in memory that does not grow with its length.
type Reader interface {
	Header() *Header
	// Scan passes once through these channels, in the order of time, and may be called again.
	// Each visit holds the next samples of every chosen channel, all from one stretch. Channels of
	// one rate get equally many. The slices are reused, and visit may overwrite them.
	Scan(channels []int, visit Visit) error
	Close() error
}

// Visit receives a run of samples for each chosen channel.
type Visit func(stretch int, samples [][]float32) error

// Header is all that is known of a recording but its samples.
type Header struct {
	// Format is a name such as "EDF+D" or "BrainVision".
	Format   string
	Channels []Channel
	// Stretches are the runs of samples without a gap, in order. The first has onset 0. There is
	// one, of 0 seconds, if the file states no rate.
	Stretches   []Stretch
	Annotations []Annotation
	// Epoched means that each stretch was cut around an event. Their onsets then lie end to end,
	// and EpochStart is the time of each one's first sample relative to its event.
	Epoched    bool
	EpochStart float64
	// Notes are oddities that do not prevent reading, such as markers past the end.
	Notes []string
}

// detached returns a copy that does not point into a reader, or into the text of a whole file.
func (h *Header) detached() *Header {
	own := *h
	own.Channels, own.Annotations = slices.Clone(h.Channels), slices.Clone(h.Annotations)
	for i, channel := range own.Channels {
		own.Channels[i].Name, own.Channels[i].FileUnit = strings.Clone(channel.Name), strings.Clone(channel.FileUnit)
	}
	for i, event := range own.Annotations {
		own.Annotations[i].Text = strings.Clone(event.Text)
	}
	return &own
}

// Kind is what a channel measures, as far as its file says.
type Kind string

// The kinds of channel.
const (
	// Voltage channels are in µV, whatever the file's unit. The others are as stored.
	Voltage Kind = "voltage"
	Trigger Kind = "trigger"
	Voxel   Kind = "voxel"
	Other   Kind = "other"
)

// Channel is one signal.
type Channel struct {
	// Name is as in the file. One that has none is named by its number, from 1.
	Name string
	Kind Kind
	// Rate is in Hz, or 0 if unknown. Samples counts those of all stretches.
	Rate    float64
	Samples int64
	// FileUnit is the unit as the file spells it, or "".
	FileUnit string
	// Low and High are the least and greatest values that the file can hold, or both 0 if unknown.
	Low, High float64
	// Position is the centre of a voxel or cluster in the image's world coordinates, in mm.
	Position [3]float64
}

// Stretch is a run of samples without a gap. Its onset counts from the recording's first sample.
type Stretch struct{ Onset, Seconds float64 }

// Samples returns how many samples the stretch has at a rate.
func (s Stretch) Samples(rate float64) int64 { return int64(math.Round(s.Seconds * rate)) }

// Annotation is an event. Its onset is in seconds from the first sample, gaps included, and its
// duration is 0 if it has none.
type Annotation struct {
	Onset, Duration float64
	Text            string
}

// ImageReader streams an image volume by volume.
type ImageReader interface {
	Image() *Image
	// Scan passes once through the volumes, each in runs of at most so many voxels, and may be called
	// again. Voxels are scaled, with x running fastest. The slice is reused, and visit may overwrite it.
	Scan(most int, visit func(volume int, voxels []float32) error) error
	Close() error
}

// Image is all that is known of an image but its voxels.
type Image struct {
	// Format is "NIfTI-1" or "NIfTI-2".
	Format string
	// Shape is as in the file, Grid its first three sizes and Volumes the product of the rest.
	Shape   []int
	Grid    [3]int
	Volumes int
	// Affine takes a voxel's indexes to world coordinates.
	Affine [4][4]float64
	// Space is "scanner", "aligned", "talairach", "mni", "template", or "" if the file has no transform.
	Space string
	// RepetitionTime is in seconds by the file's own unit, or 0 if it states none.
	RepetitionTime float64
	Notes          []string
}

// Voxels returns the number in one volume.
func (i *Image) Voxels() int { return i.Grid[0] * i.Grid[1] * i.Grid[2] }

// World returns the coordinates of a voxel, given its place in a volume.
func (i *Image) World(voxel int) (position [3]float64) {
	x, y, z := float64(voxel%i.Grid[0]), float64(voxel/i.Grid[0]%i.Grid[1]), float64(voxel/i.Grid[0]/i.Grid[1])
	for axis, row := range i.Affine[:3] {
		position[axis] = row[0]*x + row[1]*y + row[2]*z + row[3]
	}
	return position
}
