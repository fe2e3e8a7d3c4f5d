package starter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/pictures"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/infra/formats/tensors"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/cube"
	"github.com/lesionlab/lesionlab/models/study"
)

const maxStudyBytes = 4 << 20

// loaded is a study that has been checked against its data.
type loaded struct {
	plan *study.Plan
	// folder is what the study's paths are relative to.
	folder string
	// inputs holds each decoded input, by digest.
	inputs map[string][]byte
	// prepared holds each prepared input, by key.
	prepared map[string]*dataset.Table
	cohorts  []*intake.Examined
}

// load reads a study file and its inputs, and finds every mistake that needs no computing.
func (a *app) load(ctx context.Context, path string, overrides []string) (*loaded, error) {
	text, err := readStudy(path)
	if err != nil {
		return nil, badInput{fmt.Errorf("%s: %w", path, err)}
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	parsed, err := study.Parse(study.Source{File: path, DefaultName: name, Text: text, Overrides: overrides}, a.families)
	if err != nil {
		return nil, badInput{err}
	}
	folder := filepath.Dir(path)
	return a.bind(ctx, parsed, folder, func(input dataset.Input, _ string) (*dataset.Table, error) { return readInput(folder, input) })
}

func readStudy(path string) ([]byte, error) {
	file, err := os.Open(path)
	var text []byte
	if err == nil {
		defer func() { _ = file.Close() }()
		text, err = io.ReadAll(io.LimitReader(file, maxStudyBytes+1))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, cause.Err
	}
	if len(text) > maxStudyBytes {
		return nil, fmt.Errorf("larger than the limit of %d MiB for a study file", maxStudyBytes>>20)
	}
	return text, err
}

// inputReader decodes an input. The digest is the one that the study already records, if any.
type inputReader func(input dataset.Input, digest string) (*dataset.Table, error)

// bind reads each input once, records its digest in the study, and plans the work. Preparing the
// inputs here as well as on a worker lets messages name the file and line.
func (a *app) bind(ctx context.Context, s *study.Study, folder string, read inputReader) (*loaded, error) {
	result := &loaded{folder: folder, inputs: map[string][]byte{}}
	digests, decoded, prepared := map[string]string{}, map[string]*dataset.Table{}, map[string]*dataset.Table{}
	examiner, rosters := a.newExaminer(folder), map[string]string{}
	cohorts := map[*study.Variant]*cohort.Cohort{}
	for _, variant := range s.Variants {
		inputs := variant.Design.Inputs()
		if variant.Inputs == nil {
			variant.Inputs = make([]string, len(inputs))
		}
		for i, input := range inputs {
			source, err := json.Marshal(input.Source)
			if err != nil {
				return nil, err
			}
			if digests[string(source)] == "" {
				var table *dataset.Table
				if input.Source.Cohort == nil {
					table, err = read(input, variant.Inputs[i])
				} else {
					table, rosters[string(source)], err = result.addCohort(ctx, examiner, input)
				}
				if err != nil {
					return nil, blameInput(err, variant.Locate(err))
				}
				content, err := table.Encode()
				if err != nil {
					return nil, err
				}
				digest := study.Digest(content)
				digests[string(source)], decoded[digest], result.inputs[digest] = digest, table, content
			}
			if earlier := variant.Inputs[i]; earlier != "" && earlier != digests[string(source)] {
				return nil, badInput{fmt.Errorf("%s has changed since the run", pathOf(folder, input))}
			}
			variant.Inputs[i], variant.Roster = digests[string(source)], cmp.Or(rosters[string(source)], variant.Roster)
			cohorts[variant] = cmp.Or(cohorts[variant], decoded[variant.Inputs[i]].Cohort)
		}
	}
	s.DropUnsuitedBaselines(cohorts)
	for _, variant := range s.Variants {
		for i, preparation := range variant.Preparations() {
			if prepared[preparation.Key] != nil {
				continue
			}
			table, err := preparation.Recipe.Prepare(decoded[variant.Inputs[i]])
			if _, isSetting := errors.AsType[*settings.Problem](err); isSetting {
				err = settings.Under(variant.Design.Inputs()[i].Key, err)
			}
			if err != nil {
				return nil, badInput{variant.Locate(err)}
			}
			prepared[preparation.Key] = table
			for _, examined := range result.cohorts {
				if examined.Cohort == decoded[variant.Inputs[i]].Cohort {
					examined.Forms = append(examined.Forms, preparation.Recipe.Form)
				}
			}
		}
	}
	var err error
	result.prepared = prepared
	if result.plan, err = study.NewPlan(s, prepared); err != nil {
		return nil, reveal(badInput{err}, result.cohorts)
	}
	return result, nil
}

// addCohort examines a cohort, and returns it with the digest of its roster.
func (l *loaded) addCohort(ctx context.Context, examiner *intake.Examiner, input dataset.Input) (*dataset.Table, string, error) {
	examined, err := examiner.Examine(ctx, input.Source.Cohort)
	if problem, isSetting := errors.AsType[*settings.Problem](err); isSetting && !strings.HasPrefix(problem.Key, "task.") {
		err = settings.Under(input.Key, err)
	}
	if err != nil {
		return nil, "", err
	}
	roster, err := json.Marshal(examined.Roster)
	digest := study.Digest(roster)
	l.cohorts, l.inputs[digest] = append(l.cohorts, examined), roster
	return &dataset.Table{Cohort: examined.Cohort}, digest, cmp.Or(err, admit(examined))
}

// pathOf returns where an input lies, given the folder of its study file.
func pathOf(folder string, input dataset.Input) string {
	path := filepath.FromSlash(input.Source.Path())
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

func readInput(folder string, input dataset.Input) (*dataset.Table, error) {
	path, source := pathOf(folder, input), input.Source
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, settings.Problemf(input.Key, "%s does not exist; paths are relative to the study file", path)
	}
	if source.Folder != "" {
		return pictures.ReadFolder(path, source.Width, source.Height)
	}
	if recordings.IsImage(files.Local(path)) {
		arrays, err := readImage(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return &dataset.Table{Arrays: arrays, Places: []string{path}}, nil
	}
	if tensors.HoldsWeights(path) {
		arrays, err := tensors.Read(path)
		if err != nil {
			return nil, err
		}
		return &dataset.Table{Arrays: arrays, Places: []string{path}}, nil
	}
	return tables.Read(path, tables.ReadOptions{Text: source.Text, Decimal: source.Decimal, Header: source.Header, RowNames: source.RowNames})
}

func readImage(path string) ([]dataset.Array, error) {
	reader, err := recordings.OpenImage(files.Local(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	return cube.ImageArrays(reader)
}
