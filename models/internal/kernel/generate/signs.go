package main

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// addSigned writes the kernel of SignedProduct for one strip and the rows of one word, which fill
// a multiple of four tables. Strides are in bytes.
func addSigned(set isa, lines int) {
	const tablesInRun = 4
	declare(fmt.Sprintf("addSigned%sx%d", set.name, lines),
		"func(tables, rows *float32, rowStride, tableCount int, dst, start *float32, dstStride, startStride int, words *uint64, wordStride, count int)")
	fillSignedTables(set, lines)
	tables, tableCount, dst, start, words := argument("tables"), argument("tableCount"), argument("dst"), argument("start"), argument("words")
	dstStride, startStride, wordStride := argument("dstStride"), argument("startStride"), argument("wordStride")
	countDown("select", argument("count"), func() {
		word := load(at(words, 0))
		var sums []reg.VecVirtual
		for offset := 0; offset < lines*line; offset += set.bytes {
			sums = append(sums, set.load(at(start, offset)))
		}
		for table := range wordLength / tableRows {
			if table > 0 && table%tablesInRun == 0 {
				build.CMPQ(tableCount, operand.U8(table))
				build.JEQ(operand.LabelRef("summed"))
			}
			addEntry(set, float32s, sums, tables, table, word)
		}
		build.Label("summed")
		for v, sum := range sums {
			build.VMOVUPS(sum, at(dst, v*set.bytes))
		}
		build.ADDQ(dstStride, dst)
		build.ADDQ(startStride, start)
		build.ADDQ(wordStride, words)
	})
	finish()
}

func fillSignedTables(set isa, lines int) {
	table, row, stride, nextWord := argument("tables"), argument("rows"), newSteps("rowStride"), argument("rowStride")
	build.SHLQ(operand.U8(bits.TrailingZeros(wordLength)), nextWord)
	build.ADDQ(row, nextWord)
	zero := set.vector()
	build.VXORPS(zero, zero, zero)
	countDown("table", argument("tableCount"), func() {
		for offset := 0; offset < lines*line; offset += set.bytes {
			signedSums := func(first int) [4]reg.VecVirtual {
				a, b := set.load(stride.from(row, first).Offset(offset)), set.load(stride.from(row, first+1).Offset(offset))
				both := set.apply(a, plus, b)
				return [4]reg.VecVirtual{set.apply(zero, minus, both), set.apply(a, minus, b), set.apply(b, minus, a), both}
			}
			low, high := signedSums(0), signedSums(2)
			for entry := range 1 << tableRows {
				build.VMOVUPS(set.apply(low[entry%4], plus, high[entry/4]), at(table, entry*stripBytes+offset))
			}
			for r := 0; r < tableRows && offset%line == 0; r++ {
				build.PREFETCHT1(stride.from(nextWord, r).Offset(offset))
			}
		}
		for _, pointer := range []reg.Register{row, nextWord} {
			build.LEAQ(operand.Mem{Base: pointer, Index: stride.one, Scale: tableRows}, pointer)
		}
		advance(table, tableBytes)
	})
}
