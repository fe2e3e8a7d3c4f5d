// Package cohort describes a set of recordings without naming anyone, and turns each recording
// into what models take.
package cohort

import (
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/encode"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Revision enters the keys of stored signals and spikes. Raise it whenever this package, signal,
// prepare or encode changes a number.
const Revision = 5

// EventLabel is the label that stands for the events within recordings, rather than for a column.
const EventLabel = "event"

// Settings are the keys of a study that name a cohort and say how it is prepared.
type Settings struct {
	Cohort         settings.Path    `json:"cohort,omitempty" help:"A BIDS folder, or a table with the columns path and subject. It may be an s3:// URL."`
	Classes        []string         `json:"classes,omitempty" help:"The labels to use. Recordings or events with other labels are left out."`
	Modality       string           `json:"modality,omitempty" oneof:"eeg fmri" help:"Which recordings to use, if the cohort has both kinds."`
	Task           string           `json:"task,omitempty" help:"The BIDS task, if the cohort has several."`
	Sessions       []string         `json:"sessions,omitempty" help:"The sessions to use. By default all."`
	Space          string           `json:"space,omitempty" help:"The BIDS space, such as MNI152NLin2009cAsym, if the images come in several."`
	Derivatives    string           `json:"derivatives,omitempty" help:"The folder below derivatives/ to take recordings from, or . for that folder itself."`
	RecordedRate   float64          `json:"recorded_hz,omitempty" above:"0" max:"1000000" help:"The rate of text recordings that the manifest gives none for."`
	ColumnNames    []string         `json:"column_names,omitempty" help:"The channels of text recordings that have no header."`
	RepetitionTime float64          `json:"tr_s,omitempty" above:"0" max:"30" help:"The repetition time of images, in place of what their files say."`
	Mask           settings.Path    `json:"mask,omitempty" help:"A NIfTI image that is not zero at the voxels to use."`
	AllowExclusion bool             `json:"allow_exclusions,omitempty" help:"Go on without recordings that cannot be used, and list them in the report."`
	Test           *Test            `json:"test,omitempty" help:"Another cohort, to score a model that is trained on all of this one."`
	Preprocess     prepare.Settings `json:"preprocess,omitzero" help:"How recordings are filtered and cut into samples."`
	Encoder        encode.Settings  `json:"encoder,omitzero" help:"How samples become spikes."`
}

// Request is all that is needed to list and check a cohort.
type Request struct {
	Settings
	// Label is a column, EventLabel, or "" if labels do not matter.
	Label string `json:"label,omitempty" help:"The column that holds each recording's class, or event for classes that mark moments within recordings."`
	// Decimal is that of text recordings.
	Decimal string `json:"decimal,omitempty" oneof:"point comma" help:"The decimal mark of text recordings, if it is ambiguous."`
	// Columns names further columns that each recording must have a value in.
	Columns []Column
}

// Column is a column of a cohort's tables, and the key of the study that names it.
type Column struct {
	Key, Name string
	// Spelt is what this cohort's tables call it, if not Name.
	Spelt string
}

// ByEvent reports whether labels belong to events rather than to whole recordings.
func (r *Request) ByEvent() bool { return strings.EqualFold(r.Label, EventLabel) }

// Check refuses what is wrong whatever the cohort holds.
func (r *Request) Check() error {
	for i, class := range r.Classes {
		if slices.ContainsFunc(r.Classes[:i], func(earlier string) bool { return SameLabel(earlier, class) }) {
			return settings.Problemf("classes", "%q is listed twice", class)
		}
	}
	if len(r.Classes) > 0 && r.Label == "" {
		return settings.Problemf("classes", "needs label, to say where the classes are written")
	}
	if r.Test != nil {
		return settings.Under("test", r.checkTest())
	}
	return nil
}
