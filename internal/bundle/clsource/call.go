package clsource

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

func (f *function) call(v *ir.Value) expr {
	if v.Callee.IsDeclaration() {
		return f.builtin(v, ops.Find(v.Callee.Name))
	}
	args := make([]expr, len(v.Args))
	for i, param := range v.Callee.Params {
		switch copied := byValue(param); {
		case copied != nil:
			args[i] = f.access(v.Args[i], copied, f.knownAlign(v.Args[i], copied), 0)
		case param.Type.Kind == ir.KindPointer:
			args[i] = f.pass(v.Args[i], f.pointee(v.Callee, param))
		default:
			args[i] = f.value(v.Args[i])
		}
	}
	return call(f.symbols[v.Callee.Name], args...)
}

func (f *function) knownAlign(address *ir.Value, t *ir.Type) int {
	if _, typed := f.descend(f.pointer(address), t.Equal); typed {
		return t.Align()
	}
	return 1
}

var fences = map[uint64]string{1: "CLK_LOCAL_MEM_FENCE", 2: "CLK_GLOBAL_MEM_FENCE", 3: "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"}

// since2 matches the built-ins that OpenCL C 1.2 lacks.
var since2 = regexp.MustCompile(`^(ctz|work_group_|get_enqueued_|get_\w+_linear_id|(get_\w*)?sub_group)`)

func (f *function) builtin(v *ir.Value, b ops.Builtin) expr {
	name, args := b.Spelling, v.Args
	var params []string // as the symbol spells their types
	switch inOpenCL := slices.Contains(strings.Fields(b.OpenCL), b.Name); {
	case b.Intrinsic && (b.Name == "memcpy" || b.Name == "memmove" || b.Name == "memset"):
		return call("__builtin_"+b.Name, f.anyPointer(args[0]), f.anyPointer(args[1]), f.operand(args[2], false, true))
	case b.Name == "bswap" && !isVector(v.Type):
		return call("__builtin_bswap"+v.Type.String()[1:], f.exact(args[0])).as(loose)
	case b.Name == "fshl" && args[0] == args[1]:
		name, args = "rotate", args[1:]
	case b.Intrinsic && b.Name == "mad": // OpenCL's mad may be as inexact as it likes
		name = "fma"
	case b.Intrinsic && inOpenCL && !v.Type.IsAggregate():
		if name = b.Name; strings.HasSuffix(b.Types, "#") {
			args = args[:len(args)-1]
		}
	case b.Effect == ops.Queries && inOpenCL:
		name = b.Name
	case b.Intrinsic || b.OpenCL == "" || strings.HasPrefix(name, "__") || b.Name == "printf":
		panic(refuse("a call of %s", v.Callee.Name))
	case !strings.Contains(v.Callee.Name, "__spirv_"):
		text, _ := demangle.ToString(v.Callee.Name) // an unmangled barrier has no types to tell
		_, list, _ := strings.Cut(text, "(")
		params = strings.Split(list, ", ")
	}
	f.version2 = f.version2 || since2.MatchString(name)
	exprs := make([]expr, len(args))
	for i, arg := range args {
		isSigned := b.Signed && name != "rotate" && b.Effect != ops.Queries
		if len(params) == len(args) {
			isSigned = !strings.Contains(params[i], "unsigned")
		}
		switch {
		case arg.Type.Kind == ir.KindPointer && len(params) == len(args):
			exprs[i] = f.builtinPointer(v, arg, params[i])
		case arg.Type.Kind == ir.KindPointer || isBool(arg.Type):
			panic(refuse("a call of %s", v.Callee.Name))
		case b.IsBarrier() && i == 0 && arg.Op == ir.OpConstInt && fences[arg.Bits] != "":
			exprs[i] = atom("%s", fences[arg.Bits])
		case arg.Type.Scalar().Kind == ir.KindInt:
			exprs[i] = f.operand(arg, isSigned, b.Effect == ops.Queries || b.IsBarrier()) // the others have overloads
		default:
			exprs[i] = f.value(arg)
		}
	}
	switch e := call(name, exprs...); {
	case v.Type.Scalar().Kind != ir.KindInt || b.Effect == ops.Queries:
		return e
	case isVector(v.Type): // no symbol says whether its result is signed
		return call("as_"+f.typeName(v.Type), e)
	default:
		return e.as(loose)
	}
}

// anyPointer returns an argument of memcpy or memset, which mind no type.
func (f *function) anyPointer(v *ir.Value) expr {
	if v.Type.Kind != ir.KindPointer {
		return f.value(v)
	}
	p := f.pointer(v)
	if p.packed {
		return f.bytes(p)
	}
	return p.address()
}

var scalarPointee = regexp.MustCompile(`^(unsigned )?(char|short|int|long|half|float|double)(?: __vector\((\d+)\))?(?: (?:const|volatile|AS\d))*\*`)

// builtinPointer returns a pointer with the type that a built-in's symbol gives its parameter.
func (f *function) builtinPointer(v, arg *ir.Value, param string) expr {
	match := scalarPointee.FindStringSubmatch(param)
	if match == nil {
		panic(refuse("a call of %s", v.Callee.Name))
	}
	name, p := match[2]+match[3], f.pointer(arg)
	if match[1] != "" {
		name = "u" + name
	}
	if match[2] == "half" {
		f.typeName(ir.Half) // for its pragma
	}
	held := ""
	if !p.punned && !p.elem.IsAggregate() {
		held = f.typeName(p.elem)
	}
	if held == name {
		return p.address()
	}
	f.punEscapes = f.punEscapes || held != "u"+name
	return cast(f.space(p.space)+" "+name+" *", p.address())
}
