// Package kernel holds the vector loops of the simulations, each beside its portable twin.
//
// Every kernel gives the same bits with AVX-512, with AVX2 and in plain Go: lanes are independent,
// sums keep their order, and no product is fused with a sum.
package kernel

//go:generate go run ./generate -out vector_amd64.s -stubs vector_amd64.go -pkg kernel

import "unsafe"

// Number is a type of element that the kernels serve.
type Number interface {
	Integer | float32 | float64
}

// Integer is a Number whose sums are exact.
type Integer interface{ int16 | int32 }

// lineBytes is the unit that kernels work in, and the alignment they are fastest at.
const lineBytes = 64

// instructions is a level of vector support.
type instructions int

const (
	portable instructions = iota
	avx2
	avx512
)

// active is the widest level that this processor offers. Tests lower it.
var active = detect()

// hugePageBytes is the size of the pages that spare scattered access most of its address look-ups.
const hugePageBytes = 2 << 20

// Make returns n zeros that start on a cache line and, if they are many, lie in huge pages.
func Make[T Number | uint32](n int) []T {
	size, alignment := sizeOf[T](), lineBytes
	if n*size >= hugePageBytes/2 {
		alignment = hugePageBytes
	}
	span := (n*size + alignment - 1) / alignment * alignment
	values := make([]T, (span+alignment)/size)
	skip := int(-uintptr(unsafe.Pointer(&values[0]))%uintptr(alignment)) / size
	if alignment == hugePageBytes {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[skip])), span))
	}
	return values[skip : skip+n : skip+n]
}

// Pad rounds n up to a whole number of cache lines of T.
func Pad[T Number](n int) int {
	perLine := lineBytes / sizeOf[T]()
	return (n + perLine - 1) / perLine * perLine
}

// View returns the memory of values as another type.
func View[To Number | uint32, From Number](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[From]()/sizeOf[To]())
}

// FromBytes returns aligned bytes as numbers, in the processor's own byte order.
func FromBytes[To Number](content []byte) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(content))), len(content)/sizeOf[To]())
}

func sizeOf[T Number | uint32]() int { return int(unsafe.Sizeof(T(0))) }

func isFloat[T Number]() bool { return T(1)/2 != 0 }

func address[T Number](values []T) *byte { return (*byte)(unsafe.Pointer(&values[0])) }
