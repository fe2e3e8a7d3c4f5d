// Package memory is a store that lasts only as long as it is held, for data that must leave no copy.
package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/lesionlab/lesionlab/infra/store"
)

// Backend is empty at first.
type Backend struct{ objects sync.Map }

// Get implements store.Backend.
func (b *Backend) Get(ctx context.Context, key string) ([]byte, error) {
	if err := cmp.Or(store.CheckKey(key), ctx.Err()); err != nil {
		return nil, err
	}
	object, found := b.objects.Load(key)
	if !found {
		return nil, store.ErrNotFound
	}
	return slices.Clone(object.([]byte)), nil
}

// Put implements store.Backend.
func (b *Backend) Put(ctx context.Context, key string, parts ...[]byte) error {
	err := cmp.Or(store.CheckKey(key), ctx.Err())
	if err == nil {
		b.objects.Store(key, slices.Concat(parts...))
	}
	return err
}

// List implements store.Backend.
func (b *Backend) List(ctx context.Context, prefix string) (found []store.Object, err error) {
	if err := cmp.Or(store.CheckPrefix(prefix), ctx.Err()); err != nil {
		return nil, err
	}
	for key, object := range b.objects.Range {
		if strings.HasPrefix(key.(string), prefix) {
			found = append(found, store.Object{Key: key.(string), Bytes: int64(len(object.([]byte)))})
		}
	}
	store.SortObjects(found)
	return found, nil
}

// Delete implements store.Backend.
func (b *Backend) Delete(ctx context.Context, key string) error {
	err := cmp.Or(store.CheckKey(key), ctx.Err())
	if err == nil {
		b.objects.Delete(key)
	}
	return err
}

// Location implements store.Backend, though nothing can open it again.
func (*Backend) Location() string { return "memory" }
