package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lesionlab/lesionlab/infra/store/s3"
)

var (
	urlScheme    = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+]+)://`)
	windowsDrive = regexp.MustCompile(`^[A-Za-z]:/`)
)

// Resolve returns the path that a user wrote: relative to the folder base, absolute, below ~, with
// either kind of slash, or as s3://bucket/key. It does not look whether the file exists. Ending
// ctx ends the reading of a path on S3. From a base on S3, no name leads to this machine.
func Resolve(ctx context.Context, base Path, name string) (Path, error) {
	return NewResolver(ctx, base).Resolve(name)
}

// Resolver resolves many names, with one client for each bucket. It is not for concurrent use.
type Resolver struct {
	ctx     context.Context
	base    Path
	buckets map[string]fs.FS // by prefix
}

// NewResolver resolves names as [Resolve] does.
func NewResolver(ctx context.Context, base Path) *Resolver {
	return &Resolver{ctx, base, map[string]fs.FS{base.prefix: base.system}}
}

// Resolve returns the path that a user wrote.
func (r *Resolver) Resolve(name string) (Path, error) {
	resolved, err := r.resolve(name)
	resolved.outage, resolved.within = r.base.outage, r.base.within
	return resolved, err
}

func (r *Resolver) resolve(name string) (Path, error) {
	if match := urlScheme.FindStringSubmatch(name); match != nil {
		if !strings.EqualFold(match[1], "s3") {
			return Path{}, fmt.Errorf("%s addresses cannot be read; give a path or s3://bucket/key", match[0])
		}
		return r.inBucket("s3" + name[len("s3"):])
	}
	slashed := strings.ReplaceAll(name, `\`, "/")
	inHome, onDrive := slashed == "~" || strings.HasPrefix(slashed, "~/"), windowsDrive.MatchString(slashed)
	switch {
	case name == "":
		return Path{}, errors.New("the path is empty")
	case !inHome && !onDrive && !path.IsAbs(slashed):
		joined := r.base.Join(slashed)
		if !joined.IsLocal() && !fs.ValidPath(joined.name) {
			return Path{}, fmt.Errorf("%s leads out of %s", name, r.base.prefix)
		}
		return joined, nil
	case !r.base.IsLocal():
		return Path{}, fmt.Errorf("%s is a local path, which a file in %s may not name; give a relative path or s3://bucket/key",
			name, r.base.prefix)
	case inHome:
		home, err := os.UserHomeDir()
		if err != nil {
			return Path{}, fmt.Errorf("%s: %w", name, err)
		}
		return Local(filepath.Join(home, slashed[1:])), nil
	case onDrive && !filepath.IsAbs(slashed):
		return Path{}, fmt.Errorf("%s is on a Windows drive, which this machine lacks; give a relative path", name)
	}
	return Local(filepath.Clean(slashed)), nil
}

func (r *Resolver) inBucket(url string) (Path, error) {
	bucket, name, err := s3.SplitURL(url)
	if err != nil {
		return Path{}, err
	}
	prefix := "s3://" + bucket + "/"
	if r.buckets[prefix] == nil {
		system, err := s3.OpenBucket(r.ctx, bucket)
		if err != nil {
			return Path{}, err
		}
		r.buckets[prefix] = system
	}
	return In(r.buckets[prefix], prefix, name), nil
}

// IsLocal reports whether the path is on this machine.
func (p Path) IsLocal() bool {
	_, local := p.system.(machine)
	return local
}

// Canonical is the same for all ways to write the path of one file, links included.
func (p Path) Canonical() string {
	if !p.IsLocal() {
		return p.String()
	}
	name, err := filepath.Abs(filepath.FromSlash(p.name))
	if err != nil {
		return p.String()
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// Preload prepares for a walk through the subfolders whose names begin with start, which on S3
// would otherwise take a request for each folder.
func (p Path) Preload(start string) error {
	if err := p.admit(); err != nil {
		return err
	}
	if bucket, ok := p.system.(*s3.Bucket); ok {
		return p.note(bucket.Preload(p.name, start))
	}
	return nil
}
