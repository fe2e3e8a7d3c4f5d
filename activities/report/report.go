// Package report turns a study's findings into one page that works offline, and its figures.
//
// Each section of the page is a method of page in a file of its own. Everything shown comes from
// the findings, and the same findings always give the same bytes.
package report

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/activities/report/internal/markup"
	"github.com/lesionlab/lesionlab/models/results"
)

// Revision enters the report's store key. Raise it whenever Render's output changes.
const Revision = 15

const pageFile = "report.html"

//go:embed report.css
var styleSheet string

// page is a report being written.
type page struct {
	markup.Buffer
	*study
	files   map[string][]byte
	figures int
}

type section struct {
	id, title string
	write     func()
}

// Render returns the report's files by their paths: "report.html" and "figures/NAME.svg".
func Render(f *results.Findings) (map[string][]byte, error) {
	if err := check(f); err != nil {
		return nil, fmt.Errorf("cannot write the report: %w", err)
	}
	p := &page{study: newStudy(f), files: map[string][]byte{}}
	return p.writePage(p.sections()), nil
}

// writePage writes the whole page, and returns it with its figures.
func (p *page) writePage(sections []section) map[string][]byte {
	p.writeOpening(sections)
	for _, s := range sections {
		p.Printf("<section id=\"%s\"><h2>%s</h2>\n", s.id, s.title)
		s.write()
		p.Printf("</section>\n")
	}
	p.Printf("</main><footer>Made with lesionlab. These are research models, not validated on patients, " +
		"and nothing here is a diagnosis.</footer></body></html>\n")
	p.files[pageFile] = p.Bytes()
	return p.files
}

func check(f *results.Findings) error {
	if len(f.Variants) == 0 {
		return errors.New("the findings have no variant")
	}
	for _, exhibit := range f.Exhibits {
		for _, r := range exhibit.Recalls {
			if err := cmp.Or(figure.Check(r.Stored), figure.Check(r.Cue), figure.Check(r.Recalled)); err != nil {
				return fmt.Errorf("cue %q of variant %q: %w", r.Label, exhibit.Variant, err)
			}
		}
	}
	for _, scene := range f.Scenes {
		if err := checkScene(&scene.Scene); err != nil {
			return fmt.Errorf("the activity of variant %q, %s: %w", scene.Variant, damageText(scene.Damage, scene.Level), err)
		}
	}
	for _, a := range f.Attributions {
		for _, c := range a.Contributions {
			if c.Row < 0 || c.Column < 0 || !known(&c.Value) {
				return fmt.Errorf("element %q of variant %q has row %d, column %d and value %g", c.Name, a.Variant, c.Row, c.Column, c.Value)
			}
		}
	}
	return nil
}

// sections lists what this study has to show, in the order of the page.
func (p *page) sections() []section {
	var sections []section
	add := func(wanted bool, id, title string, write func()) {
		if wanted {
			sections = append(sections, section{id, title, write})
		}
	}
	sheets, learning, courses := p.sheets(), p.learningPanels(), p.courses()
	add(true, "findings", "Findings", p.writeFindings)
	add(p.Search != nil, "search", "Search", p.writeSearch)
	add(p.hasRanking(), "ranking", "Ranking", p.writeRanking)
	add(len(p.baselines) > 0 || p.swept() && len(scored(p.lesions)) == 0, "healthy", "Healthy networks", p.writeHealthy)
	add(len(p.classifiers()) > 0, "classification", p.classificationTitle(), p.writeClassification)
	add(len(learning) > 0, "learning", "Learning", func() { p.writeLearning(learning) })
	add(len(scored(p.lesions)) > 0, "curves", "Damage curves", p.writeCurves)
	add(len(courses) > 0, "time", "Damage over time", func() { p.writeCourses(courses) })
	add(len(p.attributions()) > 0, "attribution", "Attribution", p.writeAttributions)
	add(len(sheets) > 0, "patterns", "Recalled patterns", func() { p.writeSheets(sheets) })
	add(len(p.Scenes) > 0, "activity", "Activity", p.writeActivity)
	add(len(p.Published) > 0, "published", "Published figures", p.writePublished)
	add(len(p.Cohorts) > 0, "cohort", "Cohort", p.writeCohorts)
	add(true, "tables", "Tables", p.writeTables)
	add(true, "methods", "Methods", p.writeMethods)
	return sections
}

func (p *page) writeOpening(sections []section) {
	p.Printf(`<!DOCTYPE html>
<html lang="en-GB"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:%[3]s">
<link rel="icon" href="data:,">
<title>%[1]s · lesionlab</title>
<style>
%[2]s</style></head>
<body><header><p class="kicker">lesionlab report</p><h1>%[1]s</h1>
`, brief(p.Name), markup.Raw(styleSheet), p.scriptPolicy())
	for paragraph := range strings.SplitSeq(p.Description, "\n\n") {
		if strings.TrimSpace(paragraph) != "" {
			p.Printf("<p class=\"lead\">%s</p>\n", paragraph)
		}
	}
	p.Printf("<nav>")
	for _, s := range sections {
		p.Printf(`<a href="#%s">%s</a>`, s.id, s.title)
	}
	p.Printf("</nav></header><main>\n")
}

// folding is how much of a long part of the page shows before the reader opens it.
type folding int

const (
	unfolded folding = iota
	foldedOnScreen
	foldedInPrintToo
)

// fold writes content behind a line that the reader opens, or under a plain heading.
func (p *page) fold(how folding, title string, content func()) {
	if how == unfolded {
		if title != "" {
			p.Printf("<h4>%s</h4>\n", title)
		}
		content()
		return
	}
	var class markup.Raw
	if how == foldedOnScreen {
		class = ` class="printed"`
	}
	p.Printf("<details%s><summary>%s</summary>\n", class, title)
	content()
	p.Printf("</details>\n")
}

// writeOmission says that a very large study is shown only in part.
func (p *page) writeOmission(shown, all int, things string) {
	p.writeNote(fmt.Sprintf("To keep the page small, it shows the first %d of %d %s. The files beside it hold every result.", shown, all, things))
}

func (p *page) writeNote(text string) { p.Printf("<p class=\"note\">%s</p>\n", text) }
