// Package clsource writes a case as OpenCL C. It refuses by name what C cannot say, and keeps clear of what
// C leaves undefined and LLVM does not: signed overflow, type punning, misaligned pointers and stray subscripts.
//
// Integers are unsigned, and become signed only for one operation. An access of another type than the object's, or with
// less alignment, goes through a may_alias type. If the oracle sees a subscript leave its array, all addresses are
// counted in bytes.
//
// It refuses widths and vector lengths that OpenCL C lacks, a pointer or a bool inside a kernel's parameter, a loop with
// two entries, recursion, printf, atomic instructions and OpenCL 2's atomics, and intrinsics that equal no built-in,
// other than memcpy, memmove, memset and bswap.
package clsource

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A Source is a program whose kernels have the names and take the arguments of the case's.
type Source struct {
	Text    string
	Options string // the case's build options, and the language version if it needs one
}

// A Refusal names a construct that has no OpenCL C.
type Refusal struct{ Construct string }

func (r *Refusal) Error() string { return "there is no OpenCL C for " + r.Construct }

func refuse(format string, args ...any) *Refusal { return &Refusal{fmt.Sprintf(format, args...)} }

// Print returns a case that has a launch as OpenCL C. Any error is a *Refusal.
func Print(c *kernel.Case) (source Source, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *Refusal:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	c = c.Clone()
	for _, f := range c.Module.Funcs {
		if !f.IsDeclaration() {
			f.RemoveUnreachableBlocks()
		}
	}
	p := newPrinter(c.Module, sharesBuffers(&c.Launch))
	source.Text = p.module()
	if !p.untyped && (p.punEscapes || !inRange(c, p.subscripts)) {
		p = newPrinter(c.Module, true)
		source.Text = p.module()
	}
	if source.Options = c.Build.Options; p.version2 && !strings.Contains(source.Options, "-cl-std=") {
		source.Options = strings.TrimSpace(source.Options + " -cl-std=CL2.0")
	}
	return source, nil
}

// sharesBuffers reports whether two parameters, which may differ in type, point to one buffer.
func sharesBuffers(launch *kernel.Launch) bool {
	seen := map[int]bool{}
	for _, arg := range launch.Args {
		if arg.Kind == kernel.ArgBuffer {
			if seen[arg.Buffer] {
				return true
			}
			seen[arg.Buffer] = true
		}
	}
	return false
}

// A subscript is a variable index into an array. LLVM lets it stray into the array's neighbours, and C does not.
type subscript struct {
	gep, index *ir.Value
	length     int
}

// inRange asks the oracle whether each subscript stays inside its array on the case's input.
func inRange(c *kernel.Case, subscripts []subscript) bool {
	if len(subscripts) == 0 {
		return true
	}
	checked := c.Clone()
	assume := checked.Module.Declare("llvm.assume", "", ir.Void, ir.I1)
	for _, s := range subscripts {
		if s.gep.Block == nil {
			return false
		}
		f := checked.Module.Func(s.gep.Block.Func.Name)
		values := slices.Collect(f.Instructions())
		gep := values[slices.IndexFunc(values, func(v *ir.Value) bool { return v.ID == s.gep.ID })]
		at, index := ir.Before(gep), gep.Args[slices.Index(s.gep.Args, s.index)]
		if index.Type.Bits < 64 {
			index = at.Op(ir.OpSExt, ir.I64, index)
		}
		at.Call(assume, at.Compare(ir.ULT, index, ir.ConstInt(ir.I64, uint64(s.length))))
	}
	_, err := oracle.Run(checked, oracle.Options{SubGroupSize: oracle.AnySubGroupSize})
	return err == nil
}

// A printer writes one module.
type printer struct {
	m *ir.Module

	// untyped makes every access to memory one that may alias any other, at an address counted in bytes.
	untyped bool
	// punEscapes records that such an address went where it would be taken for a typed one.
	punEscapes bool
	subscripts []subscript

	version2 bool // it needs OpenCL C 2.0
	pragmas  []string
	typedefs []string
	types    map[string]string // C's name for each aggregate and each punned type
	wrapped  map[string]bool   // the arrays that are used as values, which C allows only inside a struct
	symbols  map[string]string // C's name for each function and global
	taken    map[string]bool
}

func newPrinter(m *ir.Module, untyped bool) *printer {
	p := &printer{m: m, untyped: untyped, types: map[string]string{}, wrapped: map[string]bool{}, symbols: map[string]string{}, taken: map[string]bool{}}
	p.findArrayValues()
	for _, k := range m.Kernels() {
		if !identifier.MatchString(k.Name) {
			panic(refuse("the kernel name %q", k.Name))
		}
		p.symbols[k.Name], p.taken[k.Name] = k.Name, true
	}
	for _, f := range m.Funcs {
		if !f.IsDeclaration() && f.CallConv != ir.SPIRKernel {
			p.symbols[f.Name] = fresh(p.taken, "f")
		}
	}
	for _, g := range m.Globals {
		p.symbols[g.Name] = fresh(p.taken, "g")
	}
	return p
}

var identifier = regexp.MustCompile(`^[A-Za-z]\w*$`)

// fresh takes the first free name of the form stem0, stem1.
func fresh(taken map[string]bool, stem string) string {
	for n := 0; ; n++ {
		if name := fmt.Sprint(stem, n); !taken[name] {
			taken[name] = true
			return name
		}
	}
}

func (p *printer) pragma(text string) {
	if line := "#pragma OPENCL " + text; !slices.Contains(p.pragmas, line) {
		p.pragmas = append(p.pragmas, line)
	}
}

func (p *printer) module() string {
	var globals, functions []string
	for _, g := range p.m.Globals {
		if g.Space != ir.SpaceLocal {
			globals = append(globals, p.global(g))
		}
	}
	// Callees come first, so that none needs a prototype.
	started, finished := map[*ir.Func]bool{}, map[*ir.Func]bool{}
	var define func(*ir.Func)
	define = func(f *ir.Func) {
		if f.IsDeclaration() || finished[f] {
			return
		} else if started[f] {
			panic(refuse("recursion"))
		}
		started[f] = true
		for v := range f.Instructions() {
			if v.Op == ir.OpCall {
				define(v.Callee)
			}
		}
		functions, finished[f] = append(functions, newFunction(p, f).definition()), true
	}
	for _, f := range p.m.Funcs {
		define(f)
	}
	parts := slices.Concat([]string{strings.Join(p.pragmas, "\n"), strings.Join(p.typedefs, "\n"), strings.Join(globals, "\n")}, functions)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n"
}

func (p *printer) global(g *ir.Global) string {
	if g.Init == nil || g.Space == ir.SpacePrivate || g.Space == ir.SpaceGeneric {
		panic(refuse("the external or private global @%s", g.Name))
	}
	p.version2 = p.version2 || g.Space == ir.SpaceGlobal
	text := p.space(g.Space) + " " + p.variable(g.Type, p.symbols[g.Name], g.Align)
	if g.Space == ir.SpaceLocal {
		return text + ";"
	}
	return text + " = " + (&function{printer: p}).initializer(g.Init) + ";"
}
