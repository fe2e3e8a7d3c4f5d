// Package storetest checks that a backend keeps the contract of [store.Backend].
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/lesionlab/lesionlab/infra/store"
)

// Run runs the suite. Each call of empty must return a new, empty backend.
func Run(t *testing.T, empty func(*testing.T) store.Backend) {
	for name, test := range map[string]func(*testing.T, store.Backend){
		"PutJoinsPartsAndReplaces": putJoinsPartsAndReplaces,
		"LargeObject":              largeObject,
		"Absence":                  absence,
		"ListByPrefix":             listByPrefix,
		"ListBeyondOnePage":        listBeyondOnePage,
		"UnsafeKeys":               unsafeKeys,
		"CancelledContext":         cancelledContext,
		"PutIsAtomic":              putIsAtomic,
		"ProbeLeavesNothing":       probeLeavesNothing,
	} {
		t.Run(name, func(t *testing.T) { test(t, empty(t)) })
	}
}

func putJoinsPartsAndReplaces(t *testing.T, b store.Backend) {
	for _, parts := range [][][]byte{
		{[]byte("first, "), nil, []byte("and the longest")},
		{[]byte("second")},
		{},
	} {
		put(t, b, "trials/ab/abcd.0-64", parts...)
		wantObject(t, b, "trials/ab/abcd.0-64", slices.Concat(parts...))
	}
}

func largeObject(t *testing.T, b store.Backend) {
	object := make([]byte, 20<<20+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(object) // never fails
	put(t, b, "large", object[:64], object[64:5<<20+3], object[5<<20+3:])
	wantObject(t, b, "large", object)
}

func absence(t *testing.T, b store.Backend) {
	put(t, b, "a/kept", []byte("x"))
	put(t, b, "a/deleted", []byte("x"))
	for _, key := range []string{"a/deleted", "a/deleted", "never/saved"} {
		if err := b.Delete(t.Context(), key); err != nil {
			t.Errorf("Delete(%q): %v", key, err)
		}
	}
	for _, key := range []string{"a/deleted", "never/saved", "a/kep", "a/kept/below"} {
		if _, err := b.Get(t.Context(), key); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("Get(%q): %v, want ErrNotFound", key, err)
		}
	}
	wantKeys(t, b, "", "a/kept")
}

func listByPrefix(t *testing.T, b store.Backend) {
	// In byte order '-' and '.' precede '/', unlike in a walk of folders.
	keys := []string{"t-1", "t/ab.0", "t/ab/c.0-64", "t/ab/c.64-128", "t/ab/cd.0-64", "t/ac/e", "top"}
	for _, key := range slices.Backward(keys) {
		put(t, b, key, []byte(key))
	}
	for prefix, want := range map[string][]string{
		"":             keys,
		"t":            keys,
		"t/":           keys[1:6],
		"t/ab":         keys[1:5],
		"t/ab/":        keys[2:5],
		"t/ab/c.":      keys[2:4],
		"t/ab/cd.0-64": keys[4:5],
		"t/ab/x":       nil,
		"t/zz/c":       nil,
		"top/":         nil,
	} {
		wantKeys(t, b, prefix, want...)
	}
}

func listBeyondOnePage(t *testing.T, b store.Backend) {
	keys := make([]string, 1010)
	for i := range keys {
		keys[i] = fmt.Sprintf("many/%04d", i)
		put(t, b, keys[i], []byte("x"))
	}
	wantKeys(t, b, "many/", keys...)
}

func unsafeKeys(t *testing.T, b store.Backend) {
	for _, key := range []string{"../a", "a/../b", "/a", "a//b", `a\b`, "c:a", ".hidden", "Capital", "a b", "a\x00"} {
		for method, err := range callAll(t.Context(), b, key) {
			if !store.Permanent(err) {
				t.Errorf("%s(%q): %v, want a permanent error", method, key, err)
			}
		}
	}
	for _, prefixOnly := range []string{"", "a/", "a."} {
		if err := b.Put(t.Context(), prefixOnly); !store.Permanent(err) {
			t.Errorf("Put(%q): %v, want a permanent error", prefixOnly, err)
		}
	}
	wantKeys(t, b, "")
}

func cancelledContext(t *testing.T, b store.Backend) {
	put(t, b, "key", []byte("before"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for method, err := range callAll(ctx, b, "key") {
		if !errors.Is(err, context.Canceled) || store.Permanent(err) {
			t.Errorf("%s: %v, want context.Canceled", method, err)
		}
	}
	wantObject(t, b, "key", []byte("before"))
}

func putIsAtomic(t *testing.T, b store.Backend) {
	// A writer's number fixes both the content and the length of its object.
	objectOf := func(writer byte) []byte { return bytes.Repeat([]byte{writer}, 100_000+int(writer)) }
	put(t, b, "contested", objectOf(0))
	var writers sync.WaitGroup
	for writer := range byte(4) {
		writers.Go(func() {
			for range 20 {
				object := objectOf(writer)
				if err := b.Put(t.Context(), "contested", object[:64], object[64:]); err != nil {
					t.Errorf("Put: %v", err)
				}
				got, err := b.Get(t.Context(), "contested")
				if err != nil || len(got) == 0 || !bytes.Equal(got, objectOf(got[0])) {
					t.Errorf("Get: %d bytes that no writer wrote, error %v", len(got), err)
				}
			}
		})
	}
	writers.Wait()
	wantKeys(t, b, "", "contested")
}

func probeLeavesNothing(t *testing.T, b store.Backend) {
	if err := store.New(b).Probe(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantKeys(t, b, "")
}

func callAll(ctx context.Context, b store.Backend, key string) map[string]error {
	_, getErr := b.Get(ctx, key)
	_, listErr := b.List(ctx, key)
	return map[string]error{"Get": getErr, "List": listErr, "Put": b.Put(ctx, key), "Delete": b.Delete(ctx, key)}
}

func put(t *testing.T, b store.Backend, key string, parts ...[]byte) {
	t.Helper()
	if err := b.Put(t.Context(), key, parts...); err != nil {
		t.Fatalf("Put(%q): %v", key, err)
	}
}

func wantObject(t *testing.T, b store.Backend, key string, want []byte) {
	t.Helper()
	if got, err := b.Get(t.Context(), key); err != nil || !bytes.Equal(got, want) {
		t.Errorf("Get(%q) = %.40q (%d bytes), %v; want %.40q (%d bytes)", key, got, len(got), err, want, len(want))
	}
}

func wantKeys(t *testing.T, b store.Backend, prefix string, want ...string) {
	t.Helper()
	objects, err := b.List(t.Context(), prefix)
	var got []string
	for _, object := range objects {
		got = append(got, object.Key)
	}
	if len(objects) > 0 {
		if content, _ := b.Get(t.Context(), got[0]); objects[0].Bytes != int64(len(content)) {
			t.Errorf("%+v is listed, but has %d bytes", objects[0], len(content))
		}
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("List(%q) = %q, %v; want %q", prefix, got, err, want)
	}
}
