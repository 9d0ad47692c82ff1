package kernel

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// foreignTarget says how m's target differs from spir64, or returns "" if it does not.
func foreignTarget(m *ir.Module) string {
	if arch, _, _ := strings.Cut(m.Triple, "-"); m.Triple != "" && arch != "spir64" && !strings.HasPrefix(arch, "spirv64") {
		return fmt.Sprintf("the target %.60q; kernels must be for spir64", m.Triple)
	}
	if m.DataLayout == "" {
		return ""
	}
	alignsI64 := false
	for spec := range strings.SplitSeq(m.DataLayout, "-") {
		if !agreesWithSPIR(spec) {
			return fmt.Sprintf("a data layout with %.40q, which contradicts that of spir64", spec)
		}
		alignsI64 = alignsI64 || strings.HasPrefix(spec, "i64:")
	}
	if !alignsI64 { // LLVM's default is four bytes
		return `a data layout without "i64:64", which contradicts that of spir64`
	}
	return ""
}

// agreesWithSPIR reports whether one part of a data layout leaves sizes, offsets and byte order as ir has them.
func agreesWithSPIR(spec string) bool {
	if spec == "" {
		return false
	}
	parts := append(strings.Split(spec[1:], ":"), "", "")
	bits, _ := strconv.Atoi(parts[0])
	align, _ := strconv.Atoi(parts[1])
	switch spec[0] {
	case 'i', 'f':
		return bits > 0 && (align == 8*ir.Int(bits).Align() || spec[0] == 'f' && bits > 64)
	case 'v':
		return bits > 0 && align == 8*ir.Vector(bits, ir.I1).Align()
	case 'p':
		return parts[1] == "64" && parts[2] == "64"
	case 'a':
		return align <= 8
	case 'A':
		return bits == ir.SpacePrivate
	}
	return strings.IndexByte("enmSGPF", spec[0]) >= 0
}
