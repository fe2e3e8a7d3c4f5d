package s3

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
)

const maxListed = 5_000_000

// entry is both the fs.FileInfo and the fs.DirEntry of an object or a common prefix.
type entry struct {
	key    string
	size   int64
	tag    *string
	folder bool
}

func (e *entry) Name() string               { return path.Base(e.key) }
func (e *entry) Size() int64                { return e.size }
func (e *entry) IsDir() bool                { return e.folder }
func (e *entry) ModTime() time.Time         { return time.Time{} }
func (e *entry) Sys() any                   { return nil }
func (e *entry) Type() fs.FileMode          { return e.Mode().Type() }
func (e *entry) Info() (fs.FileInfo, error) { return e, nil }

func (e *entry) Mode() fs.FileMode {
	if e.folder {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

// ReadDir implements [fs.ReadDirFS].
func (b *Bucket) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := b.find(name)
	if err == nil && !found.folder {
		err = fmt.Errorf("%s is not a folder", found.Name())
	}
	if _, listed := b.listed(name); err == nil && !listed {
		err = b.list(name, "", new("/"))
	}
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	entries, _ := b.listed(name)
	return slices.Clone(entries), nil
}

func (b *Bucket) listed(name string) ([]fs.DirEntry, bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	entries, ok := b.folders[name]
	return entries, ok
}

// Preload lists, at a thousand files a request, all that lies below those subfolders of a folder
// whose names begin with start. Walking them then takes no further request.
func (b *Bucket) Preload(name, start string) error { return b.list(name, start, nil) }

// list remembers the folder itself if there is a delimiter, and otherwise the folders below it.
func (b *Bucket) list(name, start string, delimiter *string) error {
	keys, err := b.keys(keysBelow(name)+start, delimiter)
	if err != nil {
		return err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	folders, seen := map[string][]fs.DirEntry{name: nil}, map[string]bool{name: true}
	for _, found := range keys {
		if !fs.ValidPath(found.key) || !strings.HasPrefix(found.key, keysBelow(name)) {
			continue
		}
		for !seen[found.key] {
			parent := path.Dir(found.key)
			seen[found.key], folders[parent] = true, append(folders[parent], b.remember(found))
			found = &entry{key: parent, folder: true}
		}
	}
	if delimiter == nil {
		delete(folders, name)
	}
	for name, entries := range folders {
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		b.folders[name] = entries
	}
	return nil
}

func (b *Bucket) keys(prefix string, delimiter *string) (found []*entry, err error) {
	pages := awss3.NewListObjectsV2Paginator(b.backend.client,
		&awss3.ListObjectsV2Input{Bucket: &b.backend.bucket, Prefix: &prefix, Delimiter: delimiter},
		func(o *awss3.ListObjectsV2PaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		page, err := pages.NextPage(b.ctx)
		if err != nil {
			return nil, b.explain(err)
		}
		for _, common := range page.CommonPrefixes {
			found = append(found, &entry{key: strings.TrimSuffix(aws.ToString(common.Prefix), "/"), folder: true})
		}
		for _, object := range page.Contents {
			key, isFolder := strings.CutSuffix(aws.ToString(object.Key), "/") // as consoles mark folders
			found = append(found, &entry{key, aws.ToInt64(object.Size), object.ETag, isFolder})
		}
		if len(found) > maxListed {
			return nil, permanent(nil, "the folder holds more than the limit of %d files", maxListed)
		}
	}
	return found, nil
}

// folder is an open folder.
type folder struct {
	bucket *Bucket
	entry  *entry
	done   int
}

func (f *folder) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *folder) Read([]byte) (int, error)   { return 0, fs.ErrInvalid }
func (f *folder) Close() error               { return nil }

func (f *folder) ReadDir(count int) ([]fs.DirEntry, error) {
	entries, err := f.bucket.ReadDir(f.entry.key)
	entries = entries[min(f.done, len(entries)):]
	if count > 0 && err == nil {
		if entries = entries[:min(count, len(entries))]; len(entries) == 0 {
			return nil, io.EOF
		}
	}
	f.done += len(entries)
	return entries, err
}
