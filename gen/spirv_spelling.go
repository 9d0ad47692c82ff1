package gen

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A call of an OpenCL C function reaches IGC as a call into its library. This file respells calls as SYCL
// does, so that the translator makes instructions of them, which IGC reads by other code.

// SPIR-V's scopes.
const (
	scopeDevice = 1 + iota
	scopeWorkGroup
	scopeSubGroup
)

// A spirvCall is a built-in's name less "__spirv_", its mangled parameters, and its operands.
type spirvCall struct {
	name, params string
	args         []*ir.Value
}

// with returns c with constants before operand i, whose mangling starts at an offset.
func (c spirvCall) with(i, offset int, constants ...int) spirvCall {
	for _, n := range slices.Backward(constants) {
		c.params, c.args = c.params[:offset]+"i"+c.params[offset:], slices.Insert(slices.Clone(c.args), i, i32(n))
	}
	return c
}

func (g *generator) respellAsSPIRV() {
	for _, v := range slices.Collect(g.module.Instructions()) {
		if v.Op != ir.OpCall || !strings.HasPrefix(v.Callee.Name, "_Z") {
			continue
		}
		builtin := ops.Find(v.Callee.Name)
		c := spirvForm(builtin, v.Type, spirvCall{params: strings.TrimPrefix(v.Callee.Name, ops.Mangle(builtin.Spelling, "")), args: v.Args})
		if c.name == "" || strings.HasPrefix(builtin.Spelling, "__spirv_") {
			continue
		}
		g.note(fSPIRVSpelling)
		b := &body{generator: g, Builder: ir.Before(v)}
		call := b.callExternal(ops.Mangle("__spirv_"+c.name, c.params), ir.SPIRFunc, v.Type, c.args...)
		call.Flags = v.Flags
		v.Block.Func.ReplaceUses(v, call)
		v.Block.Remove(v)
	}
	g.module.RemoveUnusedSymbols(g.launch.Kernel)
}

// The functions of OpenCL.std on integers, with a sign in their name and without.
var (
	signedInstructions   = strings.Fields("abs abs_diff add_sat hadd rhadd clamp mad_hi mad_sat max min mul_hi sub_sat upsample mad24 mul24")
	signlessInstructions = strings.Fields("clz ctz popcount rotate select bitselect shuffle shuffle2")
)

// spirvForm returns c, which gives a t, in SPIR-V's spelling. It has no name if that would take more than constants.
func spirvForm(builtin ops.Builtin, t *ir.Type, c spirvCall) spirvCall {
	switch name := builtin.Name; {
	case builtin.Effect == ops.Exchanges:
		return spirvGroupForm(builtin, t, c)
	case name == "barrier":
		const sequential, localMemory = 0x10, 8 // and next to that bit, global memory
		return spirvCall{name: "ControlBarrier"}.with(0, 0, scopeWorkGroup, scopeWorkGroup, sequential|int(c.args[0].Bits)<<localMemory)
	case strings.HasPrefix(name, "atomic_") && name != "atomic_cmpxchg":
		c.name = spirvOperator(builtin, t, "Atomic")
		return c.with(1, len("PU3AS1Vi"), scopeDevice, 0)
	case strings.Contains(builtin.Spelling, "_half"):
	case name == "vload":
		c.name = "ocl_vloadn_R" + openCLName(t, true)
		return c.with(len(c.args), len(c.params), t.Len)
	case name == "vstore":
		c.name = "ocl_vstoren"
	case slices.Contains(signedInstructions, name):
		c.name = map[bool]string{true: "ocl_s_", false: "ocl_u_"}[builtin.Signed] + name
	case strings.HasPrefix(builtin.SPIRV, "ocl_"):
		c.name = builtin.SPIRV
	case slices.Contains(signlessInstructions, name), strings.HasPrefix(builtin.Types, "F") && name == builtin.Spelling:
		c.name = "ocl_" + name
	}
	return c
}

// spirvOperator returns the first of a row's spellings with the prefix that suits a t.
func spirvOperator(builtin ops.Builtin, t *ir.Type, prefix string) string {
	unsuited := []string{"F", "S"}
	if isFloat(t) {
		unsuited = []string{"I", "S", "U"}
	} else if builtin.Signed {
		unsuited[1] = "U"
	}
	for name := range strings.FieldsSeq(builtin.SPIRV) {
		if operator, ok := strings.CutPrefix(name, prefix); ok && !slices.Contains(unsuited, operator[:1]) && !strings.HasPrefix(operator, "NonUniform") {
			return name
		}
	}
	return ""
}

func spirvGroupForm(builtin ops.Builtin, t *ir.Type, c spirvCall) spirvCall {
	spelling, names := builtin.Spelling, strings.Fields(builtin.SPIRV)
	has := func(part string) bool { return strings.Contains(spelling, part) }
	scope, prefix := scopeSubGroup, "Group"
	if has("work_group") {
		scope = scopeWorkGroup
	} else if has("non_uniform") || has("clustered") {
		prefix = "GroupNonUniform"
	}
	switch {
	case has("block_read"):
		c.name = "SubgroupBlockReadINTEL_R" + openCLName(t, false)
	case has("intel_"):
		c.name = names[len(names)-1]
	case !strings.HasPrefix(builtin.Types, "TT") || has("logical"): // SPIR-V has bools where these have numbers
	case builtin.Types == ops.ScanTypes:
		c.name = spirvOperator(builtin, t, prefix)
		return c.with(0, 0, scope, max(0, slices.IndexFunc([]string{"_group_reduce", "inclusive", "exclusive", "clustered"}, has)))
	default:
		if c.name = names[0]; has("non_uniform") {
			c.name = names[1]
		}
		return c.with(0, 0, scope)
	}
	return c
}
