package gen

import (
	"fmt"
	"math/rand/v2"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A Kernel is a generated case.
type Kernel struct {
	Case *kernel.Case

	// Used holds the features that the case contains. If it has "opt", the caller is to run
	// opt -O2 on the module before anything else.
	Used Features
}

// Generate returns the kernel for a seed, using none but the allowed features. The same arguments
// always give the same kernel. An error means a fault in the generator.
func Generate(seed uint64, allowed Features) (Kernel, error) {
	k, err := generate(seeded(seed), allowed)
	if err != nil {
		return Kernel{}, fmt.Errorf("generating seed %d with features %s: %w", seed, allowed, err)
	}
	return k, nil
}

func seeded(seed uint64) source {
	const stream = 0x69676366757a7a
	return rand.New(rand.NewPCG(seed, stream))
}

func generate(src source, allowed Features) (Kernel, error) {
	k := build(src, allowed)
	_, err := oracle.Fill(k.Case)
	return k, err
}

// A generator holds what all functions of one kernel share.
type generator struct {
	julia bool // the kernel is built with the few SPIR-V extensions that Julia asks for

	dice
	features Features // those turned on for this kernel
	noted    Features // those emitted, of the ones that a survey of the case may not see
	module   *ir.Module
	launch   kernel.Launch
	kernel   *body

	palette        []*ir.Type
	structs        int // how many have been named
	uniformPercent int // how many inputs in a hundred are the same for all work-items
	pools          map[poolKind]bufferPool
	bounds         map[*ir.Value]uint64 // the most that some integers can be
	subGroupSize   int                  // the required one, or 0
	argumentBytes  int
	localBytes     int
	returnedEarly  bool       // some work-items may have left the kernel, so a barrier would hang
	ballast        int        // instructions that only keep values alive, and so do not fill the module
	relaxed        []*ir.Type // the floats of a kernel that is built with -cl-fast-relaxed-math
	inLongLoop     bool
	returnedInLoop bool // so lanes that leave that loop in different trips may or may not meet again
	holdReturns    int  // while positive, a barrier is still to come, so no work-item may leave
}

func newGenerator(src source) *generator {
	return &generator{dice: dice{src}, module: ir.NewModule(), pools: map[poolKind]bufferPool{}, bounds: map[*ir.Value]uint64{}}
}

func (g *generator) on(f feature) bool { return g.features.has(f) }

// note records that f is being emitted.
func (g *generator) note(f feature) { g.noted.add(f) }

// maybe reports true in the given percentage of calls if f is on, and otherwise never.
func (g *generator) maybe(f feature, percent int) bool { return g.on(f) && g.percent(percent) }

// isFull reports whether the module is so large that it should only be finished. Effort alone does
// not bound it, since one construct on a long array takes hundreds of instructions.
func (g *generator) isFull() bool {
	const enough = 400
	n := 0
	for _, f := range g.module.Funcs {
		n += f.NumValues()
	}
	return n-g.ballast > enough
}

// build returns a kernel whose output buffers are not yet filled.
func build(src source, allowed Features) Kernel {
	if allowed.has(juliaDialect) {
		return buildJulia(src, allowed)
	}
	g := newGenerator(src)
	g.features = g.swarm(allowed)
	g.relax()
	g.uniformPercent = pick(g.dice, 0, 0, 25, 25, 50, 100)
	g.chooseGrid()
	g.kernel = g.newBody(g.module.NewFunc(g.launch.Kernel, ir.SPIRKernel, ir.Void), nil)
	g.kernel.kernelBody(g.chooseEffort())
	g.annotate()

	c := &kernel.Case{Module: g.module, Launch: g.launch}
	used := FeaturesOf(c).union(g.noted)
	used.addIf(g.on(fOpt), fOpt)
	c.Build = g.chooseBuild(used)
	c.Build.FP64Emulation = allowed.has(fFP64Emulation) && used.has(fDouble)
	return Kernel{Case: c, Used: used.union(buildFeatures(c.Build))}
}

// chooseEffort returns how many constructs the kernel gets. Most kernels are small: they compile
// fast, shrink fast, and seldom hit two bugs at once.
func (g *generator) chooseEffort() int {
	switch size := g.IntN(100); {
	case size < 72:
		return g.between(1, 5)
	case size < 97:
		return g.between(6, 12)
	default:
		return g.between(13, 40)
	}
}

// chooseBuild keeps to a few distinct settings, since only cases that agree can share a batch.
func (g *generator) chooseBuild(used Features) kernel.Build {
	if used.hasAny(extended) {
		return kernel.Build{SPIRVVersion: "1.4", SPIRVExtensions: extensionsFor(used)}
	}
	if g.relaxed != nil {
		return kernel.Build{SPIRVVersion: "1.4", Options: relaxedMath}
	}
	var m menu[kernel.Build]
	m.add(g.on(fOptDisable), 1, kernel.Build{Options: optDisable})
	free := !used.hasAny(anyOf{fRequired8, fRequired16, fRequired32})
	m.add(free && g.on(fSIMD8), 1, kernel.Build{SIMD: 8})
	m.add(free && g.on(fSIMD16), 1, kernel.Build{SIMD: 16})
	m.add(free && g.on(fSIMD32), 1, kernel.Build{SIMD: 32})
	m.add(g.on(fLargeGRF), 1, kernel.Build{Options: largeGRF})
	m.add(g.on(fStackCall) && used.has(fCall), 3, kernel.Build{Options: stackCalls})
	// Where doubles may be flushed, the oracle leaves even a zero open, and tame floats must be exact.
	m.add(g.on(fMathOptions) && !used.has(fDouble), 3, kernel.Build{Options: mathOptions})
	m.add(g.on(fLargeBuffers), 1, kernel.Build{Options: largeBuffers})
	var b kernel.Build
	if !m.empty() {
		b = m.choose(g.dice)
	}
	// opt turns phis into selects. Left to itself, the translator takes SPIR-V 1.6 for some flags of floats.
	if used.hasAny(anyOf{fAggregateSelect, fVectorSelect, fOpt, fSubGroups, fPointerCasts, fFloatFlags}) || !m.empty() {
		b.SPIRVVersion = "1.4"
	}
	return b
}

const (
	optDisable   = "-cl-opt-disable"
	largeGRF     = "-cl-intel-256-GRF-per-thread"
	stackCalls   = "-igc_opts 'FunctionControl=3'"
	mathOptions  = "-cl-mad-enable -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt"
	relaxedMath  = "-cl-fast-relaxed-math"
	largeBuffers = "-cl-intel-greater-than-4GB-buffer-required"
)

// extended are the features that need an extension of SPIR-V.
var extended = anyOf{fOddWidth, fFloatAtomics, fRotate, fIntelSubGroups, fAssumptions, fAliasScopes, fCacheControls}

// extensionsFor allows more than a module declares, so that cases share their build.
func extensionsFor(used Features) string {
	const common = "+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_cache_controls," +
		"+SPV_INTEL_memory_access_aliasing,+SPV_INTEL_subgroups,+SPV_KHR_expect_assume,+SPV_KHR_subgroup_rotate"
	if used.has(fOddWidth) { // llc 22 refuses this name
		return common + ",+SPV_INTEL_arbitrary_precision_integers"
	}
	return common
}
