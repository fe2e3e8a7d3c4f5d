package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func decodeKernels() {
	for _, set := range []isa{avx512, avx2} {
		decode(set, "decodePackedIntegers", loadPacked, false)
		decode(set, "decodePackedFloats", loadPacked, true)
		decode(set, "decodeSpacedIntegers", loadSpaced, false)
		decode(set, "decodeSpacedFloats", loadSpaced, true)
		widenInt16(set)
	}
}

// widenInt16 turns whole lines of samples into float32.
func widenInt16(set isa) {
	declare("widenInt16"+set.name, "func(samples *float32, source *byte, lines int)")
	samples, source, lines := argument("samples"), argument("source"), argument("lines")
	countDown("line", lines, func() {
		for offset := 0; offset < line; offset += set.bytes {
			numbers := set.vector()
			build.VPMOVSXWD(at(source, offset/2), numbers)
			build.VCVTDQ2PS(numbers, numbers)
			build.VMOVUPS(numbers, at(samples, offset))
		}
		advance(samples, line)
		advance(source, line/2)
	})
	finish()
}

// loadPacked puts four neighbouring numbers at the start of each half of a vector.
func loadPacked(source, stride, _ reg.Register) reg.VecVirtual {
	numbers := build.YMM()
	build.VMOVDQU(at(source, 0), numbers.AsX())
	build.VINSERTI128(operand.U8(1), operand.Mem{Base: source, Index: stride, Scale: 4}, numbers, numbers)
	return numbers
}

// loadSpaced puts a number at the start of each lane. Many processors gather more slowly than this.
func loadSpaced(source, stride, threeStrides reg.Register) reg.VecVirtual {
	numbers, upper := build.YMM(), build.GP64()
	build.LEAQ(operand.Mem{Base: source, Index: stride, Scale: 4}, upper)
	for half, base := range []reg.Register{source, upper} {
		for i, place := range []operand.Mem{
			{Base: base}, {Base: base, Index: stride, Scale: 1}, {Base: base, Index: stride, Scale: 2}, {Base: base, Index: threeStrides, Scale: 1},
		} {
			if half == 0 && i == 0 {
				build.VPBROADCASTD(place, numbers)
				continue
			}
			number := build.YMM()
			build.VPBROADCASTD(place, number)
			build.VPBLENDD(operand.U8(1<<(4*half+i)), number, numbers, numbers)
		}
	}
	return numbers
}

// decode scales count numbers, at least eight. The two orders say which loaded byte goes where in
// each half of a vector.
func decode(set isa, name string, loadEight func(source, stride, threeStrides reg.Register) reg.VecVirtual, floats bool) {
	const lanes = 8
	declare(name+set.name, "func(samples *float32, source *byte, count, stride int, lowOrder, highOrder uint64, shift int, gain, offset float64)")
	samples, source, left, stride := argument("samples"), argument("source"), argument("count"), argument("stride")
	threeStrides, order, shift, gain, offset := build.GP64(), build.YMM(), build.YMM(), set.vector(), set.vector()
	build.LEAQ(operand.Mem{Base: stride, Index: stride, Scale: 2}, threeStrides)
	build.VMOVQ(argument("lowOrder"), order.AsX())
	build.VPINSRQ(operand.U8(1), argument("highOrder"), order.AsX(), order.AsX())
	build.VINSERTI128(operand.U8(1), order.AsX(), order, order)
	build.VMOVQ(argument("shift"), shift.AsX())
	build.VPBROADCASTD(shift.AsX(), shift)
	build.VBROADCASTSD(onStack("gain"), gain)
	build.VBROADCASTSD(onStack("offset"), offset)

	build.Label("eight")
	numbers, upper, widen := loadEight(source, stride, threeStrides), build.XMM(), build.VCVTPS2PD
	build.VPSHUFB(order, numbers, numbers)
	if !floats {
		build.VPSRAVD(shift, numbers, numbers)
		widen = build.VCVTDQ2PD
	}
	parts, narrow := []operand.Op{numbers}, build.VCVTPD2PS
	if set.name == avx2.name {
		build.VEXTRACTI128(operand.U8(1), numbers, upper)
		parts, narrow = []operand.Op{numbers.AsX(), upper}, build.VCVTPD2PSY
	}
	for half, part := range parts {
		wide := set.vector()
		widen(part, wide)
		build.VMULPD(gain, wide, wide)
		build.VADDPD(offset, wide, wide)
		narrow(wide, set.lowerHalf(wide))
		build.VMOVUPS(set.lowerHalf(wide), at(samples, 16*half))
	}
	advance(samples, 4*lanes)
	build.LEAQ(operand.Mem{Base: source, Index: stride, Scale: lanes}, source)
	build.SUBQ(operand.U8(lanes), left)
	build.CMPQ(left, operand.U8(lanes))
	build.JGE(operand.LabelRef("eight"))
	build.TESTQ(left, left)
	build.JZ(operand.LabelRef("done"))

	// A remainder is decoded as the last eight, some of them for the second time.
	build.SUBQ(operand.U8(lanes), left)
	build.LEAQ(operand.Mem{Base: samples, Index: left, Scale: 4}, samples)
	build.IMULQ(stride, left)
	build.ADDQ(left, source)
	build.MOVQ(operand.U32(lanes), left)
	build.JMP(operand.LabelRef("eight"))
	build.Label("done")
	finish()
}

func (set isa) lowerHalf(vector reg.VecVirtual) reg.Register {
	if set.name == avx512.name {
		return vector.AsY()
	}
	return vector.AsX()
}
