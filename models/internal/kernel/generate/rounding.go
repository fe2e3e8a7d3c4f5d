package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

func addMagnitudes(set isa) {
	declare("addMagnitudes"+set.name, "func(sums, row *float32, lines int)")
	sums, row, lines := argument("sums"), argument("row"), argument("lines")
	countDown("line", lines, func() {
		for offset := 0; offset < line; offset += set.bytes {
			value := set.vector()
			build.VMOVUPS(at(row, offset), value)
			build.VPADDD(value, value, value) // shifts the sign out
			build.VPSRLD(operand.U8(1), value, value)
			build.VADDPS(at(sums, offset), value, value)
			build.VMOVUPS(value, at(sums, offset))
		}
		advance(sums, line)
		advance(row, line)
	})
	finish()
}

func roundToSteps(set isa) {
	declare("roundToSteps"+set.name, "func(row, scales *float32, sums *int32, lines int)")
	row, scales, sums, lines := argument("row"), argument("scales"), argument("sums"), argument("lines")
	countDown("line", lines, func() {
		for offset := 0; offset < line; offset += set.bytes {
			value, sum := set.vector(), set.vector()
			build.VMOVUPS(at(row, offset), value)
			build.VMULPS(at(scales, offset), value, value)
			build.VCVTPS2DQ(value, value)
			build.VPADDD(at(sums, offset), value, sum)
			build.VMOVUPS(sum, at(sums, offset))
			build.VPADDD(value, value, value)
			build.VMOVUPS(value, at(row, offset))
		}
		advance(row, line)
		advance(scales, line)
		advance(sums, line)
	})
	finish()
}
