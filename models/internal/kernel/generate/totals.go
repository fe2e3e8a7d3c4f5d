package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// addTotals serves AVX-512 too, because hashing the same values takes longer than it does.
func addTotals() {
	declare("addTotalsAVX2", "func(sums, magnitudes *float64, values *float32, groups int, low, high *float32, finite *int32)")
	const notLess = 5
	sums, magnitudes, values, groups := argument("sums"), argument("magnitudes"), argument("values"), argument("groups")
	lowAt, highAt, finiteAt := argument("low"), argument("high"), argument("finite")
	low, high, infinity, count := build.YMM(), build.YMM(), build.YMM(), build.YMM()
	build.VBROADCASTSS(at(lowAt, 0), low)
	build.VBROADCASTSS(at(highAt, 0), high)
	build.VMOVAPS(low, infinity)
	build.VPXOR(count, count, count)
	ones, unsigned32, unsigned64 := build.YMM(), build.YMM(), build.YMM()
	build.VPCMPEQD(ones, ones, ones)
	build.VPSRLD(operand.U8(1), ones, unsigned32)
	build.VPSRLQ(operand.U8(1), ones, unsigned64)
	sum, magnitude := [2]reg.VecVirtual{build.YMM(), build.YMM()}, [2]reg.VecVirtual{build.YMM(), build.YMM()}
	for half := range 2 {
		build.VMOVUPD(at(sums, 32*half), sum[half])
		build.VMOVUPD(at(magnitudes, 32*half), magnitude[half])
	}
	countDown("group", groups, func() {
		value, wild, marked := build.YMM(), build.YMM(), build.YMM()
		build.VMOVUPS(at(values, 0), value)
		build.VANDPS(unsigned32, value, wild)
		build.VCMPPS(operand.U8(notLess), infinity, wild, wild)
		build.VPADDD(wild, count, count)
		build.VORPS(wild, value, marked) // a NaN, which the minimum and maximum pass over
		build.VMINPS(low, marked, low)
		build.VMAXPS(high, marked, high)
		build.VANDNPS(value, wild, value)
		for half := range 2 {
			if half == 1 {
				build.VEXTRACTF128(operand.U8(1), value, value.AsX())
			}
			wide := build.YMM()
			build.VCVTPS2PD(value.AsX(), wide)
			build.VADDPD(wide, sum[half], sum[half])
			build.VANDPD(unsigned64, wide, wide)
			build.VADDPD(wide, magnitude[half], magnitude[half])
		}
		advance(values, 32)
	})
	for half := range 2 {
		build.VMOVUPD(sum[half], at(sums, 32*half))
		build.VMOVUPD(magnitude[half], at(magnitudes, 32*half))
	}
	foldLanes(low, build.VMINPS, lowAt)
	foldLanes(high, build.VMAXPS, highAt)
	foldLanes(count, build.VPADDD, finiteAt) // minus the number of the others
	all := load(onStack("groups"))
	build.SHLQ(operand.U8(3), all)
	build.ADDL(all.As32(), at(finiteAt, 0))
	finish()
}

// foldLanes combines the eight lanes of a vector, and stores the result.
func foldLanes(lanes reg.VecVirtual, combine func(...operand.Op), to reg.Register) {
	other := build.XMM()
	build.VEXTRACTF128(operand.U8(1), lanes, other)
	combine(other, lanes.AsX(), lanes.AsX())
	for _, order := range []uint8{0b01_00_11_10, 0b10_11_00_01} {
		build.VPSHUFD(operand.U8(order), lanes.AsX(), other)
		combine(other, lanes.AsX(), lanes.AsX())
	}
	build.VMOVSS(lanes.AsX(), at(to, 0))
}
