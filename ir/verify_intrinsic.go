package ir

import (
	"errors"
	"strings"
)

// intrinsicShapes gives the result and the parameters of the common intrinsics, a letter each:
//
//	v  void                      p  a pointer           c  i8
//	I  the overloaded integer    n  any integer         b  i1
//	F  the overloaded float      O  { I, i1 }           B  an i1 that is written as a number
//
// An overloaded type may be a vector, and is the same wherever it stands.
var intrinsicShapes = func() map[string]string {
	shapes := map[string]string{}
	for shape, names := range map[string]string{
		"II":    "ctpop bswap bitreverse",
		"IIB":   "abs ctlz cttz",
		"III":   "smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect",
		"IIII":  "fshl fshr",
		"OII":   "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow",
		"FF":    "fabs sqrt floor ceil trunc rint nearbyint round roundeven canonicalize sin cos exp exp2 log log2 log10",
		"FFF":   "minnum maxnum minimum maximum copysign pow",
		"FFFF":  "fma fmuladd",
		"vppnB": "memcpy memmove",
		"vpcnB": "memset",
		"vb":    "assume",
		"v":     "trap",
	} {
		for name := range strings.FieldsSeq(names) {
			shapes["llvm."+name] = shape
		}
	}
	return shapes
}()

// intrinsicShape returns the shape of the intrinsic with a mangled name, or "".
func intrinsicShape(name string) string {
	for strings.HasPrefix(name, "llvm.") {
		if shape, ok := intrinsicShapes[name]; ok {
			return shape
		}
		dot := strings.LastIndexByte(name, '.')
		if !strings.ContainsAny(name[dot:], "0123456789") { // not a type, so a longer intrinsic's name
			break
		}
		name = name[:dot]
	}
	return ""
}

func checkIntrinsic(f *Func) error {
	if strings.HasPrefix(f.Name, "llvm.") && !f.IsDeclaration() {
		return errors.New("an intrinsic cannot have a body")
	}
	shape := intrinsicShape(f.Name)
	if shape == "" {
		return nil
	}
	ok := len(f.Params) == len(shape)-1 && !f.Variadic
	overloaded := f.Result
	if ok && len(f.Params) > 0 {
		overloaded = f.Params[0].Type
	}
	ok = ok && fitsLetter(f.Result, shape[0], overloaded)
	for i := 0; ok && i < len(f.Params); i++ {
		ok = fitsLetter(f.Params[i].Type, shape[i+1], overloaded)
	}
	if !ok || strings.HasPrefix(f.Name, "llvm.bswap.") && overloaded.Scalar().Bits%16 != 0 {
		return errors.New("the intrinsic cannot have these parameters and this result")
	}
	return nil
}

func fitsLetter(t *Type, letter byte, overloaded *Type) bool {
	switch letter {
	case 'v':
		return t.Kind == KindVoid
	case 'p':
		return t.Kind == KindPointer
	case 'n':
		return t.Kind == KindInt
	case 'c':
		return t.Equal(I8)
	case 'I':
		return t.Equal(overloaded) && t.Scalar().Kind == KindInt
	case 'F':
		return t.Equal(overloaded) && t.Scalar().Kind == KindFloat
	case 'O':
		return t.Equal(Struct(overloaded, shapedLike(overloaded, I1)))
	}
	return t.Equal(I1)
}

// isImmediate reports whether the argument for f's parameter i has to be written as a number.
func isImmediate(f *Func, i int) bool {
	if f.Params[i].Attrs.Has("immarg") {
		return true
	}
	return i == len(f.Params)-1 && strings.HasSuffix(intrinsicShape(f.Name), "B")
}

// checkLifetime checks the one-operand markers of LLVM 22. It repairs the older two-operand ones itself.
func checkLifetime(call *Value) error {
	if strings.HasPrefix(call.Callee.Name, "llvm.lifetime.") && len(call.Args) == 1 &&
		call.Args[0].Op != OpAlloca && call.Args[0].Op != OpPoison {
		return errors.New("a lifetime marker takes an alloca")
	}
	return nil
}
