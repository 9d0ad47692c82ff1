package oracle

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// floatOptions are what build options and execution modes say about floating point.
type floatOptions struct {
	fastMath      ir.Flags
	flushDoubles  bool
	roundDivision bool // float division and square root are correctly rounded
}

const unsafeMath = ir.Fast &^ (ir.NoNaNs | ir.NoInfs)

func floatOptionsOf(c *kernel.Case) floatOptions {
	options := floatOptions{flushDoubles: flushesDenormals(c.Module)}
	for option := range strings.FieldsSeq(c.Build.Options) {
		switch strings.TrimPrefix(strings.TrimPrefix(option, "-cl-"), "-ze-") {
		case "fast-relaxed-math":
			options.fastMath, options.flushDoubles = ir.Fast, true
		case "unsafe-math-optimizations":
			options.fastMath, options.flushDoubles = options.fastMath|unsafeMath, true
		case "finite-math-only":
			options.fastMath |= ir.NoNaNs | ir.NoInfs
		case "no-signed-zeros", "no-signed-zeroes":
			options.fastMath |= ir.NoSignedZeros
		case "denorms-are-zero":
			options.flushDoubles = true
		case "fp32-correctly-rounded-divide-sqrt":
			options.roundDivision = true
		}
	}
	return options
}

// flushesDenormals reads the execution modes that a module hands to the translator.
func flushesDenormals(m *ir.Module) (flushes bool) {
	const flushToZero, roundTowardZero, roundUp, roundDown, alternativeMode = 4460, 4463, 5620, 5621, 5622
	for _, named := range m.Metadata {
		if named.Name != "spirv.ExecutionMode" {
			continue
		}
		for _, node := range named.Nodes {
			switch mode := firstNumber(node); mode {
			case flushToZero:
				flushes = true
			case roundTowardZero, roundUp, roundDown, alternativeMode:
				unsupported("the floating-point execution mode %d", mode)
			}
		}
	}
	return flushes
}

var fastMathAttrs = map[string]ir.Flags{
	"unsafe-fp-math": unsafeMath, "approx-func-fp-math": ir.ApproxFunc,
	"no-nans-fp-math": ir.NoNaNs, "no-infs-fp-math": ir.NoInfs, "no-signed-zeros-fp-math": ir.NoSignedZeros,
}

func fastMathOf(attrs ir.Attrs) ir.Flags {
	var flags ir.Flags
	for _, attr := range attrs {
		if attr.Quoted && attr.Value == "true" {
			flags |= fastMathAttrs[attr.Name]
		}
	}
	return flags
}

// floatFlagsOf returns the fast-math flags that an instruction's metadata amounts to.
func (m *machine) floatFlagsOf(v *ir.Value) (flags ir.Flags) {
	const saturatedConversion, roundingMode = 28, 39
	for _, attachment := range v.Metadata {
		switch {
		case attachment.Name == "fpmath" && !m.allowsAnyway(v, attachment.Node):
			flags |= ir.ApproxFunc
		case attachment.Name == "spirv.Decorations" && attachment.Node != nil:
			for _, node := range attachment.Node.Elems {
				if decoration := firstNumber(node); decoration == saturatedConversion || decoration == roundingMode {
					unsupported("the SPIR-V decoration %d", decoration)
				}
			}
		}
	}
	return flags
}

// allowsAnyway reports whether OpenCL's bound for v is no tighter than its !fpmath, as with what clang writes.
func (m *machine) allowsAnyway(v *ir.Value, fpmath *ir.Metadata) bool {
	row := ops.Instruction(v.Op.String())
	if v.Op == ir.OpCall && v.Callee != nil {
		row = ops.Find(v.Callee.Name).Row
	}
	return widthOf(v.Type) == 32 && !m.floats.roundDivision && floatValue(firstNumber(fpmath), 32) <= row.ULP
}

// numbersIn returns the constants in a metadata tuple.
func numbersIn(node *ir.Metadata) (numbers []uint64) {
	if node == nil {
		return nil
	}
	for _, elem := range node.Elems {
		if elem != nil && elem.Kind == ir.MetadataConst {
			numbers = append(numbers, elem.Const.Bits)
		}
	}
	return numbers
}

func firstNumber(node *ir.Metadata) uint64 { return append(numbersIn(node), 0)[0] }
