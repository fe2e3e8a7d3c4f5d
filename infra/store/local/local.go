// Package local keeps a store's objects as files in a folder.
package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/lesionlab/lesionlab/infra/store"
)

// folderMode keeps other users out; files are created with mode 0600.
const folderMode = 0o700

// Backend is a [store.Backend] in which a key is a path below one folder.
type Backend struct {
	root string
}

// New opens the folder, creating it if need be, and removes old temporary
// files. An existing folder keeps its permissions.
func New(dir string) (*Backend, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("store %s: %w", dir, err)
	}
	if err := os.MkdirAll(root, folderMode); err != nil {
		return nil, fmt.Errorf("store %s: cannot create the folder: %w", root, explain(err))
	}
	b := &Backend{root: root}
	b.sweepTemporaries()
	return b, nil
}

// Location implements [store.Backend].
func (b *Backend) Location() string { return b.root }

// Get implements [store.Backend].
func (b *Backend) Get(ctx context.Context, key string) ([]byte, error) {
	file, err := b.fileFor(ctx, key)
	if err != nil {
		return nil, err
	}
	object, err := os.ReadFile(file)
	if absent(err) {
		return nil, store.ErrNotFound
	}
	return object, explain(err)
}

// Put implements [store.Backend].
func (b *Backend) Put(ctx context.Context, key string, parts ...[]byte) error {
	file, err := b.fileFor(ctx, key)
	if err != nil {
		return err
	}
	return explain(b.writeAtomically(file, parts))
}

// Delete implements [store.Backend]. Emptied folders stay, because another
// process may be about to rename a file into one.
func (b *Backend) Delete(ctx context.Context, key string) error {
	file, err := b.fileFor(ctx, key)
	if err != nil {
		return err
	}
	if err := os.Remove(file); !absent(err) {
		return explain(err)
	}
	return nil
}

// List implements [store.Backend]. It reads only folders that can hold a match.
func (b *Backend) List(ctx context.Context, prefix string) ([]store.Object, error) {
	if err := store.CheckPrefix(prefix); err != nil {
		return nil, err
	}
	folder, start := path.Split(prefix)
	found, err := b.appendObjects(ctx, nil, folder, start)
	if err != nil {
		return nil, explain(err)
	}
	store.SortObjects(found)
	return found, nil
}

// appendObjects adds the objects at or below those entries of folder whose
// names begin with start. The folder is empty or ends in a slash.
func (b *Backend) appendObjects(ctx context.Context, found []store.Object, folder, start string) ([]store.Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	names, err := namesIn(filepath.Join(b.root, folder))
	if err != nil && !absent(err) {
		return nil, err
	}
	for _, name := range names {
		// Temporaries and another program's files are not keys.
		if !strings.HasPrefix(name, start) || store.CheckKey(folder+name) != nil {
			continue
		}
		key := folder + name
		switch info, err := os.Lstat(filepath.Join(b.root, key)); {
		case absent(err):
		case err != nil:
			return nil, err
		case info.IsDir():
			if found, err = b.appendObjects(ctx, found, key+"/", ""); err != nil {
				return nil, err
			}
		default:
			found = append(found, store.Object{Key: key, Bytes: info.Size()})
		}
	}
	return found, nil
}

// namesIn neither sorts nor describes a folder's entries, of which a listing mostly wants one in thousands.
func namesIn(folder string) ([]string, error) {
	opened, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.Readdirnames(0)
}

func (b *Backend) fileFor(ctx context.Context, key string) (string, error) {
	if err := store.CheckKey(key); err != nil {
		return "", err
	}
	relative, err := filepath.Localize(key) // refuses device names on Windows
	if err != nil {
		return "", store.MarkPermanent(fmt.Errorf("unsafe key %q: %w", key, err))
	}
	return filepath.Join(b.root, relative), ctx.Err()
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR)
}

// explain drops the path, which may be that of a temporary file, and marks
// what a retry cannot cure.
func explain(err error) error {
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return err
	}
	if errors.Is(errno, fs.ErrPermission) || slices.Contains(permanentErrnos, errno) {
		return store.MarkPermanent(errno)
	}
	return errno
}
