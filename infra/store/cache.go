package store

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// entryBytes is roughly what the cache spends on an object besides its payload.
const entryBytes = 256

// CacheUse is how a store's cache has fared.
type CacheUse struct{ Bytes, Hits, Misses int64 }

// cache holds the payloads last used. It is in memory, so a killed process leaves no copy of a recording.
type cache struct {
	mutex    sync.Mutex
	payloads *simplelru.LRU[string, []byte]
	limit    int64
	use      CacheUse
}

// WithCache returns the store with a cache of at most limit bytes for [Store.LoadCached].
func (s *Store) WithCache(limit int64) *Store {
	c := &cache{limit: limit}
	c.payloads, _ = simplelru.NewLRU(math.MaxInt, func(_ string, payload []byte) { c.use.Bytes -= cost(payload) }) // fails only for a size below 1
	return &Store{s.backend, c}
}

func cost(payload []byte) int64 { return int64(len(payload)) + entryBytes }

// LoadCached is [Store.Load] for an object that never changes. Its success does not show that the
// store still holds the object, which other workers may need.
func (s *Store) LoadCached(ctx context.Context, key string) ([]byte, error) {
	if s.cache == nil {
		return s.Load(ctx, key)
	}
	if payload, found := s.cache.get(key); found {
		return slices.Clone(payload), nil
	}
	payload, err := s.Load(ctx, key)
	if err == nil && cost(payload) <= s.cache.limit {
		s.cache.add(key, slices.Clone(payload))
	}
	return payload, err
}

// CacheUse reports on the cache, if there is one.
func (s *Store) CacheUse() CacheUse {
	if s.cache == nil {
		return CacheUse{}
	}
	s.cache.mutex.Lock()
	defer s.cache.mutex.Unlock()
	return s.cache.use
}

func (c *cache) get(key string) ([]byte, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	payload, found := c.payloads.Get(key)
	if found {
		c.use.Hits++
	} else {
		c.use.Misses++
	}
	return payload, found
}

func (c *cache) add(key string, payload []byte) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.payloads.Remove(key) // another block may have loaded it meanwhile
	c.payloads.Add(key, payload)
	for c.use.Bytes += cost(payload); c.use.Bytes > c.limit; {
		c.payloads.RemoveOldest()
	}
}
