package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// deconvolve writes the kernel of Deconvolve, whose rows are four vectors.
func deconvolve() {
	const vectors, atLeast = 4, operand.U8(0x1D)
	declare("deconvolveAVX2", "func(residuals, filter *float32, taps int, margin float32) uint32")
	eachTap := func(label string, body func(v int, residual operand.Mem, tap reg.VecVirtual)) {
		row, filter := argument("residuals"), argument("filter")
		countDown(label, argument("taps"), func() {
			tap := build.YMM()
			build.VBROADCASTSS(at(filter, 0), tap)
			for v := range vectors {
				body(v, at(row, v*avx2.bytes), tap)
			}
			advance(row, vectors*avx2.bytes)
			advance(filter, 4)
		})
	}
	unsigned := build.YMM()
	build.VPCMPEQD(unsigned, unsigned, unsigned)
	build.VPSRLD(operand.U8(1), unsigned, unsigned)
	var gains, fires [vectors]reg.VecVirtual
	for v := range gains {
		gains[v], fires[v] = build.YMM(), build.YMM()
		build.VXORPS(gains[v], gains[v], gains[v])
	}
	eachTap("weigh", func(v int, residual operand.Mem, tap reg.VecVirtual) {
		without, with := avx2.load(residual), build.YMM()
		build.VSUBPS(tap, without, with)
		build.VANDPS(unsigned, without, without)
		build.VANDPS(unsigned, with, with)
		build.VSUBPS(with, without, without)
		build.VADDPS(without, gains[v], gains[v])
	})
	margin, spikes := build.YMM(), constant(0)
	build.VBROADCASTSS(onStack("margin"), margin)
	for v, gain := range gains {
		some := build.GP32()
		build.VCMPPS(atLeast, margin, gain, fires[v])
		build.VMOVMSKPS(fires[v], some)
		build.SHLL(operand.U8(8*v), some)
		build.ORL(some, spikes.As32())
	}
	eachTap("subtract", func(v int, residual operand.Mem, tap reg.VecVirtual) {
		value, taken := avx2.load(residual), build.YMM()
		build.VANDPS(fires[v], tap, taken)
		build.VSUBPS(taken, value, value)
		build.VMOVUPS(value, residual)
	})
	build.Store(spikes.As32(), build.ReturnIndex(0))
	finish()
}
