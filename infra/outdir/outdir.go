// Package outdir writes a results folder or a single file whole, and never over anything that is not its own.
package outdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// Manifest is the file that marks a folder as finished. It is JSON that includes an Owner.
const Manifest = "manifest.json"

// journal stands in for the manifest while the files of an existing folder are being replaced.
const journal = ".lesionlab-replacing.json"

const stagingPrefix = ".lesionlab-staging-"

// Owner says which study wrote a folder, and which of the files in it, by slash-separated name.
type Owner struct {
	Name  string   `json:"name"`
	Files []string `json:"files"`
}

// ErrTaken means that writing would destroy something that the study did not write.
var ErrTaken = errors.New("move it away, or choose another folder with --out")

// Check reports whether the study could write these files. Call it before the work, too. A name
// that ends in a slash is a folder whose files are not yet known.
func Check(dir string, next Owner) error {
	existing, err := nearestFolder(dir)
	if err != nil {
		return err
	}
	if existing == dir {
		defer lock(dir)()
		if _, err := earlierFiles(dir, next); err != nil {
			return err
		}
	}
	trial, err := os.MkdirTemp(existing, stagingPrefix)
	if err != nil {
		return describe(dir, err)
	}
	return os.Remove(trial)
}

// nearestFolder returns dir, or else the closest of its ancestors that exists.
func nearestFolder(dir string) (string, error) {
	for !exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is a file, not a folder; %w", dir, ErrTaken)
	}
	return dir, nil
}

// earlierFiles returns the files that an earlier run of the same study left. The caller holds
// the folder's lock.
func earlierFiles(dir string, next Owner) ([]string, error) {
	var earlier []string
	for _, record := range []string{journal, Manifest} {
		var owner Owner
		if content, err := os.ReadFile(filepath.Join(dir, record)); err != nil || json.Unmarshal(content, &owner) != nil || !slices.Contains(owner.Files, Manifest) {
			continue
		}
		if owner.Name != next.Name {
			return nil, fmt.Errorf("%s holds the results of another study, %q; %w", dir, owner.Name, ErrTaken)
		}
		earlier = append(earlier, slices.DeleteFunc(owner.Files, func(name string) bool { return !filepath.IsLocal(name) })...)
	}
	for _, name := range next.Files {
		if _, err := nearestFolder(filepath.Join(dir, filepath.Dir(name))); err != nil {
			return nil, err
		}
		if path := filepath.Join(dir, name); !strings.HasSuffix(name, "/") && exists(path) && !slices.Contains(earlier, name) {
			return nil, fmt.Errorf("%s was not written by an earlier run of this study; %w", path, ErrTaken)
		}
	}
	return earlier, nil
}

// Write publishes the files, one of which is the Manifest, for the study of this name.
//
// Everything is first written and synced out of sight, so a full disk changes nothing. A new
// folder then appears in one rename. In an existing one the manifest goes first and returns
// last, so that a folder with a manifest is always whole.
func Write(dir, name string, files map[string][]byte) error {
	writers := map[string]func(io.Writer) error{}
	for file, content := range files {
		writers[file] = Bytes(content)
	}
	return Stream(dir, name, writers)
}

// Bytes returns a function that writes this content.
func Bytes(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// Stream is Write for files that are too large to hold in memory. Several are written at once.
func Stream(dir, name string, files map[string]func(io.Writer) error) error {
	dir = filepath.Clean(dir)
	next := Owner{name, slices.Sorted(maps.Keys(files))}
	if err := Check(dir, next); err != nil {
		return err
	}
	beside := dir
	if !exists(dir) {
		beside = filepath.Dir(dir)
	}
	staging, err := stage(beside, files)
	defer func() { _ = os.RemoveAll(staging) }()
	if err != nil {
		return describe(dir, err)
	}
	content := filepath.Join(staging, "content")
	if !exists(dir) && os.Rename(content, dir) == nil {
		return nil
	}
	defer lock(dir)()
	earlier, err := earlierFiles(dir, next) // another run may have got there meanwhile
	if err != nil {
		return err
	}
	return describe(dir, replace(dir, content, next, earlier))
}

func stage(parent string, files map[string]func(io.Writer) error) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	sweep(parent)
	staging, err := os.MkdirTemp(parent, stagingPrefix)
	if err != nil {
		return "", err
	}
	var writing errgroup.Group
	writing.SetLimit(runtime.GOMAXPROCS(0))
	for name, write := range files {
		writing.Go(func() error { return writeSynced(filepath.Join(staging, "content", name), write) })
	}
	return staging, writing.Wait()
}

// sweep removes what killed runs were staging, once it is too old to belong to a live one.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), stagingPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}

func replace(dir, content string, next Owner, earlier []string) error {
	claim, err := json.Marshal(Owner{next.Name, slices.Concat(earlier, next.Files)})
	if err != nil {
		return err
	}
	if err := writeSynced(filepath.Join(content, journal), Bytes(claim)); err != nil {
		return err
	}
	move := func(name string) error {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777); err != nil {
			return err
		}
		return os.Rename(filepath.Join(content, name), filepath.Join(dir, name))
	}
	if err := errors.Join(move(journal), remove(dir, Manifest)); err != nil {
		return err
	}
	for _, name := range next.Files {
		if name != Manifest {
			err = errors.Join(err, move(name))
		}
	}
	for _, name := range earlier {
		if !slices.Contains(next.Files, name) {
			err = errors.Join(err, remove(dir, name))
		}
	}
	if err != nil {
		return err
	}
	if err := move(Manifest); err != nil {
		return err
	}
	return remove(dir, journal)
}

func writeSynced(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

func remove(dir, name string) error {
	if err := os.Remove(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// describe names the folder that the user chose rather than a temporary file in it.
func describe(dir string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the results to %s: %w", dir, causeOf(err))
}

func causeOf(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}
