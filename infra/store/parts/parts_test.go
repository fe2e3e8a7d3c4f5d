package parts

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/local"
)

const key = "signals/ab/cd"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func started(t *testing.T, compressed bool, records [][]byte) (*store.Store, *Writer) {
	backend, err := local.New(t.TempDir())
	must(t, err)
	objects := store.New(backend)
	writer := NewWriter(objects, key, compressed)
	for _, record := range records {
		must(t, writer.Add(t.Context(), record[:len(record)/2], record[len(record)/2:]))
	}
	return objects, writer
}

// threeParts has an empty record, and one that is larger than a part.
func threeParts() [][]byte {
	return [][]byte{[]byte("a\nb"), {}, bytes.Repeat([]byte{1, 2, 3}, partBytes/2), []byte("c"), bytes.Repeat([]byte{4}, partBytes), []byte("end")}
}

func TestRecordsComeBackInOrder(t *testing.T) {
	for _, compressed := range []bool{false, true} {
		for objectCount, records := range map[int][][]byte{1: nil, 3: threeParts()} {
			t.Run(fmt.Sprint(compressed, objectCount), func(t *testing.T) {
				objects, writer := started(t, compressed, records)
				if err := Check(t.Context(), objects, key); !store.Lacking(err) {
					t.Errorf("an unfinished stream gives %v", err)
				}
				must(t, writer.Finish(t.Context(), "two\nlines"))
				must(t, Check(t.Context(), objects, key))
				var about string
				stream, err := Open(t.Context(), objects, key, &about)
				must(t, err)
				var got [][]byte
				must(t, stream.Each(t.Context(), func(record []byte) error {
					got = append(got, slices.Clone(record))
					return nil
				}))
				keys, err := objects.List(t.Context(), key)
				must(t, err)
				if !slices.EqualFunc(got, records, bytes.Equal) || about != "two\nlines" || len(keys) != objectCount {
					t.Errorf("got %d records about %q, from %v", len(got), about, keys)
				}
			})
		}
	}
}

func TestALostPartIsNoticed(t *testing.T) {
	objects, writer := started(t, true, threeParts())
	must(t, writer.Finish(t.Context(), nil))
	must(t, objects.Delete(t.Context(), partKey(key, 1)))
	stream, err := Open(t.Context(), objects, key, nil)
	must(t, err)
	for _, err := range []error{Check(t.Context(), objects, key), stream.Each(t.Context(), func([]byte) error { return nil })} {
		if !errors.Is(err, store.ErrNotFound) {
			t.Errorf("got %v, want the store's error for a missing object", err)
		}
	}
}
