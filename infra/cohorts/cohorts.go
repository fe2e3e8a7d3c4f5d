// Package cohorts lists the recordings of a BIDS folder or a manifest table, with what its tables
// and sidecars say of each. It opens no recording.
package cohorts

import (
	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

// Selection narrows a cohort. Empty fields select everything.
type Selection struct {
	// Modality is "eeg" or "fmri". A cohort that has both needs it.
	Modality string
	// Task is a BIDS task. A cohort that has several needs it.
	Task     string
	Sessions []string
	// Space is the BIDS space of images that were resampled into several.
	Space string
	// Derivatives is a folder below derivatives/ to take the recordings from, or "." for that folder itself.
	Derivatives string
}

// Cohort is recordings in a fixed order: by subject, session, run and path for BIDS, and by row
// for a manifest.
type Cohort struct {
	Members []Member
	// Columns names the columns that Member.Values can hold, as the tables spell them.
	Columns []string
	// Absent lists subjects who are in participants.tsv or the manifest but have no selected recording.
	Absent []Member
	// Problems are warnings about the cohort as a whole.
	Problems []recording.Problem
}

// Member is one recording. Members that inherit from one table share its slices.
type Member struct {
	Path files.Path
	// Place is the row that describes it, as "participants.tsv:12", for messages about labels.
	Place string
	// In BIDS these are such as "sub-001", "ses-pre" and "01".
	Subject, Session, Run string
	// Values holds its cell in each of Cohort.Columns, with "" for a missing one.
	Values []string
	// Rate and RepetitionTime are what the manifest or a sidecar states, or 0.
	Rate, RepetitionTime float64
	// Bad names the channels marked bad, and NotEEG those that channels.tsv gives another type.
	Bad, NotEEG []string
	// Events come from an events table, and are nil without one.
	Events []recording.Annotation
	// Volumes comes instead from a table with a row for each volume of an image.
	Volumes []Volume
	// Problems are faults in the tables and sidecars that concern this recording.
	Problems []recording.Problem
}

// Volume is the label of an image's volume, and the run it belongs to, if the table says.
type Volume struct{ Label, Run string }
