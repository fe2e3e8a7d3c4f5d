package cohorts

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/settings"
)

// manifestColumns are the required ones, with each name for the subject.
var manifestColumns = []string{"path", "subject", "participant_id", "participant id"}

// manifest is a table with a row for each recording.
type manifest struct {
	*tables.Verbatim
	path                                           files.Path
	resolver                                       *files.Resolver
	file, subject, session, run, task, events, bad int
}

func listManifest(path files.Path, selection Selection) (*Cohort, error) {
	if selection.Derivatives != "" {
		return nil, settings.Problemf("derivatives", "this is for BIDS folders, and %s is a manifest; leave it out", path)
	}
	m, err := readManifest(path)
	if err != nil {
		return nil, err
	}
	cohort := &Cohort{}
	all := m.candidates(cohort)
	chosen, err := selection.narrow(all, false)
	if err != nil {
		return nil, err
	}
	var events cache[eventList]
	cohort.Members = make([]Member, len(chosen))
	concurrently(len(chosen), func(i int) {
		member := &cohort.Members[i]
		if *member = chosen[i].Member; !chosen[i].unlisted {
			checkFile(member, " (listed in "+member.Place+")")
		}
		if chosen[i].events != nil {
			list := events.get(*chosen[i].events, readEventsOrVolumes)
			member.Events, member.Volumes = list.events, list.volumes
			member.report(list.problems...)
		}
	})
	seen := map[string]bool{}
	for _, member := range cohort.Members {
		seen[member.Subject] = true
	}
	for _, c := range all {
		if !seen[c.Subject] {
			seen[c.Subject], cohort.Absent = true, append(cohort.Absent, c.Member)
		}
	}
	reportLookalikes(cohort.Members)
	return cohort, nil
}

func readManifest(path files.Path) (*manifest, error) {
	table, err := tables.ReadVerbatim(path, manifestColumns...)
	if err != nil {
		return nil, err
	}
	m := &manifest{
		Verbatim: table, path: path, resolver: files.NewResolver(context.Background(), path.Dir()),
		file: table.Find("path"), subject: table.Find(manifestColumns[1:]...), session: table.Find("session", "session_id"),
		run: table.Find("run"), task: table.Find("task"), events: table.Find("events"), bad: table.Find("bad"),
	}
	const needs = "a manifest needs a header with the columns path and subject"
	switch {
	case table.Names == nil:
		return nil, fmt.Errorf("%s: %s", path, needs)
	case m.file < 0 || m.subject < 0:
		return nil, fmt.Errorf("%s: %s, but this has %s", path, needs, listOf(table.Names))
	case len(table.Rows) == 0:
		return nil, fmt.Errorf("%s: the manifest has a header but no rows", path)
	}
	for _, name := range []string{"path", "subject", "participant_id", "session", "run", "task", "events", "bad", "rate_hz", "tr_s"} {
		if alike := slices.DeleteFunc(slices.Clone(table.Names), func(other string) bool { return !tables.SameName(other, name) }); len(alike) > 1 {
			return nil, fmt.Errorf("%s: the columns %q and %q could both be meant; rename one", path, alike[0], alike[1])
		}
	}
	return m, nil
}

// candidates also sets the cohort's columns.
func (m *manifest) candidates(cohort *Cohort) []candidate {
	cohort.Columns = slices.DeleteFunc(slices.Clone(m.Names), func(name string) bool { return name == "" })
	var sources []int
	for _, name := range cohort.Columns {
		sources = append(sources, m.Find(name))
	}
	for i, name := range identityColumns() {
		if m.Find(name) < 0 {
			cohort.Columns, sources = append(cohort.Columns, name), append(sources, []int{m.subject, m.session, m.run}[i])
		}
	}
	rateOf, repetitionTimeOf := m.timing("rate_hz"), m.timing("tr_s")
	all, firstRow := make([]candidate, len(m.Rows)), map[string]tables.VerbatimRow{}
	for i, row := range m.Rows {
		c := m.candidate(row)
		c.Rate, c.RepetitionTime = rateOf(&c.Member, row), repetitionTimeOf(&c.Member, row)
		for _, source := range sources {
			c.Values = append(c.Values, row.Text(source))
		}
		if !c.unlisted {
			file := c.Path.Canonical()
			if earlier, repeated := firstRow[file]; repeated {
				c.report(fatal(row.Place, "%s is also listed in %s%s; keep one row", row.Cell(m.file), earlier.Place, m.difference(earlier, row)))
			} else {
				firstRow[file] = row
			}
		}
		all[i] = c
	}
	return all
}

func (m *manifest) candidate(row tables.VerbatimRow) candidate {
	c := candidate{task: row.Text(m.task), Member: Member{
		Path: m.path, Place: row.Place, Subject: row.Text(m.subject), Session: row.Text(m.session), Run: row.Text(m.run),
	}}
	if row.Fault != "" {
		c.report(fatal(row.Place, "%s", row.Fault))
	}
	if c.Subject == "" {
		c.report(fatal(row.Place, "the subject is missing"))
	}
	if path, err := m.resolver.Resolve(row.Cell(m.file)); err != nil {
		c.unlisted = true
		c.report(fatal(row.Place, "%v", err))
	} else {
		c.Path, c.modality = path, modalityOf(path)
	}
	if row.Text(m.events) != "" {
		if path, err := m.resolver.Resolve(row.Cell(m.events)); err != nil {
			c.report(fatal(row.Place, "events: %v", err))
		} else {
			c.events = &path
		}
	}
	if bad := row.Text(m.bad); bad != "" {
		c.Bad = strings.FieldsFunc(bad, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	}
	return c
}

func modalityOf(path files.Path) string {
	if recordings.IsImage(path) {
		return "fmri"
	}
	return "eeg"
}

// timing returns what reads a rate or a repetition time from a row, as 0 if it has none.
func (m *manifest) timing(name string) func(*Member, tables.VerbatimRow) float64 {
	numberOf := m.Numbers(m.Find(name))
	return func(member *Member, row tables.VerbatimRow) float64 {
		switch value, err := numberOf(row); {
		case err != nil:
			member.report(fatal(row.Place, "%v", err))
		case isTiming(value):
			return value
		case !math.IsNaN(value):
			member.report(fatal(row.Place, "%s is %v, but %s", name, value, timingRule))
		}
		return 0
	}
}

// difference words how two rows for one file disagree.
func (m *manifest) difference(earlier, later tables.VerbatimRow) string {
	column := firstDifference(earlier, later, m.file)
	if earlier.Text(m.subject) != later.Text(m.subject) {
		column = m.subject
	}
	if column < 0 {
		return ""
	}
	return fmt.Sprintf(", where %s is %q rather than %q", m.Names[column], earlier.Text(column), later.Text(column))
}
