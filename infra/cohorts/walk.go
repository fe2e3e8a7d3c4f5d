package cohorts

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

// datatype is a kind of BIDS folder that holds recordings.
type datatype struct {
	modality, suffix string
	extensions       []string
}

var datatypes = map[string]datatype{
	"eeg":  {"eeg", "eeg", []string{"edf", "bdf", "vhdr", "set"}},
	"func": {"fmri", "bold", []string{"nii", "nii.gz"}},
}

// accompanying are the extensions of files that are named like a recording and belong to one.
var accompanying = []string{"json", "tsv", "eeg", "vmrk", "dat", "fdt", "func.gii", "dtseries.nii", "dtseries.json"}

// subjectFolder is what one sub-* folder holds.
type subjectFolder struct {
	name     string
	found    []candidate
	warnings []recording.Problem
}

func walkSubjects(root files.Path) ([]subjectFolder, error) {
	entries, err := root.List()
	if err != nil {
		return nil, err
	}
	var subjects []subjectFolder
	for _, entry := range entries {
		if strings.HasPrefix(strings.ToLower(entry.Name()), "sub-") && mayBeFolder(root, entry) {
			subjects = append(subjects, subjectFolder{name: entry.Name()})
		}
	}
	if len(subjects) == 0 {
		return nil, nil
	}
	if err := root.Preload("sub-"); err != nil {
		return nil, err
	}
	concurrently(len(subjects), func(i int) { subjects[i].walk(root.Join(subjects[i].name), []string{subjects[i].name}) })
	return subjects, nil
}

// mayBeFolder counts a broken link too, so that it gets reported.
func mayBeFolder(parent files.Path, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := parent.Join(entry.Name()).Stat()
	return err == nil && info.IsDir() || err != nil && !strings.Contains(entry.Name(), ".")
}

func (s *subjectFolder) walk(folder files.Path, folders []string) {
	kind, holdsRecordings := datatypes[strings.ToLower(folder.Base())]
	here := candidate{Member: Member{Path: folder, Place: folder.String(), Subject: s.name}, modality: kind.modality, folders: folders}
	if len(folders) > 1 && strings.HasPrefix(folders[1], "ses-") {
		here.Session = folders[1]
	}
	entries, err := folder.List()
	if err != nil {
		here.unlisted = true
		here.report(fatal(folder, "cannot list this folder: %v", err))
		s.found = append(s.found, here)
		return
	}
	for _, entry := range entries {
		base := entry.Name()
		_, isDatatype := datatypes[strings.ToLower(base)]
		switch {
		case strings.HasPrefix(base, "."): // such as the ._ files of macOS
		case holdsRecordings:
			s.consider(here, kind, entry)
		case (isDatatype || len(folders) == 1 && strings.HasPrefix(base, "ses-")) && mayBeFolder(folder, entry):
			s.walk(folder.Join(base), append(slices.Clip(folders), base))
		}
	}
}

// consider adds a file of the folder that c describes, if it is a recording.
func (s *subjectFolder) consider(c candidate, kind datatype, entry fs.DirEntry) {
	c.Path, c.name = c.Path.Join(entry.Name()), parseName(entry.Name())
	isNamed, isReadable := c.name.suffix == kind.suffix, slices.Contains(kind.extensions, c.name.extension)
	if !isNamed || !isReadable {
		if isNamed && !slices.Contains(accompanying, c.name.extension) {
			s.warnings = append(s.warnings, warning(c.Path, "left out, since its format is none of %s", listOf(kind.extensions)))
		} else if isReadable && kind.modality == "eeg" {
			s.warnings = append(s.warnings, warning(c.Path, "left out, since its name does not end in _eeg.%s", c.name.extension))
		}
		return
	}
	c.Place, c.Run, c.task = c.Path.String(), c.name.run, c.name.entity("task")
	if c.name.entity("sub") != c.Subject {
		c.report(fatal(c.Path, "it lies in the folder of %s, but its name does not say so; move or rename it", c.Subject))
	}
	if session := c.name.entity("ses"); c.Session == "" {
		c.Session = session
	} else if session != c.Session {
		c.report(fatal(c.Path, "it lies in the folder of %s, but its name does not say so; move or rename it", c.Session))
	}
	if !entry.Type().IsRegular() {
		checkFile(&c.Member, "")
	}
	s.found = append(s.found, c)
}

func checkFile(member *Member, origin string) {
	if info, err := member.Path.Stat(); err != nil {
		member.report(fatal(member.Path, "%v%s", err, origin))
	} else if !info.Mode().IsRegular() {
		member.report(fatal(member.Path, "this is a folder or a device, not a recording%s", origin))
	}
}
