// Package claims records which of a store's objects each run needs, and removes the others.
//
// A run saves its claim and then looks for a collector; a collector announces itself and then reads
// the claims. So one of the two always sees the other, and a run that sees a collector waits for it.
package claims

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/lesionlab/lesionlab/infra/store"
)

const (
	claimsPrefix     = "claims/"
	collectorsPrefix = "collectors/"

	// A collector that has shown no sign of life for a lease is taken for dead.
	lease = 40 * time.Second
	// lookAgain is how often a run looks whether a collector has finished.
	lookAgain = 200 * time.Millisecond
)

// digestedKey matches KIND/xx/HASH with any suffix, where KIND may be two names.
var digestedKey = regexp.MustCompile(`^(?:snapshots/)?[a-z]+/[0-9a-f]{2}/([0-9a-f]{16})[0-9a-f]{48}(?:\.|$)`)

// markOf returns the start of a key's hash, which the parts, lengths and snapshots of an object share.
// A collision only keeps an object for longer.
func markOf(key string) (mark uint64, ok bool) {
	match := digestedKey.FindStringSubmatch(key)
	if match == nil {
		return 0, false
	}
	mark, err := strconv.ParseUint(match[1], 16, 64)
	return mark, err == nil
}

// Claim keeps these keys, present or to come, until their owner is forgotten. If also is not nil, it
// saves whatever else a collector must see.
func Claim(ctx context.Context, objects *store.Store, owner string, keys []string, also func() error) error {
	marks := make([]uint64, len(keys))
	for i, key := range keys {
		var ok bool
		if marks[i], ok = markOf(key); !ok {
			return store.MarkPermanent(fmt.Errorf("the key %q cannot be claimed", key))
		}
	}
	slices.Sort(marks)
	content, _ := binary.Append(nil, binary.LittleEndian, slices.Compact(marks)) // fails only for other types
	digest := sha256.Sum256(content)
	for {
		if also != nil {
			if err := also(); err != nil {
				return err
			}
		}
		if err := objects.Save(ctx, fmt.Sprintf("%s%s/%x", claimsPrefix, owner, digest[:8]), content); err != nil {
			return err
		}
		collectors, err := objects.List(ctx, collectorsPrefix)
		if err != nil || len(collectors) == 0 {
			return err
		}
		// The collector may be forgetting this very owner, so everything is saved again after it.
		if err := outlast(ctx, objects, collectors[0]); err != nil {
			return err
		}
	}
}

// outlast waits until a collector has finished or died. It compares no clocks.
func outlast(ctx context.Context, objects *store.Store, collector string) error {
	var last []byte
	for changed := time.Now(); time.Since(changed) < lease; {
		sign, err := objects.Load(ctx, collector)
		if store.Lacking(err) {
			break
		} else if err != nil {
			return err
		}
		if !bytes.Equal(sign, last) {
			last, changed = sign, time.Now()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lookAgain):
		}
	}
	return objects.Delete(ctx, collector)
}
