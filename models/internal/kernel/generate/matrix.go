package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// mulAddTiles writes dst += a·b for a strip of columns, in tiles of four rows and then of one.
// Strides are in bytes.
func mulAddTiles(set isa, number element) {
	widths := []int{4, 2, 1}
	if set.name == avx2.name {
		widths = []int{1} // sixteen registers hold no more
	}
	for _, lines := range widths {
		declare(fmt.Sprintf("mulAdd%s%sx%d", number.name, set.name, lines),
			"func(dst, a, b *byte, rows, depth, dstStride, aRowStride, aColumnStride, bStride int)")
		dst, a, rows := argument("dst"), argument("a"), argument("rows")
		dstStride, aRowStride := argument("dstStride"), argument("aRowStride")
		inTiles(rows, a, aRowStride, func(height int) {
			mulAddTile(set, number, height, lines*line/set.bytes, dst, a, dstStride, aRowStride)
		})
		finish()
	}
}

// inTiles covers the rows of a with tiles of four and then of one.
func inTiles(rows, a, aRowStride reg.Register, tile func(height int)) {
	for _, height := range []int{4, 1} {
		again, next := fmt.Sprintf("tile%d", height), fmt.Sprintf("after%d", height)
		build.Label(again)
		build.CMPQ(rows, operand.U8(height))
		build.JLT(operand.LabelRef(next))
		tile(height)
		build.LEAQ(operand.Mem{Base: a, Index: aRowStride, Scale: uint8(height)}, a)
		build.SUBQ(operand.U8(height), rows)
		build.JMP(operand.LabelRef(again))
		build.Label(next)
	}
}

// mulAddTile keeps one tile of sums in registers, and leaves dst at the row below it.
func mulAddTile(set isa, number element, height, vectors int, dst, a, dstStride, aRowStride reg.Register) {
	sums := make([][]reg.VecVirtual, height)
	cursor := build.GP64()
	build.MOVQ(dst, cursor)
	for row := range sums {
		for v := range vectors {
			sums[row] = append(sums[row], set.vector())
			build.VMOVUPS(at(cursor, v*set.bytes), sums[row][v])
		}
		build.ADDQ(dstStride, cursor)
	}

	b, depth, aColumnStride, bStride := argument("b"), argument("depth"), argument("aColumnStride"), argument("bStride")
	threeRows := build.GP64()
	build.LEAQ(operand.Mem{Base: aRowStride, Index: aRowStride, Scale: 2}, threeRows)
	build.MOVQ(a, cursor)
	factors := []operand.Mem{
		{Base: cursor},
		{Base: cursor, Index: aRowStride, Scale: 1},
		{Base: cursor, Index: aRowStride, Scale: 2},
		{Base: cursor, Index: threeRows, Scale: 1},
	}
	countDown(fmt.Sprintf("term%d", height), depth, func() {
		terms := make([]reg.VecVirtual, vectors)
		for v := range terms {
			terms[v] = set.vector()
			build.VMOVUPS(at(b, v*set.bytes), terms[v])
		}
		for row := range sums {
			factor := set.vector()
			number.broadcast(factors[row], factor)
			for v, term := range terms {
				product := set.vector()
				number.multiply(term, factor, product)
				number.add(product, sums[row][v], sums[row][v])
			}
		}
		build.ADDQ(aColumnStride, cursor)
		build.ADDQ(bStride, b)
	})

	for row := range sums {
		for v, sum := range sums[row] {
			build.VMOVUPS(sum, at(dst, v*set.bytes))
		}
		build.ADDQ(dstStride, dst)
	}
}
