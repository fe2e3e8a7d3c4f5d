package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func signalKernels() {
	widenFrames()
	narrowFrames()
	biquadFrames(avx2, 1)
	biquadFrames(avx512, 2)
	transposeSquares()
	addConstantToLines()
	addWidenedLines()
	subtractAndScaleLines()
}

func widenFrames() {
	declare("widenAVX2", "func(wide *float64, narrow *float32, frames, step int)")
	wide, narrow, frames, step := argument("wide"), argument("narrow"), argument("frames"), argument("step")
	countDown("frame", frames, func() {
		for offset := 0; offset < line; offset += 16 {
			value := build.YMM()
			build.VCVTPS2PD(at(narrow, offset), value)
			build.VMOVUPD(value, at(wide, 2*offset))
		}
		advance(wide, 2*line)
		build.ADDQ(step, narrow)
	})
	finish()
}

func narrowFrames() {
	declare("narrowAVX2", "func(wide *float64, narrow *float32, frames, step int)")
	wide, narrow, frames, step := argument("wide"), argument("narrow"), argument("frames"), argument("step")
	countDown("frame", frames, func() {
		for offset := 0; offset < line; offset += 16 {
			value := build.XMM()
			build.VCVTPD2PSY(at(wide, 2*offset), value)
			build.VMOVUPS(value, at(narrow, offset))
		}
		advance(wide, 2*line)
		build.ADDQ(step, narrow)
	})
	finish()
}

// biquadFrames keeps some sections and their delays for a whole frame in registers.
func biquadFrames(set isa, sections int) {
	const factorsInSection = 5
	declare(fmt.Sprintf("biquad%sx%d", set.name, sections), "func(wide, section, delays *float64, frames int)")
	wide, section, delays, frames := argument("wide"), argument("section"), argument("delays"), argument("frames")
	vectors := 2 * line / set.bytes
	factors, state := make([]reg.VecVirtual, sections*factorsInSection), make([]reg.VecVirtual, sections*2*vectors)
	for i := range factors {
		factors[i] = set.vector()
		build.VBROADCASTSD(at(section, 8*i), factors[i])
	}
	for i := range state {
		state[i] = set.load(at(delays, set.bytes*i))
	}
	countDown("frame", frames, func() {
		for i := range vectors {
			x := set.load(at(wide, set.bytes*i))
			for s := range sections {
				own := factors[s*factorsInSection:]
				b0, b1, b2, a1, a2 := own[0], own[1], own[2], own[3], own[4]
				first, second := state[2*s*vectors+i], state[(2*s+1)*vectors+i]
				y := set.apply(set.apply(x, build.VMULPD, b0), build.VADDPD, first)
				build.VMULPD(b1, x, first)
				build.VADDPD(second, first, first)
				build.VMULPD(b2, x, second)
				build.VSUBPD(set.apply(y, build.VMULPD, a1), first, first)
				build.VSUBPD(set.apply(y, build.VMULPD, a2), second, second)
				x = y
			}
			build.VMOVUPD(x, at(wide, set.bytes*i))
		}
		advance(wide, 2*line)
	})
	for i := range state {
		build.VMOVUPD(state[i], at(delays, set.bytes*i))
	}
	finish()
}

// transposeSquares transposes a run of 8×8 squares. Strides part rows and steps part squares, in bytes.
func transposeSquares() {
	declare("transposeAVX2", "func(dst, src *float32, squares, dstStride, srcStride, dstStep, srcStep int)")
	dst, src, squares := argument("dst"), argument("src"), argument("squares")
	rowsOf := func(base, stride reg.Register) (rows [8]operand.Mem) {
		for i := 0; i < len(rows); i += 2 {
			rows[i], rows[i+1] = at(base, 0), operand.Mem{Base: base, Index: stride, Scale: 1}
			if i+2 < len(rows) {
				next := build.GP64()
				build.LEAQ(operand.Mem{Base: base, Index: stride, Scale: 2}, next)
				base = next
			}
		}
		return rows
	}
	dstStride, srcStride := argument("dstStride"), argument("srcStride")
	countDown("square", squares, func() {
		from, to := rowsOf(src, srcStride), rowsOf(dst, dstStride)
		for half := range 2 {
			var rows, pairs [4]reg.VecVirtual
			for i := range rows {
				rows[i], pairs[i] = build.YMM(), build.YMM()
				build.VMOVUPS(from[i].Offset(16*half), rows[i].AsX())
				build.VINSERTF128(operand.U8(1), from[4+i].Offset(16*half), rows[i], rows[i])
			}
			for i := 0; i < 4; i += 2 {
				build.VUNPCKLPS(rows[i+1], rows[i], pairs[i])
				build.VUNPCKHPS(rows[i+1], rows[i], pairs[i+1])
			}
			for i := range 2 {
				build.VUNPCKLPD(pairs[i+2], pairs[i], rows[2*i])
				build.VUNPCKHPD(pairs[i+2], pairs[i], rows[2*i+1])
			}
			for i, row := range rows {
				build.VMOVUPS(row, to[4*half+i])
			}
		}
		build.ADDQ(onStack("dstStep"), dst)
		build.ADDQ(onStack("srcStep"), src)
	})
	finish()
}

func addConstantToLines() {
	declare("addConstantAVX2", "func(dst, src *float32, lines int, constant float32)")
	dst, src, lines, term := argument("dst"), argument("src"), argument("lines"), build.YMM()
	build.VBROADCASTSS(onStack("constant"), term)
	countDown("line", lines, func() {
		for offset := 0; offset < line; offset += avx2.bytes {
			value := build.YMM()
			build.VADDPS(at(src, offset), term, value)
			build.VMOVUPS(value, at(dst, offset))
		}
		advance(dst, line)
		advance(src, line)
	})
	finish()
}

func addWidenedLines() {
	declare("addWidenedAVX2", "func(sums *float64, row *float32, lines int)")
	sums, row, lines := argument("sums"), argument("row"), argument("lines")
	countDown("line", lines, func() {
		for offset := 0; offset < line; offset += 16 {
			value := build.YMM()
			build.VCVTPS2PD(at(row, offset), value)
			build.VADDPD(at(sums, 2*offset), value, value)
			build.VMOVUPD(value, at(sums, 2*offset))
		}
		advance(sums, 2*line)
		advance(row, line)
	})
	finish()
}

func subtractAndScaleLines() {
	declare("subtractAndScaleAVX2", "func(row, base *float32, lines int, gain float32)")
	row, base, lines, gain := argument("row"), argument("base"), argument("lines"), build.YMM()
	build.VBROADCASTSS(onStack("gain"), gain)
	countDown("line", lines, func() {
		for offset := 0; offset < line; offset += avx2.bytes {
			value := build.YMM()
			build.VMOVUPS(at(row, offset), value)
			build.VSUBPS(at(base, offset), value, value)
			build.VMULPS(gain, value, value)
			build.VMOVUPS(value, at(row, offset))
		}
		advance(row, line)
		advance(base, line)
	})
	finish()
}
