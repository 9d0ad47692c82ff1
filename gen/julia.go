package gen

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// juliaDialect marks a mask whose kernels take Julia's form. It lies outside the catalog, since it
// says how all constructs are spelled and is none itself.
const juliaDialect feature = 64*feature(len(Features{}.words)) - 1

// How many of GPUCompiler's kernels in a hundred have each construct, from a sample of 27.
const (
	juliaHelperPercent    = 48
	juliaDivisionPercent  = 26
	juliaErrorPathPercent = 15
)

// juliaFeatures returns the julia profile: the broad one without what Julia's GPU stack does not write.
func juliaFeatures() Features {
	s := usable(BroadFeatures().minus(setOf(
		fVector, fVec3, fWideVector, fPacked, fNamed, fExported, fByval, fVolatile, fConstantArgs, fLocalArgs,
		fGroupFunctions, fOverAligned, fOpt, fOptDisable, fSIMD8, fSIMD16, fSIMD32, fStackCall, fLargeGRF,
		fOddWidth, fHalfAccess, fDotProduct, fQueries, fGlobalVariable, fPrintfText, fAtomicInstructions, fFences, fGroupData, fButterfly,
		fRotate, fIntelSubGroups, fAsyncCopy, fRowLoop, fSteppedLoop, fRelaxedMath, fMathOptions, fLargeBuffers)).Without("hints"))
	s.add(juliaDialect)
	return s
}

// juliaMask spells a mask of Julia's dialect as changes to the profile.
func (s Features) juliaMask() []string {
	words := append([]string{Julia}, s.minus(juliaFeatures()).Names()...)
	for _, name := range juliaFeatures().minus(s).Names() {
		words = append(words, "-"+name)
	}
	return words
}

// juliaHabits are features that Julia's code has together, and far more often than the catalog says.
var juliaHabits = []struct {
	percent  int
	features Features
}{
	{100, setOf(fI64, fStruct, fArray, fPadding)},
	// Tuples, which are arrays if all members have one type, and structs of them.
	{50, setOf(fNested, fArrayOfAggregates, fMultiInsert, fUnevenInsert, fMultiExtract, fAggregateStore, fAggregateLoad)},
	// Members of variables are reached by byte offset, and variables are copied whole.
	{40, setOf(fPrivate, fByteOffset, fMemcpy)},
	// A broadcast keeps its arrays, and so their pointers, in tuples that it indexes at run time.
	{20, setOf(fPrivate, fByteOffset, fI8, fPointerMember, fDynamicIndex)},
}

// buildJulia is build for Julia's dialect: it makes a kernel in the usual way, and then respells it.
func buildJulia(src source, allowed Features) Kernel {
	g := newGenerator(src)
	g.julia = true
	helper := g.percent(juliaHelperPercent) && allowed.has(fCall)
	style := juliaStyle{
		descriptors: allowed.has(fPointerArgs),
		cartesian:   g.percent(juliaDivisionPercent) && allowed.has(fFullDivision),
		checked:     g.percent(juliaErrorPathPercent) && allowed.has(fPrintf),
		stepBack:    g.percent(50) && allowed.has(fByteOffset),
	}
	mask := allowed
	if style.checked { // a way out of the kernel changes where lanes meet again, even if none takes it
		mask = mask.minus(setOf(fSubGroups))
	}
	g.features = g.juliaSwarm(mask, helper, style.cartesian)
	g.relax()
	g.uniformPercent = pick(g.dice, 0, 0, 25, 50)
	g.chooseGrid()
	b := g.newBody(g.module.NewFunc(g.launch.Kernel, ir.SPIRKernel, ir.Void), nil)
	g.kernel = b
	if helper {
		b.output(b.call(all(g.someTypeThat(b.canCall)), g.between(1, 3)))
	}
	b.kernelBody(g.chooseEffort())
	g.annotate()

	// The survey goes first, as it would take the ids for vectors and the arrays' sizes for data.
	used := FeaturesOf(&kernel.Case{Module: g.module, Launch: g.launch}).union(g.noted)
	used.addIf(g.on(fOpt), fOpt)
	used = used.union(g.respellAsJulia(style))
	c := &kernel.Case{Module: g.module, Launch: g.launch, Build: kernel.Build{
		SPIRVVersion:    "1.4",
		SPIRVExtensions: "+SPV_EXT_relaxed_printf_string_address_space,+SPV_EXT_shader_atomic_float_add",
		LLCOptLevel:     2, // llc's default, since GPUCompiler gives no level
		FP64Emulation:   allowed.has(fFP64Emulation) && used.has(fDouble),
	}}
	if used.hasAny(extended) {
		c.Build.SPIRVExtensions = "+SPV_EXT_relaxed_printf_string_address_space," + extensionsFor(used)
	}
	return Kernel{Case: c, Used: used.union(buildFeatures(c.Build))}
}

// juliaSwarm is swarm, but leaves to the caller the constructs whose rates are known.
func (d dice) juliaSwarm(allowed Features, helper, divides bool) Features {
	allowed = allowed.minus(setOf(fPointerArgs, fPrintf)) // respelling adds both
	if !helper {
		allowed = allowed.minus(setOf(fCall))
	}
	if !divides {
		allowed = allowed.minus(setOf(fFullDivision))
	}
	on := d.swarm(allowed)
	for _, habit := range juliaHabits {
		if d.percent(habit.percent) {
			on = on.union(habit.features)
		}
	}
	if helper { // one that is still there after Julia's own inlining
		on = on.union(setOf(fCall, fNoinline, fPrivate, pick(d, fSret, fSret, fAggregateResult), pick(d, fPointerParam, fAggregateParam)))
	}
	return usable(on.minus(on.minus(allowed)))
}

// needsBitInstructions reports whether a kernel can have f only with SPV_KHR_bit_instructions.
func (f form) needsBitInstructions() bool {
	return strings.HasPrefix(f.SPIRV, "BitReverse") || strings.HasPrefix(f.SPIRV, "BitField")
}
