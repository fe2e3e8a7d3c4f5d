package cohorts

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/recording"
)

// eventList holds either events or volumes.
type eventList struct {
	events   []recording.Annotation
	volumes  []Volume
	problems []recording.Problem
}

func refuseEvents(place any, format string, arguments ...any) eventList {
	return eventList{problems: []recording.Problem{fatal(place, format, arguments...)}}
}

func readBIDSEvents(path files.Path) eventList {
	table, problems := readWithColumn(path, "onset")
	if problems != nil {
		return eventList{problems: problems}
	}
	return eventsOf(path, table)
}

// readEventsOrVolumes reads a table that a manifest names.
func readEventsOrVolumes(path files.Path) eventList {
	table, err := tables.ReadVerbatim(path, "onset")
	if err != nil {
		return eventList{problems: []recording.Problem{unreadable(path, err)}}
	}
	if table.Names != nil {
		return eventsOf(path, table)
	}
	return volumesOf(path, table.Rows)
}

func eventsOf(path files.Path, table *tables.Verbatim) eventList {
	if len(table.Rows) > recording.MaxAnnotations {
		return refuseEvents(path, "it has more than the limit of %d events", recording.MaxAnnotations)
	}
	onsetOf, durationOf := table.Numbers(table.Find("onset")), table.Numbers(table.Find("duration"))
	kind, value := table.Find("trial_type"), table.Find("value")
	list := eventList{events: make([]recording.Annotation, 0, len(table.Rows))}
	var untimed []string
	for _, row := range table.Rows {
		onset, onsetErr := onsetOf(row)
		duration, durationErr := durationOf(row)
		switch err := cmp.Or(onsetErr, durationErr); {
		case row.Fault != "":
			return refuseEvents(row.Place, "%s", row.Fault)
		case err != nil:
			return refuseEvents(row.Place, "%v", err)
		case duration < 0:
			return refuseEvents(row.Place, "the duration is negative")
		case math.IsNaN(onset):
			untimed = append(untimed, row.Place)
			continue
		case math.IsNaN(duration):
			duration = 0
		}
		text := cmp.Or(label(row.Cell(kind)), label(row.Cell(value)))
		list.events = append(list.events, recording.Annotation{Onset: onset, Duration: duration, Text: text})
	}
	slices.SortStableFunc(list.events, func(a, b recording.Annotation) int { return cmp.Compare(a.Onset, b.Onset) })
	if len(untimed) > 0 {
		list.problems = append(list.problems, warning(untimed[0], "events without an onset are left out (%d in this table)", len(untimed)))
	}
	if kind < 0 && value < 0 && len(list.events) > 0 {
		list.problems = append(list.problems, warning(path, "the events have no names, since there is no column trial_type or value"))
	}
	return list
}

// label takes only n/a for missing, since a condition may well be called "null".
func label(cell string) string {
	if cell == "n/a" {
		return ""
	}
	return strings.Clone(norm.NFC.String(cell))
}

// The names by which the header of a table of volumes is known.
var (
	labelColumns = []string{"label", "labels", "trial_type", "condition", "conditions", "class", "target", "targets"}
	runColumns   = []string{"run", "runs", "chunk", "chunks", "session"}
)

func volumesOf(path files.Path, rows []tables.VerbatimRow) eventList {
	if len(rows) == 0 {
		return refuseEvents(path, "the table is empty")
	}
	if i := slices.IndexFunc(rows, func(row tables.VerbatimRow) bool { return row.Fault != "" }); i >= 0 {
		return refuseEvents(rows[i].Place, "%s; if labels hold spaces, put them in quotation marks", rows[i].Fault)
	}
	labelColumn, runColumn, hasHeader := volumeColumns(rows)
	if hasHeader {
		rows = rows[1:]
	}
	if len(rows) == 0 {
		return refuseEvents(path, "the table has a header but no rows")
	}
	const expected = "expected events with a column onset, or a row for each volume with its label and optionally its run"
	if labelColumn < 0 {
		return refuseEvents(path, "%s; with more than two columns, name them label and run", expected)
	}
	list := eventList{volumes: make([]Volume, len(rows))}
	for i, row := range rows {
		run := label(row.Cell(runColumn))
		if runColumn >= 0 && (run == "" || !hasHeader && !isWhole(run)) {
			return refuseEvents(row.Place, "%.40q is not the number of a run; %s", run, expected)
		}
		list.volumes[i] = Volume{label(row.Cell(labelColumn)), run}
	}
	return list
}

// volumeColumns gives -1 for a column that is missing.
func volumeColumns(rows []tables.VerbatimRow) (label, run int, hasHeader bool) {
	first := &tables.Verbatim{Names: rows[0].Cells}
	label, run = first.Find(labelColumns...), first.Find(runColumns...)
	// A condition may be called "target" or "run", but then it comes again or has a number beside it.
	comesAgain := slices.ContainsFunc(rows[1:], func(row tables.VerbatimRow) bool { return row.Cell(label) == rows[0].Cell(label) })
	width := len(first.Names)
	switch {
	case label >= 0 && !comesAgain && !slices.ContainsFunc(first.Names, isWhole):
		return label, run, true
	case width == 1:
		return 0, -1, false
	case width > 2:
		return -1, -1, false
	case run >= 0 && !isWhole(first.Names[1-run]):
		return 1 - run, run, true
	}
	return 0, 1, false
}

// isWhole also takes 1.0, as NumPy and pandas may write it.
func isWhole(cell string) bool {
	value, err := strconv.ParseFloat(cell, 64)
	return err == nil && value == math.Trunc(value)
}
