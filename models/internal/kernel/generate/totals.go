package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const totalsSignature = "func(sums, magnitudes *float64, values *float32, groups int, low, high *float32, finite *int32)"

func addTotals() {
	addTotalsByGroup()
	addTotalsByLine()
}

// addTotalsByLine takes an even number of groups.
func addTotalsByLine() {
	declare("addTotalsAVX512", totalsSignature)
	const less = 1
	sums, magnitudes, values, lines := argument("sums"), argument("magnitudes"), argument("values"), argument("groups")
	lowAt, highAt, finiteAt := argument("low"), argument("high"), argument("finite")
	low, high, infinity, unsigned, count := build.ZMM(), build.ZMM(), build.ZMM(), build.ZMM(), constant(0)
	build.VBROADCASTSS(at(lowAt, 0), low)
	build.VBROADCASTSS(at(highAt, 0), high)
	build.VMOVAPS(low, infinity)
	build.VPBROADCASTD(constant(math.MaxInt32).As32(), unsigned)
	unsigned64 := build.ZMM()
	build.VPTERNLOGD(operand.U8(0xff), unsigned, unsigned, unsigned64)
	build.VPSRLQ(operand.U8(1), unsigned64, unsigned64)
	sum, magnitude := avx512.load(at(sums, 0)), avx512.load(at(magnitudes, 0))
	build.SHRQ(operand.U8(1), lines)
	countDown("line", lines, func() {
		value, finite, found := avx512.load(at(values, 0)), build.K(), build.GP32()
		build.VCMPPS(operand.U8(less), infinity, avx512.apply(value, build.VANDPS, unsigned), finite)
		build.VMINPS(value, low, finite, low)
		build.VMAXPS(value, high, finite, high)
		build.KMOVW(finite, found)
		build.POPCNTL(found, found)
		build.ADDL(found, count.As32())
		for half := range 2 {
			if half == 1 {
				build.KSHIFTRW(operand.U8(8), finite, finite)
			}
			wide := build.ZMM()
			build.VCVTPS2PD_Z(at(values, 32*half), finite, wide)
			build.VADDPD(wide, sum, sum)
			build.VADDPD(avx512.apply(wide, build.VANDPD, unsigned64), magnitude, magnitude)
		}
		advance(values, line)
	})
	build.VMOVUPD(sum, at(sums, 0))
	build.VMOVUPD(magnitude, at(magnitudes, 0))
	build.MOVL(count.As32(), at(finiteAt, 0))
	foldHalves := func(lanes reg.VecVirtual, combine func(...operand.Op)) reg.VecVirtual {
		upper := build.YMM()
		build.VEXTRACTF64X4(operand.U8(1), lanes, upper)
		combine(lanes.AsY(), upper, upper)
		return upper
	}
	foldLanes(foldHalves(low, build.VMINPS), build.VMINPS, lowAt)
	foldLanes(foldHalves(high, build.VMAXPS), build.VMAXPS, highAt)
	finish()
}

func addTotalsByGroup() {
	declare("addTotalsAVX2", totalsSignature)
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
