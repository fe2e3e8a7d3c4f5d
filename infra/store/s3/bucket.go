package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/lesionlab/lesionlab/infra/store"
)

// Bucket is a read-only [fs.FS] whose files implement io.ReaderAt. It remembers what it has seen,
// and refuses to read a file that has changed since, so it should serve one job only.
type Bucket struct {
	ctx     context.Context // fs.FS has no other place for it
	backend Backend

	mutex   sync.Mutex
	known   map[string]*entry
	folders map[string][]fs.DirEntry // those listed in full
}

// SplitURL returns the bucket of s3://bucket/key, and the key as a name in a [Bucket].
func SplitURL(url string) (bucket, name string, err error) {
	bucket, prefix, ok := parseURL(url)
	if !ok {
		return "", "", errors.New("expected s3://bucket/key, without . or .. as a folder and without ? or #")
	}
	return bucket, path.Clean(prefix), nil
}

// OpenBucket uses the usual AWS_* variables and files, and sends no request. Ending ctx ends all reading.
func OpenBucket(ctx context.Context, name string) (*Bucket, error) {
	client, err := newClient(ctx, defaultStallTimeout)
	if err != nil {
		return nil, fmt.Errorf("cannot read the AWS settings: %w", err)
	}
	return newBucket(ctx, client, name), nil
}

func newBucket(ctx context.Context, client *awss3.Client, name string) *Bucket {
	return &Bucket{
		ctx: ctx, backend: Backend{client: client, bucket: name},
		known: map[string]*entry{}, folders: map[string][]fs.DirEntry{},
	}
}

// Open implements [fs.FS].
func (b *Bucket) Open(name string) (fs.File, error) {
	found, err := b.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	if found.folder {
		return &folder{bucket: b, entry: found}, nil
	}
	return newObject(b, found), nil
}

func (b *Bucket) find(name string) (*entry, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	b.mutex.Lock()
	found := b.known[name]
	_, listed := b.folders[path.Dir(name)]
	b.mutex.Unlock()
	switch {
	case found != nil:
		return found, nil
	case listed && name != ".", strings.Contains(name, `\`): // which some services take for a slash
		return nil, fs.ErrNotExist
	}
	found, err := b.describe(name)
	if err != nil {
		return nil, err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.remember(found), nil
}

// remember keeps the first version seen of each file. The caller holds the mutex.
func (b *Bucket) remember(found *entry) *entry {
	if b.known[found.key] == nil {
		b.known[found.key] = found
	}
	return b.known[found.key]
}

func (b *Bucket) describe(name string) (*entry, error) {
	var headFailure error
	if name != "." {
		head, err := b.backend.client.HeadObject(b.ctx, &awss3.HeadObjectInput{Bucket: &b.backend.bucket, Key: &name})
		if err == nil && !strings.Contains(aws.ToString(head.ContentType), "directory") {
			return &entry{key: name, size: aws.ToInt64(head.ContentLength), tag: head.ETag}, nil
		}
		if err != nil && statusOf(err) < http.StatusMultipleChoices {
			return nil, b.explain(err)
		}
		if statusOf(err) != http.StatusNotFound {
			headFailure = b.explain(err)
		}
	}
	// It may be a folder. If not, a listing's refusal gives the cause, which that of a HEAD cannot.
	page, err := b.backend.client.ListObjectsV2(b.ctx,
		&awss3.ListObjectsV2Input{Bucket: &b.backend.bucket, Prefix: new(keysBelow(name)), MaxKeys: new(int32(1))})
	switch {
	case err != nil:
		return nil, b.explain(err)
	case len(page.Contents) > 0 || name == ".":
		return &entry{key: name, folder: true}, nil
	case headFailure != nil:
		return nil, headFailure
	}
	return nil, fs.ErrNotExist
}

func keysBelow(folder string) string {
	if folder == "." {
		return ""
	}
	return folder + "/"
}

// statusOf returns the HTTP status of a refusal, or 0.
func statusOf(err error) int {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return response.HTTPStatusCode()
	}
	return 0
}

var errChanged = errors.New("the file changed while it was being read; run again once it is complete")

func (b *Bucket) explain(err error) error {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && refusal.ErrorCode() == "AccessDenied" {
		return permanent(err, "%s denied access; the credentials must allow reading and listing in bucket %s",
			b.backend.endpoint(), b.backend.bucket)
	}
	if statusOf(err) == http.StatusPreconditionFailed {
		return store.MarkPermanent(errChanged)
	}
	if err = b.backend.explain(err); errors.Is(err, store.ErrNotFound) {
		return fs.ErrNotExist
	}
	return err
}
