package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// stepForward writes the kernel of StepForward for 16 signals, in blocks of four steps. One vector
// holds signals 0-3 and 8-11 and the other 4-7 and 12-15, so that packing leaves them in order.
func stepForward() {
	declare("stepForwardAVX2", "func(bits *byte, stride int, signals *[16]*float32, baselines *[16]float32, threshold float32, mask, blocks int)")
	bits, stride, signals, stored, mask := argument("bits"), argument("stride"), argument("signals"), argument("baselines"), argument("mask")
	threshold, offset := build.YMM(), constant(0)
	build.VBROADCASTSS(onStack("threshold"), threshold)
	baselines := [2]reg.VecVirtual{loadHalves(at(stored, 0), at(stored, 32)), loadHalves(at(stored, 16), at(stored, 48))}
	countDown("block", argument("blocks"), func() {
		var steps [2][4]reg.VecVirtual
		for v := range steps {
			var rows [4]reg.VecVirtual
			for r := range rows {
				next := func(signal int) operand.Mem {
					return operand.Mem{Base: load(at(signals, 8*signal)), Index: offset, Scale: 1}
				}
				rows[r] = loadHalves(next(4*v+r), next(4*v+r+8))
			}
			steps[v] = transposeHalves(rows)
		}
		for step := range 4 {
			low, high := follow(steps[0][step], baselines[0], threshold), follow(steps[1][step], baselines[1], threshold)
			spikes := build.GP64()
			build.VPACKSSWB(high, low, low)
			build.VPMOVMSKB(low, spikes.As32())
			build.ANDQ(mask, spikes)
			build.MOVL(spikes.As32(), at(bits, 0))
			build.ADDQ(stride, bits)
		}
		advance(offset, 16)
	})
	for v, baseline := range baselines {
		build.VMOVUPS(baseline.AsX(), at(stored, 16*v))
		build.VEXTRACTF128(operand.U8(1), baseline, at(stored, 16*v+32))
	}
	finish()
}

// follow moves a baseline, and returns each lane's on and off masks as a pair of 16-bit words.
func follow(values, baseline, threshold reg.VecVirtual) reg.VecVirtual {
	const lessThan, oddWords = operand.U8(0x11), operand.U8(0xAA)
	up, down, on := build.YMM(), build.YMM(), build.YMM()
	build.VADDPS(threshold, baseline, up)
	build.VSUBPS(threshold, baseline, down)
	build.VCMPPS(lessThan, values, up, on)
	off := values
	build.VCMPPS(lessThan, down, values, off)
	build.VBLENDVPS(on, up, baseline, baseline)
	build.VBLENDVPS(off, down, baseline, baseline)
	build.VPBLENDW(oddWords, off, on, on)
	return on
}

func loadHalves(low, high operand.Mem) reg.VecVirtual {
	vector := build.YMM()
	build.VBROADCASTF128(low, vector)
	build.VINSERTF128(operand.U8(1), high, vector, vector)
	return vector
}

// transposeHalves transposes the 4 × 4 matrix in each half of four vectors.
func transposeHalves(rows [4]reg.VecVirtual) [4]reg.VecVirtual {
	mix := func(low, high func(...operand.Op), a, b reg.VecVirtual) (reg.VecVirtual, reg.VecVirtual) {
		lows := build.YMM()
		low(b, a, lows)
		high(b, a, a)
		return lows, a
	}
	a, b := mix(build.VUNPCKLPS, build.VUNPCKHPS, rows[0], rows[1])
	c, d := mix(build.VUNPCKLPS, build.VUNPCKHPS, rows[2], rows[3])
	rows[0], rows[1] = mix(build.VUNPCKLPD, build.VUNPCKHPD, a, c)
	rows[2], rows[3] = mix(build.VUNPCKLPD, build.VUNPCKHPD, b, d)
	return rows
}
