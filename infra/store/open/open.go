// Package open chooses a store's backend from its location.
package open

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/local"
	"github.com/lesionlab/lesionlab/infra/store/s3"
)

// ErrLocation means that a location names neither a folder nor a bucket.
var ErrLocation = errors.New("a store is a folder or s3://bucket/prefix")

// ErrEncryptedFolder means that encryption was asked of a store that cannot give it.
var ErrEncryptedFolder = errors.New("--sse needs a store on S3; a folder is not encrypted")

// Store opens a folder or s3://bucket/prefix. The empty location stands for
// lesionlab/store in the user's cache folder.
func Store(ctx context.Context, location string) (*store.Store, error) {
	return Encrypted(ctx, location, s3.Encryption{})
}

// Encrypted is [Store] with server-side encryption, which it refuses for a folder.
func Encrypted(ctx context.Context, location string, encryption s3.Encryption) (*store.Store, error) {
	backend, err := backendAt(ctx, location, encryption)
	if errors.Is(err, s3.ErrURL) {
		return nil, fmt.Errorf("malformed S3 URL: %w", ErrLocation)
	}
	if err != nil {
		return nil, err
	}
	return store.New(backend), nil
}

func backendAt(ctx context.Context, location string, encryption s3.Encryption) (store.Backend, error) {
	if strings.HasPrefix(location, "s3:") { // so that s3:/bucket does not become a folder
		bucket, err := s3.New(ctx, location)
		if err != nil {
			return nil, err
		}
		return bucket.Encrypted(encryption), nil
	}
	if scheme, _, isURL := strings.Cut(location, "://"); isURL {
		return nil, fmt.Errorf("cannot open %s:// locations: %w", scheme, ErrLocation)
	}
	if encryption != (s3.Encryption{}) {
		return nil, ErrEncryptedFolder
	}
	if location == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("no default folder for the store (%w): %w", err, ErrLocation)
		}
		location = filepath.Join(cache, "lesionlab", "store")
	}
	return local.New(location)
}
