// Command generate writes the assembly for the common cases of decodeSymbols.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are as in table.go.
const (
	lengthBits, distanceBits = 11, 8
	link, unusual, literal   = 1 << 6, 1 << 14, 1 << 15
	widthShift, valueShift   = 8, 16
)

type loop struct {
	bits, count, next, filled, entry, lengths, distances reg.GPVirtual
}

func main() {
	build.ConstraintExpr("amd64")
	build.TEXT("decodeCommon", build.NOSPLIT, "func(state *[4]uint64, input, output *byte, lengths, distances *uint32, inputLimit, outputLimit, oldest int)")
	build.Pragma("noescape")
	build.Doc("decodeCommon advances state (bits, count, next and filled) as decodeSymbols would, and stops", "at either limit or before a symbol that ends the block or is at fault.")
	l := loop{build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.GP64()}
	state := []reg.GPVirtual{l.bits, l.count, l.next, l.filled}
	place := build.Load(build.Param("state"), build.GP64())
	for i, register := range state {
		build.MOVQ(operand.Mem{Base: place, Disp: 8 * i}, register)
	}
	build.Load(build.Param("lengths"), l.lengths)
	build.Load(build.Param("distances"), l.distances)
	inputLimit, outputLimit, oldest := address("inputLimit", "input"), address("outputLimit", "output"), address("oldest", "output")
	build.ADDQ(build.Load(build.Param("input"), build.GP64()), l.next)
	build.ADDQ(build.Load(build.Param("output"), build.GP64()), l.filled)

	l.run(inputLimit, outputLimit, oldest)

	build.Label("done")
	build.MOVBQZX(l.count.As8(), l.count)
	build.SUBQ(build.Load(build.Param("input"), build.GP64()), l.next)
	build.SUBQ(build.Load(build.Param("output"), build.GP64()), l.filled)
	place = build.Load(build.Param("state"), build.GP64())
	for i, register := range state {
		build.MOVQ(register, operand.Mem{Base: place, Disp: 8 * i})
	}
	build.RET()
	build.Generate()
}

// address puts the address of a place in a buffer on the stack.
func address(place, buffer string) operand.Mem {
	sum, local := build.Load(build.Param(place), build.GP64()), build.AllocLocal(8)
	build.ADDQ(build.Load(build.Param(buffer), build.GP64()), sum)
	build.MOVQ(sum, local)
	return local
}

// refill makes all 64 bits valid, and counts at least 56. Only the count's low byte has meaning.
func (l loop) refill() {
	word, whole := build.GP64(), build.GP64()
	build.SHLXQ(l.count, operand.Mem{Base: l.next}, word)
	build.ORQ(word, l.bits)
	build.ANDNL(constant(56).As32(), l.count.As32(), whole.As32())
	build.SHRL(operand.U8(3), whole.As32())
	build.ADDQ(whole, l.next)
	build.ORL(operand.U8(56), l.count.As32())
}

func constant(value uint32) reg.GPVirtual {
	register := build.GP64()
	build.MOVL(operand.U32(value), register.As32())
	return register
}

func lookUp(entry, table, bits reg.GPVirtual, indexBits int) {
	build.MOVL(bits.As32(), entry.As32())
	build.ANDL(operand.U32(1<<indexBits-1), entry.As32())
	build.MOVL(operand.Mem{Base: table, Index: entry, Scale: 4}, entry.As32())
}

// follow replaces a link by the entry that it leads to, and leaves any other unusual entry to the caller.
func follow(entry, table, bits reg.GPVirtual, indexBits int) {
	build.TESTL(operand.U32(link), entry.As32())
	build.JZ(operand.LabelRef("done"))
	index := build.GP64()
	build.BEXTRL(constant(uint32((15-indexBits)<<8|indexBits)).As32(), bits.As32(), index.As32())
	build.SHRL(operand.U8(valueShift), entry.As32())
	build.ADDL(index.As32(), entry.As32())
	build.MOVL(operand.Mem{Base: table, Index: entry, Scale: 4}, entry.As32())
	build.TESTL(operand.U32(unusual), entry.As32())
	build.JNZ(operand.LabelRef("done"))
}

func value(entry, bits reg.GPVirtual) reg.GPVirtual {
	extra, part := build.GP64(), build.GP64()
	build.BZHIQ(entry, bits, extra)
	build.RORXL(operand.U8(widthShift), entry.As32(), part.As32())
	build.SHRXQ(part, extra, extra)
	build.MOVL(entry.As32(), part.As32())
	build.SHRL(operand.U8(valueShift), part.As32())
	build.ADDL(part.As32(), extra.As32())
	return extra
}

func move16(from, to operand.Mem) {
	vector := build.XMM()
	build.MOVOU(from, vector)
	build.MOVOU(vector, to)
}
