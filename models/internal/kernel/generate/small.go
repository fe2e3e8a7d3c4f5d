package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A slot holds one unsettled retrieval: 64 fields of 16 bits, then these words.
const (
	slotState     = 2 * line
	slotUnvisited = slotState + 8 // the positions of its sweep that are still to come
	slotOrder     = slotState + 16
	slotUnstable  = slotState + 24
	slotIndex     = slotState + 32
	slotBytes     = 3 * line
	rowShift      = 7 // a row of 64 fields is 2⁷ bytes
)

// settleSmall writes the kernel of SettleSmall. One flip has a long chain of dependent
// instructions, so each round gives every slot one flip, without a branch, and the chains overlap.
func settleSmall() {
	declare("settleSmallAVX512", "func(slots *byte, states *uint64, count int, nearest *int, known *uint64, knownFields, steps *int16, firstOrder, lastOrder *byte) (unsettled uint64)")
	steps := argument("steps")
	end := fillSlots(steps)
	unsettled, slot := build.GP64(), build.GP64()
	build.XORQ(unsettled, unsettled)
	build.CMPQ(end, argument("slots"))
	build.JEQ(operand.LabelRef("done"))

	ones := build.ZMM()
	build.VPBROADCASTB(constant(1).As32(), ones)
	lastOrder, busy := argument("lastOrder"), build.GP64()
	build.Label("round")
	build.XORQ(busy, busy)
	eachSlot("flip", slot, end, func() { flipOnce(slot, steps, lastOrder, busy, ones) })
	build.TESTQ(busy, busy)
	build.JNZ(operand.LabelRef("round"))

	states := argument("states")
	build.XORQ(unsettled, unsettled)
	eachSlot("collect", slot, end, func() {
		index, flag := load(at(slot, slotIndex)), constant(0)
		build.MOVQ(load(at(slot, slotState)), operand.Mem{Base: states, Index: index, Scale: 8})
		build.CMPQ(at(slot, slotUnstable), operand.U8(0))
		build.SETNE(flag.As8())
		build.SHLXQ(index, flag, flag)
		build.ORQ(flag, unsettled)
	})
	build.Label("done")
	build.Store(unsettled, build.Return("unsettled"))
	finish()
}

// fillSlots computes each state's fields, keeps the unstable ones, and returns the end of those.
func fillSlots(steps reg.Register) reg.Register {
	slot, states, count, index := argument("slots"), argument("states"), argument("count"), constant(0)
	build.Label("fill")
	state := load(operand.Mem{Base: states, Index: index, Scale: 8})
	nearest := load(operand.Mem{Base: argument("nearest"), Index: index, Scale: 8})
	differ := load(operand.Mem{Base: argument("known"), Index: nearest, Scale: 8})
	build.SHLQ(operand.U8(rowShift), nearest)
	build.ADDQ(argument("knownFields"), nearest)
	fields := loadFields(nearest)
	build.XORQ(state, differ)
	build.JZ(operand.LabelRef("moved"))

	build.Label("move")
	neuron, factor := build.GP64(), build.GP64()
	build.TZCNTQ(differ, neuron)
	build.SHRXQ(neuron, state, factor)
	build.ANDQ(operand.U8(1), factor)
	build.LEAQ(operand.Mem{Base: factor, Index: factor, Scale: 1, Disp: -1}, factor)
	addStep(fields, steps, neuron, factor)
	build.BLSRQ(differ, differ)
	build.JNZ(operand.LabelRef("move"))

	build.Label("moved")
	storeFields(fields, slot)
	build.MOVQ(state, at(slot, slotState))
	build.MOVQ(operand.I32(-1), at(slot, slotUnvisited))
	build.MOVQ(argument("firstOrder"), at(slot, slotOrder))
	build.MOVQ(index, at(slot, slotIndex))
	low, high, stable, next := build.K(), build.K(), build.GP64(), build.GP64()
	build.VPMOVW2M(fields[0], low)
	build.VPMOVW2M(fields[1], high)
	build.KUNPCKDQ(low, high, low)
	build.KMOVQ(low, stable)
	build.XORQ(state, stable)
	build.LEAQ(at(slot, slotBytes), next)
	build.INCQ(stable) // zero if every neuron is stable
	build.CMOVQNE(next, slot)
	build.INCQ(index)
	build.CMPQ(index, count)
	build.JLT(operand.LabelRef("fill"))
	return slot
}

// flipOnce flips the next unstable neuron of the slot's sweep, or else moves it to its next sweep.
func flipOnce(slot, steps, lastOrder, busy reg.Register, ones reg.VecVirtual) {
	order, fields := load(at(slot, slotOrder)), loadFields(slot)

	// Bit p of negative and of on describes the neuron at position p of the sweep.
	neurons, signBytes, copies, mask := build.ZMM(), build.ZMM(), build.ZMM(), build.K()
	negative, on := build.GP64(), build.GP64()
	build.VMOVDQU64(at(order, 0), neurons)
	build.VPADDB(neurons, neurons, signBytes)
	build.VPADDB(ones, signBytes, signBytes)
	build.VPERMI2B(fields[1], fields[0], signBytes)
	build.VPMOVB2M(signBytes, mask)
	build.KMOVQ(mask, negative)
	build.VPBROADCASTQ(at(slot, slotState), copies)
	build.VPSHUFBITQMB(neurons, copies, mask)
	build.KMOVQ(mask, on)
	unstable, off, due := negative, on, build.GP64()
	build.NOTQ(off)
	build.XORQ(off, unstable)
	build.MOVQ(unstable, at(slot, slotUnstable))
	build.MOVQ(unstable, due)
	build.ANDQ(at(slot, slotUnvisited), due)
	build.ORQ(due, busy)

	// With nothing due, flips is 0 and so is the factor.
	position, neuron, flips, factor := build.GP64(), build.GP64(), constant(0), build.GP64()
	build.TZCNTQ(due, position)
	build.SETCC(flips.As8())
	build.ANDQ(operand.U8(wordLength-1), position)
	build.MOVBQZX(operand.Mem{Base: order, Index: position, Scale: 1}, neuron)
	build.SHRXQ(position, off, factor)
	build.ANDQ(flips, factor)
	build.ADDQ(factor, factor)
	build.SUBQ(flips, factor)
	build.SHLXQ(neuron, flips, flips)
	build.XORQ(flips, at(slot, slotState))
	addStep(fields, steps, neuron, factor)
	storeFields(fields, slot)

	// A slot that finishes the last sweep stays on it, with nothing left to visit.
	unvisited, nextOrder, fresh := build.GP64(), build.GP64(), constant(0)
	build.BLSMSKQ(due, unvisited)
	build.NOTQ(unvisited)
	build.LEAQ(at(order, line), nextOrder)
	build.CMPQ(order, lastOrder)
	build.CMOVQCC(order, nextOrder)
	build.SBBQ(fresh, fresh)
	build.TESTQ(due, due)
	build.CMOVQEQ(fresh, unvisited)
	build.CMOVQEQ(nextOrder, order)
	build.MOVQ(unvisited, at(slot, slotUnvisited))
	build.MOVQ(order, at(slot, slotOrder))
	build.ANDQ(unvisited, unstable)
	build.ORQ(unstable, busy)
}

func eachSlot(label string, slot, end reg.Register, body func()) {
	build.Load(build.Param("slots"), slot)
	build.Label(label)
	body()
	advance(slot, slotBytes)
	build.CMPQ(slot, end)
	build.JCS(operand.LabelRef(label))
}

// addStep adds factor times a neuron's row of steps to the fields. It overwrites neuron.
func addStep(fields [2]reg.VecVirtual, steps, neuron reg.Register, factor reg.GPVirtual) {
	factors := build.ZMM()
	build.VPBROADCASTW(factor.As32(), factors)
	build.SHLQ(operand.U8(rowShift), neuron)
	for half, field := range fields {
		step := build.ZMM()
		build.VPMULLW(operand.Mem{Base: steps, Index: neuron, Scale: 1, Disp: half * line}, factors, step)
		build.VPADDW(step, field, field)
	}
}

func loadFields(from reg.Register) [2]reg.VecVirtual {
	fields := [2]reg.VecVirtual{build.ZMM(), build.ZMM()}
	for half, field := range fields {
		build.VMOVDQU64(at(from, half*line), field)
	}
	return fields
}

func storeFields(fields [2]reg.VecVirtual, to reg.Register) {
	for half, field := range fields {
		build.VMOVDQU64(field, at(to, half*line))
	}
}
