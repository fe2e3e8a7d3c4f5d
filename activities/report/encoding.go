package report

import (
	"fmt"
	"strconv"

	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/results"
)

// Encoding is what became of a cohort's recordings when they were encoded as spikes.
type Encoding struct {
	Name string
	// Methods are sentences.
	Methods    []string
	Recordings []EncodedRecording
	// Problems are warnings about the recordings that were used, and Excluded says why others were not.
	Problems, Excluded []recording.Problem
	Examples           []EncodedExample
}

// EncodedRecording sums up the spikes of one recording.
type EncodedRecording struct {
	Name, Subject, Label          string
	Seconds                       float64
	Samples, Rejected, Incomplete int
	Spikes                        int64
	// SpikesPerStep is the mean over the lines.
	SpikesPerStep float64
	// Parameters are those that were fitted to it, and File is where its spikes were written.
	Parameters, File string
}

// EncodingFiles returns the files of an encoding's report by their paths: "report.html" and
// "figures/NAME.svg".
func EncodingFiles(e *Encoding) (map[string][]byte, error) {
	for _, example := range e.Examples {
		if err := example.check(); err != nil {
			return nil, fmt.Errorf("cannot write the report: the example from %q: %w", example.Recording, err)
		}
	}
	p := &page{study: &study{Findings: &results.Findings{Name: e.Name}}, files: map[string][]byte{}}
	var sections []section
	add := func(wanted bool, id, title string, write func()) {
		if wanted {
			sections = append(sections, section{id, title, write})
		}
	}
	add(true, "summary", "Summary", func() { p.writeEncodingSummary(e) })
	add(len(e.Excluded) > 0, "excluded", "Excluded recordings", func() { p.writeFileProblems(e.Excluded) })
	add(len(e.Problems) > 0, "warnings", "Warnings", func() { p.writeFileProblems(e.Problems) })
	add(len(e.Examples) > 0, "examples", "Examples", func() { p.writeEncodedExamples(e.Examples) })
	add(len(e.Recordings) > 0, "recordings", "Recordings", func() { p.writeEncodedRecordings(e.Recordings) })
	add(len(e.Methods) > 0, "methods", "Methods", func() {
		p.Printf("<p>")
		for _, sentence := range e.Methods {
			p.Printf("%s\n", sentence)
		}
		p.Printf("</p>\n")
	})
	return p.writePage(sections), nil
}

func (p *page) writeEncodingSummary(e *Encoding) {
	var total EncodedRecording
	subjects, excluded, silent := map[string]bool{}, map[string]bool{}, 0
	lowest, highest := 1.0, 0.0
	for _, r := range e.Recordings {
		total.Samples, total.Spikes = total.Samples+r.Samples, total.Spikes+r.Spikes
		total.Rejected, total.Incomplete = total.Rejected+r.Rejected, total.Incomplete+r.Incomplete
		if r.Subject != "" {
			subjects[r.Subject] = true
		}
		if r.Spikes == 0 {
			silent++
		} else {
			lowest, highest = min(lowest, r.SpikesPerStep), max(highest, r.SpikesPerStep)
		}
	}
	for _, problem := range e.Excluded {
		excluded[problem.File] = true
	}
	item := func(wanted bool, format string, arguments ...any) {
		if wanted {
			p.Printf("<li>"+format+"</li>\n", arguments...)
		}
	}
	source, rates := counted(len(e.Recordings), "recording"), "about "+significant(highest, 2)
	if len(subjects) > 0 {
		source += " of " + counted(len(subjects), "subject")
	}
	if significant(lowest, 2) != significant(highest, 2) {
		rates = fmt.Sprintf("from %s to %s, by recording", significant(lowest, 2), significant(highest, 2))
	}
	p.Printf(`<div class="findings"><ul>`)
	item(true, "%s gave %s and %s.", source, counted(total.Samples, "sample"), counted(int(total.Spikes), "spike"))
	item(highest > 0, "Spikes for each line and step: %s.", rates)
	item(silent > 0, "<b>%s gave no spike.</b>", counted(silent, "recording"))
	item(total.Rejected > 0, "Rejected as artefacts: %s.", counted(total.Rejected, "sample"))
	item(total.Incomplete > 0, "Left out as incomplete: %s.", counted(total.Incomplete, "epoch"))
	item(len(excluded) > 0, `<b>Excluded:</b> <a href="#excluded">%s</a>.`, counted(len(excluded), "file"))
	item(len(e.Problems) > 0, `To check: <a href="#warnings">%s</a>.`, counted(len(e.Problems), "warning"))
	p.Printf("</ul></div>\n")
}

// writeFileProblems makes a list, as the cells of a table do not wrap.
func (p *page) writeFileProblems(problems []recording.Problem) {
	how, title := unfolded, ""
	if len(problems) > maxScreenRows {
		how, title = foldedOnScreen, counted(len(problems), "problem")
	}
	p.fold(how, title, func() {
		p.Printf("<ul>\n")
		for _, problem := range problems {
			p.Printf("<li><code>%s</code>: %s</li>\n", problem.File, problem.Text)
		}
		p.Printf("</ul>\n")
	})
}

func (p *page) writeEncodedRecordings(recordings []EncodedRecording) {
	t := table{title: "Recordings", labels: 1, header: []string{
		"Recording", "Subject", "Label", "Length (s)", "Samples", "Rejected", "Incomplete", "Spikes",
		"Spikes for each line and step", "Fitted parameters", "File",
	}}
	for _, r := range recordings {
		var row []cell
		for _, text := range []string{
			r.Name, r.Subject, r.Label, decimal(r.Seconds, 1), strconv.Itoa(r.Samples), strconv.Itoa(r.Rejected),
			strconv.Itoa(r.Incomplete), strconv.FormatInt(r.Spikes, 10), decimal(r.SpikesPerStep, 4), r.Parameters, r.File,
		} {
			if text == "" {
				text = missing
			}
			row = append(row, cell{text: text})
		}
		t.rows = append(t.rows, row)
	}
	if len(recordings) <= maxScreenRows {
		t.title = ""
	}
	p.writeGroup("", []table{t.withoutEmptyColumns()})
}
