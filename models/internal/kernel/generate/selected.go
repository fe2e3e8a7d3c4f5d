package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A table holds the sums of every subset of four rows, over a strip of two cache lines.
const (
	stripBytes = 2 * line
	tableRows  = 4
	tableBytes = stripBytes << tableRows
)

// addSelected writes the kernel of AddSelected for one strip and the 64 rows of one word.
// Strides are in bytes.
func addSelected(set isa, number element) {
	declare("addSelected"+number.name+set.name, "func(tables, rows *byte, rowStride int, dst *byte, dstStride int, words *uint64, wordStride, count int)")
	fillTables(set, number)
	tables, dst, dstStride, words, wordStride := argument("tables"), argument("dst"), argument("dstStride"), argument("words"), argument("wordStride")
	countDown("select", argument("count"), func() {
		word := load(at(words, 0))
		var sums []reg.VecVirtual
		for offset := 0; offset < stripBytes; offset += set.bytes {
			sums = append(sums, set.load(at(dst, offset)))
		}
		for table := range wordLength / tableRows {
			addEntry(set, number, sums, tables, table, word)
		}
		for v, sum := range sums {
			build.VMOVUPS(sum, at(dst, v*set.bytes))
		}
		build.ADDQ(dstStride, dst)
		build.ADDQ(wordStride, words)
	})
	finish()
}

// addEntry adds to sums the entry of a table that its four bits of word choose.
func addEntry(set isa, number element, sums []reg.VecVirtual, tables reg.Register, table int, word reg.Register) {
	entry := build.GP64()
	build.MOVQ(word, entry)
	build.RORQ(operand.U8((table*tableRows-bits.TrailingZeros(stripBytes))&63), entry)
	build.ANDQ(operand.U32(tableBytes-stripBytes), entry)
	for v, sum := range sums {
		number.add(operand.Mem{Base: tables, Index: entry, Scale: 1, Disp: table*tableBytes + v*set.bytes}, sum, sum)
	}
}

// fillTables leaves alone each table's first entry, the empty sum, which is already zero.
func fillTables(set isa, number element) {
	table, row, stride, nextWord := argument("tables"), argument("rows"), newSteps("rowStride"), argument("rowStride")
	build.SHLQ(operand.U8(bits.TrailingZeros(wordLength)), nextWord)
	build.ADDQ(row, nextWord)
	countDown("table", constant(wordLength/tableRows), func() {
		for offset := 0; offset < stripBytes; offset += set.bytes {
			var rows [tableRows]reg.VecVirtual
			for r := range rows {
				rows[r] = set.load(stride.from(row, r).Offset(offset))
				if offset%line == 0 {
					build.PREFETCHT1(stride.from(nextWord, r).Offset(offset))
				}
			}
			var extend func(subset, from int, sum reg.VecVirtual)
			extend = func(subset, from int, sum reg.VecVirtual) {
				build.VMOVUPS(sum, at(table, subset*stripBytes+offset))
				for r := from; r < tableRows; r++ {
					extend(subset|1<<r, r+1, set.apply(sum, number.add, rows[r]))
				}
			}
			for r := range rows {
				extend(1<<r, r+1, rows[r])
			}
		}
		for _, pointer := range []reg.Register{row, nextWord} {
			build.LEAQ(operand.Mem{Base: pointer, Index: stride.one, Scale: tableRows}, pointer)
		}
		advance(table, tableBytes)
	})
}
