package cohort

import (
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/results"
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

// Account says what became of every recording of a prepared cohort.
func (r *Roster) Account(c *Cohort) results.Cohort {
	account := results.Cohort{Unselected: r.Unselected, Problems: slices.Clone(r.Problems)}
	subjects := map[int]bool{}
	for i, outcome := range c.Outcomes {
		if outcome.Unusable != "" {
			account.Problems = append(account.Problems, recording.Problem{File: r.Entries[i].File, Fatal: true, Text: outcome.Unusable})
			continue
		}
		subjects[c.Recordings[i].Subject] = true
		account.Recordings++
		account.Samples += outcome.Samples
		account.Rejected += outcome.Rejected
		account.Incomplete += outcome.Incomplete
	}
	account.Subjects = len(subjects)
	return account
}
