package ir

// parseInstruction reads what follows "%name =". A call that is to be dropped has no Callee.
func (p *parser) parseInstruction() *Value {
	p.spend(1)
	v := &Value{Type: Void}
	if p.accept("tail") {
		v.Flags = Tail
	} else {
		p.accept("notail")
	}
	pos := p.tok.pos
	if v.Op = instructionOps[p.tok.text]; v.Op == OpInvalid {
		if unsupportedInstructions[p.tok.text] {
			p.unsupportedAt(pos, "the %s instruction", p.tok.text)
		}
		p.expected("an instruction")
	}
	if v.Flags == Tail && v.Op != OpCall {
		p.expected(`"call"`)
	}
	p.next()
	if v.Op == OpLoad && p.accept("atomic") {
		v.Op = OpAtomicLoad
	} else if v.Op == OpStore && p.accept("atomic") {
		v.Op = OpAtomicStore
	}
	if !v.Op.IsAtomic() {
		p.parseModifiers(v)
	}
	switch {
	case v.Op.IsAtomic():
		p.parseAtomic(v, pos)
	case v.Op == OpCall:
		p.parseCall(v)
	case v.Op == OpPhi:
		p.parsePhi(v)
	case v.Op == OpAlloca || v.Op == OpLoad || v.Op == OpStore:
		p.parseMemory(v)
	case v.Op.IsTerminator():
		p.parseTerminator(v)
	case v.Op.IsBinary() || v.Op == OpICmp || v.Op == OpFCmp:
		x := p.parseTypedValue()
		p.expect(",")
		v.Args = []*Value{x, p.parseValue(x.Type)}
		p.inferType(v, pos)
	default:
		p.parseOperands(v, p.parseTypedValue)
		p.inferType(v, pos)
	}
	for p.accept(",") {
		v.Metadata = p.parseAttachment(v.Metadata)
	}
	return v
}

// parseModifiers reads the flags and the condition after an opcode.
func (p *parser) parseModifiers(v *Value) {
	for allowed, found := v.Op.row().allowedFlags, true; found && allowed != 0; {
		found = false
		for _, f := range flagWords {
			if allowed&f.flag != 0 && p.accept(f.word) {
				v.Flags, found = v.Flags|f.flag, true
			}
		}
	}
	if v.Op == OpICmp || v.Op == OpFCmp {
		if v.Pred = Pred(p.tok.text); !validPred(v) {
			p.expected("a condition of " + v.Op.String())
		}
		p.next()
	}
}

func validPred(v *Value) bool {
	if v.Op == OpICmp {
		return intPreds[string(v.Pred)]
	}
	return floatPreds[string(v.Pred)]
}

// moreOperands accepts a comma, unless it leads to metadata.
func (p *parser) moreOperands() bool {
	return p.is(",") && p.peek().kind != tokenMetadata && p.accept(",")
}

// parseOperands reads operands that each have their type written, as in any constant expression.
func (p *parser) parseOperands(v *Value, operand func() *Value) {
	if v.Op == OpGEP {
		v.Elem = p.parseType()
		p.expect(",")
		for more := true; more; more = p.moreOperands() {
			v.Args = append(v.Args, operand())
		}
		return
	}
	v.Args = make([]*Value, v.Op.row().Operands)
	for i := range v.Args {
		if i > 0 {
			p.expect(",")
		}
		v.Args[i] = operand()
	}
	if v.Op.IsCast() {
		p.expect("to")
		v.Type = p.parseType()
	}
	if v.Op == OpExtractValue || v.Op == OpInsertValue {
		p.expect(",")
		for more := true; more; more = p.moreOperands() {
			v.Indices = append(v.Indices, p.count("an index", maxTypeMembers))
		}
	}
}

func (p *parser) inferType(v *Value, pos int) {
	if v.Type = resultType(v); v.Type == nil {
		p.failAt(pos, "%s cannot take these operands or indices", v.Op)
	}
}

// resultType returns the type that v's operands give it, or nil if they give it none. Where an
// instruction states its type, that is v.Type.
func resultType(v *Value) *Type {
	switch v.Op {
	case OpICmp, OpFCmp:
		return shapedLike(v.Args[0].Type, I1)
	case OpSelect, OpAtomicRMW:
		return v.Args[1].Type
	case OpCmpXchg:
		return Struct(v.Args[1].Type, I1)
	case OpExtractValue:
		return aggregateMember(v.Args[0].Type, v.Indices)
	case OpExtractElement, OpShuffleVector:
		switch t := v.Args[0].Type; {
		case t.Kind != KindVector:
			return nil
		case v.Op == OpExtractElement:
			return t.Elem
		case v.Args[2].Type.Kind != KindVector:
			return nil
		default:
			return Vector(v.Args[2].Type.Len, t.Elem)
		}
	case OpGEP:
		t := v.Args[0].Type
		for _, index := range v.Args[1:] {
			if t.Kind == KindPointer {
				t = shapedLike(index.Type, t)
			}
		}
		return t
	case OpFNeg, OpFreeze, OpInsertValue, OpInsertElement:
		return v.Args[0].Type
	case OpStore, OpAtomicStore, OpFence, OpBr, OpCondBr, OpSwitch, OpRet, OpUnreachable:
		return Void
	}
	if v.Op.IsBinary() {
		return v.Args[0].Type
	}
	return v.Type
}

// shapedLike returns scalar, or a vector of it if shape is a vector.
func shapedLike(shape, scalar *Type) *Type {
	if shape.Kind == KindVector {
		return Vector(shape.Len, scalar)
	}
	return scalar
}

// aggregateMember is Member for extractvalue and insertvalue, which need an index and never enter a vector.
func aggregateMember(t *Type, path []int) *Type {
	if len(path) == 0 {
		return nil
	}
	if parent := t.Member(path[:len(path)-1]...); parent == nil || !parent.IsAggregate() {
		return nil
	}
	return t.Member(path...)
}

func (p *parser) parsePhi(v *Value) {
	v.Type = p.parseType()
	for more := p.is("["); more; more = p.moreOperands() {
		p.expect("[")
		value := p.parseValue(v.Type)
		p.expect(",")
		v.AddIncoming(value, p.parseBlockName())
		p.expect("]")
	}
}

func (p *parser) parseMemory(v *Value) {
	if p.is("inalloca") || p.is("swifterror") {
		p.unsupportedAt(p.tok.pos, "%s %s", p.tok.text, v.Op)
	}
	switch v.Op {
	case OpAlloca:
		v.Type, v.Elem = Pointer(SpacePrivate), p.parseType()
	case OpLoad:
		v.Type = p.parseType()
		p.expect(",")
		fallthrough
	default:
		p.parseOperands(v, p.parseTypedValue)
	}
	for p.moreOperands() {
		switch {
		case v.Op == OpAlloca && p.is("addrspace"):
			v.Type = Pointer(p.parseAddressSpace())
		case v.Op == OpAlloca && !p.is("align") && v.Args == nil:
			v.Args = []*Value{p.parseTypedValue()}
		default:
			v.Align = p.parseAlign()
		}
	}
}

func (p *parser) parseTerminator(v *Value) {
	switch {
	case v.Op == OpRet:
		if t, _ := p.parseResultType(); t.Kind != KindVoid {
			v.Args = []*Value{p.parseValue(t)}
		}
	case v.Op == OpBr && p.is("label"):
		v.Blocks = []*Block{p.parseLabel()}
	case v.Op == OpBr:
		v.Op, v.Args = OpCondBr, []*Value{p.parseTypedValue()}
		for range 2 {
			p.expect(",")
			v.Blocks = append(v.Blocks, p.parseLabel())
		}
	case v.Op == OpSwitch:
		p.parseEdge(v, p.parseTypedValue())
		for p.expect("["); !p.accept("]"); {
			p.parseEdge(v, p.parseTypedConstant())
		}
	}
}

func (p *parser) parseEdge(v, value *Value) {
	p.expect(",")
	v.Args, v.Blocks = append(v.Args, value), append(v.Blocks, p.parseLabel())
}

func (p *parser) parseCall(v *Value) {
	site := &CallSite{}
	p.parseCallConv()
	p.parseAttrs(onResult, &site.Result)
	p.parseAddressSpace()
	v.Type, _ = p.parseResultType()
	switch {
	case p.is("asm"):
		p.unsupportedAt(p.tok.pos, "inline assembly")
	case p.tok.kind == tokenLocal || p.is("null") || p.is("undef") || instructionOps[p.tok.text].IsCast():
		p.unsupportedAt(p.tok.pos, "indirect calls")
	}
	s := p.symbol(p.expectKind(tokenGlobal, "a function"))
	if isHint(s.name) && v.Type.Kind == KindVoid {
		p.droppedScopeMarkings = p.droppedScopeMarkings || s.name == noAliasScopeDecl
		p.parenthesised()
		p.parseAttrs(onFunc, &site.Func)
		if !s.defined && s.addressAt == 0 {
			delete(p.symbols, s.name)
		}
		return
	}
	if v.Callee = s.fn; s.firstCall == nil {
		s.firstCall = v
	}
	p.parseArguments(v, site)
	groups := len(p.groupUses)
	p.parseAttrs(onFunc, &site.Func)
	if p.is("[") {
		p.unsupportedAt(p.tok.pos, "operand bundles")
	}
	if len(site.Result)+len(site.Args)+len(site.Func) > 0 || len(p.groupUses) > groups {
		v.Site = site
	}
}

func (p *parser) parseArguments(v *Value, site *CallSite) {
	for p.expect("("); p.more(len(v.Args), ")"); {
		t := p.parseType()
		var attrs Attrs
		if p.parseAttrs(onParam, &attrs); len(attrs) > 0 {
			site.Args = append(site.Args, make([]Attrs, len(v.Args)-len(site.Args))...)
			site.Args = append(site.Args, attrs)
		}
		v.Args = append(v.Args, p.parseValue(t))
	}
}
