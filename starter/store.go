package starter

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/open"
)

// defaultPatience is how long a fleet's commands and workers repeat a request to a failing store.
const defaultPatience = time.Minute

func (a *app) addStoreFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.store, "store", "", "where finished work is kept: a folder or s3://bucket/prefix (default: a private folder in your cache)")
}

// readStore opens the store without writing to it.
func (a *app) readStore(ctx context.Context) (*store.Store, error) { return open.Store(ctx, a.store) }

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
