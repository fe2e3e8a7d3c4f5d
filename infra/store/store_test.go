package store

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"
)

// oneObject holds the same object under every key.
type oneObject struct {
	Backend
	parts  [][]byte
	object []byte
}

func (*oneObject) Location() string { return "memory" }

func (b *oneObject) Get(context.Context, string) ([]byte, error) { return b.object, nil }

func (b *oneObject) Put(_ context.Context, _ string, parts ...[]byte) error {
	b.parts, b.object = parts, slices.Concat(parts...)
	return nil
}

func saved(t *testing.T, parts ...[]byte) (*Store, *oneObject) {
	t.Helper()
	backend := &oneObject{}
	s := New(backend)
	if err := s.Save(t.Context(), "key", parts...); err != nil {
		t.Fatal(err)
	}
	return s, backend
}

func TestPayloadIsNeverCopied(t *testing.T) {
	first := []byte("pay")
	s, backend := saved(t, first, []byte("load"))
	payload, err := s.Load(t.Context(), "key")
	if err != nil || string(payload) != "payload" {
		t.Fatalf("Load = %q, %v", payload, err)
	}
	if &backend.parts[1][0] != &first[0] || &payload[0] != &backend.object[headerSize] {
		t.Error("the payload was copied")
	}
}

// Objects in users' stores would all read as corrupt if this changed.
func TestFormatIsStable(t *testing.T) {
	_, backend := saved(t, []byte("payload"))
	want := "4c4553494f4e4c42" + "0100000000000000" + "0700000000000000" + strings.Repeat("00", 32) + "fddad8ff79dc9763"
	if got := hex.EncodeToString(backend.object[:headerSize]); got != want {
		t.Errorf("header is\n%s, want\n%s", got, want)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	s, backend := saved(t, []byte("payload"))
	intact := backend.object
	wantCorrupt := func(key string, object []byte) {
		t.Helper()
		backend.object = object
		if _, err := s.Load(t.Context(), key); !errors.Is(err, ErrCorrupt) || Permanent(err) {
			t.Errorf("Load(%q) of %x: %v, want ErrCorrupt", key, object, err)
		}
	}
	for i := range intact {
		wantCorrupt("key", intact[:i])
		for bit := range 8 {
			flipped := bytes.Clone(intact)
			flipped[i] ^= 1 << bit
			wantCorrupt("key", flipped)
		}
	}
	wantCorrupt("key", append(bytes.Clone(intact), 0))
	wantCorrupt("other", intact)
}

func TestUnknownFormatIsRefusedByName(t *testing.T) {
	payload := []byte("payload")
	s := New(&oneObject{object: append(newHeader(7, "key", [][]byte{payload}), payload...)})
	_, err := s.Load(t.Context(), "key")
	if !errors.Is(err, ErrUnknownFormat) || errors.Is(err, ErrCorrupt) || !Permanent(err) {
		t.Fatalf("got %v, want a permanent ErrUnknownFormat", err)
	}
	const want = "store memory: cannot load key: unknown object format: version 7, but this release reads version 1"
	if err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func (b *oneObject) Delete(_ context.Context, key string) error {
	b.object = nil
	return CheckKey(key)
}

func TestDeleteReachesTheBackendAndNamesItsFailure(t *testing.T) {
	s, backend := saved(t, []byte("payload"))
	if err := s.Delete(t.Context(), "key"); err != nil || backend.object != nil {
		t.Errorf("Delete = %v, leaving %q", err, backend.object)
	}
	if err := s.Delete(t.Context(), "Key"); !Permanent(err) || !strings.HasPrefix(err.Error(), "store memory: cannot delete Key: ") {
		t.Errorf("Delete of an unsafe key = %v", err)
	}
}
