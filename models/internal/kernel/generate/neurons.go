package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func spikeKernels() {
	leak()
	leakByLine()
	listBits()
	compressBits()
	fill()
	addBundles()
	addRows("addRowsAVX2", 0)
	addRows("addFineRowsAVX2", fineBits)
	addAndDepress()
	potentiate("potentiateAVX2", false)
	potentiate("potentiatePackedAVX2", true)
}

func broadcastArgument(name string) reg.VecVirtual {
	vector := build.YMM()
	build.VBROADCASTSS(onStack(name), vector)
	return vector
}

func indexed(base, index reg.Register, scale uint8, offset int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale, Disp: offset}
}

func load32(source operand.Mem) reg.GPVirtual {
	register := build.GP64()
	build.MOVL(source, register.As32())
	return register
}

const (
	decayBits     = 30
	leakSignature = "func(values *int32, crossed *uint64, words int, decay, drive, below, least int32)"
)

func leakByLine() {
	declare("leakAVX512", leakSignature)
	values, crossed, evenLanes := argument("values"), argument("crossed"), build.K()
	var held [4]reg.VecVirtual
	for i, name := range []string{"decay", "drive", "below", "least"} {
		held[i] = build.ZMM()
		build.VBROADCASTSS(onStack(name), held[i])
	}
	decay, drive, below, least := held[0], held[1], held[2], held[3]
	build.KMOVW(constant(0x5555).As32(), evenLanes)
	countDown("word", argument("words"), func() {
		for v := range 4 {
			even, odd, above := avx512.apply(least, build.VPMAXSD, at(values, line*v)), build.ZMM(), build.K()
			build.VPCMPGTD(below, even, above)
			build.KMOVW(above, at(crossed, 2*v))
			build.VPSHUFD(operand.U8(0xF5), even, odd)
			build.VPMULDQ(decay, even, even)
			build.VPMULDQ(decay, odd, odd)
			build.VPSRLQ(operand.U8(decayBits), even, even)
			build.VPSLLQ(operand.U8(32-decayBits), odd, odd)
			build.VMOVDQA32(even, evenLanes, odd)
			build.VMOVUPS(avx512.apply(odd, build.VPADDD, drive), at(values, line*v))
		}
		advance(values, 4*line)
		advance(crossed, 8)
	})
	finish()
}

func leak() {
	const oddLanes, inOrder = operand.U8(0xAA), operand.U8(0xD8)
	declare("leakAVX2", leakSignature)
	values, crossed := argument("values"), argument("crossed")
	decay, drive, below, least := broadcastArgument("decay"), broadcastArgument("drive"), broadcastArgument("below"), broadcastArgument("least")
	countDown("word", argument("words"), func() {
		for half := range 2 {
			var above [4]reg.VecVirtual
			for v := range above {
				place, even, odd := at(values, 128*half+32*v), build.YMM(), build.YMM()
				above[v] = build.YMM()
				build.VPMAXSD(place, least, even)
				build.VPCMPGTD(below, even, above[v])
				build.VPSHUFD(operand.U8(0xF5), even, odd)
				build.VPMULDQ(decay, even, even)
				build.VPMULDQ(decay, odd, odd)
				build.VPSRLQ(operand.U8(decayBits), even, even)
				build.VPSLLQ(operand.U8(32-decayBits), odd, odd)
				build.VPBLENDD(oddLanes, odd, even, even)
				build.VPADDD(drive, even, even)
				build.VMOVDQU(even, place)
			}
			bits := build.GP32()
			build.VPACKSSDW(above[1], above[0], above[0])
			build.VPACKSSDW(above[3], above[2], above[2])
			build.VPACKSSWB(above[2], above[0], above[0])
			build.VPERMQ(inOrder, above[0], above[0])
			build.VPSHUFD(inOrder, above[0], above[0])
			build.VPMOVMSKB(above[0], bits)
			build.MOVL(bits, at(crossed, 4*half))
		}
		advance(values, 256)
		advance(crossed, 8)
	})
	finish()
}

// listBits writes several items whether or not a word has so many bits, which few words exceed.
func listBits() {
	const atOnce = 6
	declare("listBitsAVX2", "func(list *uint32, words, mask *uint64, count, first int) int")
	list, words, mask, first, listed := argument("list"), argument("words"), argument("mask"), argument("first"), constant(0)
	countDown("word", argument("count"), func() {
		word, next, bits := load(at(words, 0)), build.GP64(), build.GP64()
		build.ANDQ(at(mask, 0), word)
		build.LEAQ(indexed(list, listed, 4, 0), next)
		build.POPCNTQ(word, bits)
		build.ADDQ(bits, listed)
		build.Label("more")
		for i := range atOnce {
			bit := build.GP64()
			build.TZCNTQ(word, bit)
			build.ADDL(first.(reg.GPVirtual).As32(), bit.As32())
			build.MOVL(bit.As32(), at(next, 4*i))
			build.BLSRQ(word, word)
		}
		advance(next, 4*atOnce)
		build.SUBQ(operand.U8(atOnce), bits)
		build.JG(operand.LabelRef("more"))
		advance(first, 64)
		advance(words, 8)
		advance(mask, 8)
	})
	build.Store(listed, build.ReturnIndex(0))
	build.RET()
}

// compressBits is listBits by packing the numbers of a word's bits, and writing 16 at a time.
func compressBits() {
	declare("listBitsAVX512", "func(list *uint32, words, mask *uint64, count, first int, ascending *[64]byte) int")
	list, words, mask, listed := argument("list"), argument("words"), argument("mask"), constant(0)
	ascending, first, step := avx512.load(at(argument("ascending"), 0)), build.ZMM(), build.ZMM()
	build.VPBROADCASTD(onStack("first"), first)
	build.VPBROADCASTD(constant(64).As32(), step)
	countDown("word", argument("count"), func() {
		word, next, bits, chosen, places, numbers := load(at(words, 0)), build.GP64(), build.GP64(), build.K(), build.ZMM(), build.ZMM()
		build.ANDQ(at(mask, 0), word)
		build.KMOVQ(word, chosen)
		build.VMOVAPS(ascending, places) // merging, unlike zeroing, has no false dependency
		build.VPCOMPRESSB(ascending, chosen, places)
		build.LEAQ(indexed(list, listed, 4, 0), next)
		build.POPCNTQ(word, bits)
		build.ADDQ(bits, listed)
		build.Label("more")
		build.VPMOVZXBD(places.AsX(), numbers)
		build.VMOVUPS(avx512.apply(numbers, build.VPADDD, first), at(next, 0))
		build.SUBQ(operand.U8(16), bits)
		build.JLE(operand.LabelRef("written"))
		build.VALIGND(operand.U8(4), places, places, places)
		advance(next, line)
		build.JMP(operand.LabelRef("more"))
		build.Label("written")
		build.VPADDD(step, first, first)
		advance(words, 8)
		advance(mask, 8)
	})
	build.Store(listed, build.ReturnIndex(0))
	finish()
}

// fill takes at least 8 places. Its last 8 overlap those before.
func fill() {
	declare("fillAVX2", "func(values *int32, places *uint32, count, value int)")
	values, places, last, value := argument("values"), argument("places"), build.GP64(), load(onStack("value"))
	build.LEAQ(indexed(places, argument("count"), 4, -32), last)
	eight := func(from reg.Register) {
		for i := range 8 {
			build.MOVL(value.As32(), indexed(values, load32(at(from, 4*i)), 4, 0))
		}
	}
	build.Label("eight")
	eight(places)
	advance(places, 32)
	build.CMPQ(places, last)
	build.JB(operand.LabelRef("eight"))
	eight(last)
	build.RET()
}
