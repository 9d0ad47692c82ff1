package bugs

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// builtinOf is ops.Find, but tells a clustered reduction from a plain one, which SPIR-V does only by an operand.
func builtinOf(f *ir.Func) ops.Builtin {
	const withClusterSize = 4 // operands
	builtin := ops.Find(f.Name)
	if builtin.Types == ops.ScanTypes && len(f.Params) == withClusterSize {
		builtin.Spelling += "_clustered"
	}
	return builtin
}

// withOneNameEach renames the group functions among a case's constructs. IGC has one routine for a function under its
// OpenCL C and its SPIR-V name, and one for clustered reductions with any operator.
func withOneNameEach(constructs []string, c *kernel.Case) []string {
	renamed := slices.Clone(constructs)
	for _, f := range c.Module.Funcs {
		builtin := builtinOf(f)
		at := slices.Index(constructs, builtin.Spelling+"()")
		switch {
		case !f.IsDeclaration() || builtin.Effect != ops.Exchanges || at < 0:
		case builtin.Types == ops.ScanTypes:
			if strings.Contains(builtin.Spelling, "clustered") {
				renamed[at] = "sub_group_clustered_reduce()"
			}
		case strings.HasPrefix(builtin.Spelling, "__spirv_GroupNonUniform") && strings.HasPrefix(builtin.OpenCL, "sub_group"):
			renamed[at] = strings.Fields(builtin.OpenCL)[0] + "()"
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(renamed)))
}
