package ir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Verify returns the first reason it finds why m is not valid LLVM IR, or nil. It checks types,
// dominance, phi edges, calls, attributes, the common intrinsics and the metadata whose form depends
// on its instruction. It does not look inside string attributes or other metadata, such as !tbaa.
// A value in a register may have at most 2^16 members in all.
//
// It copes with whatever a faulty rewrite leaves behind, such as nil operands and uses of removed
// instructions, blocks and symbols.
func Verify(m *Module) error {
	c := &verifier{symbols: make(map[string]any, len(m.Funcs)+len(m.Globals))}
	if slices.Contains(m.Globals, nil) || slices.Contains(m.Funcs, nil) {
		return errors.New("the module lists a nil global or function")
	}
	for _, g := range m.Globals {
		if err := c.addSymbol(g.Name, g); err != nil {
			return err
		}
	}
	for _, f := range m.Funcs {
		if err := c.addSymbol(f.Name, f); err != nil {
			return err
		}
		if err := checkSignature(f); err != nil {
			return inSymbol(f.Name, err)
		}
	}
	for _, g := range m.Globals {
		if err := c.checkGlobal(g); err != nil {
			return inSymbol(g.Name, err)
		}
	}
	for _, f := range m.Funcs {
		if err := c.checkBody(f); err != nil {
			return inSymbol(f.Name, err)
		}
	}
	return checkNamedMetadata(m.Metadata)
}

type verifier struct {
	symbols map[string]any // each *Global and *Func

	// The function being checked.
	fn     *Func
	values []*Value // by ID
	places []int    // each instruction's index in its block, by ID
	blocks []*Block // by ID
	dom    *DomTree
}

func inSymbol(name string, err error) error { return fmt.Errorf("in @%s: %w", quoteName(name), err) }

func (c *verifier) addSymbol(name string, symbol any) error {
	if name == "" || strings.Contains(name, "\x00") {
		return errors.New("a global or function has an empty name, or a zero byte in its name")
	}
	if c.symbols[name] != nil {
		return fmt.Errorf("@%s is defined twice", quoteName(name))
	}
	c.symbols[name] = symbol
	return nil
}

func validAlign(align int) bool { return align >= 0 && align <= maxAlign && align&(align-1) == 0 }

// checkType accepts the types that memory can hold, up to a number of members.
func checkType(t *Type, members int) error {
	switch {
	case t == nil:
		return errors.New("a type is missing")
	case t.Depth() > maxDepth:
		return fmt.Errorf("a type is nested deeper than %d levels", maxDepth)
	case t.layout.members > members:
		return fmt.Errorf("a type has more than %d members in all", members)
	case !t.layout.valid:
		return fmt.Errorf("%s is not the type of a value", t)
	}
	return nil
}

// linkageRanks gives the keywords of a linkage their order. A symbol has at most one of each rank.
var linkageRanks = map[string]int{
	"dso_local": 2, "dso_preemptable": 2, "default": 3, "hidden": 3, "protected": 3, "dllimport": 4, "dllexport": 4,
	"unnamed_addr": 5, "local_unnamed_addr": 5, "externally_initialized": 6,
}

func checkLinkage(linkage string, isFunc, defined bool) error {
	last, isLocal := 0, false
	for word := range strings.FieldsSeq(linkage) {
		rank := max(linkageRanks[word], 1)
		isLocal = isLocal || word == "private" || word == "internal"
		switch {
		case !linkageWords[word] || rank <= last,
			isFunc && (rank > 4 || word == "common" || word == "appending"),
			isLocal && (word == "hidden" || word == "protected" || rank == 4):
			return fmt.Errorf("%q is not a valid linkage", linkage)
		case rank == 1 && defined == (word == "extern_weak" || word == "external") && (!isFunc || word != "external"):
			return fmt.Errorf("the linkage %s does not suit a %s", word, map[bool]string{true: "definition", false: "declaration"}[defined])
		}
		last = rank
	}
	return nil
}

func (c *verifier) checkGlobal(g *Global) error {
	if err := cmp.Or(checkType(g.Type, maxTypeMembers), checkLinkage(g.Linkage, false, g.Init != nil), checkAttachments(g.Metadata)); err != nil {
		return err
	}
	switch {
	case !validAlign(g.Align):
		return fmt.Errorf("the alignment %d is not a power of two", g.Align)
	case g.Space < 0 || g.Space > maxAddressSpace:
		return fmt.Errorf("there is no address space %d", g.Space)
	case g.Init == nil:
		return nil
	case !g.Type.Equal(g.Init.Type):
		return fmt.Errorf("the initialiser does not have type %s", g.Type)
	}
	return c.checkConstant(g.Init, 0)
}

func checkSignature(f *Func) error {
	if f.Result == nil || f.Result.Kind != KindVoid {
		if err := checkType(f.Result, maxValueMembers); err != nil {
			return err
		}
	}
	for i, param := range f.Params {
		if param == nil || param.Op != OpParam || param.Block != nil {
			return fmt.Errorf("parameter %d is not a parameter", i)
		}
		if err := checkType(param.Type, maxValueMembers); err != nil {
			return fmt.Errorf("parameter %d: %w", i, err)
		}
		if err := checkParamAttrs(param.Attrs, i, param.Type, f); err != nil {
			return fmt.Errorf("parameter %d: %w", i, err)
		}
	}
	switch {
	case f.CallConv != "" && !callConvs[f.CallConv]:
		return fmt.Errorf("unknown calling convention %q", f.CallConv)
	case f.CallConv == SPIRKernel && (f.Result.Kind != KindVoid || f.Variadic):
		return errors.New("a kernel returns void and is not variadic")
	case f.Attrs.Has("optnone") && !f.Attrs.Has("noinline"):
		return errors.New("optnone needs noinline")
	case f.Attrs.Has("builtin"):
		return errors.New("only a call can have the attribute builtin")
	}
	return cmp.Or(checkLinkage(f.Linkage, true, !f.IsDeclaration()), checkAttrs(f.ResultAttrs, onResult, f.Result),
		checkAttrs(f.Attrs, onFunc, nil), checkIntrinsic(f), checkAttachments(f.Metadata))
}

func (c *verifier) checkBody(f *Func) error {
	if f.IsDeclaration() {
		return nil
	}
	if err := c.index(f); err != nil {
		return err
	}
	for v := range f.Instructions() {
		if err := c.checkReferences(v); err != nil {
			return fmt.Errorf("%s in block %s: %w", describe(v), describeBlock(v.Block), err)
		}
	}
	preds := f.Predecessors()
	if len(preds[f.Blocks[0].ID]) > 0 {
		return errors.New("the entry block is the target of a branch")
	}
	c.dom = Dominators(f)
	for v := range f.Instructions() {
		err := cmp.Or(checkOperation(v), c.checkDominance(v))
		if err == nil && v.Op == OpPhi {
			err = c.checkPhi(v, preds[v.Block.ID])
		}
		if err == nil && len(v.Metadata) > 0 {
			err = checkInstructionMetadata(v)
		}
		if err != nil {
			return fmt.Errorf("%w: %.300s", err, v)
		}
	}
	return nil
}

// describe names an instruction that is not sound enough to print.
func describe(v *Value) string {
	if v.Name == "" {
		return v.Op.String()
	}
	return v.Op.String() + " %" + quoteName(v.Name)
}

func describeBlock(b *Block) string {
	if b.Name == "" {
		return fmt.Sprintf("number %d", slices.Index(b.Func.Blocks, b))
	}
	return "%" + quoteName(b.Name)
}

// index records what belongs to f, and checks that each block is phis, other instructions and a terminator.
func (c *verifier) index(f *Func) error {
	c.fn, c.blocks = f, make([]*Block, f.numBlocks)
	c.values, c.places = make([]*Value, f.numValues), make([]int, f.numValues)
	add := func(v *Value, b *Block, place int) bool {
		if v == nil || v.Block != b || v.ID < 0 || v.ID >= len(c.values) || c.values[v.ID] != nil {
			return false
		}
		c.values[v.ID], c.places[v.ID] = v, place
		return !strings.Contains(v.Name, "\x00")
	}
	for i, param := range f.Params {
		if !add(param, nil, i) {
			return fmt.Errorf("parameter %d is repeated or belongs to another function", i)
		}
	}
	for n, b := range f.Blocks {
		if b == nil || b.Func != f || b.ID < 0 || b.ID >= len(c.blocks) || c.blocks[b.ID] != nil {
			return fmt.Errorf("block number %d is repeated or belongs to another function", n)
		}
		c.blocks[b.ID] = b
		for i, v := range b.Values {
			switch {
			case !add(v, b, i):
				return fmt.Errorf("instruction %d of block %s is repeated or belongs to another block", i, describeBlock(b))
			case v.Op.IsTerminator() && i < len(b.Values)-1:
				return fmt.Errorf("block %s goes on after its %s", describeBlock(b), v.Op)
			case v.Op == OpPhi && i > 0 && b.Values[i-1].Op != OpPhi:
				return fmt.Errorf("%s is not at the start of block %s", describe(v), describeBlock(b))
			}
		}
		if b.Terminator() == nil {
			return fmt.Errorf("block %s has no terminator", describeBlock(b))
		}
	}
	return nil
}

// wellShaped reports whether an instruction or constant expression has all the parts that its Op needs.
func wellShaped(v *Value) bool {
	if v.Op.row().Name == "" || v.Type == nil || v.Op.IsAtomic() != (v.Atomic != nil) || slices.Contains(v.Blocks, nil) ||
		slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg == nil || arg.Type == nil }) {
		return false
	}
	args, blocks := len(v.Args), len(v.Blocks)
	switch v.Op {
	case OpPhi:
		return args == blocks
	case OpSwitch:
		return args == blocks && args > 0
	case OpBr:
		return args == 0 && blocks == 1
	case OpCondBr:
		return args == 1 && blocks == 2
	case OpRet:
		return args <= 1 && blocks == 0
	case OpCall:
		return v.Callee != nil && blocks == 0
	case OpAlloca:
		return v.Elem != nil && args <= 1 && blocks == 0
	case OpGEP:
		return v.Elem != nil && args > 0 && blocks == 0
	}
	return args == v.Op.row().Operands && blocks == 0
}

var errMisshapen = errors.New("an operand, a target or a type is missing or surplus")

// checkReferences checks that all that v refers to exists and has a valid type.
func (c *verifier) checkReferences(v *Value) error {
	if !wellShaped(v) {
		return errMisshapen
	}
	if v.Type.Kind != KindVoid || v.Op != OpCall && v.Op != OpStore && v.Op != OpAtomicStore && v.Op != OpFence && !v.Op.IsTerminator() {
		if err := checkType(v.Type, maxValueMembers); err != nil {
			return err
		}
	}
	for i, arg := range v.Args {
		err := checkType(arg.Type, maxValueMembers)
		if err == nil && arg.IsConst() {
			err = c.checkConstant(arg, 0)
		} else if err == nil && (arg.ID < 0 || arg.ID >= len(c.values) || c.values[arg.ID] != arg) {
			err = fmt.Errorf("%s is not in the function", describe(arg))
		}
		if err != nil {
			return fmt.Errorf("operand %d: %w", i, err)
		}
	}
	for _, b := range v.Blocks {
		if b.ID < 0 || b.ID >= len(c.blocks) || c.blocks[b.ID] != b {
			return fmt.Errorf("block %q is not in the function", b.Name)
		}
	}
	if v.Op == OpCall && c.symbols[v.Callee.Name] != v.Callee {
		return fmt.Errorf("@%s is not in the module", quoteName(v.Callee.Name))
	}
	return nil
}

func (c *verifier) checkConstant(v *Value, depth int) error {
	if depth >= maxDepth {
		return fmt.Errorf("a constant is nested deeper than %d levels", maxDepth)
	}
	if v == nil || !v.IsConst() {
		return errors.New("a part of a constant is missing or is not constant")
	}
	if err := checkType(v.Type, maxTypeMembers); err != nil {
		return err
	}
	for _, arg := range v.Args {
		if err := c.checkConstant(arg, depth+1); err != nil {
			return err
		}
	}
	t, ok := v.Type, true
	switch v.Op {
	case OpConstInt:
		ok = t.Kind == KindInt && (v.Wide != nil) == (t.Bits > 64) && v.Bits>>t.Bits == 0 &&
			(v.Wide == nil || v.Wide.Sign() >= 0 && v.Wide.BitLen() <= t.Bits)
	case OpConstFloat:
		ok = t.Kind == KindFloat && v.Bits>>t.Bits == 0
	case OpConstAggregate:
		ok = (t.IsAggregate() || t.Kind == KindVector) && len(v.Args) == t.NumMembers()
		for i := 0; ok && i < len(v.Args); i++ {
			ok = v.Args[i].Type.Equal(t.Member(i))
		}
	case OpZero:
		ok = t.Kind != KindInt && t.Kind != KindFloat
	case OpUndef, OpPoison:
	case OpGlobal:
		if v.Global == nil || c.symbols[v.Global.Name] != v.Global {
			return errors.New("a global is not in the module")
		}
		ok = t.Equal(Pointer(v.Global.Space))
	default:
		return checkConstantExpr(v)
	}
	if !ok {
		return fmt.Errorf("this %s cannot have type %s", v.Op, t)
	}
	return nil
}

func checkConstantExpr(v *Value) error {
	switch {
	case !v.Op.row().Constant || v.Op == OpTrunc && v.Flags != 0:
		return fmt.Errorf("LLVM has no such %s constant expression", v.Op)
	case !wellShaped(v):
		return errMisshapen
	}
	return checkOperation(v)
}

func (c *verifier) checkDominance(v *Value) error {
	for i, arg := range v.Args {
		var ok bool
		switch {
		case arg.Block == nil:
			continue
		case v.Op == OpPhi:
			ok = c.dom.Dominates(arg.Block, v.Blocks[i])
		case arg.Block == v.Block: // LLVM allows any order in an unreachable block; no rewrite expects that
			ok = c.places[arg.ID] < c.places[v.ID]
		default:
			ok = c.dom.Dominates(arg.Block, v.Block)
		}
		if !ok {
			return fmt.Errorf("operand %d is not defined on every path to its use", i)
		}
	}
	return nil
}

func (c *verifier) checkPhi(v *Value, preds []*Block) error {
	if len(v.Blocks) != len(preds) {
		return fmt.Errorf("the block has %d incoming edges, but the phi has %d", len(preds), len(v.Blocks))
	}
	edges := make([]int, len(preds))
	for i := range edges {
		edges[i] = i
	}
	slices.SortFunc(edges, func(a, b int) int { return v.Blocks[a].ID - v.Blocks[b].ID })
	slices.SortFunc(preds, func(a, b *Block) int { return a.ID - b.ID })
	for i, edge := range edges {
		if v.Blocks[edge] != preds[i] {
			return errors.New("the phi's blocks are not its block's predecessors")
		}
		if i > 0 && preds[i] == preds[i-1] && !sameValue(v.Args[edge], v.Args[edges[i-1]]) {
			return errors.New("the phi has two values for one predecessor")
		}
	}
	return nil
}

// sameValue reports whether v and w are one value, or constants that are written alike.
func sameValue(v, w *Value) bool {
	return v == w || v.IsConst() && w.IsConst() && v.String() == w.String()
}
