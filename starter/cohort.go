package starter

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

// isStudyFile also takes a file or pipe without an extension, since every recording has one.
func isStudyFile(path string) bool {
	if filepath.Ext(path) == "" {
		info, err := os.Stat(path)
		return err == nil && !info.IsDir()
	}
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// blameInput marks an error as the user's, unless the service that holds the files failed.
func blameInput(err error) error {
	if files.IsOutage(err) || err == nil {
		return err
	}
	return badInput{err}
}

// newExaminer reports progress through a cohort that takes more than a moment to read.
func (a *app) newExaminer(folder string) *intake.Examiner {
	var reporting sync.Mutex
	next := time.Now().Add(2 * time.Second)
	return &intake.Examiner{Folder: files.Local(folder), Progress: func(done, total int) {
		reporting.Lock()
		defer reporting.Unlock()
		if !a.quiet && done < total && time.Now().After(next) {
			fmt.Fprintf(os.Stderr, "Checking recordings: %d of %d\n", done, total)
			next = time.Now().Add(5 * time.Second)
		}
	}}
}

// examine reads a cohort or a recording that is named on the command line.
func (a *app) examine(ctx context.Context, path string, overrides []string) (*intake.Examined, error) {
	request, err := study.ParseRequest(path, overrides)
	if err != nil {
		return nil, badInput{err}
	}
	examined, err := a.newExaminer(".").Examine(ctx, request)
	if err != nil {
		return nil, blameNamedCohort(err)
	}
	return examined, blameInput(examined.Admit())
}

// blameNamedCohort is blameInput for a cohort on the command line, where it has no key.
func blameNamedCohort(err error) error {
	if problem, isSetting := errors.AsType[*settings.Problem](err); isSetting && problem.Key == "cohort" {
		return badInput{errors.New(strings.TrimPrefix(err.Error(), "cohort: "))}
	}
	return blameInput(err)
}

func writeProblems(text *strings.Builder, problems []recording.Problem) {
	lines := [][]string{{"file", "kind", "problem"}}
	for _, fatal := range []bool{true, false} {
		for _, problem := range problems {
			if problem.Fatal == fatal {
				lines = append(lines, []string{problem.File, map[bool]string{true: "error", false: "warning"}[fatal], problem.Text})
			}
		}
	}
	writeTable(text, lines)
}

// cohortCheck is what check says of a cohort.
type cohortCheck struct {
	Recordings int                 `json:"recordings"`
	Usable     int                 `json:"usable"`
	Subjects   int                 `json:"subjects"`
	Seconds    float64             `json:"seconds"`
	Channels   []string            `json:"channels"`
	Classes    map[string]int      `json:"classes,omitempty"`
	Unselected []string            `json:"unselected,omitempty"`
	Problems   []recording.Problem `json:"problems"`
}

func checkOf(e *intake.Examined) cohortCheck {
	check := cohortCheck{
		Recordings: e.Listed, Usable: len(e.Cohort.Recordings), Subjects: e.Cohort.Subjects(), Channels: []string{}, Classes: map[string]int{},
		Unselected: e.Roster.Unselected, Problems: append([]recording.Problem{}, e.Roster.Problems...),
	}
	for _, r := range e.Cohort.Recordings {
		if check.Seconds += r.Seconds; r.Class >= 0 {
			check.Classes[e.Cohort.ClassName(r.Class)]++
		}
	}
	for _, channel := range e.Cohort.Channels {
		check.Channels = append(check.Channels, channel.Name)
	}
	return check
}

func (c cohortCheck) write(text *strings.Builder) {
	channels := counted(len(c.Channels), "channel")
	if len(c.Channels) > 0 && len(c.Channels) <= 64 {
		channels += ": " + cell(strings.Join(c.Channels, " "))
	}
	writeWrapped(text, fmt.Sprintf("Usable: %d of %s, from %s, lasting %s in all, with %s.", c.Usable, counted(c.Recordings, "recording"),
		counted(c.Subjects, "subject"), time.Duration(c.Seconds*float64(time.Second)).Round(time.Second), channels))
	var classes []string
	for _, class := range slices.Sorted(maps.Keys(c.Classes)) {
		classes = append(classes, fmt.Sprintf("%s (%d)", class, c.Classes[class]))
	}
	if len(classes) > 0 {
		writeWrapped(text, "Recordings by class: "+cell(strings.Join(classes, ", "))+".")
	}
	if len(c.Unselected) > 0 {
		writeWrapped(text, "Not of the chosen classes: "+cell(strings.Join(c.Unselected, ", "))+".")
	}
	if len(c.Problems) == 0 {
		writeWrapped(text, "No file has a problem.")
		return
	}
	text.WriteString("\n")
	writeProblems(text, c.Problems)
}

// reveal names the recordings that a worker's failure speaks of.
func reveal(err error, cohorts ...*intake.Examined) error {
	revealed := errors.New(intake.Reveal(err.Error(), cohorts...))
	if _, isInput := errors.AsType[badInput](err); isInput {
		return badInput{revealed}
	}
	return revealed
}
