package claims

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/memory"
)

func key(kind, digit string) string {
	return kind + "/" + digit + digit + "/" + strings.Repeat(digit, 64)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holding(t *testing.T, backend store.Backend, keys ...string) *store.Store {
	objects := store.New(backend)
	for _, key := range keys {
		must(t, objects.Save(t.Context(), key))
	}
	return objects
}

func forgetting(owners ...string) Collection {
	return Collection{Kinds: []string{"snapshots", "trials"}, Forget: func() ([]string, []string, error) { return owners, nil, nil }}
}

func TestOnlyUnclaimedObjectsOfTheKindsAreRemoved(t *testing.T) {
	shared, own := []string{key("snapshots/checkpoints", "a") + ".4.from-0", key("trials", "a") + ".4"}, key("trials", "b")
	foreign := []string{key("blobs", "c"), "trials/notes.txt", key("trials/nested/trials", "c")}
	objects := holding(t, &memory.Backend{}, slices.Concat(shared, foreign, []string{own, key("trials", "c")})...)
	must(t, Claim(t.Context(), objects, "first", []string{key("trials", "a") + ".8"}, nil))
	must(t, Claim(t.Context(), objects, "second", []string{key("trials", "a"), own}, nil))
	dry := forgetting("first", "second")
	dry.DryRun = true
	for _, step := range []struct {
		Collection
		removed, kept int
	}{{dry, 4, 0}, {forgetting(), 1, 3}, {forgetting("second"), 1, 2}, {forgetting("first"), 2, 0}} {
		got, err := Collect(t.Context(), objects, step.Collection)
		if want := (Collected{Amount{step.removed, 64 * int64(step.removed)}, Amount{step.kept, 64 * int64(step.kept)}}); err != nil || got != want {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	if left, _ := objects.List(t.Context(), ""); !slices.Equal(left, slices.Sorted(slices.Values(foreign))) {
		t.Errorf("left %q, want %q", left, foreign)
	}
}

func TestADamagedClaimStopsTheCollection(t *testing.T) {
	backend := &memory.Backend{}
	objects := holding(t, backend, key("trials", "a"))
	must(t, backend.Put(t.Context(), claimsPrefix+"run/0", []byte("damaged")))
	if _, err := Collect(t.Context(), objects, forgetting()); !errors.Is(err, store.ErrCorrupt) {
		t.Errorf("got %v", err)
	}
	_, err := objects.Load(t.Context(), key("trials", "a"))
	must(t, err)
}

// slow takes a while to list trials, which a collector does after reading the claims.
type slow struct {
	memory.Backend
	refusesRenewals bool
}

func (s *slow) List(ctx context.Context, prefix string) ([]store.Object, error) {
	if prefix == "trials/" {
		time.Sleep(3 * lease)
	}
	return s.Backend.List(ctx, prefix)
}

func (s *slow) Put(ctx context.Context, key string, parts ...[]byte) error {
	if _, err := s.Get(ctx, key); err == nil && s.refusesRenewals {
		return errors.New("unavailable")
	}
	return s.Backend.Put(ctx, key, parts...)
}

func TestWhatIsFoundAfterAClaimStays(t *testing.T) {
	for _, cutOff := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			object := key("trials", "a")
			objects, collected := holding(t, &slow{refusesRenewals: cutOff}, object), make(chan error)
			go func() {
				_, err := Collect(t.Context(), objects, forgetting("run"))
				collected <- err
			}()
			time.Sleep(time.Second)
			if err := Claim(t.Context(), objects, "run", []string{object}, nil); !cutOff {
				must(t, err)
			}
			_, before := objects.Load(t.Context(), object)
			if err := <-collected; errors.Is(err, errLapsed) != cutOff {
				t.Errorf("the collection ended with %v", err)
			}
			if _, after := objects.Load(t.Context(), object); (before == nil) != cutOff || (after == nil) != cutOff {
				t.Errorf("after the claim the object gave %v, and after the collection %v", before, after)
			}
			if claims, _ := objects.List(t.Context(), claimsPrefix); len(claims) != 1 {
				t.Errorf("the claims are %q", claims)
			}
		})
	}
}

func TestADeadCollectorDelaysOneClaim(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		objects := holding(t, &memory.Backend{}, collectorsPrefix+"dead")
		for _, want := range []time.Duration{lease, 0} {
			began := time.Now()
			if must(t, Claim(t.Context(), objects, "run", nil, nil)); time.Since(began) != want {
				t.Errorf("waited %v, want %v", time.Since(began), want)
			}
		}
	})
}
