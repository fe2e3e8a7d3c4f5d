package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// laneProductTiles writes dst = start + a·b for a strip of columns and one vector of lanes, in
// tiles of four rows and then of one. Strides are in bytes.
func laneProductTiles(set isa) {
	for _, width := range []int{set.bytes / 16, 1} {
		declare(fmt.Sprintf("laneProduct%sx%d", set.name, width),
			"func(dst, start, a, b *float32, rows, depth, dstStride, startStride, aRowStride, aColumnStride, bRowStride, bColumnStride int)")
		dst, start, a, rows := argument("dst"), argument("start"), argument("a"), argument("rows")
		aRows, bColumns := newSteps("aRowStride"), newSteps("bColumnStride")
		inTiles(rows, a, aRows.one, func(height int) { laneProductTile(set, height, width, dst, start, a, aRows, bColumns) })
		finish()
	}
}

// steps addresses four places that lie a stride apart.
type steps struct{ one, three reg.Register }

func newSteps(stride string) steps {
	s := steps{argument(stride), build.GP64()}
	build.LEAQ(operand.Mem{Base: s.one, Index: s.one, Scale: 2}, s.three)
	return s
}

func (s steps) from(base reg.Register, step int) operand.Mem {
	return [...]operand.Mem{
		{Base: base},
		{Base: base, Index: s.one, Scale: 1},
		{Base: base, Index: s.one, Scale: 2},
		{Base: base, Index: s.three, Scale: 1},
	}[step]
}

// laneProductTile keeps one tile of sums in registers, and leaves dst and start at the row below it.
func laneProductTile(set isa, height, width int, dst, start, a reg.Register, aRows, bColumns steps) {
	sums := make([][]reg.VecVirtual, height)
	for row := range sums {
		for column := range width {
			sums[row] = append(sums[row], set.load(at(start, column*line)))
		}
		build.ADDQ(onStack("startStride"), start)
	}
	b, cursor := argument("b"), build.GP64()
	build.MOVQ(a, cursor)
	countDown(fmt.Sprintf("term%d", height), argument("depth"), func() {
		terms := make([]reg.VecVirtual, width)
		for column := range terms {
			terms[column] = set.load(bColumns.from(b, column))
		}
		for row := range sums {
			factor := set.load(aRows.from(cursor, row))
			for column, term := range terms {
				plus(set.apply(factor, times, term), sums[row][column], sums[row][column])
			}
		}
		build.ADDQ(onStack("aColumnStride"), cursor)
		build.ADDQ(onStack("bRowStride"), b)
	})
	for row := range sums {
		for column, sum := range sums[row] {
			build.VMOVUPS(sum, at(dst, column*line))
		}
		build.ADDQ(onStack("dstStride"), dst)
	}
}
