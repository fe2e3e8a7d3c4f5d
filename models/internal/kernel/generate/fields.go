package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// wordLength is the number of elements that one word of bits describes.
const wordLength = 64

func addRow(set isa, number element) {
	declare("addRow"+number.name+set.name, "func(dst, row *byte, words int, factor int)")
	dst, row, words := argument("dst"), argument("row"), argument("words")
	factor := set.vector()
	build.VMOVQ(onStack("factor"), factor.AsX())
	number.broadcast(factor.AsX(), factor)
	countDown("word", words, func() {
		for offset := 0; offset < wordLength*number.bytes; offset += set.bytes {
			sum := set.vector()
			number.multiply(at(row, offset), factor, sum)
			number.add(at(dst, offset), sum, sum)
			build.VMOVUPS(sum, at(dst, offset))
		}
		advance(dst, wordLength*number.bytes)
		advance(row, wordLength*number.bytes)
	})
	finish()
}

func nonNegative(set isa, number element) {
	declare("nonNegative"+number.name+set.name, "func(bits *uint64, values *byte, words int)")
	bits, values, words := argument("bits"), argument("values"), argument("words")
	countDown("word", words, func() {
		word := build.GP64()
		build.XORQ(word, word)
		for done := 0; done < wordLength; {
			signs, count := signBits(set, number, at(values, done*number.bytes))
			if done > 0 {
				build.SHLQ(operand.U8(done), signs)
			}
			build.ORQ(signs, word)
			done += count
		}
		build.NOTQ(word)
		build.MOVQ(word, at(bits, 0))
		advance(bits, 8)
		advance(values, wordLength*number.bytes)
	})
	finish()
}

// signBits gathers the sign bits of as many elements as is convenient, and returns their number.
func signBits(set isa, number element, source operand.Mem) (reg.GPVirtual, int) {
	signs, vector, count := build.GP64(), set.vector(), set.bytes/number.bytes
	build.VMOVUPS(source, vector)
	switch {
	case set.name == avx512.name:
		mask := build.K()
		if number.bytes == 2 {
			build.VPMOVW2M(vector, mask)
		} else {
			build.VPMOVD2M(vector, mask)
		}
		build.KMOVD(mask, signs.As32())
	case number.bytes == 2:
		build.VPACKSSWB(source.Offset(set.bytes), vector, vector)
		build.VPERMQ(operand.U8(0b11_01_10_00), vector, vector) // packing interleaves the halves
		build.VPMOVMSKB(vector, signs.As32())
		count *= 2
	default:
		build.VMOVMSKPS(vector, signs.As32())
	}
	return signs, count
}
