package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// expEach writes the kernel of ExpEach, which takes four vectors at a time.
func expEach() {
	const (
		least = iota
		greatest
		log2E
		ln2High
		ln2Low
		half
		exponentBias
	)
	const vectors, terms, toNearest = 4, 14, operand.U8(8)
	declare("expEachAVX2", "func(values *float64, groups int, constants *[7]float64, coefficients *[14]float64)")
	values, constants, coefficients := argument("values"), argument("constants"), argument("coefficients")
	broadcast := func(table reg.Register, i int) reg.VecVirtual {
		vector := build.YMM()
		build.VBROADCASTSD(at(table, 8*i), vector)
		return vector
	}
	countDown("group", argument("groups"), func() {
		var k, r, sum [vectors]reg.VecVirtual
		for v := range vectors {
			k[v], r[v], sum[v] = build.YMM(), broadcast(constants, least), broadcast(coefficients, 0)
			// The value is the second source, so that a NaN stays one.
			build.VMAXPD(at(values, v*avx2.bytes), r[v], r[v])
			build.VMINPD(r[v], broadcast(constants, greatest), r[v])
			build.VMULPD(broadcast(constants, log2E), r[v], k[v])
			build.VROUNDPD(toNearest, k[v], k[v])
			for _, part := range []int{ln2High, ln2Low} {
				product := broadcast(constants, part)
				build.VMULPD(k[v], product, product)
				build.VSUBPD(product, r[v], r[v])
			}
		}
		for term := 1; term < terms; term++ {
			coefficient := broadcast(coefficients, term)
			for v := range vectors {
				build.VMULPD(r[v], sum[v], sum[v])
				build.VADDPD(coefficient, sum[v], sum[v])
			}
		}
		for v := range vectors {
			// 2ᵏ may be out of range, but its two halves are not, and only the second product rounds.
			first := broadcast(constants, half)
			build.VMULPD(k[v], first, first)
			build.VROUNDPD(toNearest, first, first)
			build.VSUBPD(first, k[v], k[v])
			for _, power := range []reg.VecVirtual{first, k[v]} {
				build.VADDPD(broadcast(constants, exponentBias), power, power)
				build.VPSLLQ(operand.U8(52), power, power)
				build.VMULPD(power, sum[v], sum[v])
			}
			build.VMOVUPD(sum[v], at(values, v*avx2.bytes))
		}
		advance(values, vectors*avx2.bytes)
	})
	finish()
}
