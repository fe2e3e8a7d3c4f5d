package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func populationKernels() {
	for _, set := range []isa{avx512, avx2} {
		approach(set)
		addStrip(set)
		addRuns(set)
		saturate(set)
	}
}

// inVectors covers count float64, four vectors at a time and then one. The body is given the
// number of vectors and the place of each in an array.
func inVectors(set isa, body func(vectors int, place func(array reg.Register, v int) operand.Mem)) {
	left, index := argument("count"), constant(0)
	for _, vectors := range []int{4, 1} {
		again, next := fmt.Sprintf("group%d", vectors), fmt.Sprintf("after%d", vectors)
		numbers := vectors * set.bytes / float64s.bytes
		build.Label(again)
		build.CMPQ(left, operand.U8(numbers))
		build.JLT(operand.LabelRef(next))
		body(vectors, func(array reg.Register, v int) operand.Mem {
			return operand.Mem{Base: array, Index: index, Scale: 8, Disp: v * set.bytes}
		})
		advance(index, numbers)
		build.SUBQ(operand.U8(numbers), left)
		build.JMP(operand.LabelRef(again))
		build.Label(next)
	}
	finish()
}

func approach(set isa) {
	declare("approach"+set.name, "func(dst, base, gains, to, from *float64, count int)")
	dst, base, gains, to, from := argument("dst"), argument("base"), argument("gains"), argument("to"), argument("from")
	inVectors(set, func(vectors int, place func(reg.Register, int) operand.Mem) {
		for v := range vectors {
			value := set.load(place(to, v))
			build.VSUBPD(place(from, v), value, value)
			build.VMULPD(place(gains, v), value, value)
			build.VADDPD(place(base, v), value, value)
			build.VMOVUPS(value, place(dst, v))
		}
	})
}

func addStrip(set isa) {
	declare("addStrip"+set.name, "func(sums, weights, values *float64, sources *int32, count int)")
	dst, weights, values, sources := argument("sums"), argument("weights"), argument("values"), argument("sources")
	const stripBytes = 2 * line
	sums := make([]reg.VecVirtual, stripBytes/set.bytes)
	for v := range sums {
		sums[v] = set.load(at(dst, v*set.bytes))
	}
	countDown("row", argument("count"), func() {
		source, value := build.GP64(), set.vector()
		build.MOVLQSX(at(sources, 0), source)
		build.VBROADCASTSD(operand.Mem{Base: values, Index: source, Scale: 8}, value)
		for v, sum := range sums {
			build.VADDPD(set.apply(value, build.VMULPD, at(weights, v*set.bytes)), sum, sum)
		}
		advance(weights, stripBytes)
		advance(sources, 4)
	})
	for v, sum := range sums {
		build.VMOVUPS(sum, at(dst, v*set.bytes))
	}
	finish()
}

// addRuns takes each run in pairs of vectors, then in single numbers.
func addRuns(set isa) {
	declare("addRuns"+set.name, "func(sums, weights, values *float64, runs *int32, count int)")
	sums, weights, values, runs := argument("sums"), argument("weights"), argument("values"), argument("runs")
	countDown("run", argument("count"), func() {
		field := func(i int) reg.GPVirtual {
			value := build.GP64()
			build.MOVLQSX(at(runs, 4*i), value)
			return value
		}
		source, target, weight, left := field(0), field(1), field(2), field(3)
		places := []reg.GPVirtual{source, target, weight}
		for i, array := range []reg.Register{values, sums, weights} {
			build.LEAQ(operand.Mem{Base: array, Index: places[i], Scale: 8}, places[i])
		}
		while := func(name string, bytes int, body func()) {
			build.Label(name)
			build.CMPQ(left, operand.U8(bytes/float64s.bytes))
			build.JLT(operand.LabelRef(name + "Done"))
			body()
			for _, place := range places {
				advance(place, bytes)
			}
			build.SUBQ(operand.U8(bytes/float64s.bytes), left)
			build.JMP(operand.LabelRef(name))
			build.Label(name + "Done")
		}
		while("pair", 2*set.bytes, func() {
			for _, offset := range []int{0, set.bytes} {
				product := set.apply(set.load(at(source, offset)), build.VMULPD, at(weight, offset))
				build.VMOVUPS(set.apply(product, build.VADDPD, at(target, offset)), at(target, offset))
			}
		})
		while("single", float64s.bytes, func() {
			value := build.XMM()
			build.VMOVSD(at(source, 0), value)
			build.VMULSD(at(weight, 0), value, value)
			build.VADDSD(at(target, 0), value, value)
			build.VMOVSD(value, at(target, 0))
		})
		advance(runs, 4*4)
	})
	finish()
}

// saturate takes its vectors through each stage together, so that their latencies overlap.
func saturate(set isa) {
	declare("saturate"+set.name, "func(dst, src, rates, heights, constants *float64, count int, floor float64)")
	dst, src, rates, heights, constants := argument("dst"), argument("src"), argument("rates"), argument("heights"), argument("constants")
	held := func(i int) operand.Mem { return at(constants, i*line) }
	most, least, rounder, even4, even2, odd5, odd3, odd1, one := held(0), held(1), held(2), held(3), held(4), held(5), held(6), held(7), held(8)
	floor := set.vector()
	build.VBROADCASTSD(onStack("floor"), floor)
	add, sub, mul, do := build.VADDPD, build.VSUBPD, build.VMULPD, set.apply
	inVectors(set, func(vectors int, place func(reg.Register, int) operand.Mem) {
		var rounded, r, above, below [4]reg.VecVirtual
		for v := range vectors {
			power := do(set.load(place(src, v)), mul, place(rates, v))
			power = do(do(power, build.VMINPD, most), build.VMAXPD, least)
			rounded[v] = do(power, add, rounder)
			r[v] = do(power, sub, do(rounded[v], sub, rounder))
		}
		for v := range vectors {
			square := do(r[v], mul, r[v])
			odd := do(do(do(do(do(square, mul, odd5), add, odd3), mul, square), add, odd1), mul, r[v])
			even := do(do(do(do(square, mul, even4), add, even2), mul, square), add, one)
			above[v] = do(do(even, add, odd), build.VPADDQ, do(rounded[v], build.VPSLLQ, operand.U8(52)))
			below[v] = do(even, sub, odd)
		}
		for v := range vectors {
			value := do(do(set.load(one), sub, do(above[v], build.VDIVPD, below[v])), mul, place(heights, v))
			build.VMOVUPS(do(value, build.VMAXPD, floor), place(dst, v))
		}
	})
}
