package bugs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Shape lists the constructs in a case, sorted. Findings store these words, so never reword one.
//
// It leaves out what nearly any kernel needs (plain arithmetic, scalar loads and stores), so that
// reductions which differ only in their scaffolding have one shape.
func Shape(c *kernel.Case) []string {
	s := shape{}
	for option := range strings.FieldsSeq(c.Build.Options) {
		s.add(option)
	}
	s.addIf(c.Build.SIMD != 0, fmt.Sprintf("SIMD%d", c.Build.SIMD))
	for _, g := range c.Module.Globals {
		if isID(g) {
			continue
		}
		s.addIf(g.Init != nil && g.Space != ir.SpaceLocal, "constant global")
		s.addType(g.Type)
	}
	for _, f := range c.Module.Funcs {
		if !f.IsDeclaration() {
			s.addFunc(f)
		}
	}
	s.addIf(s["call"] && s["-cl-opt-disable"], "noinline") // nothing is inlined then
	constructs := slices.AppendSeq([]string{}, maps.Keys(s))
	slices.Sort(constructs)
	return constructs
}

// commonplace constructs are in many of the kernels that fail, whatever their bug.
var commonplace = []string{
	"-cl-opt-disable", "aggregate load", "aggregate store or phi", "alloca", "array", "call", "constant aggregate",
	"fields of different widths", "i8 field", "insertvalue", "nested aggregate", "vector",
}

// ofCalls are the constructs of a call, which many different bugs need.
var ofCalls = []string{"aggregate parameter", "aggregate result", "alloca in a callee", "byval", "noinline", "sret"}

// rare returns the constructs that say something of which bug a case has.
func rare(shape []string) []string {
	return slices.DeleteFunc(slices.Clone(shape), func(construct string) bool {
		return slices.Contains(commonplace, construct) || slices.Contains(ofCalls, construct)
	})
}

// withArithmetic adds a witness's arithmetic instructions to a shape, where nothing else would tell its
// wrong code from the next: it has no cure and no rare construct.
func withArithmetic(constructs []string, w *finding.Finding) []string {
	if w.Signature.Symptom != finding.WrongCode || len(w.Cures) > 0 || len(rare(constructs)) > 0 {
		return constructs
	}
	constructs = slices.Clone(constructs)
	for v := range w.Case.Module.Instructions() {
		if v.Op.IsBinary() || v.Op.IsCast() || v.Op == ir.OpICmp || v.Op == ir.OpFCmp {
			constructs = append(constructs, v.Op.String())
		}
	}
	slices.Sort(constructs)
	return slices.Compact(constructs)
}

// longArray is the length from which an array is a construct of its own.
const longArray = 5

type shape map[string]bool

func (s shape) add(constructs ...string) {
	for _, construct := range constructs {
		s[construct] = true
	}
}

func (s shape) addIf(present bool, construct string) {
	if present {
		s.add(construct)
	}
}

func (s shape) addFunc(f *ir.Func) {
	isKernel := f.CallConv == ir.SPIRKernel
	s.addIf(!isKernel, "call")
	s.addIf(!isKernel && f.Attrs.Has("noinline"), "noinline")
	s.addIf(f.Result.IsAggregate(), "aggregate result")
	for _, param := range f.Params {
		s.addType(param.Type)
		s.addIf(param.Type.IsAggregate(), "aggregate parameter")
		for _, attr := range param.Attrs {
			if attr.Name == "byval" || attr.Name == "sret" {
				s.addType(attr.Type)
				s.addIf(isKernel, "by-value kernel argument")
				s.addIf(!isKernel, attr.Name)
			}
		}
	}
	for v := range f.Instructions() {
		s.addInstruction(v)
		s.addIf(v.Op == ir.OpAlloca && !isKernel, "alloca in a callee")
	}
}

// boolInMemory makes a case arguable: SPIR-V gives a Boolean no layout.
const boolInMemory = "i1 in memory"

func holdsBool(t *ir.Type) bool {
	return t.Equal(ir.I1) || t.Elem != nil && holdsBool(t.Elem) || slices.ContainsFunc(t.Fields, holdsBool)
}

// sources names the values that a chain of inserts can start from, but for undef.
var sources = map[ir.Op]string{
	ir.OpParam: "a parameter", ir.OpLoad: "a loaded value", ir.OpCall: "a call's result",
	ir.OpExtractValue: "an extracted value", ir.OpSelect: "a select", ir.OpPhi: "a phi",
}

// isID reports whether a global holds a work-item's ids. Reading them is scaffolding, as get_global_id is.
func isID(g *ir.Global) bool { return g != nil && strings.HasPrefix(g.Name, "__spirv_BuiltIn") }

func loadsID(v *ir.Value) bool { return v.Op == ir.OpLoad && isID(v.Args[0].Global) }

func (s shape) addInstruction(v *ir.Value) {
	if loadsID(v) || v.Op == ir.OpExtractElement && loadsID(v.Args[0]) {
		return
	}
	s.addType(v.Type)
	word := ops.Instruction(v.Op.String()).Shape
	s.addIf(word != "", word)
	for _, arg := range v.Args {
		s.addType(arg.Type)
		s.addIf(arg.Op == ir.OpConstAggregate && arg.Type.IsAggregate(), "constant aggregate")
	}
	s.addIf(v.Align > 0 && (v.Op == ir.OpLoad && v.Align < v.Type.Align() || v.Op == ir.OpStore && v.Align < v.Args[0].Type.Align()), "underaligned access")
	s.addIf(v.Flags&ir.Volatile != 0, "volatile")
	s.addIf(v.Op == ir.OpLoad && holdsBool(v.Type) || v.Op == ir.OpStore && holdsBool(v.Args[0].Type), boolInMemory)
	aggregate := v.Type.IsAggregate()
	switch v.Op {
	case ir.OpInsertValue:
		s.addIf(len(v.Indices) > 1, "multi-index insertvalue")
		s.addIf(v.Args[1].Type.IsAggregate(), "sub-aggregate insert")
		source, named := sources[v.Args[0].Op]
		s.addIf(named, "insert into "+source)
	case ir.OpExtractValue:
		s.addIf(aggregate, "sub-aggregate extract")
	case ir.OpLoad:
		s.addIf(aggregate, "aggregate load")
	case ir.OpStore, ir.OpPhi:
		// IGC turns an aggregate phi into stores, so the two are routes to the same bugs.
		s.addIf(len(v.Args) > 0 && v.Args[0].Type.IsAggregate(), "aggregate store or phi")
		isOtherPhi := func(arg *ir.Value) bool { return arg.Op == ir.OpPhi && arg != v }
		s.addIf(v.Op == ir.OpPhi && v.Type.Kind == ir.KindVector, "vector phi")
		s.addIf(aggregate && slices.ContainsFunc(v.Args, isOtherPhi), "aggregate phi of a phi")
	case ir.OpInsertElement, ir.OpExtractElement:
		s.addIf(!v.Args[len(v.Args)-1].IsConst(), "run-time lane")
	case ir.OpSelect:
		s.addIf(aggregate, "aggregate select")
	case ir.OpAlloca:
		s.addType(v.Elem)
		s.addIf(v.Elem.IsAggregate() && v.Elem.Size()%4 != 0, "alloca of an odd size")
	case ir.OpCall:
		s.add(builtinConstructs(v.Callee)...)
		s.addIf(strings.HasPrefix(v.Callee.Name, "llvm.mem") && len(v.Args) > 2 && !v.Args[2].IsConst(), "run-time length")
	case ir.OpSwitch:
		for i, target := range v.Blocks {
			s.addIf(slices.Contains(v.Blocks[:i], target), "switch cases that share a block")
		}
	}
}

func builtinConstructs(callee *ir.Func) []string {
	if !callee.IsDeclaration() {
		return nil
	}
	return builtinOf(callee).Constructs()
}

// namedCalls returns the constructs of a shape that are built-ins under their own names, such as "clz()".
func namedCalls(shape []string) []string {
	return slices.DeleteFunc(slices.Clone(shape), func(construct string) bool { return !strings.HasSuffix(construct, "()") })
}

func (s shape) addType(t *ir.Type) {
	switch t.Kind {
	case ir.KindPointer:
		s.addIf(t.Space == ir.SpaceLocal, "local memory")
		s.addIf(t.Space == ir.SpaceGeneric, "generic pointer")
	case ir.KindFloat:
		s.addIf(t.Bits != 32, t.String())
	case ir.KindVector:
		s.add("vector")
		s.addIf(t.Elem.Equal(ir.I8), "i8 vector")
		s.addIf(t.Len == 3, "3-element vector")
		s.addType(t.Elem)
	case ir.KindArray:
		s.add("array")
		s.addIf(t.Len >= longArray, "long array")
		s.addMember(t.Elem)
	case ir.KindStruct:
		s.addIf(t.Packed, "packed struct")
		for _, field := range t.Fields {
			s.addMember(field)
			s.addIf(width(field) != width(t.Fields[0]), "fields of different widths")
		}
	}
}

// width tells an i1 from an i8, and is otherwise the widest scalar or vector in a type.
func width(t *ir.Type) int {
	if t.Equal(ir.I1) {
		return 0
	}
	return t.Align()
}

func (s shape) addMember(t *ir.Type) {
	s.addIf(t.IsAggregate(), "nested aggregate")
	s.addIf(t.Kind == ir.KindPointer, "pointer field")
	s.addIf(t.Scalar().Equal(ir.I1), "i1 field")
	s.addIf(t.Scalar().Equal(ir.I8), "i8 field")
	s.addType(t)
}

// commonTo returns the constructs of a that b has too.
func commonTo(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(construct string) bool { return !slices.Contains(b, construct) })
}
