package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

// objective is the metric that a search selected by, labelled as its area if that is what counted.
func (s *study) objective() results.Metric {
	m := s.Search.Objective
	if s.Search.Area {
		m.Label += " over the damage curves"
	}
	return m
}

// judgedTrails returns the searches whose winners were scored.
func (s *study) judgedTrails() []results.Trail {
	if len(s.Search.Folds) > 0 {
		return s.Search.Folds
	}
	return []results.Trail{*s.Search.Overall}
}

// selectionScore is the mean of those winners' scores on what chose them.
func (s *study) selectionScore() results.Interval {
	var sum float64
	for _, trail := range s.judgedTrails() {
		sum += *trail.Winner.Score
	}
	return results.Interval{Estimate: new(sum / float64(len(s.judgedTrails())))}
}

func (s *study) searchVerdicts() []string {
	if s.Search == nil {
		return nil
	}
	found, u, unseen := s.Search, unitOf(s.objective()), "fresh replicates"
	if len(found.Folds) > 0 {
		unseen = "cases that the search never saw"
	}
	text := fmt.Sprintf("%s after the search is %s on %s.", s.objective().Label, u.estimate(found.Tuned), unseen)
	if known(found.Gain.Estimate) {
		text += fmt.Sprintf(" Against the untuned study’s %s, that score %s.", u.score(found.Untuned.Estimate), u.word(found.Gain, asContrast))
	}
	text += fmt.Sprintf(" The search’s own score, %s, is optimistic and not a result.", u.score(s.selectionScore().Estimate))
	chosen := found.Recommended()
	recommended := found.Settings(chosen)
	if len(found.Features) > 0 {
		recommended = append(recommended, fmt.Sprintf("%d of %d features (%s)", len(chosen.Features), len(found.Features), firstNames(chosen.Features)))
	}
	advice := "The search recommends " + listed(recommended) + "."
	if gain := found.Gain; bounded(gain) && (found.Lowest && *gain.Low > 0 || !found.Lowest && *gain.High < 0) {
		advice += " The untuned study did clearly better, so prefer that, or widen the search."
	}
	return []string{text, advice}
}

func firstNames(names []string) string {
	const most = 12
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

func (p *page) writeSearch() {
	found, m := p.Search, p.objective()
	p.Printf("<p><b>%s</b></p>\n", p.searchVerdicts()[0])
	p.writeNote(found.Methods + " search.csv lists every candidate." + p.failedCandidates())
	p.writeGallery(func() {
		p.writeFigure(p.progressChart().Draw(), "The best score so far, on the cases or replicates that the search selects on.", "search", "progress")
		u := unitOf(m)
		rows := []figure.Dot{
			{Label: "within the search (optimistic)", Point: u.point(0, p.selectionScore()), Style: figure.Style{Hue: 1}},
		}
		if known(found.Tuned.Estimate) {
			rows = append(rows, figure.Dot{Label: "tuned, unseen by the search", Point: u.point(0, found.Tuned)})
		}
		if known(found.Untuned.Estimate) {
			rows = append(rows, figure.Dot{Label: "untuned, on the same", Point: u.point(0, found.Untuned), Style: figure.Style{Hue: figure.Neutral}})
		}
		p.writeDots(m, rows, p.references(p.networks[0], m, figure.Neutral), "What the search promised and what it gave, with 95% intervals.", "search")
	})
	p.writeGroup("Winners", []table{p.winnersTable()})
	p.writeGroup("How often each feature was chosen", []table{p.featuresTable()})
}

func (s *study) trails() []results.Trail {
	if s.Search.Overall == nil {
		return s.Search.Folds
	}
	return append(slices.Clip(s.Search.Folds), *s.Search.Overall)
}

func (s *study) failedCandidates() string {
	failed, all := 0, 0
	for _, trail := range s.trails() {
		for _, candidate := range slices.Concat(trail.Generations...) {
			if all++; candidate.Score == nil {
				failed++
			}
		}
	}
	if failed == 0 {
		return ""
	}
	return fmt.Sprintf(" Of %d, %d could not run and counted as the worst.", all, failed)
}

func (s *study) progressChart() figure.Chart {
	m, found := s.objective(), s.Search
	chart := figure.Chart{Title: "Progress of the search", Unmarked: true}
	inFold, overall := figure.Style{Hue: figure.Neutral}, figure.Style{Hue: 1}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for i, trail := range s.trails() {
		line := figure.Line{Style: inFold}
		if i == len(s.trails())-1 {
			line.Style = overall
		}
		var best results.Candidate
		reach := func(tried int) {
			if best.Score != nil {
				point := unitOf(m).point(float64(tried), results.Interval{Estimate: best.Score})
				line.Points, lowest, highest = append(line.Points, point), min(lowest, point.Y), max(highest, point.Y)
			}
		}
		candidates := slices.Concat(trail.Generations...)
		for before, candidate := range candidates {
			if found.Beats(candidate, best) {
				reach(before + 1)
				best = candidate
				reach(before + 1)
			}
		}
		reach(len(candidates))
		chart.Lines = append(chart.Lines, line)
	}
	if len(chart.Lines) > 1 {
		chart.Keys = [][]figure.Key{{{Style: inFold, Label: "each outer fold"}, {Style: overall, Label: "all cases"}}}
	}
	if chart.X, chart.Y = timeAxis("Candidates tried", chart.Lines, false), scoreAxis(m, chart); lowest < highest && !chart.Y.Log {
		chart.Y.From, chart.Y.To = lowest, highest
	}
	return chart
}

func (s *study) winnersTable() table {
	found, u := s.Search, unitOf(s.objective())
	t := table{header: append([]string{"Search"}, found.Keys...)}
	if len(found.Features) > 0 {
		t.header = append(t.header, "Features")
	}
	t.labels, t.header = len(t.header), append(t.header, u.title("Optimistic score"))
	for i, trail := range s.trails() {
		row := []cell{{text: "fold " + strconv.Itoa(i)}}
		if i == len(s.trails())-1 {
			row[0] = cell{text: "recommended", strong: true}
		}
		for _, value := range trail.Winner.Values {
			row = append(row, cell{text: brief(value)})
		}
		if len(found.Features) > 0 {
			row = append(row, cell{text: firstNames(trail.Winner.Features), note: strconv.Itoa(len(trail.Winner.Features))})
		}
		t.rows = append(t.rows, append(row, cell{text: u.number(*trail.Winner.Score)}))
	}
	return t
}

func (s *study) featuresTable() table {
	found, counts, recommended := s.Search, map[string]int{}, map[string]string{}
	for _, trail := range found.Folds {
		for _, name := range trail.Winner.Features {
			counts[name]++
		}
	}
	for _, name := range found.Recommended().Features {
		recommended[name] = "yes"
	}
	t := table{labels: 1, header: []string{"Feature", "Folds that chose it", "Recommended"},
		footnote: "A feature that does no harm is often kept by chance, so being chosen is weak evidence that it matters."}
	names := slices.Clone(found.Features)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	for _, name := range names {
		t.rows = append(t.rows, []cell{{text: brief(name)}, {text: fmt.Sprintf("%d of %d", counts[name], len(found.Folds))}, {text: cmp.Or(recommended[name], "no")}})
	}
	return t
}
