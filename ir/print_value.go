package ir

import (
	"math/big"
	"slices"
	"strconv"
)

// nameLocals gives each of f's values and blocks a name of its own. The first to want a name gets it.
func (p *printer) nameLocals(f *Func) {
	const longestName = 1000 // LLVM refuses more than 1024 bytes
	p.valueNames, p.blockNames = make([]string, f.numValues), make([]string, f.numBlocks)
	taken, number := make(nameSet, f.numValues), 0
	var clashes []*string
	claim := func(names []string, id int, name string) {
		if id < 0 || id >= len(names) {
			return
		}
		if name == "" || len(name) > longestName {
			names[id] = strconv.Itoa(number)
			number++
		} else if _, clash := taken[name]; clash {
			names[id], clashes = name, append(clashes, &names[id])
		} else {
			names[id], taken[name] = quoteName(name), 0
		}
	}
	for _, param := range f.Params {
		claim(p.valueNames, param.ID, param.Name)
	}
	for _, b := range f.Blocks {
		claim(p.blockNames, b.ID, b.Name)
		for _, v := range b.Values {
			if v != nil && v.hasResult() {
				claim(p.valueNames, v.ID, v.Name)
			}
		}
	}
	for _, name := range clashes {
		*name = quoteName(taken.fresh(*name))
	}
}

func (v *Value) hasResult() bool { return v.Type != nil && v.Type.Kind != KindVoid }

// local writes a value's or a block's name; its own is the last resort for one that is out of place.
func (p *printer) local(names []string, id int, own string) {
	switch {
	case id >= 0 && id < len(names) && names[id] != "":
		p.write("%", names[id])
	case own != "":
		p.write("%", quoteName(own))
	default:
		p.write("%<unnamed>")
	}
}

func (p *printer) block(b *Block) { p.local(p.blockNames, b.ID, b.Name) }

func (p *printer) label(b *Block) {
	p.write("label ")
	p.block(b)
}

func (p *printer) typed(v *Value) {
	p.write(p.typeName(v.Type), " ")
	p.value(v)
}

func (p *printer) typedList(values []*Value) {
	for i, v := range values {
		p.comma(i)
		p.typed(v)
	}
}

func (p *printer) value(v *Value) {
	switch {
	case !v.IsConst():
		p.local(p.valueNames, v.ID, v.Name)
	case v.Op == OpConstInt:
		p.integer(v)
	case v.Op == OpConstFloat:
		p.out = appendFloat(p.out, v)
	case v.Op == OpConstAggregate:
		p.aggregate(v)
	case v.Op == OpZero && v.Type.Kind == KindPointer && v.Type.Name == "":
		p.write("null")
	case v.Op == OpGlobal:
		p.write("@", quoteName(v.Global.Name))
	case v.Op < OpGlobal:
		p.write(v.Op.String())
	default:
		p.opcode(v)
		p.write("(")
		p.operands(v)
		p.write(")")
	}
}

func (p *printer) integer(v *Value) {
	switch bits := v.Type.Bits; {
	case bits == 1:
		p.out = strconv.AppendBool(p.out, v.Bits != 0)
	case v.Wide == nil:
		p.out = strconv.AppendInt(p.out, v.SignedInt(), 10)
	case v.Wide.Bit(bits-1) == 1:
		p.out = new(big.Int).Sub(v.Wide, powerOfTwo(bits)).Append(p.out, 10)
	default:
		p.out = v.Wide.Append(p.out, 10)
	}
}

func (p *printer) aggregate(v *Value) {
	opener, closer := "{ ", " }"
	switch t := v.Type; {
	case len(v.Args) == 0:
		p.write("zeroinitializer")
		return
	case t.Kind == KindArray && t.Elem.Equal(I8) && isText(v.Args):
		text := make([]byte, len(v.Args))
		for i, c := range v.Args {
			text[i] = byte(c.Bits)
		}
		p.write("c", quoteString(string(text)))
		return
	case t.Kind == KindArray:
		opener, closer = "[", "]"
	case t.Kind == KindVector:
		opener, closer = "<", ">"
	case t.Packed:
		opener, closer = "<{ ", " }>"
	}
	p.write(opener)
	p.typedList(v.Args)
	p.write(closer)
}

// isText reports whether bytes read better as a string than as numbers.
func isText(bytes []*Value) bool {
	const mostAsNumbers = 8
	return len(bytes) > mostAsNumbers && !slices.ContainsFunc(bytes, func(c *Value) bool { return c.Op != OpConstInt })
}

// opcode writes the keyword, the flags and the condition, and a space.
func (p *printer) opcode(v *Value) {
	if v.Flags&Tail != 0 {
		p.write("tail ")
	}
	p.word(v.Op.String())
	for i, flags := 0, v.Flags; flags != 0 && i < len(flagWords); i++ {
		if f := flagWords[i]; flags&f.flag == f.flag {
			p.word(f.word)
			flags &^= f.flag
		}
	}
	if v.Op == OpICmp || v.Op == OpFCmp {
		p.word(string(v.Pred))
	}
}

// operands writes each operand with its type, and what goes before and after them.
func (p *printer) operands(v *Value) {
	switch v.Op {
	case OpGEP:
		p.write(p.typeName(v.Elem), ", ")
	case OpLoad:
		p.write(p.typeName(v.Type), ", ")
	}
	p.typedList(v.Args)
	switch {
	case v.Op.IsCast():
		p.write(" to ", p.typeName(v.Type))
	case v.Op == OpLoad || v.Op == OpStore:
		p.align(v.Align)
	case v.Op == OpExtractValue || v.Op == OpInsertValue:
		for _, i := range v.Indices {
			p.write(", ")
			p.int(i)
		}
	}
}

func (p *printer) instruction(v *Value) {
	if v.hasResult() {
		p.value(v)
		p.write(" = ")
	}
	if v.Atomic == nil {
		p.opcode(v)
	}
	switch {
	case v.Atomic != nil:
		p.atomic(v)
	case v.Op.IsBinary() || v.Op == OpICmp || v.Op == OpFCmp:
		p.typed(v.Args[0])
		p.write(", ")
		p.value(v.Args[1])
	case v.Op == OpPhi:
		p.phi(v)
	case v.Op == OpCall:
		p.call(v)
	case v.Op == OpAlloca:
		p.alloca(v)
	case v.Op.IsTerminator():
		p.terminator(v)
	default:
		p.operands(v)
	}
	if p.module != nil {
		p.attachments(", ", v.Metadata)
	}
}

func (p *printer) phi(v *Value) {
	p.typ(v.Type)
	for i, arg := range v.Args {
		if i > 0 {
			p.write(",")
		}
		p.write(" [ ")
		p.value(arg)
		p.write(", ")
		p.block(v.Blocks[i])
		p.write(" ]")
	}
}

func (p *printer) alloca(v *Value) {
	p.typ(v.Elem)
	if len(v.Args) > 0 {
		p.write(", ")
		p.typed(v.Args[0])
	}
	p.align(v.Align)
	if v.Type.Space != SpacePrivate {
		p.write(", addrspace(", strconv.Itoa(v.Type.Space), ")")
	}
}

func (p *printer) call(v *Value) {
	callee, site := v.Callee, v.site()
	if callee.CallConv == SPIRKernel {
		p.word(SPIRFunc) // as llvm-spirv writes it: LLVM lets no call have a kernel's convention
	} else {
		p.word(callee.CallConv)
	}
	p.word(p.attrText(site.Result))
	p.typ(v.Type)
	if callee.Variadic {
		p.write(" (")
		for i, param := range callee.Params {
			p.comma(i)
			p.typ(param.Type)
		}
		p.closeParams(callee)
	}
	p.write(" @", quoteName(callee.Name), "(")
	for i, arg := range v.Args {
		p.comma(i)
		p.typeAndAttrs(arg.Type, site.arg(i))
		p.write(" ")
		p.value(arg)
	}
	p.write(")")
	if p.module != nil {
		p.funcAttrs(site.Func)
	}
}

// site returns a call's attributes, even if it has none.
func (v *Value) site() CallSite {
	if v.Site == nil {
		return CallSite{}
	}
	return *v.Site
}

func (s CallSite) arg(i int) Attrs {
	if i < len(s.Args) {
		return s.Args[i]
	}
	return nil
}

func (p *printer) terminator(v *Value) {
	switch {
	case v.Op == OpUnreachable:
		p.out = p.out[:len(p.out)-1] // the space after the opcode
	case v.Op == OpRet && len(v.Args) == 0:
		p.write("void")
	case v.Op == OpSwitch:
		for i, arg := range v.Args {
			p.typed(arg)
			p.write(", ")
			p.label(v.Blocks[i])
			if i == 0 {
				p.write(" [")
			}
			p.write("\n  ")
			if i < len(v.Args)-1 {
				p.write("  ")
			}
		}
		p.write("]")
	default:
		p.typedList(v.Args)
		for i, b := range v.Blocks {
			p.comma(len(v.Args) + i)
			p.label(b)
		}
	}
}
