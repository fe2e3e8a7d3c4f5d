package brainvision

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/internal/ansi"
)

// entry is a line of the form key=value.
type entry struct {
	line                int
	section, key, value string
}

// readEntries passes through a header or marker file. Sections and keys come in lower case.
func readEntries(path files.Path, limit int64, visit func(entry) error) error {
	content, err := path.ReadAll(limit)
	if err != nil {
		return err
	}
	text := ansi.Decode(bytes.TrimPrefix(content, []byte("\ufeff")))
	title, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if title = strings.ToLower(title); !strings.Contains(title, "header file") && !strings.Contains(title, "marker file") {
		return errors.New("line 1: not the title of a BrainVision header or marker file in UTF-8 or ANSI text")
	}
	var current entry
	for line := range strings.Lines(text) {
		current.line++
		line = strings.TrimSpace(line)
		key, value, isEntry := strings.Cut(line, "=")
		switch {
		case strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]"):
			current.section = strings.ToLower(line[1 : len(line)-1])
		case isEntry && line[0] != ';':
			current.key, current.value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
			if err := visit(current); err != nil {
				return fmt.Errorf("line %d: %w", current.line, err)
			}
		}
	}
	return nil
}

// fields splits a value at its commas, into count fields.
func (e entry) fields(count int) []string {
	fields := make([]string, count)
	for i, rest := 0, e.value; i < count; i++ {
		fields[i], rest, _ = strings.Cut(rest, ",")
		fields[i] = strings.ReplaceAll(strings.TrimSpace(fields[i]), `\1`, ",")
	}
	return fields
}

// settings are a header's entries. They keep the first fault among those that were asked for.
type settings struct {
	entries map[string]entry
	fault   error
}

func readSettings(path files.Path) (*settings, error) {
	const maxHeaderBytes = 16 << 20
	s := &settings{entries: map[string]entry{}}
	return s, readEntries(path, maxHeaderBytes, func(e entry) error {
		if !slices.Contains([]string{"common infos", "binary infos", "ascii infos", "channel infos"}, e.section) {
			return nil
		}
		if earlier, found := s.entries[e.key]; found && earlier.value != e.value {
			return fmt.Errorf("gives another value for the setting on line %d", earlier.line)
		}
		s.entries[e.key] = e
		return nil
	})
}

func (s *settings) entry(key string) entry { return s.entries[strings.ToLower(key)] }

func (s *settings) text(key string) string { return s.entry(key).value }

func (s *settings) refuse(key, cause string) {
	if e := s.entry(key); e.value == "" {
		s.fault = cmp.Or(s.fault, fmt.Errorf("the header gives no %s", key))
	} else {
		s.fault = cmp.Or(s.fault, fmt.Errorf("line %d: %s %s", e.line, key, cause))
	}
}

// choice returns one of the options, or fallback if the setting is absent. An empty fallback makes
// the setting necessary.
func (s *settings) choice(key, fallback string, options ...string) string {
	value := strings.ToUpper(cmp.Or(s.text(key), fallback))
	if !slices.Contains(options, value) {
		s.refuse(key, "must be "+strings.Join(options, " or "))
	}
	return value
}

// count returns a whole number, which is 0 if the setting is absent.
func (s *settings) count(key string, least, most int64) int64 {
	value, err := strconv.ParseInt(cmp.Or(s.text(key), "0"), 10, 64)
	if err != nil || value < least || value > most {
		s.refuse(key, fmt.Sprintf("must be a whole number from %d to %d", least, most))
		return least
	}
	return value
}

func parseFinite(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && math.Abs(value) < math.MaxFloat32
}
