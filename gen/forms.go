package gen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A form is one way to write a row of the table of operations.
type form struct {
	*ops.Row
	op       ir.Op  // of an instruction
	spelling string // of a built-in; an intrinsic's starts with "llvm."
	letters  string // see ops.Fits
}

func (f form) isIntrinsic() bool { return strings.HasPrefix(f.spelling, "llvm.") }

// leftOut are the rows and spellings that compute a value and are not drawn from the table.
var leftOut = strings.Fields(`
	expect expect.with.probability ssa.copy canonicalize
	add.with.overflow sub.with.overflow mul.with.overflow` + untranslated)

// untranslated are the spellings of which the Khronos translator makes no valid SPIR-V.
const untranslated = ` llvm.ushl.sat llvm.sshl.sat llvm.ldexp llvm.exp10`

// forms holds, for each feature, the forms that it draws from.
var forms = func() (byFeature [numFeatures][]form) {
	add := func(f form) {
		if feature, ok := featureOfRow(f.Row); ok && !slices.Contains(leftOut, f.Name) && !slices.Contains(leftOut, f.spelling) {
			byFeature[feature] = append(byFeature[feature], f)
		}
	}
	for op := ir.OpAdd; op <= ir.OpFNeg; op++ {
		if row := ops.Instruction(op.String()); row.Types != "" {
			add(form{Row: row, op: op, letters: row.Types})
		}
	}
	for _, row := range ops.Builtins {
		for letters := range strings.FieldsSeq(row.Types) {
			if letters[0] == '2' {
				continue // the translator takes no pair from an intrinsic
			}
			for name := range strings.FieldsSeq(row.OpenCL) {
				add(form{Row: row, spelling: name, letters: strings.TrimSuffix(letters, "#")})
			}
			for name := range strings.FieldsSeq(row.LLVM) {
				for _, signed := range slices.Compact([]string{strings.ReplaceAll(name, "?", "s"), strings.ReplaceAll(name, "?", "u")}) {
					if !strings.Contains(letters, "p") {
						add(form{Row: row, spelling: "llvm." + signed, letters: letters})
					}
				}
			}
		}
	}
	return byFeature
}()

// featureOfRow returns the feature that draws a row, if the row is a function of numbers.
func featureOfRow(row *ops.Row) (feature, bool) {
	letters, _, _ := strings.Cut(row.Types, " ")
	switch {
	case letters == "" || letters[0] == 'p' || row.Effect != ops.Pure && letters[0] != 'F':
		return 0, false
	case row.Domain == ops.Divisor:
		return fFullDivision, true
	case row.Domain == ops.ShiftCount && row.Operands > 0:
		return fFullShift, true
	case row.Name == "convert" || row.Name == "fptoi.sat":
		return fConversions, true
	case strings.HasPrefix(row.Name, "shuffle") || strings.HasPrefix(row.Name, "reduce."):
		return fLaneBuiltins, true
	case row.ULP > 0:
		return fInexactMath, true
	case letters[0] == 'F' || row.Name == "ilogb":
		return fFloatBuiltins, true
	case letters[0] != 'I' || strings.Contains(letters, "x"):
		return fRelational, true
	default:
		return fIntegerBuiltins, true
	}
}

// signature returns the types of f's parameters when it gives a t, or nil if it cannot. For a
// pointer it holds the type that is stored.
func (b *body) signature(f form, t *ir.Type) []*ir.Type {
	overloaded := b.overloadFor(f, t)
	if overloaded == nil || !f.Takes(overloaded.Scalar().Bits, overloaded.NumScalars()) {
		return nil
	}
	var params []*ir.Type
	for i, letter := range []byte(f.letters[1:]) {
		var param *ir.Type
		switch letter {
		case 'I', 'F', 'T':
			param = overloaded
		case '=':
			param = params[i-1]
		case 'e':
			param = overloaded.Scalar()
		case 'i':
			param = ir.I32
		case '#':
			param = ir.I1
		default:
			param = b.partner(f, letter, overloaded)
		}
		if param == nil || letter != '#' && !b.canOperateOn(param) {
			return nil
		}
		params = append(params, param)
	}
	if !f.resultFits(t, params) {
		return nil
	}
	return params
}

// overloadFor returns the type that f's capital letters stand for when it gives a t, or nil.
func (b *body) overloadFor(f form, t *ir.Type) *ir.Type {
	overloaded := t
	if f.letters[0] == 'e' || f.letters[0] == 'i' {
		if isVector(t) || f.letters[0] == 'i' && t.Bits != 32 || f.letters[0] == 'i' && isFloat(t) {
			return nil
		}
		if f.letters[0] == 'i' {
			overloaded = b.integerType()
		}
		if b.on(fVectorMath) && (f.isIntrinsic() || b.percent(80)) {
			overloaded = b.vectorOf(overloaded)
		} else if f.isIntrinsic() {
			return nil
		}
	}
	letter := f.letters[strings.IndexAny(f.letters, "IFT")]
	if letter == 'I' && !isInteger(overloaded.Scalar()) || letter == 'F' && !isFloat(overloaded.Scalar()) {
		return nil
	}
	return overloaded
}

// partner returns a parameter's type where the table says only how many lanes it has, or nil.
func (b *body) partner(f form, letter byte, t *ir.Type) *ir.Type {
	bits := t.Scalar().Bits
	switch {
	case letter == '*':
		if from := b.vectorOf(t.Scalar()); from.Len != 3 {
			return from
		}
		return nil
	case letter == 'm':
		return like(t, b.numberType())
	case letter == 'x':
		if floats := b.floatTypes(); len(floats) > 0 {
			return like(t, pick(b.dice, floats...))
		}
		return nil
	case letter == 'p' && (f.Name == "frexp" || f.Name == "remquo"):
		return like(t, ir.I32)
	case letter == 'p':
		return t
	case f.Name == "upsample":
		return like(t, ir.Int(bits/2))
	case f.Domain == ops.Exponent:
		return like(t, ir.I32)
	default:
		return like(t, ir.Int(bits))
	}
}

// resultFits holds f to the rules of its language that tie its result to its parameters.
func (f form) resultFits(t *ir.Type, params []*ir.Type) bool {
	switch bits := t.Scalar().Bits; {
	case f.Name == "is.fpclass" || f.Name == "fptoi.sat":
		return true
	case f.Name == "ilogb":
		return bits == 32
	case f.letters[1] == 'x': // a relational function
		return isVector(t) && bits == params[0].Elem.Bits || !isVector(t) && bits == 32
	case f.Domain == ops.Exponent && isVector(t):
		// The translator leaves a scalar exponent as it is, and SPIR-V has no such form.
		return !f.isIntrinsic() && isVector(params[1])
	}
	return true
}

// overloadName returns a type as an intrinsic's name has it.
func overloadName(t *ir.Type) string {
	switch {
	case isPointer(t):
		return "p" + strconv.Itoa(t.Space)
	case isVector(t):
		return "v" + strconv.Itoa(t.Len) + overloadName(t.Elem)
	case isFloat(t):
		return "f" + strconv.Itoa(t.Bits)
	default:
		return "i" + strconv.Itoa(t.Bits)
	}
}

// openCLName returns a number's or a vector's type in OpenCL C.
func openCLName(t *ir.Type, signed bool) string {
	switch {
	case isVector(t):
		return openCLName(t.Elem, signed) + strconv.Itoa(t.Len)
	case isFloat(t):
		return t.String()
	case !signed:
		return "u" + openCLName(t, true)
	default:
		return map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}[t.Bits]
	}
}

var itaniumCodes = map[string]string{
	"char": "c", "uchar": "h", "short": "s", "ushort": "t", "int": "i", "uint": "j", "long": "l", "ulong": "m",
	"half": "Dh", "float": "f", "double": "d",
}

// A mangler writes the parameters of an OpenCL C function's symbol.
type mangler struct {
	text    string
	vectors []string // a repeated one is written as a reference
}

func (m *mangler) add(t *ir.Type, signed bool) {
	code := itaniumCodes[openCLName(t.Scalar(), signed)]
	if isVector(t) {
		code = "Dv" + strconv.Itoa(t.Len) + "_" + code
		if i := slices.Index(m.vectors, code); i >= 0 {
			code = []string{"S_", "S0_", "S1_"}[i]
		} else {
			m.vectors = append(m.vectors, code)
		}
	}
	m.text += code
}

// pointer makes the next parameter a pointer.
func (m *mangler) pointer(space int) {
	if m.text += "P"; space != ir.SpacePrivate {
		m.text += "U3AS" + strconv.Itoa(space)
	}
}
