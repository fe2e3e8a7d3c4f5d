package cohorts

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

// sidecars finds and reads the files that describe recordings. It is safe for concurrent use.
type sidecars struct {
	folders     cache[folderListing]
	keyedTables cache[*keyedTable]
	timings     cache[timing]
	channels    cache[channelList]
	events      cache[eventList]
}

type folderListing struct {
	// byKind groups the files by their ending, such as "events.tsv", the least specific first.
	byKind map[string][]sidecar
	// tables gives the spelling of each table's name in lower case.
	tables   map[string]string
	problems []recording.Problem
}

type sidecar struct {
	path files.Path
	name bidsName
}

func listFolder(folder files.Path) folderListing {
	listing := folderListing{byKind: map[string][]sidecar{}, tables: map[string]string{}}
	entries, err := folder.List()
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // derivatives may come without their raw folders
		listing.problems = []recording.Problem{fatal(folder, "cannot look for sidecars here: %v", err)}
	}
	for _, entry := range entries {
		name := parseName(entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || name.extension != "json" && name.extension != "tsv" {
			continue
		}
		kind := name.suffix + "." + name.extension
		listing.byKind[kind] = append(listing.byKind[kind], sidecar{folder.Join(entry.Name()), name})
		listing.tables[strings.ToLower(entry.Name())] = entry.Name()
	}
	for _, group := range listing.byKind {
		slices.SortStableFunc(group, func(a, b sidecar) int { return cmp.Compare(len(a.name.entities), len(b.name.entities)) })
	}
	return listing
}

// enclosingLevels returns a file's folder, after those above it that are laid out as in BIDS.
func enclosingLevels(path files.Path) []files.Path {
	levels := []files.Path{path.Dir()}
	for _, prefixes := range [][]string{{"eeg", "func"}, {"ses-"}, {"sub-"}} {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(levels[0].Base(), prefix) }) {
			levels = slices.Insert(levels, 0, levels[0].Dir())
		}
	}
	if len(levels) < 3 || !strings.HasPrefix(levels[1].Base(), "sub-") {
		return levels[len(levels)-1:]
	}
	return levels
}

// describe applies the sidecars in these folders, of which the later ones win.
func (s *sidecars) describe(member *Member, name bidsName, levels []files.Path) {
	listings := make([]folderListing, len(levels))
	for i, level := range levels {
		listings[i] = s.folders.get(level, listFolder)
		member.report(listings[i].problems...)
	}
	// JSON sidecars add up key by key, whereas only the nearest table counts.
	for _, path := range applicable(member, name, name.suffix+".json", listings) {
		stated := s.timings.get(path, readTiming)
		member.report(stated.problems...)
		if name.suffix == "eeg" {
			member.Rate = cmp.Or(stated.rate, member.Rate)
		} else {
			member.RepetitionTime = cmp.Or(stated.repetitionTime, member.RepetitionTime)
		}
	}
	if paths := applicable(member, name, "events.tsv", listings); len(paths) > 0 {
		list := s.events.get(paths[len(paths)-1], readBIDSEvents)
		member.Events = list.events
		member.report(list.problems...)
	}
	if name.suffix != "eeg" {
		return
	}
	if paths := applicable(member, name, "channels.tsv", listings); len(paths) > 0 {
		list := s.channels.get(paths[len(paths)-1], readChannels)
		member.Bad, member.NotEEG = list.bad, list.notEEG
		member.report(list.problems...)
	}
}

// applicable returns the sidecars of a kind that apply to a recording, the least specific first.
func applicable(member *Member, name bidsName, kind string, listings []folderListing) (paths []files.Path) {
	for _, listing := range listings {
		var previous *sidecar
		for _, file := range listing.byKind[kind] {
			if !file.name.appliesTo(name) {
				continue
			}
			if previous != nil && (!previous.name.appliesTo(file.name) || file.name.appliesTo(previous.name)) {
				member.report(fatal(file.path, "both this and %s apply to %s, and neither is the more specific; keep one",
					previous.path.Base(), member.Path.Base()))
			}
			previous, paths = &file, append(paths, file.path)
		}
	}
	return paths
}
