package cohort

import (
	"strings"

	"github.com/lesionlab/lesionlab/models/recording"
)

// Roster holds the names that a Cohort lacks. It is read only for outputs and the terminal.
type Roster struct {
	// Entries has an item for each recording.
	Entries []Entry `json:"entries"`
	// Problems are fatal for recordings that are excluded, and otherwise warnings.
	Problems []recording.Problem `json:"problems,omitempty"`
	// Unselected says, in phrases such as "23 with Group F", which recordings the classes leave out.
	Unselected []string `json:"unselected,omitempty"`
}

// Entry names a recording. File is relative to the cohort.
type Entry struct {
	Subject string `json:"subject"`
	File    string `json:"file"`
}

// Alias is what workers call a recording, since their messages reach Temporal and logs.
func (r *Recording) Alias() string { return "recording " + r.Signal[:12] }

// Reveal puts file names in place of the aliases in a worker's message.
func (r *Roster) Reveal(c *Cohort, message string) string {
	for i := range c.Recordings {
		message = strings.ReplaceAll(message, c.Recordings[i].Alias(), r.Entries[i].File)
	}
	return message
}
