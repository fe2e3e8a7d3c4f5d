// Command generate writes the kernel package's amd64 assembly.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// line is the unit that kernels work in, in bytes: one AVX-512 vector or two of AVX2.
const line = 64

// isa is a vector instruction set.
type isa struct {
	name   string
	bytes  int
	vector func() reg.VecVirtual
}

var (
	avx512 = isa{"AVX512", 64, build.ZMM}
	avx2   = isa{"AVX2", 32, build.YMM}
)

// element is a type of number with the instructions that serve it. Products and sums are never
// fused, because the portable twins could not match that.
type element struct {
	name                     string
	bytes                    int
	broadcast, multiply, add func(...operand.Op)
}

var (
	int16s   = element{"Int16", 2, build.VPBROADCASTW, build.VPMULLW, build.VPADDW}
	int32s   = element{"Int32", 4, build.VPBROADCASTD, build.VPMULLD, build.VPADDD}
	float32s = element{"Float32", 4, build.VBROADCASTSS, build.VMULPS, build.VADDPS}
	float64s = element{"Float64", 8, build.VBROADCASTSD, build.VMULPD, build.VADDPD}
)

func main() {
	for _, set := range []isa{avx512, avx2} {
		for _, number := range []element{int16s, int32s, float32s, float64s} {
			mulAddTiles(set, number)
		}
		for _, number := range []element{int16s, int32s} {
			addRow(set, number)
			nonNegative(set, number)
			addSelected(set, number)
		}
	}
	for _, set := range []isa{avx512, avx2} {
		addMagnitudes(set)
		roundToSteps(set)
	}
	stepForward()
	deconvolve()
	expEach()
	populationKernels()
	spikeKernels()
	settleSmall()
	signalKernels()
	decodeKernels()
	addTotals()
	for _, set := range []isa{avx512, avx2} {
		laneProductTiles(set)
		addSigned(set, 1)
		addSigned(set, 2)
		logisticFunction(set)
		mulLogisticSlope(set)
		subtract(set)
		addProducts(set)
	}
	build.Generate()
}

func declare(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func argument(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// onStack returns an argument where it lies, which spares a register.
func onStack(name string) operand.Mem {
	source, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return source.Addr
}

func constant(value uint32) reg.GPVirtual {
	register := build.GP64()
	build.MOVL(operand.U32(value), register.As32())
	return register
}

func load(source operand.Mem) reg.GPVirtual {
	register := build.GP64()
	build.MOVQ(source, register)
	return register
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

// countDown repeats body, counter times. The count must be positive.
func countDown(label string, counter reg.Register, body func()) {
	build.Label(label)
	body()
	build.DECQ(counter)
	build.JNZ(operand.LabelRef(label))
}

func advance(pointer reg.Register, bytes int) { build.ADDQ(operand.U32(bytes), pointer) }

func finish() {
	build.VZEROUPPER()
	build.RET()
}
