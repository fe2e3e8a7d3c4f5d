package starter

import (
	"context"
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
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/spiking/cube"
	"github.com/lesionlab/lesionlab/models/study"
)

const maxStudyBytes = 4 << 20

// loaded is a study that has been checked against its data.
type loaded struct {
	*intake.Bound
	// folder is what the study's paths are relative to.
	folder string
}

// load reads a study file and its inputs, and finds every mistake that needs no computing.
func (a *app) load(ctx context.Context, path string, overrides []string) (*loaded, error) {
	_, parsed, err := a.parse(path, overrides)
	if err != nil {
		return nil, err
	}
	return a.bind(ctx, parsed, filepath.Dir(path), readerIn(filepath.Dir(path)))
}

func (a *app) parse(path string, overrides []string) (study.Source, *study.Study, error) {
	text, err := readStudy(path)
	if err != nil {
		return study.Source{}, nil, badInput{fmt.Errorf("%s: %w", path, err)}
	}
	source := study.Source{File: path, DefaultName: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Text: text, Overrides: overrides}
	parsed, err := study.Parse(source, a.families)
	return source, parsed, blameInput(err)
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

func (a *app) bind(ctx context.Context, s *study.Study, folder string, read intake.Reader) (*loaded, error) {
	bound, err := a.newExaminer(folder).Bind(ctx, s, read)
	return &loaded{bound, folder}, blameInput(err)
}

func readerIn(folder string) intake.Reader {
	return func(input dataset.Input, _ string) (*dataset.Table, error) { return readInput(folder, input) }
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

// restore returns the study that a results folder records, without its inputs.
func (a *app) restore(dir string, recorded *manifest) (*study.Study, error) {
	restored, err := study.Restore(recorded.Study, a.families)
	if err != nil {
		return nil, badInput{fmt.Errorf("%s: %w", filepath.Join(dir, outdir.Manifest), err)}
	}
	return restored, nil
}

// reload restores a results folder's study. Each input comes from its file if that is unchanged,
// and otherwise from the store.
func (a *app) reload(ctx context.Context, dir string, recorded *manifest) (*loaded, error) {
	restored, err := a.restore(dir, recorded)
	if err != nil {
		return nil, err
	}
	folder := filepath.FromSlash(recorded.StudyFolder)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(dir, folder)
	}
	return a.bind(ctx, restored, folder, func(input dataset.Input, digest string) (*dataset.Table, error) {
		if table, err := readInput(folder, input); err == nil {
			if content, err := table.Encode(); err == nil && study.Digest(content) == digest {
				return table, nil
			}
		}
		objects, err := a.readStore(ctx)
		if err != nil {
			return nil, err
		}
		content, err := objects.Load(ctx, study.InputKey(digest))
		if err != nil {
			return nil, fmt.Errorf("%s is missing or has changed since the run, and its copy cannot be read: %w", pathOf(folder, input), err)
		}
		return dataset.Decode(content)
	})
}
