package tensors

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// An .npy file is the magic, a version, the length of a header, the header as a Python
// dictionary, and the values.
const (
	npyMagic          = "\x93NUMPY"
	maxNPYHeaderBytes = 1 << 16
)

var (
	typeField  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:\[|['"]([<>|=]?)([^'"]+)['"])`)
	orderField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

type npyHeader struct {
	element                 element
	bigEndian, fortranOrder bool
	shape                   []int
}

func readNPY(content *io.LimitedReader, name string, contents *inventory) (array dataset.Array, err error) {
	text, err := readNPYHeader(content)
	if err != nil {
		return array, err
	}
	header, err := parseNPYHeader(text)
	if err != nil {
		return array, err
	}
	count, err := contents.admit(name, header.shape)
	if err != nil {
		return array, err
	}
	if needed := int64(count) * int64(header.element.size); needed != content.N {
		return array, fmt.Errorf("its shape, %v, needs %d bytes, but it holds %d", header.shape, needed, content.N)
	}
	values, err := header.element.read(content, count, header.bigEndian)
	if err != nil {
		return array, err
	}
	if header.fortranOrder {
		values = toRowMajor(values, header.shape)
	}
	return dataset.Array{Name: name, Shape: header.shape, Values: values}, checkFinite(values, header.shape)
}

func readNPYHeader(r io.Reader) (string, error) {
	start, err := next(r, len(npyMagic)+2)
	if err != nil {
		return "", err
	}
	if string(start[:len(npyMagic)]) != npyMagic {
		return "", errors.New("it is not a NumPy array")
	}
	version := start[len(npyMagic)]
	width, known := map[byte]int{1: 2, 2: 4, 3: 4}[version]
	if !known {
		return "", fmt.Errorf("it has .npy version %d, and only 1 to 3 are supported", version)
	}
	field, err := next(r, width)
	if err != nil {
		return "", err
	}
	length := little.Uint32(append(field, 0, 0))
	if length > maxNPYHeaderBytes {
		return "", fmt.Errorf("its header claims %d bytes, and the limit is %d", length, maxNPYHeaderBytes)
	}
	text, err := next(r, int(length))
	return string(text), err
}

func parseNPYHeader(text string) (header npyHeader, err error) {
	kind, order, shape := typeField.FindStringSubmatch(text), orderField.FindStringSubmatch(text), shapeField.FindStringSubmatch(text)
	if kind == nil || order == nil || shape == nil {
		return header, errors.New("its header needs descr, fortran_order and shape")
	}
	byteOrder, code := kind[1], kind[2]
	at := slices.IndexFunc(elements, func(e element) bool { return e.numpy == code })
	switch {
	case code == "":
		return header, errors.New("it holds records; save each field as its own array of numbers")
	case code[0] == 'O':
		return header, errors.New("it holds pickled Python objects, which can run code when opened; save each weight as its own array of numbers")
	case at < 0:
		return header, fmt.Errorf("its type, %.20q, is not supported; leave it out, or convert it to float32", byteOrder+code)
	}
	header = npyHeader{elements[at], byteOrder == ">", order[1] == "True", []int{}}
	for field := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		length, err := strconv.Atoi(strings.TrimSuffix(field, "L")) // as Python 2 wrote them
		if err != nil {
			return header, fmt.Errorf("its shape holds %.30q, which is not a length", field)
		}
		header.shape = append(header.shape, length)
	}
	return header, nil
}

// toRowMajor reorders values whose first index runs fastest.
func toRowMajor(values []float32, shape []int) []float32 {
	reordered := make([]float32, len(values))
	for from, value := range values {
		to, rest := 0, from
		for _, length := range shape {
			to, rest = to*length+rest%length, rest/length
		}
		reordered[to] = value
	}
	return reordered
}

func writeNPY(w io.Writer, array dataset.Array) error {
	var shape strings.Builder
	for _, length := range array.Shape {
		fmt.Fprintf(&shape, "%d,", length)
	}
	const start, alignment = npyMagic + "\x01\x00", 64
	text := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%s), }", &shape)
	text += strings.Repeat(" ", -(len(start)+2+len(text)+1)&(alignment-1)) + "\n"
	if _, err := w.Write(append(little.AppendUint16([]byte(start), uint16(len(text))), text...)); err != nil {
		return err
	}
	return writeValues(w, array.Values)
}
