package starter

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/open"
	"github.com/lesionlab/lesionlab/infra/store/s3"
)

// defaultPatience is how long a fleet's commands and workers repeat a request to a failing store.
const defaultPatience = time.Minute

func (a *app) addStoreFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.store, "store", "", "where finished work is kept: a folder or s3://bucket/prefix (default: a private folder in your cache)")
	a.addEncryptionFlags(command)
}

func (a *app) addEncryptionFlags(command *cobra.Command) {
	command.Flags().StringVar(&a.sse, "sse", "", "have S3 encrypt every object written: AES256 or aws:kms (default: as the bucket is set)")
	command.Flags().StringVar(&a.sseKMSKey, "sse-kms-key", "", "the ID, ARN or alias of the key for aws:kms")
}

// readStore opens the store without writing to it.
func (a *app) readStore(ctx context.Context) (*store.Store, error) {
	encryption, err := s3.ParseEncryption(a.sse, a.sseKMSKey)
	if err != nil {
		return nil, badInput{err}
	}
	objects, err := open.Encrypted(ctx, a.store, encryption)
	if errors.Is(err, open.ErrEncryptedFolder) {
		return nil, badInput{err}
	}
	return objects, err
}

// openStore opens the store and proves that it can be written.
func (a *app) openStore(ctx context.Context) (*store.Store, error) {
	objects, err := a.readStore(ctx)
	if err != nil {
		return nil, err
	}
	if err := objects.Probe(ctx); err != nil || a.cluster.address == "" {
		return objects, err
	}
	return objects.WithPatience(cmp.Or(a.patience, defaultPatience)), nil
}
