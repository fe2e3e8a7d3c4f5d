package cohorts

import (
	"path"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/recording"
)

// keyedTable is a participants, sessions or scans table.
type keyedTable struct {
	*tables.Verbatim
	path files.Path
	// keyName is the column that says what each row is about.
	keyName  string
	keys     []string // in the order of their first rows
	rows     map[string][]tables.VerbatimRow
	targets  []int               // see columnsFor
	problems []recording.Problem // for one that cannot be read
}

// lookup is a table, and the key of the row that should describe a recording.
type lookup struct {
	table *keyedTable
	key   string
}

// keyed returns nil if the folder has no such table.
func (s *sidecars) keyed(folder files.Path, base, keyName string, normalise func(string) string) *keyedTable {
	spelt, exists := s.folders.get(folder, listFolder).tables[strings.ToLower(base)]
	if !exists {
		return nil
	}
	return s.keyedTables.get(folder.Join(spelt), func(path files.Path) *keyedTable {
		keyed := &keyedTable{path: path, keyName: keyName, rows: map[string][]tables.VerbatimRow{}}
		if keyed.Verbatim, keyed.problems = readWithColumn(path, keyName); keyed.problems != nil {
			return keyed
		}
		column := keyed.Find(keyName)
		for _, row := range keyed.Rows {
			key := normalise(row.Cell(column))
			if keyed.rows[key] == nil {
				keyed.keys = append(keyed.keys, key)
			}
			keyed.rows[key] = append(keyed.rows[key], row)
		}
		return keyed
	})
}

func readWithColumn(path files.Path, name string) (*tables.Verbatim, []recording.Problem) {
	table, err := tables.ReadVerbatim(path, name)
	if err != nil {
		return nil, []recording.Problem{unreadable(path, err)}
	}
	if table.Find(name) < 0 {
		return nil, []recording.Problem{fatal(path, "there is no column %q, which BIDS requires", name)}
	}
	return table, nil
}

func (s *sidecars) participants(roots []files.Path) (found []*keyedTable) {
	for _, root := range roots {
		if table := s.keyed(root, "participants.tsv", "participant_id", func(id string) string { return withPrefix("sub-", id) }); table != nil {
			found = append(found, table)
		}
	}
	return found
}

// rowsAbout goes from the least specific table to the most.
func (s *sidecars) rowsAbout(c *candidate, roots []files.Path) (rows []lookup) {
	for _, table := range s.participants(roots) {
		rows = append(rows, lookup{table, c.Subject})
	}
	if c.unlisted {
		return rows
	}
	for _, root := range roots {
		table := s.keyed(root.Join(c.Subject), c.Subject+"_sessions.tsv", "session_id", func(id string) string { return withPrefix("ses-", id) })
		if table != nil && c.Session != "" {
			rows = append(rows, lookup{table, c.Session})
		}
	}
	owners := c.folders[:len(c.folders)-1]
	for _, root := range roots {
		for depth := 1; depth <= len(owners); depth++ {
			// Matching by acquisition lets a derivative find the row of its raw file.
			table := s.keyed(root.Join(path.Join(owners[:depth]...)), strings.Join(owners[:depth], "_")+"_scans.tsv", "filename",
				func(file string) string {
					return parseName(path.Base(strings.ReplaceAll(file, `\`, "/"))).acquisition()
				})
			if table != nil {
				rows = append(rows, lookup{table, c.name.acquisition()})
			}
		}
	}
	return rows
}

// fill sets a member's values. A later table wins even with n/a, lest a baseline score pass for
// that of a later session.
func (c *Cohort) fill(member *Member, lookups []lookup) {
	member.Values = []string{member.Subject, member.Session, member.Run}
	for _, l := range lookups {
		member.report(l.table.problems...)
		rows := l.table.rows[l.key]
		if len(rows) == 0 {
			hasRow := func(other lookup) bool {
				return other.table.keyName == l.table.keyName && other.table.rows[other.key] != nil
			}
			if l.table.problems == nil && !slices.ContainsFunc(lookups, hasRow) {
				member.report(warning(l.table.path, "there is no row for %s", l.key))
			}
			continue
		}
		if l.table.keyName == "participant_id" || member.Place == member.Path.String() {
			member.Place = rows[0].Place
		}
		member.report(l.table.checkRows(l.key)...)
		targets := c.columnsFor(l.table)
		member.Values = padded(member.Values, len(c.Columns))
		for column, target := range targets {
			if target >= len(identityColumns()) {
				member.Values[target] = rows[0].Text(column)
			}
		}
	}
}

func (t *keyedTable) checkRows(key string) (problems []recording.Problem) {
	rows, keyColumn := t.rows[key], t.Find(t.keyName)
	if rows[0].Fault != "" {
		problems = append(problems, fatal(rows[0].Place, "%s", rows[0].Fault))
	}
	for _, row := range rows[1:] {
		if column := firstDifference(rows[0], row, keyColumn); column >= 0 {
			return append(problems, fatal(row.Place, "%s is also in %s, with another %q; keep one row", key, rows[0].Place, t.Names[column]))
		}
	}
	if len(rows) > 1 && rows[1].Cell(keyColumn) == rows[0].Cell(keyColumn) {
		problems = append(problems, warning(rows[1].Place, "this row repeats %s", rows[0].Place))
	}
	return problems
}

// firstDifference returns a column other than the skipped one in which two rows differ, or -1.
func firstDifference(a, b tables.VerbatimRow, skipped int) int {
	for column := range a.Cells {
		if column != skipped && a.Text(column) != b.Text(column) {
			return column
		}
	}
	return -1
}

// accountForEveryone reports those who have a row or a folder, but no selected recording.
func (c *Cohort) accountForEveryone(participants []*keyedTable, folders []subjectFolder, source files.Path) {
	if len(participants) == 0 {
		c.Problems = append(c.Problems, warning(source, "there is no participants.tsv to take the subjects' labels from"))
	}
	seen := map[string]bool{}
	for _, member := range c.Members {
		seen[member.Subject] = true
	}
	for _, table := range participants {
		for _, subject := range table.keys {
			if subject == "sub-" {
				c.Problems = append(c.Problems, warning(table.rows[subject][0].Place, "this row has no participant_id"))
			} else if !seen[subject] {
				absent := Member{Path: source.Join(subject), Subject: subject}
				c.fill(&absent, []lookup{{table, subject}})
				seen[subject], c.Absent = true, append(c.Absent, absent)
			}
		}
	}
	for _, folder := range folders {
		if !seen[folder.name] {
			c.Problems = append(c.Problems, warning(source.Join(folder.name), "this subject has no selected recording"))
		}
	}
}
