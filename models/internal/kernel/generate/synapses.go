package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const fineBits, rateBits = 9, 28

// addBundles first queues the bundles of all the sources, eight at a time, and then adds them.
func addBundles() {
	const bundle, ahead = 8, 8
	declare("addBundlesAVX2", "func(values *int32, sources *uint32, count int, starts, synapses, queue *uint32, ascending *[8]uint32)")
	sources, starts, queue, queued := argument("sources"), argument("starts"), argument("queue"), constant(0)
	ascending, eights := build.YMM(), build.YMM()
	build.VMOVDQU(at(argument("ascending"), 0), ascending)
	build.VMOVD(constant(bundle).As32(), eights.AsX())
	build.VPBROADCASTD(eights.AsX(), eights)
	countDown("source", argument("count"), func() {
		source, numbers, next := load32(at(sources, 0)), build.YMM(), build.GP64()
		left := load32(indexed(starts, source, 4, 4))
		build.SUBL(indexed(starts, source, 4, 0), left.As32())
		build.VPBROADCASTD(indexed(starts, source, 4, 0), numbers)
		build.VPADDD(ascending, numbers, numbers)
		build.LEAQ(indexed(queue, queued, 4, 0), next)
		build.ADDQ(left, queued)
		build.Label("more")
		build.VMOVDQU(numbers, at(next, 0))
		build.VPADDD(eights, numbers, numbers)
		advance(next, 32)
		build.SUBQ(operand.U8(8), left)
		build.JG(operand.LabelRef("more"))
		advance(sources, 4)
	})
	build.TESTQ(queued, queued)
	build.JZ(operand.LabelRef("done"))
	values, synapses := argument("values"), argument("synapses")
	now := load32(at(queue, 0))
	build.SHLQ(operand.U8(5), now)
	countDown("bundle", queued, func() {
		// Loads come before the stores that they could be mistaken to depend on.
		var packed [bundle]reg.GPVirtual
		for i := range packed {
			packed[i] = load32(indexed(synapses, now, 1, 4*i))
		}
		for _, next := range []int{ahead, 1} {
			build.MOVL(at(queue, 4*next), now.As32())
			build.SHLQ(operand.U8(5), now)
			if next == ahead {
				build.PREFETCHT0(indexed(synapses, now, 1, 0))
			}
		}
		for _, weight := range packed {
			target := build.GP64()
			build.MOVWLZX(weight.As16(), target.As32())
			build.SARL(operand.U8(16), weight.As32())
			build.ADDL(weight.As32(), indexed(values, target, 4, 0))
		}
		advance(queue, 4)
	})
	build.Label("done")
	finish()
}

// eachRow runs body for the synapses from one index up to another, for each listed source. It
// fetches the start of a later row from each of the arrays. The
// list is followed on the stack, which leaves the registers to body.
func eachRow(arrays []reg.Register, body func(from, to reg.GPVirtual)) {
	const ahead = 16
	count := onStack("count")
	build.Label("source")
	sources, starts := argument("sources"), argument("starts")
	build.CMPQ(count, operand.U8(3*ahead))
	build.JLE(operand.LabelRef("fetched"))
	build.PREFETCHT0(indexed(starts, load32(at(sources, 4*3*ahead)), 4, 0))
	later := load32(indexed(starts, load32(at(sources, 4*ahead)), 4, 0))
	for _, array := range arrays {
		for offset := 0; offset <= 48*4; offset += line {
			build.PREFETCHT0(indexed(array, later, 4, offset))
		}
	}
	build.Label("fetched")
	source := load32(at(sources, 0))
	build.ADDQ(operand.U8(4), onStack("sources"))
	body(load32(indexed(starts, source, 4, 0)), load32(indexed(starts, source, 4, 4)))
	build.DECQ(count)
	build.JNZ(operand.LabelRef("source"))
}

// inGroups runs body while a whole group of synapses is left before to.
func inGroups(label string, size int, from, to reg.GPVirtual, body func()) {
	last := build.GP64()
	build.LEAQ(at(to, -size), last)
	build.CMPQ(from, last)
	build.JG(operand.LabelRef(label + "Done"))
	build.Label(label)
	body()
	advance(from, size)
	build.CMPQ(from, last)
	build.JLE(operand.LabelRef(label))
	build.Label(label + "Done")
}

func addRows(name string, fine int) {
	declare(name, "func(values *int32, sources *uint32, count int, starts, targets *uint32, weights *int32)")
	values, targets, weights := argument("values"), argument("targets"), argument("weights")
	eachRow([]reg.Register{targets, weights}, func(from, to reg.GPVirtual) {
		add := func(i int) {
			weight := load32(indexed(weights, from, 4, 4*i))
			if fine > 0 {
				build.ADDL(operand.U32(1<<(fine-1)), weight.As32())
				build.SARL(operand.U8(fine), weight.As32())
			}
			build.ADDL(weight.As32(), indexed(values, load32(indexed(targets, from, 4, 4*i)), 4, 0))
		}
		inGroups("four", 4, from, to, func() {
			for i := range 4 {
				add(i)
			}
		})
		inGroups("one", 1, from, to, func() { add(0) })
	})
	build.RET()
}

func change(traces, rate reg.Register, neuron reg.GPVirtual) reg.GPVirtual {
	product := load32(indexed(traces, neuron, 4, 0))
	build.IMULQ(rate, product)
	build.ADDQ(operand.U32(1<<(rateBits-1)), product)
	build.SHRQ(operand.U8(rateBits), product)
	return product
}

func addAndDepress() {
	declare("addAndDepressAVX2", "func(values *int32, sources *uint32, count int, starts, targets *uint32, weights, traces *int32, rate int64)")
	values, targets, weights, traces, rate := argument("values"), argument("targets"), argument("weights"), argument("traces"), argument("rate")
	zero := constant(0)
	eachRow([]reg.Register{targets, weights}, func(from, to reg.GPVirtual) {
		inGroups("one", 1, from, to, func() {
			target, weight, rounded := load32(indexed(targets, from, 4, 0)), build.GP64(), build.GP32()
			build.MOVLQSX(indexed(weights, from, 4, 0), weight)
			build.LEAL(at(weight, 1<<(fineBits-1)), rounded)
			build.SARL(operand.U8(fineBits), rounded)
			build.ADDL(rounded, indexed(values, target, 4, 0))
			build.TESTQ(weight, weight)
			build.JS(operand.LabelRef("negative"))
			build.SUBQ(change(traces, rate, target), weight)
			build.CMOVQLT(zero, weight)
			build.MOVL(weight.As32(), indexed(weights, from, 4, 0))
			build.Label("negative")
		})
	})
	build.RET()
}

// potentiate looks up each link's source or, if links are packed, the start of its row. Those networks
// are large, so it then fetches the next column's weights, which lie anywhere, while it raises those of one.
func potentiate(name string, packed bool) {
	declare(name, "func(weights *int32, sources *uint32, count int, starts, links, lookup *uint32, traces *int32, rate, most int64, last, sourceBits int)")
	weights, links, traces, rate, most := argument("weights"), argument("links"), argument("traces"), argument("rate"), argument("most")
	lookup, sourceBits, streams := argument("lookup"), argument("sourceBits"), []reg.Register{links}
	if !packed {
		streams = append(streams, lookup)
	}
	follow := func(link reg.GPVirtual) (source reg.GPVirtual, weight operand.Mem) {
		source, synapse := build.GP64(), load32(indexed(links, link, 4, 0))
		if packed {
			build.BZHIQ(sourceBits, synapse, source)
			build.SHRXQ(sourceBits, synapse, synapse)
			build.ADDL(indexed(lookup, source, 4, 0), synapse.As32())
		} else {
			build.MOVL(indexed(lookup, link, 4, 0), source.As32())
		}
		return source, indexed(weights, synapse, 4, 0)
	}
	eachRow(streams, func(from, to reg.GPVirtual) {
		later := build.GP64()
		if packed {
			build.MOVQ(from, later)
			build.CMPQ(onStack("count"), operand.U8(1))
			build.JLE(operand.LabelRef("chosen"))
			build.MOVL(indexed(argument("starts"), load32(at(argument("sources"), 0)), 4, 0), later.As32()) // eachRow has moved on to it
			build.Label("chosen")
		}
		inGroups("one", 1, from, to, func() {
			if packed {
				build.CMPQ(later, onStack("last"))
				build.CMOVQGT(onStack("last"), later)
				_, ahead := follow(later)
				build.PREFETCHT0(ahead)
				build.INCQ(later)
			}
			source, place := follow(from)
			weight := change(traces, rate, source)
			build.ADDQ(load32(place), weight)
			build.CMPQ(weight, most)
			build.CMOVQGT(most, weight)
			build.MOVL(weight.As32(), place)
		})
	})
	build.RET()
}
