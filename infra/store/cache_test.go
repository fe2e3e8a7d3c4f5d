package store_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/memory"
)

func TestTheCacheIsBoundedAndVouchesForNothing(t *testing.T) {
	const limit = 2600
	ctx, objects := t.Context(), store.New(&memory.Backend{}).WithCache(limit)
	sizes := map[string]int{"a": 1000, "b": 1000, "c": 1000, "large": limit}
	for _, key := range []string{"a", "b", "a", "c", "large"} {
		err := objects.Save(ctx, key, make([]byte, sizes[key]))
		payload, loadErr := objects.LoadCached(ctx, key)
		if err = errors.Join(err, loadErr, objects.Delete(ctx, key)); err != nil || payload[0] != 0 {
			t.Fatalf("%s gave %v, or a caller's change", key, err)
		}
		payload[0] = 1
	}
	if use := objects.CacheUse(); use.Bytes > limit || use.Hits != 1 || use.Misses != 4 {
		t.Errorf("the cache's use is %+v", use)
	}
	for key, cached := range map[string]bool{"a": true, "b": false, "c": true, "large": false} {
		_, err := objects.LoadCached(ctx, key)
		if _, direct := objects.Load(ctx, key); (err == nil) != cached || !store.Lacking(direct) {
			t.Errorf("%s gave %v from the cache and %v without", key, err, direct)
		}
	}
}

// failing is out of order until a time.
type failing struct {
	memory.Backend
	until   time.Time
	failure error
}

func (f *failing) Get(ctx context.Context, key string) ([]byte, error) {
	if time.Now().Before(f.until) {
		return nil, f.failure
	}
	return f.Backend.Get(ctx, key)
}

func TestPatienceOutlastsOnlyShortOutages(t *testing.T) {
	outage := errors.New("unavailable")
	for _, c := range []struct {
		lasting, mostWait time.Duration
		failure, want     error
	}{
		{30 * time.Second, 35 * time.Second, outage, store.ErrNotFound},
		{time.Hour, time.Minute, outage, outage},
		{time.Hour, 0, store.MarkPermanent(outage), outage},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			_, err := store.New(&failing{until: began.Add(c.lasting), failure: c.failure}).WithPatience(time.Minute).Load(t.Context(), "key")
			if !errors.Is(err, c.want) || time.Since(began) > c.mostWait {
				t.Errorf("an outage of %v gave %v after %v", c.lasting, err, time.Since(began))
			}
		})
	}
}
