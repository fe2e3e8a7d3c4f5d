package claims

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/internal/periodic"
)

// Collection says what to collect.
type Collection struct {
	// Kinds are the first names of the keys that may be removed. Nothing else is touched.
	Kinds []string
	// Forget returns the owners whose claims end, with the keys of their own records. It is called
	// once no run can begin unseen.
	Forget func() (owners, records []string, err error)
	DryRun bool
}

// Amount counts objects.
type Amount struct {
	Objects int   `json:"objects"`
	Bytes   int64 `json:"bytes"`
}

// Collected is what a collection removed and kept, or would have.
type Collected struct {
	Removed Amount `json:"removed"`
	Kept    Amount `json:"kept"`
}

// Collect removes the objects that nobody claims.
func Collect(ctx context.Context, objects *store.Store, c Collection) (collected Collected, err error) {
	var presence *collector
	if !c.DryRun {
		if presence, err = announce(ctx, objects); err != nil {
			return collected, err
		}
		defer func() { err = cmp.Or(err, presence.leave(ctx)) }()
	}
	owners, records, err := c.Forget()
	if err != nil {
		return collected, err
	}
	claimed, ended, err := readClaims(ctx, objects, owners)
	if err != nil {
		return collected, err
	}
	var unclaimed []string
	for _, kind := range c.Kinds {
		listed, err := objects.Objects(ctx, kind+"/")
		if err != nil {
			return collected, err
		}
		for _, object := range listed {
			mark, isOurs := markOf(object.Key)
			if !isOurs {
				continue
			}
			amount := &collected.Kept
			if _, isClaimed := slices.BinarySearch(claimed, mark); !isClaimed {
				amount, unclaimed = &collected.Removed, append(unclaimed, object.Key)
			}
			amount.Objects, amount.Bytes = amount.Objects+1, amount.Bytes+object.Bytes
		}
	}
	if c.DryRun {
		return collected, nil
	}
	// Stopped halfway, this leaves a run that can be forgotten again, and never a claim that nobody owns.
	for _, keys := range [][]string{ended, records, unclaimed} {
		if err := presence.remove(ctx, keys); err != nil {
			return collected, err
		}
	}
	return collected, nil
}

// readClaims returns the sorted marks that stay claimed, and the keys of the claims that end.
func readClaims(ctx context.Context, objects *store.Store, forgotten []string) (marks []uint64, ended []string, err error) {
	keys, err := objects.List(ctx, claimsPrefix)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		owner := path.Base(path.Dir(key))
		if slices.Contains(forgotten, owner) {
			ended = append(ended, key)
			continue
		}
		content, err := objects.Load(ctx, key)
		if err != nil {
			return nil, nil, fmt.Errorf("nothing was removed, since what run %s needs is unknown; run it again or forget it: %w", owner, err)
		}
		for mark := range slices.Chunk(content, 8) {
			marks = append(marks, binary.LittleEndian.Uint64(mark))
		}
	}
	slices.Sort(marks)
	return marks, ended, nil
}

// collector keeps a changing object in the store while it works.
type collector struct {
	objects *store.Store
	key     string
	// renewed is when its last successful save began. Once that is too old it stays so.
	renewed atomic.Pointer[time.Time]
	stop    func()
}

var errLapsed = errors.New("stopped, because runs may no longer know that objects are being removed; try again")

func announce(ctx context.Context, objects *store.Store) (*collector, error) {
	c := &collector{objects: objects, key: collectorsPrefix + strings.ToLower(rand.Text())}
	c.renewed.Store(new(time.Now()))
	if err := c.renew(ctx); err != nil {
		return nil, err
	}
	c.stop = periodic.Start(ctx, lease/10, func(context.Context) {
		_ = c.renew(ctx) // the next may succeed, and remove notices if none does
	})
	return c, nil
}

func (c *collector) renew(ctx context.Context) error {
	began := time.Now()
	err := c.objects.Save(ctx, c.key, []byte(rand.Text()))
	if err == nil && !c.hasLapsed() {
		c.renewed.Store(&began)
	}
	return err
}

// hasLapsed leaves half a lease for requests under way. Only the wall clock notices a laptop's sleep.
func (c *collector) hasLapsed() bool {
	renewed := *c.renewed.Load()
	return max(time.Since(renewed), time.Since(renewed.Round(0))) > lease/2
}

func (c *collector) remove(ctx context.Context, keys []string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for _, key := range keys {
		group.Go(func() error {
			if c.hasLapsed() {
				return errLapsed
			}
			limited, cancel := context.WithTimeout(ctx, lease/4)
			defer cancel()
			return c.objects.Delete(limited, key)
		})
	}
	return group.Wait()
}

func (c *collector) leave(ctx context.Context) error {
	c.stop()
	return c.objects.Delete(context.WithoutCancel(ctx), c.key)
}
