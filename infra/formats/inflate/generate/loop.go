package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (l loop) run(inputLimit, outputLimit, oldest operand.Mem) {
	l.refill()
	lookUp(l.entry, l.lengths, l.bits, lengthBits)

	// The entry is looked up ahead, so that neither the refill nor a copy delays it.
	build.Label("symbol")
	build.CMPQ(l.next, inputLimit)
	build.JA(operand.LabelRef("done"))
	build.CMPQ(l.filled, outputLimit)
	build.JAE(operand.LabelRef("done"))
	l.refill()
	build.TESTL(operand.U32(unusual), l.entry.As32())
	build.JNZ(operand.LabelRef("longLength"))
	build.Label("length")
	rest, second, ahead := build.GP64(), build.GP64(), build.GP64()
	build.SHRXQ(l.entry, l.bits, rest)
	// Both ways on are looked up before the branch between them, which is often mispredicted.
	lookUp(ahead, l.lengths, rest, lengthBits)
	lookUp(second, l.distances, rest, distanceBits)
	build.TESTL(operand.U32(literal), l.entry.As32())
	build.JZ(operand.LabelRef("match"))
	build.MOVQ(rest, l.bits)
	build.SUBL(l.entry.As32(), l.count.As32())
	build.SHRL(operand.U8(valueShift), l.entry.As32())
	build.MOVB(l.entry.As8(), operand.Mem{Base: l.filled})
	build.INCQ(l.filled)
	build.MOVL(ahead.As32(), l.entry.As32())
	build.JMP(operand.LabelRef("symbol"))

	build.Label("match")
	build.TESTL(operand.U32(unusual), second.As32())
	build.JNZ(operand.LabelRef("longDistance"))
	build.Label("distance")
	distance, from := value(second, rest), build.GP64()
	build.MOVQ(l.filled, from)
	build.SUBQ(distance, from)
	build.CMPQ(from, oldest)
	build.JB(operand.LabelRef("done"))
	length := value(l.entry, l.bits)
	build.SHRXQ(second, rest, l.bits)
	build.SUBL(l.entry.As32(), l.count.As32())
	build.SUBL(second.As32(), l.count.As32())
	lookUp(l.entry, l.lengths, l.bits, lengthBits)
	l.repeat(from, distance, length)

	build.Label("longLength")
	follow(l.entry, l.lengths, l.bits, lengthBits)
	build.JMP(operand.LabelRef("length"))
	build.Label("longDistance")
	follow(second, l.distances, rest, distanceBits)
	build.JMP(operand.LabelRef("distance"))
}

// repeat copies a match. It may write up to 31 bytes beyond it.
func (l loop) repeat(from, distance, length reg.GPVirtual) {
	to := build.GP64()
	build.MOVQ(l.filled, to)
	build.ADDQ(length, l.filled)
	build.CMPQ(distance, length)
	build.JB(operand.LabelRef("overlap"))
	move16(operand.Mem{Base: from}, operand.Mem{Base: to})
	build.CMPQ(length, operand.U8(16))
	build.JBE(operand.LabelRef("symbol"))
	build.Label("far")
	build.ADDQ(operand.U8(16), from)
	build.ADDQ(operand.U8(16), to)
	move16(operand.Mem{Base: from}, operand.Mem{Base: to})
	build.SUBQ(operand.U8(16), length)
	build.CMPQ(length, operand.U8(16))
	build.JG(operand.LabelRef("far"))
	build.JMP(operand.LabelRef("symbol"))

	// Each copy of the pattern doubles it, until it is as long as a move.
	build.Label("overlap")
	build.CMPQ(distance, operand.U8(1))
	build.JE(operand.LabelRef("run"))
	build.Label("double")
	move16(operand.Mem{Base: from}, operand.Mem{Base: to})
	build.CMPQ(distance, operand.U8(16))
	build.JAE(operand.LabelRef("far"))
	build.ADDQ(distance, to)
	build.SUBQ(distance, length)
	build.JLE(operand.LabelRef("symbol"))
	build.ADDQ(distance, distance)
	build.JMP(operand.LabelRef("double"))

	build.Label("run")
	vector := build.XMM()
	build.VPBROADCASTB(operand.Mem{Base: from}, vector)
	build.Label("fill")
	build.MOVOU(vector, operand.Mem{Base: to})
	build.MOVOU(vector, operand.Mem{Base: to, Disp: 16})
	build.ADDQ(operand.U8(32), to)
	build.CMPQ(to, l.filled)
	build.JB(operand.LabelRef("fill"))
	build.JMP(operand.LabelRef("symbol"))
}
