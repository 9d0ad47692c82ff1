package clsource

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A function is the state of printing one.
type function struct {
	*printer
	f        *ir.Func
	names    map[string]bool
	exprs    map[*ir.Value]expr
	pointers map[*ir.Value]pointer
	users    map[*ir.Value][]*ir.Value // a phi's operand is used by the branch to the phi
	inlined  map[*ir.Value]bool
	locals   []*ir.Global
	hoisted  []statement // the declarations of what outlives its block
}

func newFunction(p *printer, source *ir.Func) *function {
	f := &function{
		printer: p, f: source, names: maps.Clone(p.taken), exprs: map[*ir.Value]expr{}, pointers: map[*ir.Value]pointer{},
		users: map[*ir.Value][]*ir.Value{}, inlined: map[*ir.Value]bool{},
	}
	for v := range source.Instructions() {
		for i, arg := range v.Args {
			user := v
			if v.Op == ir.OpPhi {
				user = v.Blocks[i].Terminator()
			}
			f.users[arg] = append(f.users[arg], user)
		}
	}
	for _, b := range source.Blocks {
		f.chooseInlined(b)
	}
	return f
}

// effect returns what an instruction does besides giving a value.
func effect(v *ir.Value) ops.Effect {
	switch {
	case v.Flags&ir.Volatile != 0:
		return ops.Writes
	case v.Op == ir.OpCall && v.Callee.IsDeclaration():
		return ops.Find(v.Callee.Name).Effect
	case v.Op.IsAtomic():
		return ops.Writes
	}
	return ops.Instruction(v.Op.String()).Effect
}

// chooseInlined marks the values that are written where they are used: addresses, and whatever has
// one use in its own block, unless that would move a load past a store or another load.
func (f *function) chooseInlined(b *ir.Block) {
	const anywhere = -1
	evaluatedAt := map[*ir.Value]int{}
	for i, v := range slices.Backward(b.Values) {
		evaluatedAt[v] = i
		at := anywhere
		if users := f.users[v]; len(users) == 1 && users[0].Block == b {
			at = evaluatedAt[users[0]]
		}
		switch {
		case v.Op == ir.OpGEP:
			f.inlined[v] = true
		case v.Op == ir.OpCall && at == i+1 && (b.Values[at].Op == ir.OpRet || b.Values[at].Op == ir.OpStore && f.users[v][0] == b.Values[at]):
			f.inlined[v] = true
		case at == anywhere || effect(v) > ops.Reads || slices.Contains([]ir.Op{ir.OpPhi, ir.OpAlloca, ir.OpInsertValue, ir.OpInsertElement}, v.Op):
		default:
			f.inlined[v] = effect(v) != ops.Reads || !slices.ContainsFunc(b.Values[i:at], func(v *ir.Value) bool {
				return effect(v) > ops.Reads || effect(v) == ops.Reads && !f.inlined[v]
			})
		}
		if f.inlined[v] {
			evaluatedAt[v] = at
		}
	}
}

// outlivesBlock reports whether a variable for v must be declared at the top of the function.
func (f *function) outlivesBlock(v *ir.Value, b *ir.Block) bool {
	return b != f.f.Blocks[0] && slices.ContainsFunc(f.users[v], func(user *ir.Value) bool {
		return user.Block != b || user.Op == ir.OpGEP && f.outlivesBlock(user, b)
	})
}

var tidyName = regexp.MustCompile(`^([ap]\d+|(in|out)\d*|canary)$`)

func (f *function) parameter(v *ir.Value) string {
	name := v.Name
	if !tidyName.MatchString(name) || f.names[name] {
		name = fresh(f.names, "arg")
	}
	f.names[name] = true
	switch copied := byValue(v); {
	case copied != nil:
		if f.f.CallConv == ir.SPIRKernel && slices.ContainsFunc(copied.Leaves(), func(leaf ir.Leaf) bool {
			return leaf.Type.Kind == ir.KindPointer || isBool(leaf.Type)
		}) {
			panic(refuse("a pointer or a bool inside a kernel's parameter"))
		}
		f.pointers[v] = pointer{expr: atom("%s", name), isObject: true, elem: copied}
		return f.declare(copied, name)
	case v.Type.Kind == ir.KindPointer && v.Type.Name == "":
		p := named(name, v.Type.Space, f.pointee(f.f, v))
		p.inBuffer = f.f.CallConv == ir.SPIRKernel
		f.pointers[v] = p
		return join(f.pointerName(p.space, p.elem), name)
	case isBool(v.Type) && f.f.CallConv == ir.SPIRKernel:
		panic(refuse("a kernel parameter of type %s", v.Type))
	}
	f.bind(v, name)
	return join(f.typeName(v.Type), name)
}

func (f *function) definition() string {
	if f.f.Variadic {
		panic(refuse("a variadic function"))
	}
	var params []string
	for _, v := range f.f.Params {
		params = append(params, f.parameter(v))
	}
	head := fmt.Sprintf("%s%s(%s)", f.attributes(), join(f.typeName(f.f.Result), f.symbols[f.f.Name]), cmp.Or(strings.Join(params, ", "), "void"))
	for v := range f.f.Instructions() {
		if v.Op == ir.OpPhi {
			name := fresh(f.names, "v")
			f.bind(v, name)
			f.hoist(v, name)
		}
	}
	flow := newFlow(f)
	body := flow.tree(f.f.Blocks[0], place{atEnd: true})
	return head + " {\n" + flow.render(sink(f.hoisted, body)) + "}"
}

func (f *function) hoist(v *ir.Value, name string) {
	f.hoisted = append(f.hoisted, statement{text: join(f.typeName(v.Type), name) + ";", declares: name})
}

// sink puts declarations before a body, but joins each to its variable's first use where that is a plain assignment.
func sink(declarations, body []statement) []statement {
	var top []statement
	for _, d := range declarations {
		first := slices.IndexFunc(body, func(s statement) bool { return s.mentions(d.declares) })
		if first >= 0 && strings.HasPrefix(body[first].text, d.declares+" = ") {
			body[first].text, body[first].declares = strings.TrimSuffix(d.text, d.declares+";")+body[first].text, d.declares
		} else {
			top = append(top, d)
		}
	}
	return append(top, body...)
}

func (f *function) attributes() (text string) {
	if f.f.Attrs.Has("noinline") {
		text = "__attribute__((noinline))\n"
	}
	for _, attached := range f.f.Metadata {
		if attached.Name == "reqd_work_group_size" || attached.Name == "intel_reqd_sub_group_size" {
			var sizes []expr
			for _, size := range attached.Node.Elems {
				if size == nil || size.Const == nil {
					panic(refuse("this !%s", attached.Name))
				}
				sizes = append(sizes, f.value(size.Const))
			}
			text += "__attribute__((" + call(attached.Name, sizes...).text + "))\n"
		}
	}
	if f.f.CallConv == ir.SPIRKernel {
		return text + "kernel "
	}
	if strings.Contains(f.f.Linkage, "internal") {
		return text + "static "
	}
	return text
}

func (f *function) declareLocal(g *ir.Global) {
	if f.f == nil || f.f.CallConv != ir.SPIRKernel {
		panic(refuse("a local variable that is named outside a kernel"))
	}
	if !slices.Contains(f.locals, g) {
		f.locals, f.hoisted = append(f.locals, g), append(f.hoisted, line("%s", f.global(g)))
	}
}

func (f *function) bind(v *ir.Value, name string) {
	if v.Type.Kind == ir.KindPointer {
		f.pointers[v] = named(name, v.Type.Space, nil)
	} else {
		f.exprs[v] = atom("%s", name)
	}
}

// define gives v a variable. The initializer is for a declaration, which may have braces.
func (f *function) define(v *ir.Value, value expr, initializer string) statement {
	name := fresh(f.names, "v")
	f.bind(v, name)
	if f.outlivesBlock(v, v.Block) {
		f.hoist(v, name)
		return line("%s = %s;", name, value.text)
	}
	s := line("%s = %s;", join(f.typeName(v.Type), name), initializer)
	s.declares = name
	return s
}

// maxInlined is the length beyond which an expression reads better with a name.
const maxInlined = 64

// statements returns the C for an instruction that is neither a phi nor a terminator.
func (f *function) statements(v *ir.Value) []statement {
	switch {
	case v.Op == ir.OpAlloca:
		if len(v.Args) > 0 || v.Block != f.f.Blocks[0] {
			panic(refuse("an alloca with a count, or outside the entry block"))
		}
		name := fresh(f.names, "t")
		f.pointers[v] = pointer{expr: atom("%s", name), isObject: true, elem: v.Elem}
		return []statement{line("%s;", f.variable(v.Elem, name, v.Align))}
	case v.Op == ir.OpStore:
		return []statement{line("%s = %s;", f.access(v.Args[1], v.Args[0].Type, v.Align, v.Flags).text, f.value(v.Args[0]).text)}
	case v.Op == ir.OpInsertValue || v.Op == ir.OpInsertElement:
		return f.insertion(v)
	case effect(v) == ops.Informs && len(f.users[v]) == 0:
		return nil
	case v.Type.Kind == ir.KindVoid || v.Op == ir.OpCall && len(f.users[v]) == 0:
		return []statement{line("%s;", f.compute(v).text)}
	case v.Type.Kind == ir.KindPointer:
		if f.pointers[v] = f.pointer(v); f.inlined[v] {
			return nil
		}
	default:
		f.typeName(v.Type) // which may refuse it
		if f.exprs[v] = f.compute(v); f.inlined[v] && len(f.exprs[v].text) <= maxInlined {
			return nil
		}
	}
	value := f.value(v)
	return []statement{f.define(v, value, value.text)}
}

// insertion copies the whole and assigns to the part. A chain of them fills one variable.
func (f *function) insertion(v *ir.Value) (list []statement) {
	whole, part := v.Args[0], f.value(v.Args[1])
	if whole.Op == v.Op && whole.Block == v.Block && len(f.users[whole]) == 1 && !f.outlivesBlock(v, v.Block) {
		f.exprs[v] = f.exprs[whole]
	} else {
		list = append(list, f.define(v, f.value(whole), f.initializer(whole)))
	}
	selector := f.path(v.Type, v.Indices)
	if v.Op == ir.OpInsertElement {
		if selector = f.lane(v.Type, v.Args[2]); isBool(v.Type) {
			part = prefix("-", part)
		}
	}
	return append(list, line("%s%s = %s;", f.exprs[v].text, selector, part.text))
}

func mentions(text, name string) bool {
	return slices.Contains(word.FindAllString(text, -1), name)
}

var word = regexp.MustCompile(`\w+`)

// copies sets the phis of a block for the edge from another. They change all at once, so one that a
// later one reads is set last, from a temporary.
func (f *function) copies(from, to *ir.Block) []statement {
	var names, values []string
	for _, phi := range to.Phis() {
		names, values = append(names, f.value(phi).text), append(values, f.value(phi.Args[slices.Index(phi.Blocks, from)]).text)
	}
	var first, last []statement
	for i, name := range names {
		switch {
		case name == values[i]:
		case slices.ContainsFunc(values[i+1:], func(value string) bool { return mentions(value, name) }):
			next := fresh(f.names, "next")
			first = append(first, line("%s = %s;", join(f.typeName(to.Values[i].Type), next), values[i]))
			last = append(last, line("%s = %s;", name, next))
		default:
			first = append(first, line("%s = %s;", name, values[i]))
		}
	}
	return append(first, last...)
}
