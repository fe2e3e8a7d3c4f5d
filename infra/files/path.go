// Package files reads users' files, wherever they lie.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// Path is a file or folder on this machine or in another file system.
type Path struct {
	system fs.FS
	// name has forward slashes, and messages show it after prefix.
	prefix, name string
	outage       *atomic.Pointer[Outage]
	// within, unless nil, lists the only folders that may be read.
	within []string
}

// Local returns a path on this machine.
func Local(name string) Path { return Path{system: machine{}, name: filepath.ToSlash(name)} }

// In returns a path in a file system whose files implement io.ReaderAt. Messages show it after prefix.
func In(system fs.FS, prefix, name string) Path {
	return Path{system: system, prefix: prefix, name: name}
}

// machine is an fs.FS that also takes absolute names and "..".
type machine struct{}

func (machine) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

// Stat spares opening a named pipe, which would wait for ever.
func (machine) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.FromSlash(name)) }

func (machine) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(filepath.FromSlash(name)) }
func (machine) ReadLink(name string) (string, error)   { return os.Readlink(filepath.FromSlash(name)) }

// ReadDir refuses a named pipe without waiting on it.
func (machine) ReadDir(name string) ([]fs.DirEntry, error) {
	return os.ReadDir(filepath.FromSlash(name))
}

var errBrokenLink = errors.New(
	"this is a link to a file that is not here; in a DataLad or git-annex dataset, fetch it with `datalad get` or `git annex get`")

func (p Path) String() string { return p.prefix + p.name }

// Base returns the last element.
func (p Path) Base() string { return path.Base(p.name) }

// Dir returns the enclosing folder.
func (p Path) Dir() Path {
	p.name = path.Dir(p.name)
	return p
}

// Join returns a path below this one.
func (p Path) Join(name string) Path {
	p.name = path.Join(p.name, name)
	return p
}

// Stat describes the file or folder.
func (p Path) Stat() (fs.FileInfo, error) {
	if err := p.admit(); err != nil {
		return nil, err
	}
	info, err := fs.Stat(p.system, p.name)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := fs.ReadLink(p.system, p.name); err == nil {
			return nil, errBrokenLink
		}
	}
	return info, p.note(err)
}

// List returns a folder's entries, sorted by name.
func (p Path) List() ([]fs.DirEntry, error) {
	if err := p.admit(); err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(p.system, p.name)
	return entries, p.note(err)
}

// Companion returns the file of that name beside this one, in any letter case.
func (p Path) Companion(name string) (Path, bool) {
	exact := p.Dir().Join(name)
	if _, err := exact.Stat(); err == nil {
		return exact, true
	}
	entries, _ := p.Dir().List() // a folder that cannot be listed offers no other spelling
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return p.Dir().Join(entry.Name()), true
		}
	}
	return exact, false
}

// File is an open file that can be read at any place, and knows its size.
type File struct {
	*io.SectionReader
	io.Closer
}

// Open opens a file. Like the other methods it gives only the cause, and callers add the path.
func (p Path) Open() (*File, error) {
	info, err := p.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := p.system.Open(p.name)
	if err != nil {
		return nil, p.note(err)
	}
	return &File{io.NewSectionReader(watchedFile{file.(io.ReaderAt), p}, 0, info.Size()), file}, nil
}

// ReadAll returns the content of a file of at most limit bytes.
func (p Path) ReadAll(limit int64) ([]byte, error) {
	file, err := p.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.Size() > limit {
		return nil, fmt.Errorf("larger than the limit of %d MiB for such a file", limit>>20)
	}
	content := make([]byte, file.Size())
	_, err = io.ReadFull(file, content)
	return content, causeOf(err)
}

func causeOf(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
