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
		addPooled(set)
		emit(set)
	}
}

// inVectors covers count float64, as many vectors at a time as the registers suit and then one. The
// body is given the number of vectors and the place of each in an array.
func inVectors(set isa, body func(vectors int, place func(array reg.Register, v int) operand.Mem)) {
	left, index := argument("count"), constant(0)
	for _, vectors := range []int{set.bytes / 8, 1} {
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

// addPooled takes whole octets, after a sum of the others that is given.
func addPooled(set isa) {
	declare("addPooled"+set.name, "func(sums, values *float64, count int, weight float64, total *float64)")
	sums, values, totalAt := argument("sums"), argument("values"), argument("total")
	lanes, next, octets := make([]reg.VecVirtual, line/set.bytes), argument("values"), argument("count")
	for v := range lanes {
		lanes[v] = set.vector()
		build.VXORPD(lanes[v], lanes[v], lanes[v])
	}
	build.SHRQ(operand.U8(3), octets)
	countDown("octet", octets, func() {
		for v, lane := range lanes {
			build.VADDPD(at(next, v*set.bytes), lane, lane)
		}
		advance(next, line)
	})
	four, two, one := build.YMM(), build.XMM(), build.XMM()
	if len(lanes) == 1 {
		build.VEXTRACTF64X4(operand.U8(1), lanes[0], four)
	} else {
		four = lanes[1]
	}
	build.VADDPD(lanes[0].AsY(), four, four)
	build.VEXTRACTF128(operand.U8(1), four, two)
	build.VADDPD(four.AsX(), two, two)
	build.VHADDPD(two, two, one)
	build.VADDSD(at(totalAt, 0), one, one)
	build.VMOVSD(one, at(totalAt, 0))
	total, weight := set.vector(), set.vector()
	build.VBROADCASTSD(one, total)
	build.VBROADCASTSD(onStack("weight"), weight)
	inVectors(set, func(vectors int, place func(reg.Register, int) operand.Mem) {
		for v := range vectors {
			others := set.apply(set.apply(total, build.VSUBPD, place(values, v)), build.VMULPD, weight)
			build.VMOVUPS(set.apply(others, build.VADDPD, place(sums, v)), place(sums, v))
		}
	})
}

// emit takes its vectors through each stage together, so that their latencies overlap.
func emit(set isa) {
	declare("emit"+set.name, "func(outputs, states, slow, fast, blends, innerRates, outerRates, heights, constants *float64, count int)")
	outputs, states, slow, fast, blends := argument("outputs"), argument("states"), argument("slow"), argument("fast"), argument("blends")
	innerRates, outerRates, heights, constants := argument("innerRates"), argument("outerRates"), argument("heights"), argument("constants")
	held := func(i int) operand.Op {
		if set.name == avx512.name {
			return set.load(at(constants, i*line))
		}
		return at(constants, i*line)
	}
	most, least, rounder, even4, even2, odd5, odd3, odd1, one, floor := held(0), held(1), held(2), held(3), held(4), held(5), held(6), held(7), set.load(at(constants, 8*line)), held(9)
	add, sub, mul, do := build.VADDPD, build.VSUBPD, build.VMULPD, set.apply
	inVectors(set, func(vectors int, place func(reg.Register, int) operand.Mem) {
		values, rounded, below := make([]reg.VecVirtual, vectors), make([]reg.VecVirtual, vectors), make([]reg.VecVirtual, vectors)
		for v := range values {
			first := set.load(place(slow, v))
			values[v] = do(first, add, do(do(first, sub, place(fast, v)), mul, place(blends, v)))
			build.VMOVUPS(values[v], place(states, v))
		}
		for _, rates := range []reg.Register{innerRates, outerRates} {
			for v, x := range values {
				power := do(do(do(x, mul, place(rates, v)), build.VMINPD, most), build.VMAXPD, least)
				rounded[v] = do(power, add, rounder)
				values[v] = do(power, sub, do(rounded[v], sub, rounder))
			}
			for v, r := range values {
				square := do(r, mul, r)
				odd := do(do(do(do(do(square, mul, odd5), add, odd3), mul, square), add, odd1), mul, r)
				even := do(do(do(do(square, mul, even4), add, even2), mul, square), add, one)
				values[v], below[v] = do(do(even, add, odd), build.VPADDQ, do(rounded[v], build.VPSLLQ, operand.U8(52))), do(even, sub, odd)
			}
			for v, above := range values {
				values[v] = do(one, sub, do(above, build.VDIVPD, below[v]))
			}
		}
		for v, value := range values {
			build.VMOVUPS(do(do(value, mul, place(heights, v)), build.VMAXPD, floor), place(outputs, v))
		}
	})
}
