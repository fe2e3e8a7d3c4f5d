package tensors

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// A safetensors file is the length of its header, the header in JSON, and the values end to end.
const (
	lengthBytes    = 8
	maxHeaderBytes = 16 << 20
	metadataKey    = "__metadata__"
)

type tensorEntry struct {
	Type    string  `json:"dtype"`
	Shape   []int   `json:"shape"`
	Offsets []int64 `json:"data_offsets"`
}

// tensor is an entry that agrees with itself.
type tensor struct {
	tensorEntry
	name    string
	element element
	count   int
}

func readSafetensors(file *io.SectionReader) ([]dataset.Array, error) {
	prefix, err := next(file, lengthBytes)
	if err != nil {
		return nil, err
	}
	length, rest := little.Uint64(prefix), file.Size()-lengthBytes
	if length > uint64(rest) {
		return nil, fmt.Errorf("the file is cut short, or is not safetensors: its header claims %d bytes, but %d follow", length, rest)
	}
	if length > maxHeaderBytes {
		return nil, fmt.Errorf("the header is larger than the limit of %d MiB", maxHeaderBytes>>20)
	}
	header, err := next(file, int(length))
	if err != nil {
		return nil, err
	}
	tensors, err := parseTensors(header)
	if err != nil {
		return nil, err
	}
	if err := arrange(tensors, rest-int64(length)); err != nil {
		return nil, err
	}
	var arrays []dataset.Array
	for _, t := range tensors {
		values, err := t.element.read(file, t.count, false)
		if err = cmp.Or(err, checkFinite(values, t.Shape)); err != nil {
			return nil, inArray(t.name, err)
		}
		arrays = append(arrays, dataset.Array{Name: t.name, Shape: t.Shape, Values: values})
	}
	return arrays, nil
}

// parseTensors walks the header key by key, because a map would hide a repeated name.
func parseTensors(header []byte) ([]tensor, error) {
	decoder := json.NewDecoder(bytes.NewReader(header))
	if opening, _ := decoder.Token(); opening != json.Delim('{') || !json.Valid(header) {
		return nil, errors.New("not safetensors: the header is not a JSON object")
	}
	var tensors []tensor
	var contents inventory
	for decoder.More() {
		key, err := decoder.Token()
		var entry json.RawMessage
		if err = cmp.Or(err, decoder.Decode(&entry)); err != nil {
			return nil, err
		}
		if name, _ := key.(string); name != metadataKey {
			parsed, err := parseTensor(name, entry, &contents)
			if err != nil {
				return nil, inArray(name, err)
			}
			tensors = append(tensors, parsed)
		}
	}
	return tensors, nil
}

func parseTensor(name string, entry []byte, contents *inventory) (t tensor, err error) {
	if json.Unmarshal(entry, &t.tensorEntry) != nil || t.Shape == nil || len(t.Offsets) != 2 {
		return t, errors.New("its entry needs a dtype, a shape and two data_offsets")
	}
	at := slices.IndexFunc(elements, func(e element) bool { return e.safetensors == t.Type })
	if at < 0 {
		return t, fmt.Errorf("its type, %.20q, is not supported; convert it to F32", t.Type)
	}
	t.name, t.element = name, elements[at]
	if t.count, err = contents.admit(name, t.Shape); err != nil {
		return t, err
	}
	if needed := int64(t.count) * int64(t.element.size); t.Offsets[1]-t.Offsets[0] != needed {
		return t, fmt.Errorf("its shape, %v, needs %d bytes, but its offsets are %v", t.Shape, needed, t.Offsets)
	}
	return t, nil
}

// arrange sorts the tensors by place, and checks that they fill the data exactly.
func arrange(tensors []tensor, dataBytes int64) error {
	slices.SortStableFunc(tensors, func(a, b tensor) int { return slices.Compare(a.Offsets, b.Offsets) })
	var end int64
	for _, t := range tensors {
		if t.Offsets[0] != end {
			return inArray(t.name, fmt.Errorf("its data starts at byte %d, but should start at %d", t.Offsets[0], end))
		}
		end = t.Offsets[1]
	}
	if end > dataBytes {
		return fmt.Errorf("%w: its header claims %d bytes of data, but %d follow", errTruncated, end, dataBytes)
	}
	if end < dataBytes {
		return fmt.Errorf("%d bytes at the end belong to no array", dataBytes-end)
	}
	return nil
}

func writeSafetensors(w io.Writer, arrays []dataset.Array) error {
	entries := map[string]tensorEntry{}
	var end int64
	for _, array := range arrays {
		if array.Name == metadataKey {
			return inArray(array.Name, errors.New("safetensors reserves that name"))
		}
		start := end
		end += 4 * int64(len(array.Values))
		entries[array.Name] = tensorEntry{"F32", append([]int{}, array.Shape...), []int64{start, end}}
	}
	header, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	header = append(header, strings.Repeat(" ", -len(header)&7)...) // aligns the data, for readers that map it
	if _, err := w.Write(append(little.AppendUint64(nil, uint64(len(header))), header...)); err != nil {
		return err
	}
	for _, array := range arrays {
		if err := writeValues(w, array.Values); err != nil {
			return err
		}
	}
	return nil
}
