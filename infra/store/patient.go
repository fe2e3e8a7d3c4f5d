package store

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// WithPatience returns the store, repeating each failed request for up to this long unless that
// cannot help. A block then keeps what it has computed through an outage.
func (s *Store) WithPatience(patience time.Duration) *Store {
	return &Store{patient{s.backend, patience}, s.cache}
}

type patient struct {
	Backend
	patience time.Duration
}

func persist[T any](ctx context.Context, patience time.Duration, request func() (T, error)) (result T, err error) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: 2 * time.Second}
	_, ended := backoff.Retry(ctx, func() (T, error) {
		if result, err = request(); Permanent(err) || errors.Is(err, ErrNotFound) {
			return result, nil
		}
		return result, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(max(patience, 1)))
	if ended != nil {
		return result, ended
	}
	return result, err
}

func (p patient) Get(ctx context.Context, key string) ([]byte, error) {
	return persist(ctx, p.patience, func() ([]byte, error) { return p.Backend.Get(ctx, key) })
}

func (p patient) List(ctx context.Context, prefix string) ([]Object, error) {
	return persist(ctx, p.patience, func() ([]Object, error) { return p.Backend.List(ctx, prefix) })
}

func (p patient) Put(ctx context.Context, key string, parts ...[]byte) error {
	_, err := persist(ctx, p.patience, func() (struct{}, error) { return struct{}{}, p.Backend.Put(ctx, key, parts...) })
	return err
}

func (p patient) Delete(ctx context.Context, key string) error {
	_, err := persist(ctx, p.patience, func() (struct{}, error) { return struct{}{}, p.Backend.Delete(ctx, key) })
	return err
}
