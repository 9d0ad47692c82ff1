package gen

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// juliaMaskFor returns the profile, or for one seed in four a part of it.
func juliaMaskFor(seed uint64) Features {
	if seed%4 > 0 {
		return juliaFeatures()
	}
	return juliaFeatures().minus(BroadFeatures().minus(maskFor(seed + 1)))
}

func TestJuliaSweep(t *testing.T) {
	for seed := range uint64(*kernels / 5) {
		mask := juliaMaskFor(seed)
		k := build(seeded(seed), mask)
		if err := check(k, mask); err != nil {
			t.Fatalf("seed %d with %s: %v", seed, mask, err)
		}
		if again := must.Get(ParseFeatures(mask.String(), DefaultFeatures()))(t); again != mask || again.Profile() != Julia {
			t.Fatalf("%s comes back as %s", mask, again)
		}
		if parsed := must.Get(kernel.Parse("k.ll", k.Case.Marshal()))(t); parsed.Build != k.Case.Build ||
			!bytes.Equal(parsed.Marshal(), build(seeded(seed), mask).Case.Marshal()) {
			t.Fatalf("seed %d does not come back from its file, or gives two kernels", seed)
		}
	}
}

func isDeviceArray(param *ir.Value) bool {
	byval, ok := param.Attrs.Find("byval")
	if !ok || byval.Type.NumMembers() != 1 {
		return false
	}
	return slices.ContainsFunc([]int{1, 2}, func(rank int) bool {
		return byval.Type.Member(0).Equal(ir.Struct(ir.Pointer(ir.SpaceGlobal), ir.I64, ir.Array(rank, ir.I64), ir.I64))
	})
}

func juliaConstructs(c *kernel.Case) map[string]bool {
	has := map[string]bool{}
	note := func(what string, holds bool) { has[what] = has[what] || holds }
	params := c.Func().Params
	note("device arrays only", params[0].Name == "state" && slices.ContainsFunc(params, isDeviceArray) &&
		!slices.ContainsFunc(c.Args, func(arg kernel.Arg) bool { return arg.Kind == kernel.ArgBuffer }))
	isID := func(v *ir.Value) bool {
		return v.Op == ir.OpLoad && v.Args[0].Global != nil && strings.HasPrefix(v.Args[0].Global.Name, "__spirv_BuiltIn")
	}
	plusOne := func(v *ir.Value) bool {
		return v.Op == ir.OpAdd && v.Args[1].Op == ir.OpConstInt && v.Args[1].Bits == 1
	}
	for v := range c.Module.Instructions() {
		for _, attached := range v.Metadata {
			note(attached.Name, true)
		}
		note("loaded id", isID(v))
		note("other vector", isVector(v.Type) && !isID(v))
		note("freeze", v.Op == ir.OpFreeze)
		note("64-bit division", v.Type.Equal(ir.I64) && slices.Contains([]ir.Op{ir.OpSDiv, ir.OpUDiv, ir.OpSRem, ir.OpURem}, v.Op))
		if v.Op == ir.OpGEP && v.Args[1].Type.Equal(ir.I64) {
			i := v.Args[1]
			note("1-based index", plusOne(i) || i.Op == ir.OpSub && plusOne(i.Args[0]))
		}
		if v.Op == ir.OpCall {
			note("fastcc", v.Callee.CallConv == "fastcc")
			note("printf", v.Callee.Name == "printf")
			note("called id", strings.Contains(v.Callee.Name, "get_global_id"))
		}
	}
	return has
}

func TestJuliaRates(t *testing.T) {
	const n, sampled = 500, 27
	counts := map[string]int{}
	for _, k := range sample(n, juliaFeatures()) {
		for what, has := range juliaConstructs(k.Case) {
			if has {
				counts[what]++
			}
		}
	}
	t.Log(counts)
	// How many of the kernels sampled from GPUCompiler have each.
	for what, inJulia := range map[string]int{
		"device arrays only": 27, "tbaa": 27, "alias.scope": 27, "noalias": 27, "loaded id": 27, "1-based index": 27,
		"fastcc": 13, "64-bit division": 7, "printf": 4, "other vector": 0, "freeze": 0, "called id": 0,
	} {
		tolerance := 0.06
		if inJulia == 0 || inJulia == sampled {
			tolerance = 0
		}
		if math.Abs(float64(counts[what])/n-float64(inJulia)/sampled) > tolerance {
			t.Errorf("%s: %d of %d kernels, and %d of Julia's %d", what, counts[what], n, inJulia, sampled)
		}
	}
}

// LLVM's back end crashes on many of these kernels, as it does on many of Julia's.
func TestJuliaKernelsReachTheCompiler(t *testing.T) {
	n := *translated / 15
	for kind, mayLose := range map[string]int{spirv.Khronos: n / 5, spirv.LLVM: n * 3 / 4} {
		translator, lost := must.Get(spirv.NewTranslator(kind, ""))(t), 0
		for seed, k := range sample(n, juliaFeatures()) {
			text := []byte(k.Case.Module.String())
			must.Get(spirv.Assemble(t.Context(), text))(t)
			if _, err := translator.Translate(t.Context(), text, k.Case.Build); err != nil {
				lost++
				t.Logf("%s, seed %d: %.200v", kind, seed, err)
			}
		}
		if t.Logf("%s: %d of %d kernels reach the compiler", kind, n-lost, n); lost > mayLose {
			t.Error("that is too few")
		}
	}
}
