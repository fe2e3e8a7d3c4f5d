package report

import (
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/models/results"
)

// exclusions puts lost recordings among the first findings, so that nobody is dropped unseen.
func (s *study) exclusions() []string {
	var texts []string
	for _, c := range s.Cohorts {
		if excluded := results.Excluded(c.Problems); excluded > 0 {
			texts = append(texts, fmt.Sprintf("Excluded as unusable: %s, which the report lists with the reasons.", counted(excluded, "recording")))
		}
	}
	return texts
}

func (p *page) writeCohorts() {
	for _, c := range p.Cohorts {
		if len(p.Cohorts) > 1 {
			p.Printf("<h3>%s</h3>\n", brief(c.Variant))
		}
		text := fmt.Sprintf("%s of %s gave %s.", counted(c.Recordings, "recording"), counted(c.Subjects, "subject"), counted(c.Samples, "sample"))
		if c.Rejected > 0 {
			text += fmt.Sprintf(" Rejected as artefacts: %s.", counted(c.Rejected, "sample"))
		}
		if c.Incomplete > 0 {
			text += fmt.Sprintf(" Too near an end or a gap: %s.", counted(c.Incomplete, "event"))
		}
		if len(c.Unselected) > 0 {
			text += " Recordings that are not of the chosen classes: " + strings.Join(c.Unselected, ", ") + "."
		}
		p.Printf("<p>%s</p>\n", text)
		excluded, warnings := results.SplitProblems(c.Problems)
		if len(excluded) > 0 {
			p.Printf("<h3>Excluded recordings</h3>\n")
			p.writeFileProblems(excluded)
		}
		if len(warnings) > 0 {
			p.Printf("<h3>Warnings</h3>\n")
			p.writeFileProblems(warnings)
		}
	}
}
