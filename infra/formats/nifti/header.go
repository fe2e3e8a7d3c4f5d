package nifti

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/lesionlab/lesionlab/models/recording"
)

// layout gives the places of the fields that are read. The descriptive ones are not among them.
type layout struct {
	format       string
	size, magic  int
	single, pair string
	// The bytes of a size in dim, of a real number and of a transform's code.
	sizeBytes, realBytes, codeBytes int

	datatype, dim, pixdim, voxOffset, scaling, units, codes, quaternion, sform int
}

var (
	version1 = layout{
		format: "NIfTI-1", size: 348, magic: 344, single: "n+1\x00", pair: "ni1\x00", sizeBytes: 2, realBytes: 4, codeBytes: 2,
		datatype: 70, dim: 40, pixdim: 76, voxOffset: 108, scaling: 112, units: 123, codes: 252, quaternion: 256, sform: 280,
	}
	version2 = layout{
		format: "NIfTI-2", size: 540, magic: 4, single: "n+2\x00", pair: "ni2\x00", sizeBytes: 8, realBytes: 8, codeBytes: 4,
		datatype: 12, dim: 16, pixdim: 104, voxOffset: 168, scaling: 176, units: 500, codes: 344, quaternion: 352, sform: 400,
	}
)

const (
	// extenderBytes follow the header, and say whether extensions do.
	extenderBytes = 4
	float32Code   = 16
	maxBytes      = 1 << 50
	maxVolumes    = 1 << 24
)

var numbers = map[int64]recording.Number{
	2: recording.Uint8, 4: recording.Int16, 8: recording.Int32, float32Code: recording.Float32, 64: recording.Float64,
	256: recording.Int8, 512: recording.Uint16, 768: recording.Uint32, 1024: recording.Int64, 1280: recording.Uint64,
}

var refusedTypes = map[int64]string{
	1: "single bits", 32: "complex numbers", 1792: "complex numbers", 2048: "complex numbers",
	128: "RGB colours", 2304: "RGBA colours", 1536: "128-bit numbers, whose layout depends on the machine that wrote them",
}

type header struct {
	layout
	stored           []byte
	order            binary.ByteOrder
	paired, extended bool
}

func readHeader(content io.Reader) (*header, error) {
	stored, err := io.ReadAll(io.LimitReader(content, int64(version2.size+extenderBytes)))
	if err != nil {
		return nil, fmt.Errorf("header: %w", explain(err))
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		for _, version := range []layout{version1, version2} {
			if len(stored) >= 4 && order.Uint32(stored) == uint32(version.size) {
				h := &header{layout: version, stored: stored, order: order}
				return h, h.identify()
			}
		}
	}
	return nil, errors.New("not a NIfTI file: it does not start with a header size of 348 or 540")
}

func (h *header) identify() error {
	if len(h.stored) < h.size {
		return fmt.Errorf("truncated: the header ends after %d of its %d bytes", len(h.stored), h.size)
	}
	magic, rest := string(h.stored[h.magic:][:4]), h.stored[h.magic+4:]
	h.paired, h.extended = magic == h.pair, len(h.stored) > h.size && h.stored[h.size] != 0
	switch {
	case magic != h.single && magic != h.pair:
		return fmt.Errorf("byte %d: no NIfTI signature; an ANALYZE 7.5 image does not tell left from right, so convert it to NIfTI first", h.magic)
	case h.layout == version2 && !bytes.HasPrefix(rest, []byte("\r\n\x1a\n")) && !bytes.HasPrefix(rest, make([]byte, 4)):
		return errors.New("byte 8: the signature is damaged, as happens when a file is transferred as text")
	}
	return nil
}

func (h *header) integer(place, size int) int64 {
	switch size {
	case 2:
		return int64(int16(h.order.Uint16(h.stored[place:])))
	case 4:
		return int64(int32(h.order.Uint32(h.stored[place:])))
	}
	return int64(h.order.Uint64(h.stored[place:]))
}

// real returns one of the real numbers that start at a place.
func (h *header) real(place, index int) float64 {
	if h.realBytes == 4 {
		return float64(math.Float32frombits(h.order.Uint32(h.stored[place+4*index:])))
	}
	return math.Float64frombits(h.order.Uint64(h.stored[place+8*index:]))
}

func (h *header) unitCodes() (space, time int64) {
	codes := int64(h.stored[h.units])
	if h.layout == version2 {
		codes = h.integer(h.units, 4)
	}
	return codes & 0o7, codes & 0o70
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func (h *header) image() (*recording.Image, error) {
	rank := h.integer(h.dim, h.sizeBytes)
	if rank < 1 || rank > 7 {
		return nil, fmt.Errorf("dim[0] is %d, but an image has 1 to 7 dimensions", rank)
	}
	image := &recording.Image{Format: h.format, Grid: [3]int{1, 1, 1}, Volumes: 1}
	for axis := range int(rank) {
		size := h.integer(h.dim+(axis+1)*h.sizeBytes, h.sizeBytes)
		switch {
		case size < 1:
			return nil, fmt.Errorf("dim[%d] is %d, but a size must be at least 1", axis+1, size)
		case axis < 3 && size > int64(recording.MaxVoxels/image.Voxels()):
			return nil, fmt.Errorf("dim[%d] is %d, which passes the limit of %d voxels in a volume", axis+1, size, recording.MaxVoxels)
		case axis < 3:
			image.Grid[axis] = int(size)
		case size > int64(maxVolumes/image.Volumes):
			return nil, fmt.Errorf("dim[%d] is %d, which passes the limit of %d volumes", axis+1, size, maxVolumes)
		default:
			image.Volumes *= int(size)
		}
		image.Shape = append(image.Shape, int(size))
	}
	h.place(image)
	h.time(image)
	return image, nil
}

func (h *header) time(image *recording.Image) {
	if len(image.Shape) < 4 {
		return
	}
	if image.Volumes != image.Shape[3] {
		image.Notes = append(image.Notes, "the image has more than four dimensions, so its volumes are not one series in time")
		return
	}
	// The shortest decimal gives 0.72, as it was typed, rather than 0.7200000286.
	step, _ := strconv.ParseFloat(strconv.FormatFloat(h.real(h.pixdim, 4), 'g', -1, 8*h.realBytes), 64)
	if !finite(step) || step <= 0 {
		return
	}
	_, unit := h.unitCodes()
	if perSecond, known := map[int64]float64{8: 1, 16: 1e3, 24: 1e6}[unit]; known {
		image.RepetitionTime = step / perSecond
	} else if image.Volumes > 1 {
		image.Notes = append(image.Notes, fmt.Sprintf("pixdim[4] is %g but has no unit of time, so it is not taken as the repetition time", step))
	}
}

func (h *header) storage() (recording.Storage, error) {
	code := h.integer(h.datatype, 2)
	number, known := numbers[code]
	storage := recording.Storage{Number: number, BigEndian: h.order == binary.BigEndian, Gain: 1}
	if kind, refused := refusedTypes[code]; refused {
		return storage, fmt.Errorf("datatype %d: the voxels are %s; save the image as integers, float32 or float64", code, kind)
	}
	if !known {
		return storage, fmt.Errorf("datatype %d is not one that NIfTI defines", code)
	}
	if slope := h.real(h.scaling, 0); slope != 0 && finite(slope) {
		if storage.Gain, storage.Offset = slope, h.real(h.scaling, 1); !finite(storage.Offset) {
			return storage, fmt.Errorf("scl_slope is %g but scl_inter is %g, so the voxels cannot be scaled", slope, storage.Offset)
		}
	}
	return storage, nil
}

// firstVoxel returns where the voxels start, which is after any extensions.
func (h *header) firstVoxel() (int64, error) {
	offset := h.real(h.voxOffset, 0)
	if h.layout == version2 {
		offset = float64(h.integer(h.voxOffset, 8))
	}
	least := int64(h.size + extenderBytes)
	switch {
	case offset < 0 || offset > maxBytes || offset != math.Trunc(offset):
		return 0, fmt.Errorf("vox_offset is %g, which is no place in a file", offset)
	case h.paired || int64(offset) >= least:
		return int64(offset), nil
	case h.extended:
		return 0, fmt.Errorf("vox_offset is %g, which leaves no room for the header and its extensions", offset)
	}
	return least, nil
}
