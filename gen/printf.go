package gen

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// canPrint keeps the output well within a driver's buffer.
func (b *body) canPrint() bool {
	return b.on(fPrintf) && !b.noted.has(fManyThreads) && !b.inLongLoop && b.loops < 2
}

// print calls printf with one line.
func (b *body) print(effort int) {
	var args []*ir.Value
	format := ""
	for _, share := range b.split(effort, b.between(1, 3)) {
		if b.maybe(fPrintfText, 70) {
			x, conversion := b.printable(share)
			args, format = append(args, x), format+" %"+conversion
			continue
		}
		t := b.integerType()
		if b.features.hasAny(anyVector) && b.percent(40) {
			t = b.vectorOf(t)
		}
		x, length := b.argument(t, share), map[int]string{8: "hh", 16: "h", 64: "l"}[t.Scalar().Bits]
		if isVector(t) {
			length = strings.TrimSuffix(overloadName(t), overloadName(t.Elem)) + map[int]string{32: "hl"}[t.Elem.Bits] + length
		} else if t.Bits < 32 {
			x = b.resize(x, ir.I32)
		}
		args, format = append(args, x), format+" %"+pick(b.dice, "", "", "5", "-4", "08")+length+pick(b.dice, "d", "u", "x")
	}
	printf := b.module.Declare("printf", ir.SPIRFunc, ir.I32, ir.Pointer(ir.SpaceConstant))
	printf.Variadic = true
	b.Call(printf, slices.Insert(args, 0, b.text("format", b.fn.Name+format+"\n"))...)
}

// printable returns a string, a character or floats, and a conversion for that.
func (b *body) printable(effort int) (x *ir.Value, conversion string) {
	b.note(fPrintfText)
	floats := slices.DeleteFunc(b.floatTypes(), func(t *ir.Type) bool { return t.Bits == 16 })
	switch {
	case len(floats) > 0 && b.percent(60):
		t := pick(b.dice, floats...)
		conversion = pick(b.dice, "", ".2", "+9.3")
		if b.features.hasAny(anyVector) && b.percent(40) {
			t = b.vectorOf(t)
			conversion += "v" + laneSuffix(t) + map[int]string{32: "hl", 64: "l"}[t.Elem.Bits]
		}
		return b.argument(t, effort), conversion + pick(b.dice, "f", "e", "g")
	case b.percent(60):
		return b.text("word", pick(b.dice, "a", "left", "100%", "two words")), pick(b.dice, "s", "6s", ".2s")
	}
	return b.Binary(ir.OpAdd, b.below(b.argument(ir.I32, effort), 16), i32('a')), "c"
}

// text returns the address of a new string.
func (b *body) text(name, content string) *ir.Value {
	text := []byte(content + "\x00")
	chars := make([]*ir.Value, len(text))
	for i, char := range text {
		chars[i] = ir.ConstInt(ir.I8, uint64(char))
	}
	array := ir.Array(len(text), ir.I8)
	global := b.newGlobal(name, ir.SpaceConstant, array, ir.ConstAggregate(array, chars...))
	global.Constant = true
	return global.Addr()
}
