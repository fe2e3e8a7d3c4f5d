package report

import (
	"fmt"
	"slices"

	"github.com/lesionlab/lesionlab/models/classify"
	"github.com/lesionlab/lesionlab/models/deploy"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/results"
)

// Batch is what a saved model made of new cases.
type Batch struct {
	Name        string
	Model       *deploy.Model
	Predictions []deploy.Prediction
	Assessment  classify.Assessment
	Problems    []recording.Problem
}

// Flagged counts the predictions that have a flag.
func (b *Batch) Flagged(flag string) (count int) {
	for _, p := range b.Predictions {
		if p.Flag == flag {
			count++
		}
	}
	return count
}

// Sentences says what came of the batch.
func (b *Batch) Sentences() (sentences []string) {
	add := func(applies bool, format string, arguments ...any) {
		if applies {
			sentences = append(sentences, fmt.Sprintf(format, arguments...))
		}
	}
	unlike, seen, a := b.Flagged(deploy.Unlike), b.Flagged(deploy.InTraining), &b.Assessment
	add(true, "Scored %s with the variant %s, which was trained on %s.", counted(len(b.Predictions), "case"), b.Model.Variant.Name, counted(b.Model.Cases, "case"))
	add(true, "Each is a research model's score, not a diagnosis.")
	add(b.Model.Novelty == nil, "The training cases were too few to tell whether a new case is unlike them.")
	add(b.Model.Novelty != nil && unlike == 0, "No case was flagged as unlike the training data.")
	add(unlike > 0, "Flagged as unlike the training data: %d. About 1 to 5 in 100 ordinary cases are flagged too; do not rely on a flagged score.", unlike)
	add(a.Cases > 0 && len(b.Model.Seen) == 0, "The model cannot recognise its training rows by their values, and any among these flatter the metrics.")
	add(seen > 0, "In the training data, and so left out of the metrics: %d.", seen)
	add(results.Excluded(b.Problems) > 0, "Could not be scored: %s.", counted(results.Excluded(b.Problems), "recording"))
	add(a.Cases == 0, "No case outside the training data has a label that the model knows, so there are no metrics.")
	add(a.Cases > 0 && a.Cases < len(b.Predictions)-seen, "Without a label that the model knows, and so left out of the metrics: %d.", len(b.Predictions)-seen-a.Cases)
	for i, metric := range a.Metrics {
		if interval := a.Intervals[i]; interval.Low != nil && interval.High != nil {
			add(true, "%s: %.3f (95%% interval %.3f to %.3f).", metric.Label, *interval.Estimate, *interval.Low, *interval.High)
		} else {
			add(true, "%s: %.3f.", metric.Label, *interval.Estimate)
		}
	}
	return sentences
}

// Page returns the batch's report.html.
func (b *Batch) Page() []byte {
	p := &page{study: &study{Findings: &results.Findings{Name: b.Name}}, files: map[string][]byte{}}
	sections := []section{{"summary", "Summary", func() {
		p.writeList(b.Sentences())
		p.writeNote("predictions.csv has every case, with its scores and any flag.")
	}}}
	if flagged := slices.DeleteFunc(slices.Clone(b.Predictions), func(one deploy.Prediction) bool { return one.Flag == "" }); len(flagged) > 0 {
		sections = append(sections, section{"flagged", "Flagged cases", func() { p.writeFlagged(flagged) }})
	}
	if len(b.Problems) > 0 {
		sections = append(sections, section{"problems", "Problems in the files", func() { p.writeFileProblems(b.Problems) }})
	}
	sections = append(sections, section{"methods", "Methods", func() {
		ofRecordings := ""
		if c := b.Model.Cohort; c != nil {
			p.Printf("<p>%s</p>\n", c.Describe(c.Form))
			ofRecordings = "EEG was judged likewise by the correlations between its channels and by its fast activity. "
		}
		p.Printf("<p>Nothing was fitted across the new cases, so no score depends on the rest of the batch. "+
			"A case was flagged if its features lay further from the training cases than 97 in 100 of those lay from the others, or its activity or amplitude was outside their range. "+
			"%sIntervals resample subjects, or the runs of a single subject, and include the cases flagged as unlike the training data.</p>\n", ofRecordings)
	}})
	return p.writePage(sections)[pageFile]
}

// writeFlagged keeps the training cases apart, since they share one reason and may be many.
func (p *page) writeFlagged(flagged []deploy.Prediction) {
	var doubts []string
	seen := table{title: "In the training data, which flatters their scores", labels: 2, header: []string{"Case", "Subject"}}
	for _, one := range flagged {
		if one.Flag == deploy.InTraining {
			seen.rows = append(seen.rows, []cell{{text: one.Sample}, {text: one.Subject}})
		} else {
			doubts = append(doubts, fmt.Sprintf("%s (subject %s): %s.", one.Sample, one.Subject, one.Reason))
		}
	}
	if len(doubts) > maxPrintRows {
		p.writeOmission(maxPrintRows, len(doubts), "flagged cases")
	}
	if len(doubts) > 0 {
		p.writeList(doubts[:min(len(doubts), maxPrintRows)])
	}
	p.writeGroup("", []table{seen})
}

func (p *page) writeList(items []string) {
	p.Printf(`<div class="findings"><ul>`)
	for _, item := range items {
		p.Printf("<li>%s</li>\n", item)
	}
	p.Printf("</ul></div>\n")
}
