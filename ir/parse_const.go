package ir

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

func (p *parser) parseTypedConstant() *Value { return p.parseConstant(p.parseType()) }

func (p *parser) parseConstant(t *Type) *Value {
	p.spend(1)
	p.enter()
	pos, v := p.tok.pos, p.parseAnyConstant(t)
	p.leave()
	if !v.Type.Equal(t) {
		p.failAt(pos, "expected a constant of type %s, found one of type %s", t, v.Type)
	}
	return v
}

func (p *parser) parseAnyConstant(t *Type) *Value {
	tok := p.tok
	switch {
	case tok.kind == tokenGlobal && t.Kind == KindPointer:
		s := p.symbol(p.next())
		if s.addressAt == 0 && !p.inMetadata {
			s.addressAt = tok.pos
		}
		return &Value{Op: OpGlobal, Type: t, Global: s.global}
	case p.accept("zeroinitializer") || t.Kind == KindPointer && p.accept("null"):
		return Zero(t)
	case p.accept("undef"):
		return Undef(t)
	case p.accept("poison"):
		return Poison(t)
	case p.accept("true"):
		return ConstInt(I1, 1)
	case p.accept("false"):
		return ConstInt(I1, 0)
	case tok.kind == tokenPunct || p.is("c") || p.is("splat"):
		return p.parseAggregate(t)
	}
	var v *Value
	switch t.Kind {
	case KindInt:
		v = parseInt(t, tok.text)
	case KindFloat:
		v = parseFloat(t, tok.text)
	}
	if v == nil {
		return p.parseConstantExpr(t)
	}
	p.next()
	return v
}

// parseInt keeps the low bits of a number that is too large, as LLVM does. It returns nil for other text.
func parseInt(t *Type, text string) *Value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && t.Bits <= 64 && text[0] != '+' {
		return ConstInt(t, uint64(n))
	}
	digits, base := text, 10
	if strings.HasPrefix(text, "u0x") || strings.HasPrefix(text, "s0x") {
		digits, base = text[3:], 16
	}
	if len(digits) > maxIntBits || strings.HasPrefix(digits, "+") {
		return nil
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return nil
	}
	if text[0] == 's' { // its highest set bit is the sign
		if n.Sign() != 0 {
			n.Sub(n, powerOfTwo(n.BitLen()))
		}
	}
	n.Mod(n, powerOfTwo(t.Bits))
	v := ConstInt(t, new(big.Int).Mod(n, powerOfTwo(64)).Uint64())
	if t.Bits > 64 {
		v.Wide = n
	}
	return v
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

func (p *parser) parseAggregate(t *Type) *Value {
	pos := p.tok.pos
	var members []*Value
	switch {
	case t.Kind == KindArray && t.Elem.Equal(I8) && p.accept("c"):
		members = p.byteConstants(p.str())
	case t.Kind == KindVector && p.accept("splat"):
		p.spend(t.Len)
		p.expect("(")
		members = slices.Repeat([]*Value{p.parseMember(t, 0)}, t.Len)
		p.expect(")")
	case t.Kind == KindArray && p.accept("["):
		members = p.parseMembers(t, "]")
	case t.Kind == KindVector && p.accept("<"):
		members = p.parseMembers(t, ">")
	case t.Kind == KindStruct && !t.Packed && p.accept("{"):
		members = p.parseMembers(t, "}")
	case t.Kind == KindStruct && t.Packed && p.accept("<"):
		p.expect("{")
		members = p.parseMembers(t, "}")
		p.expect(">")
	default:
		p.expected("a value of type " + t.String())
	}
	if len(members) != t.NumMembers() {
		p.failAt(pos, "%s has %d members, but this constant has %d", t, t.NumMembers(), len(members))
	}
	return ConstAggregate(t, members...)
}

func (p *parser) parseMembers(t *Type, closer string) []*Value {
	var members []*Value
	for p.more(len(members), closer) {
		members = append(members, p.parseMember(t, len(members)))
	}
	return members
}

func (p *parser) parseMember(t *Type, i int) *Value {
	pos, member := p.tok.pos, p.parseTypedConstant()
	if want := t.Member(i); want != nil && !want.Equal(member.Type) {
		p.failAt(pos, "member %d of %s has type %s, not %s", i, t, want, member.Type)
	}
	return member
}

func (p *parser) byteConstants(text string) []*Value {
	p.spend(len(text) / 16) // shared constants cost a pointer each
	members := make([]*Value, len(text))
	for i, c := range []byte(text) {
		if p.bytes[c] == nil {
			p.bytes[c] = ConstInt(I8, uint64(c))
		}
		members[i] = p.bytes[c]
	}
	return members
}

func (p *parser) parseConstantExpr(t *Type) *Value {
	pos, op := p.tok.pos, instructionOps[p.tok.text]
	if unsupportedConstants[p.tok.text] {
		p.unsupportedAt(pos, "%s constants", p.tok.text)
	}
	if op != OpGEP && (op.row().Operands == 0 || op == OpLoad || op == OpStore || op.IsAtomic()) {
		p.expected("a value of type " + t.String())
	}
	p.next()
	v := &Value{Op: op}
	p.parseModifiers(v)
	if p.is("inrange") {
		p.unsupportedAt(p.tok.pos, "inrange")
	}
	p.expect("(")
	p.parseOperands(v, p.parseTypedConstant)
	p.expect(")")
	p.inferType(v, pos)
	if op == OpBitcast && v.Type.Equal(v.Args[0].Type) { // between typed pointers
		return v.Args[0]
	}
	p.oldConstants = p.oldConstants || !op.row().Constant
	return v
}

// expandOldConstants turns the constant expressions that LLVM has dropped into instructions.
func (m *Module) expandOldConstants() {
	for _, v := range slices.Collect(m.Instructions()) {
		for i, arg := range v.Args {
			place := v
			if v.Op == OpPhi {
				if first := slices.Index(v.Blocks, v.Blocks[i]); first < i {
					v.Args[i] = v.Args[first] // edges from one block bring one value
					continue
				}
				place = v.Blocks[i].Terminator()
			}
			if arg.IsConst() {
				v.Args[i] = expandConstant(Before(place), arg)
			}
		}
	}
}

func expandConstant(b Builder, v *Value) *Value {
	old := v.Op > OpParam && !v.Op.row().Constant
	args := make([]*Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = expandConstant(b, arg)
		old = old || args[i] != arg
	}
	if !old {
		return v
	}
	if v.Op != OpConstAggregate {
		copied := *v
		copied.Args = args
		return b.Add(&copied)
	}
	result := Poison(v.Type)
	for i, member := range args {
		if v.Type.Kind == KindVector {
			result = b.InsertElement(result, member, ConstInt(I32, uint64(i)))
		} else {
			result = b.InsertValue(result, member, i)
		}
	}
	return result
}
