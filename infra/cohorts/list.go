package cohorts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/recording"
)

// List returns the selected recordings of a BIDS folder or a manifest table. It fails only if
// nothing can be listed, and with a settings.Problem if the selection is at fault.
func List(path files.Path, selection Selection) (*Cohort, error) {
	info, err := path.Stat()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if info.IsDir() {
		return listBIDS(path, selection)
	}
	return listManifest(path, selection)
}

// Single returns a cohort of one recording, with what any BIDS sidecars say of it.
func Single(path files.Path) *Cohort {
	member := Member{Path: path, Place: path.String(), Subject: path.Base(), Values: []string{path.Base(), "", ""}}
	if name := parseName(path.Base()); name.suffix == "eeg" || name.suffix == "bold" {
		new(sidecars).describe(&member, name, enclosingLevels(path))
	}
	return &Cohort{Members: []Member{member}, Columns: identityColumns()}
}

// IsManifest reports whether a file is a text table with columns for path and subject. It reads
// only the start of the file.
func IsManifest(path files.Path) bool {
	names := tables.NamesInHeader(path, manifestColumns...)
	return len(names) > 1 && names[0] == "path"
}

func identityColumns() []string { return []string{"subject", "session", "run"} }

func warning(file any, format string, arguments ...any) recording.Problem {
	return recording.Problem{File: fmt.Sprint(file), Text: fmt.Sprintf(format, arguments...)}
}

func fatal(file any, format string, arguments ...any) recording.Problem {
	problem := warning(file, format, arguments...)
	problem.Fatal = true
	return problem
}

var lineThenCause = regexp.MustCompile(`(?s)^(:\d+)?: (.*)`)

// unreadable turns an error of the form "path:line: cause" into a problem.
func unreadable(path files.Path, err error) recording.Problem {
	if match := lineThenCause.FindStringSubmatch(strings.TrimPrefix(err.Error(), path.String())); match != nil {
		return fatal(path.String()+match[1], "%s", match[2])
	}
	return fatal(path, "%v", err)
}

func (m *Member) report(problems ...recording.Problem) { m.Problems = append(m.Problems, problems...) }

// concurrently hides the wait for each small file on S3 or a network drive.
func concurrently(count int, do func(int)) {
	var group errgroup.Group
	group.SetLimit(32)
	for i := range count {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // nothing fails
}

// cache reads each file once, however many recordings share it.
type cache[T any] struct{ reads sync.Map }

func (c *cache[T]) get(path files.Path, read func(files.Path) T) T {
	once, _ := c.reads.LoadOrStore(path.String(), sync.OnceValue(func() T { return read(path) }))
	return once.(func() T)()
}

// reportLookalikes finds spellings that may be one person, who would then be in two folds at once.
func reportLookalikes(members []Member) {
	first := map[string]*Member{}
	for i := range members {
		member := &members[i]
		key := looseSubject(member.Subject)
		if earlier := first[key]; earlier == nil {
			first[key] = member
		} else if earlier.Subject != member.Subject && member.Subject != "" {
			member.report(fatal(member.Place,
				"subject %q may be the same person as %q (%s); spell them alike if so, and more differently if not",
				member.Subject, earlier.Subject, earlier.Place))
		}
	}
}

// listOf names the choices in a message.
func listOf(choices []string) string {
	const most = 12
	if len(choices) > most {
		choices = append(slices.Clone(choices[:most]), fmt.Sprintf("and %d more", len(choices)-most))
	}
	return strings.Join(choices, ", ")
}
