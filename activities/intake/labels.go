package intake

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/cohorts"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/prepare"
	"github.com/lesionlab/lesionlab/models/recording"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/suggest"
)

// chooseByLabel takes the recordings of the requested classes, and those that have no label.
func (e *Examined) chooseByLabel(listed *cohorts.Cohort) error {
	e.Roster.Problems = slices.Clone(listed.Problems)
	for _, listing := range listed.Members {
		listing.Problems = slices.Clone(listing.Problems)
		e.members = append(e.members, &member{Member: listing, entry: cohort.Recording{Class: -1}})
	}
	labels := -1
	if e.request.Label != "" && !e.Cohort.ByEvent {
		at, err := findColumn(listed.Columns, cohort.Column{Key: "label", Name: e.request.Label})
		switch {
		case err == nil && e.labelsOptional:
			e.readOptionalLabels(at)
		case err == nil:
			labels, err = at, e.readLabels(at)
		}
		if err != nil && !e.labelsOptional {
			return err
		}
	}
	for _, absent := range listed.Absent {
		if labels < 0 || e.classOf(absent.Values[labels]) >= 0 {
			e.Roster.Problems = append(e.Roster.Problems, recording.Problem{File: absent.Place, Text: fmt.Sprintf("%s has no recording", absent.Subject)})
		}
	}
	for _, column := range e.request.Columns {
		if at, err := findColumn(listed.Columns, column); err == nil {
			e.readCells(column, at)
		} else if !e.labelsOptional {
			return err
		}
	}
	return nil
}

func findColumn(columns []string, wanted cohort.Column) (int, error) {
	wanted.Name = cmp.Or(wanted.Spelt, wanted.Name)
	if at := slices.Index(columns, wanted.Name); at >= 0 {
		return at, nil
	}
	if at := slices.IndexFunc(columns, func(name string) bool { return strings.EqualFold(name, wanted.Name) }); at >= 0 {
		return at, nil
	}
	if nearest := suggest.Nearest(wanted.Name, columns); nearest != "" {
		return 0, settings.Problemf(wanted.Key, "the cohort has no column %q; did you mean %q?", wanted.Name, nearest)
	}
	return 0, settings.Problemf(wanted.Key, "the cohort has no column %q; it has %.200s", wanted.Name, strings.Join(columns, ", "))
}

func (e *Examined) readLabels(column int) error {
	var found spellings
	for _, m := range e.members {
		if m.label = m.Values[column]; m.label == "" {
			m.refuse("has no %s%s", e.request.Label, m.where())
		}
		found.add(m.label)
	}
	if err := e.chooseClasses(&found, "recording"); err != nil {
		return err
	}
	e.members = slices.DeleteFunc(e.members, func(m *member) bool {
		m.entry.Class = e.classOf(m.label)
		return m.label != "" && m.entry.Class < 0
	})
	return nil
}

// readOptionalLabels keeps every recording, whatever its label.
func (e *Examined) readOptionalLabels(column int) {
	for _, m := range e.members {
		m.label = m.Values[column]
		if m.entry.Class = e.classOf(m.label); m.label != "" && m.entry.Class < 0 {
			m.warn("its %s is %q, which is none of %s, so it counts as unlabelled", e.request.Label, m.label, strings.Join(e.classes, ", "))
		}
	}
}

func (m *member) where() string {
	if m.Place == "" {
		return ""
	}
	return " in " + m.Place
}

// readCells keeps a column's values, but for one that names people only their order of appearance.
func (e *Examined) readCells(wanted cohort.Column, column int) {
	namesPeople := !slices.ContainsFunc(e.members, func(m *member) bool { return m.Values[column] != m.Subject })
	aliases := map[string]string{}
	for _, m := range e.members {
		cell := m.Values[column]
		if cell == "" && e.labelsOptional {
			continue
		} else if cell == "" {
			m.refuse("has no %s%s", cmp.Or(wanted.Spelt, wanted.Name), m.where())
		}
		if namesPeople {
			aliases[cell] = cmp.Or(aliases[cell], strconv.Itoa(len(aliases)+1))
			cell = aliases[cell]
		}
		if m.entry.Cells == nil {
			m.entry.Cells = map[string]string{}
		}
		m.entry.Cells[wanted.Name] = cell
	}
}

// spellings counts labels, each under the first way that it was spelt.
type spellings struct {
	first  map[string]string
	counts map[string]int
}

func (s *spellings) add(label string) {
	if s.first == nil {
		s.first, s.counts = map[string]string{}, map[string]int{}
	}
	if key := cohort.LabelKey(label); key != "" {
		s.first[key] = cmp.Or(s.first[key], label)
		s.counts[s.first[key]]++
	}
}

// chooseClasses takes the classes that were asked for, or else all that were found.
func (e *Examined) chooseClasses(found *spellings, what string) error {
	names := slices.SortedFunc(maps.Keys(found.counts), cohort.CompareLabels)
	if e.trained == nil {
		if e.classes = e.request.Classes; len(e.classes) == 0 {
			e.classes = names
		}
		e.Cohort.Classes = e.classes
	}
	for _, class := range e.classes {
		if found.first[cohort.LabelKey(class)] == "" && !e.labelsOptional {
			return settings.Problemf("classes", "no %s has the label %q; the labels are %.300q", what, class, names[:min(len(names), 30)])
		}
	}
	for _, name := range names {
		// An annotation is free text, which may name a patient.
		if e.classOf(name) < 0 && !e.Cohort.ByEvent {
			e.Roster.Unselected = append(e.Roster.Unselected, fmt.Sprintf("%d with %s %s", found.counts[name], e.request.Label, name))
		}
	}
	return nil
}

func (e *Examined) classOf(label string) int {
	return slices.IndexFunc(e.classes, func(class string) bool { return cohort.SameLabel(class, label) })
}

// findEvents keeps the events of the requested classes, as numbers.
func (e *Examined) findEvents() error {
	var found spellings
	for _, m := range e.members {
		for _, event := range m.events() {
			found.add(event.Text)
		}
	}
	switch {
	case len(found.counts) == 0 && slices.ContainsFunc(e.members, (*member).usable):
		return settings.Problemf("label", "no recording has an event, in its file or in a table of events")
	case len(found.counts) == 0:
		return nil
	case len(e.request.Classes) == 0 && e.trained == nil:
		names := slices.SortedFunc(maps.Keys(found.counts), cohort.CompareLabels)
		return settings.Problemf("classes", "list the events to tell apart; the recordings have %.300q", names[:min(len(names), 30)])
	}
	if err := e.chooseClasses(&found, "event"); err != nil {
		return err
	}
	for _, m := range e.members {
		for _, event := range m.events() {
			if class := e.classOf(event.Text); class >= 0 {
				m.entry.Events = append(m.entry.Events, prepare.Event{Onset: event.Onset, Duration: event.Duration, Class: class})
			}
		}
		slices.SortStableFunc(m.entry.Events, func(a, b prepare.Event) int { return cmp.Compare(a.Onset, b.Onset) })
		if len(m.entry.Events) == 0 && m.usable() {
			m.refuse("has no event of the classes %s", strings.Join(e.classes, ", "))
		}
	}
	return nil
}

// events prefers a table to the file's own annotations.
func (m *member) events() []recording.Annotation {
	events := m.Events
	for volume, marked := range m.Volumes {
		events = append(events, recording.Annotation{Onset: float64(volume) * m.seconds, Duration: m.seconds, Text: marked.Label})
	}
	if events == nil && m.header != nil {
		return m.header.Annotations
	}
	return events
}
