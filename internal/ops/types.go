package ops

import "strings"

// A Type is an *ir.Type, which this package cannot name because the verifier reads the table.
type Type[T any] interface {
	Equal(T) bool
	Scalar() T
	Member(...int) T
	NumMembers() int
	NumScalars() int
	String() string
}

// Fits reports whether a built-in can have these types: the result's, then the parameters'.
// Row.Types has a letter for each, and spaces between alternatives:
//
//	I, F, T  the overloaded type: of integers, of floats, or of either
//	n, x, m  integers, floats, or either, as many as the overloaded type has
//	i, f     any scalar integer or float   e  the overloaded type's scalar
//	b, c     i1, i8                        o  { the overloaded type, as many i1 }
//	v, p     void, a pointer               #  an i1 written as a number, which only the intrinsic takes
//	*        any type                      =  the type before
//	2        { the overloaded type, as many of any type }
//
// The overloaded type may be a vector, and is the same wherever it stands, but that in OpenCL C a
// scalar may stand for a vector parameter.
func Fits[T Type[T]](b Builtin, types []T) bool {
	for letters := range strings.FieldsSeq(b.Types) {
		if !b.Intrinsic {
			letters = strings.TrimSuffix(letters, "#")
		}
		fits := len(letters) == len(types)
		for i := 0; fits && i < len(types); i++ {
			fits = fitsLetter(letters, types, i, !b.Intrinsic)
		}
		if fits {
			return true
		}
	}
	return false
}

func fitsLetter[T Type[T]](letters string, types []T, i int, broadcasts bool) bool {
	t, overloaded := types[i], types[max(strings.IndexAny(letters, "IFT"), 0)]
	name := t.Scalar().String()
	ints, floats := name[0] == 'i', name == "half" || name == "float" || name == "double"
	scalar, asMany := t.Equal(t.Scalar()), t.NumScalars() == overloaded.NumScalars()
	same := t.Equal(overloaded) || broadcasts && t.Equal(overloaded.Scalar())
	switch letter := letters[i]; letter {
	case 'I', 'F', 'T':
		return same && (ints && letter != 'F' || floats && letter != 'I')
	case 'n', 'x', 'm':
		return asMany && (ints && letter != 'x' || floats && letter != 'n')
	case 'i', 'f':
		return scalar && (ints && letter == 'i' || floats && letter == 'f')
	case 'e':
		return t.Equal(overloaded.Scalar())
	case 'b', '#':
		return scalar && name == "i1"
	case 'c':
		return scalar && name == "i8"
	case 'o':
		return name[0] != '[' && name[0] != '<' && t.NumMembers() == 2 && t.Member(0).Equal(overloaded) &&
			t.Member(1).Scalar().String() == "i1" && t.NumScalars() == 2*overloaded.NumScalars()
	case '2':
		return name[0] != '[' && name[0] != '<' && t.NumMembers() == 2 && t.Member(0).Equal(overloaded) && t.NumScalars() == 2*overloaded.NumScalars()
	case 'v':
		return name == "void"
	case 'p':
		return scalar && strings.HasPrefix(name, "ptr")
	case '*':
		return name != "void"
	case '=':
		return t.Equal(types[i-1])
	}
	panic("ops: an unknown letter in the types " + letters)
}
