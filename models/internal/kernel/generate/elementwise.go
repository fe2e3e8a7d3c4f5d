package main

import (
	"math"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/lesionlab/lesionlab/models/internal/kernel/logistic"
)

// elementwise writes a loop over the named slices that stores body's result in the first.
// body is given the place of one vector in each slice, and the constants in registers.
func elementwise(set isa, name string, slices []string, constants []float32, body func(places []operand.Mem, constants []reg.VecVirtual) reg.VecVirtual) {
	declare(name+set.name, "func("+strings.Join(slices, ", ")+" *float32, lines int)")
	var pointers []reg.Register
	for _, slice := range slices {
		pointers = append(pointers, argument(slice))
	}
	var held []reg.VecVirtual
	for _, value := range constants {
		vector := set.vector()
		build.VMOVD(constant(math.Float32bits(value)).As32(), vector.AsX())
		build.VBROADCASTSS(vector.AsX(), vector)
		held = append(held, vector)
	}
	countDown("line", argument("lines"), func() {
		for offset := 0; offset < line; offset += set.bytes {
			var places []operand.Mem
			for _, pointer := range pointers {
				places = append(places, at(pointer, offset))
			}
			build.VMOVUPS(body(places, held), places[0])
		}
		for _, pointer := range pointers {
			advance(pointer, line)
		}
	})
	finish()
}

// apply returns left instruction right, in a new register. Only right may be in memory.
func (set isa) apply(left operand.Op, instruction func(...operand.Op), right operand.Op) reg.VecVirtual {
	result := set.vector()
	instruction(right, left, result)
	return result
}

func (set isa) load(place operand.Mem) reg.VecVirtual {
	vector := set.vector()
	build.VMOVUPS(place, vector)
	return vector
}

var plus, minus, times, over = build.VADDPS, build.VSUBPS, build.VMULPS, build.VDIVPS

func logisticFunction(set isa) {
	constants := []float32{logistic.ToPowerOfTwo, logistic.Limit, -logistic.Limit, logistic.Rounder, logistic.Even, logistic.Odd}
	elementwise(set, "logistic", []string{"values"}, constants, func(places []operand.Mem, held []reg.VecVirtual) reg.VecVirtual {
		toPowerOfTwo, most, least, rounder, evenTerm, oddFactor := held[0], held[1], held[2], held[3], held[4], held[5]
		power := set.apply(toPowerOfTwo, times, places[0])
		power = set.apply(set.apply(power, build.VMINPS, most), build.VMAXPS, least)
		rounded := set.apply(power, plus, rounder)
		r := set.apply(power, minus, set.apply(rounded, minus, rounder))
		even, odd := set.apply(set.apply(r, times, r), plus, evenTerm), set.apply(r, times, oddFactor)
		exponent := set.apply(rounded, build.VPSLLD, operand.U8(logistic.FractionBits))
		above, below := set.apply(set.apply(even, plus, odd), build.VPADDD, exponent), set.apply(even, minus, odd)
		return set.apply(below, over, set.apply(below, plus, above))
	})
}

func mulLogisticSlope(set isa) {
	elementwise(set, "mulLogisticSlope", []string{"dst", "activity"}, []float32{1}, func(places []operand.Mem, one []reg.VecVirtual) reg.VecVirtual {
		a := set.load(places[1])
		return set.apply(set.apply(a, times, set.apply(one[0], minus, a)), times, places[0])
	})
}

func subtract(set isa) {
	elementwise(set, "subtract", []string{"dst", "a", "b"}, nil, func(places []operand.Mem, _ []reg.VecVirtual) reg.VecVirtual {
		return set.apply(set.load(places[1]), minus, places[2])
	})
}

func addProducts(set isa) {
	elementwise(set, "addProducts", []string{"dst", "a", "b"}, nil, func(places []operand.Mem, _ []reg.VecVirtual) reg.VecVirtual {
		return set.apply(set.apply(set.load(places[1]), times, places[2]), plus, places[0])
	})
}
