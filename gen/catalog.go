package gen

// A feature is one construct that a kernel may or may not contain.
type feature uint8

const (
	fBool feature = iota
	fI8
	fI16
	fI64
	fHalf
	fFloat
	fDouble
	fVector
	fVec3
	fWideVector
	fStruct
	fPacked
	fNamed
	fPadding
	fArray
	fLongArray
	fOneMember
	fNested
	fDeep
	fArrayOfAggregates
	fVectorMember
	fPointerMember
	fTypedPointer

	fMultiInsert
	fUnevenInsert
	fSubInsert
	fOverwrite
	fIntoConstant
	fIntoLoad
	fIntoParam
	fIntoPhi
	fIntoCall
	fIntoSelect
	fIntoExtract
	fMultiExtract
	fSubExtract
	fZero
	fConstant
	fPoison
	fPartial
	fUndefMember

	fVariableShift
	fDivision
	fMinMax
	fBitIntrinsics
	fOverflow
	fFloatMath
	fVectorMath
	fShuffle
	fDynamicLane
	fVectorBitcast

	fBranch
	fSwitch
	fSharedCase
	fLoop
	fNestedLoop
	fFixedLoop
	fBreak
	fUniformBranch
	fEarlyReturn
	fAggregatePhi
	fPhiSwap
	fAggregateSelect
	fVectorSelect
	fPointerChoice

	fCall
	fNoinline
	fExported
	fNestedCall
	fRepeatedCall
	fAggregateParam
	fAggregateResult
	fByval
	fByvalWrite
	fSret
	fPointerParam
	fAliasedArgs
	fCalleeLocals

	fAggregateLoad
	fAggregateStore
	fPrivate
	fLocal
	fConstantGlobal
	fGeneric
	fDynamicIndex
	fPointerStep
	fByteOffset
	fPun
	fUnderaligned
	fVolatile
	fMemcpy
	fMemmove
	fMemset
	fDynamicLength
	fLifetime
	fBarrier
	fBoolMemory

	fScalarArgs
	fStructArgs
	fPointerArgs
	fConstantArgs
	fLocalArgs
	fGroups
	fDimensions

	fOpt
	fOptDisable
	fSIMD8
	fSIMD16
	fSIMD32

	// The features from here on are not in the aggregates profile, and must cost it no draw of the dice.
	fIntegerBuiltins
	fFloatBuiltins
	fInexactMath
	fRelational
	fConversions
	fLaneBuiltins
	fFullDivision
	fFullShift
	fPeephole
	fEdgeValues
	fOddWidth
	fPointerCasts
	fVectorAccess
	fHalfAccess
	fDotProduct
	fQueries
	fGlobalVariable

	fAtomics
	fSubGroups
	fGroupFunctions
	fPrintf
	fPrintfText
	fAtomicInstructions
	fFloatAtomics
	fFences
	fGroupData
	fBallots
	fButterfly
	fRotate
	fIntelSubGroups
	fAsyncCopy

	fWrappingLoop
	fPressure
	fOverAligned
	fManyThreads
	fStackCall
	fRequired8
	fRequired16
	fRequired32
	fLargeGRF
	fFP64Emulation
	fRowLoop
	fSteppedLoop
	fMathOptions
	fRelaxedMath
	fLargeBuffers

	fLoopHints
	fWrapFlags
	fFloatFlags
	fAccessHints
	fAssumptions
	fUnreachable
	fAliasScopes
	fCacheControls
	fSPIRVSpelling
	fWorkGroupSize

	numFeatures
)

// An entry describes a feature.
type entry struct {
	name    string
	percent int // how many kernels in a hundred turn it on for its own sake
	summary string
	needs   []anyOf // it cannot occur without one feature of each
}

type anyOf []feature

var (
	anyAggregate = anyOf{fStruct, fArray}
	anyVector    = anyOf{fVector, fVec3, fWideVector}
	anyControl   = anyOf{fBranch, fLoop, fSwitch}
	anyObject    = anyOf{fPrivate, fLocal}
)

// families lists each family with its first feature.
var families = []struct {
	name  string
	first feature
}{
	{"types", fBool}, {"values", fMultiInsert}, {"arithmetic", fVariableShift}, {"control", fBranch},
	{"calls", fCall}, {"memory", fAggregateLoad}, {"launch", fScalarArgs}, {"pipeline", fOpt},
	{"operations", fIntegerBuiltins}, {"parallel", fAtomics}, {"backend", fWrappingLoop}, {"hints", fLoopHints},
}

var catalog = [numFeatures]entry{
	fBool:              {"bool", 10, "i1 as a member, phi, parameter or result", nil},
	fI8:                {"i8", 45, "8-bit integers", nil},
	fI16:               {"i16", 30, "16-bit integers", nil},
	fI64:               {"i64", 30, "64-bit integers other than indices", nil},
	fHalf:              {"half", 8, "16-bit floats", nil},
	fFloat:             {"float", 30, "32-bit floats", nil},
	fDouble:            {"double", 8, "64-bit floats", nil},
	fVector:            {"vector", 10, "vectors of 2 or 4", nil},
	fVec3:              {"vec3", 4, "vectors of 3", nil},
	fWideVector:        {"wide-vector", 3, "vectors of 8 or 16", nil},
	fStruct:            {"struct", 80, "structs", nil},
	fPacked:            {"packed", 10, "packed structs", []anyOf{{fStruct}, {fUnderaligned}}},
	fNamed:             {"named-struct", 25, "structs with a name", []anyOf{{fStruct}}},
	fPadding:           {"padding", 75, "structs with padding", []anyOf{{fStruct}}},
	fArray:             {"array", 25, "arrays", nil},
	fLongArray:         {"long-array", 8, "arrays of 9 to 64 elements", []anyOf{{fArray}}},
	fOneMember:         {"one-member", 12, "aggregates with a single member", []anyOf{anyAggregate}},
	fNested:            {"nested", 10, "aggregates inside aggregates", []anyOf{{fStruct, fArrayOfAggregates}, {fSubInsert, fUnevenInsert}, {fMultiExtract, fSubExtract}}},
	fDeep:              {"deep", 8, "aggregates nested 3 to 5 deep", []anyOf{{fNested}}},
	fArrayOfAggregates: {"array-of-aggregates", 4, "arrays of structs or arrays", []anyOf{{fArray}, {fNested}}},
	fVectorMember:      {"vector-member", 10, "vectors inside aggregates", []anyOf{anyAggregate, anyVector}},
	fPointerMember:     {"pointer-member", 5, "pointers to bytes inside aggregates", []anyOf{anyAggregate, {fI8}}},
	fTypedPointer:      {"typed-pointer", 0, "pointers to wider types inside aggregates", []anyOf{{fPointerMember}}},

	fMultiInsert:  {"multi-index-insert", 5, "insertvalue with several indices", []anyOf{{fNested}}},
	fUnevenInsert: {"uneven-insert", 18, "insertvalue that reaches deeper than another field lies", []anyOf{{fMultiInsert}}},
	fSubInsert:    {"subaggregate-insert", 4, "insertvalue of an aggregate", []anyOf{{fNested}}},
	fOverwrite:    {"overwrite", 50, "insertvalue over an earlier one", []anyOf{anyAggregate}},
	fIntoConstant: {"insert-into-constant", 30, "insertvalue into a constant or zeroinitializer", []anyOf{{fConstant, fZero}}},
	fIntoLoad:     {"insert-into-load", 30, "insertvalue into a loaded value", []anyOf{{fAggregateLoad}}},
	fIntoParam:    {"insert-into-param", 8, "insertvalue into a parameter", []anyOf{{fAggregateParam}}},
	fIntoPhi:      {"insert-into-phi", 10, "insertvalue into a phi", []anyOf{{fAggregatePhi}}},
	fIntoCall:     {"insert-into-call", 5, "insertvalue into a call's result", []anyOf{{fAggregateResult}}},
	fIntoSelect:   {"insert-into-select", 3, "insertvalue into a select", []anyOf{{fAggregateSelect}}},
	fIntoExtract:  {"insert-into-extract", 2, "insertvalue into an extracted aggregate", []anyOf{{fSubExtract}}},
	fMultiExtract: {"multi-index-extract", 2, "extractvalue with several indices", []anyOf{{fNested}}},
	fSubExtract:   {"subaggregate-extract", 4, "extractvalue of an aggregate, as in a chain of extracts", []anyOf{{fNested}}},
	fZero:         {"zero-aggregate", 20, "zeroinitializer aggregates", []anyOf{anyAggregate}},
	fConstant:     {"constant-aggregate", 20, "constant aggregates", []anyOf{anyAggregate}},
	fPoison:       {"poison", 20, "poison in place of undef", nil},
	fPartial:      {"partial-aggregate", 12, "aggregates used before every field is set", []anyOf{anyAggregate}},
	fUndefMember:  {"undef-member", 6, "undef or poison inserted, or inside a constant", []anyOf{{fPartial}}},

	fVariableShift: {"variable-shift", 8, "shifts by a run-time count", nil},
	fDivision:      {"division", 4, "integer division and remainder, up to 32 bits", nil},
	fMinMax:        {"min-max", 6, "llvm.smin, smax, umin, umax and abs", nil},
	fBitIntrinsics: {"bit-intrinsics", 4, "llvm.ctpop, ctlz, cttz, bswap and fshl", nil},
	fOverflow:      {"overflow", 5, "llvm.*.with.overflow", nil},
	fFloatMath:     {"float-math", 12, "float arithmetic, comparisons and conversions", []anyOf{{fFloat, fHalf, fDouble}}},
	fVectorMath:    {"vector-math", 4, "arithmetic and comparisons on whole vectors", []anyOf{anyVector}},
	fShuffle:       {"shuffle", 3, "shufflevector", []anyOf{anyVector}},
	fDynamicLane:   {"dynamic-lane", 3, "vector lanes chosen at run time", []anyOf{anyVector}},
	fVectorBitcast: {"vector-bitcast", 3, "bitcasts that change the number of lanes", []anyOf{anyVector}},

	fBranch:          {"branch", 20, "if and if-else", nil},
	fSwitch:          {"switch", 7, "switch", nil},
	fSharedCase:      {"shared-case", 0, "several edges from one switch into one phi", []anyOf{{fSwitch}}},
	fLoop:            {"loop", 20, "loops, tested at the top or the bottom", nil},
	fNestedLoop:      {"nested-loop", 4, "loops inside loops", []anyOf{{fLoop}}},
	fFixedLoop:       {"fixed-loop", 4, "loops with a constant trip count", []anyOf{{fLoop}}},
	fBreak:           {"break", 4, "loops with a second exit", []anyOf{{fLoop}}},
	fUniformBranch:   {"uniform-branch", 8, "conditions and trip counts that all work-items share", []anyOf{anyControl, {fScalarArgs}}},
	fEarlyReturn:     {"early-return", 7, "functions with several returns", []anyOf{{fBranch}}},
	fAggregatePhi:    {"aggregate-phi", 20, "phis of aggregates", []anyOf{anyAggregate, anyControl}},
	fPhiSwap:         {"phi-swap", 4, "loop phis that feed each other", []anyOf{{fLoop}}},
	fAggregateSelect: {"aggregate-select", 9, "selects of aggregates, which need SPIR-V 1.4", []anyOf{anyAggregate}},
	fVectorSelect:    {"vector-select", 2, "selects of vectors on one condition, which need SPIR-V 1.4", []anyOf{anyVector}},
	fPointerChoice:   {"pointer-choice", 5, "selects and phis of pointers", []anyOf{{fPrivate, fLocal, fPointerMember}}},

	fCall:            {"call", 5, "calls of the module's own functions", nil},
	fNoinline:        {"noinline", 15, "functions that are not inlined", []anyOf{{fCall}}},
	fExported:        {"exported", 2, "functions with external linkage", []anyOf{{fCall}}},
	fNestedCall:      {"nested-call", 3, "calls from called functions", []anyOf{{fCall}}},
	fRepeatedCall:    {"repeated-call", 5, "functions with several call sites", []anyOf{{fCall}}},
	fAggregateParam:  {"aggregate-param", 6, "aggregates as parameters", []anyOf{{fCall}, anyAggregate}},
	fAggregateResult: {"aggregate-result", 5, "aggregates as results", []anyOf{{fCall}, anyAggregate}},
	fByval:           {"byval", 6, "byval parameters of called functions", []anyOf{{fCall}, {fPrivate}, anyAggregate}},
	fByvalWrite:      {"byval-write", 5, "writes to a byval parameter or argument", []anyOf{{fByval, fStructArgs}}},
	fSret:            {"sret", 6, "results returned through sret", []anyOf{{fCall}, {fPrivate}, anyAggregate}},
	fPointerParam:    {"pointer-param", 6, "callees that read and write through a pointer", []anyOf{{fCall}}},
	fAliasedArgs:     {"aliased-args", 2, "one variable passed twice to a call, at least once byval", []anyOf{{fByval}}},
	fCalleeLocals:    {"callee-locals", 8, "allocas in called functions", []anyOf{{fCall}, {fPrivate}}},

	fAggregateLoad:  {"aggregate-load", 45, "loads of aggregates", []anyOf{anyAggregate}},
	fAggregateStore: {"aggregate-store", 80, "stores of aggregates", []anyOf{anyAggregate}},
	fPrivate:        {"private", 15, "allocas", nil},
	fLocal:          {"local", 6, "local memory", nil},
	fConstantGlobal: {"constant-global", 6, "constant global variables", nil},
	fGeneric:        {"generic", 6, "generic pointers", nil},
	fDynamicIndex:   {"dynamic-index", 10, "array members chosen at run time", []anyOf{{fArray}}},
	fPointerStep:    {"pointer-step", 3, "run-time steps from one element of a variable to another", []anyOf{{fDynamicIndex}}},
	fByteOffset:     {"byte-offset", 8, "members addressed by byte offset", []anyOf{anyAggregate}},
	fPun:            {"pun", 7, "one object viewed through several types", []anyOf{anyObject, {fUnderaligned}, {fByteOffset}}},
	fUnderaligned:   {"underaligned", 4, "accesses that promise less than natural alignment", nil},
	fVolatile:       {"volatile", 3, "volatile loads and stores", nil},
	fMemcpy:         {"memcpy", 9, "llvm.memcpy", nil},
	fMemmove:        {"memmove", 3, "llvm.memmove, which may overlap", nil},
	fMemset:         {"memset", 6, "llvm.memset", []anyOf{anyObject}},
	fDynamicLength:  {"dynamic-length", 2, "copies and fills whose length is known only at run time", []anyOf{{fMemcpy, fMemmove, fMemset}, {fArray}, anyObject}},
	fLifetime:       {"lifetime", 3, "llvm.lifetime.start and end", []anyOf{{fPrivate}}},
	fBarrier:        {"barrier", 4, "work-group exchanges and reductions", []anyOf{{fLocal}}},
	fBoolMemory:     {"bool-memory", 5, "i1 in private memory, where SPIR-V gives it no layout", []anyOf{{fBool}, {fPrivate}}},

	fScalarArgs:   {"scalar-args", 30, "scalars and vectors as kernel arguments", nil},
	fStructArgs:   {"struct-args", 10, "by-value structs as kernel arguments", []anyOf{{fStruct}}},
	fPointerArgs:  {"pointer-args", 4, "by-value structs that hold buffer addresses", []anyOf{{fStructArgs}}},
	fConstantArgs: {"constant-args", 5, "buffers in constant memory", nil},
	fLocalArgs:    {"local-args", 2, "local memory as a kernel argument", []anyOf{{fLocal}}},
	fGroups:       {"groups", 40, "several work-groups", nil},
	fDimensions:   {"dimensions", 10, "launches in 2 or 3 dimensions", nil},

	fOpt:        {"opt", 6, "opt -O2 before anything else, as front ends do", nil},
	fOptDisable: {"opt-disable", 4, "-cl-opt-disable", nil},
	fSIMD8:      {"simd8", 2, "SIMD width forced to 8", nil},
	fSIMD16:     {"simd16", 2, "SIMD width forced to 16", nil},
	fSIMD32:     {"simd32", 2, "SIMD width forced to 32", nil},

	fIntegerBuiltins: {"integer-builtins", 16, "every integer built-in and intrinsic: saturation, rotates, high halves and so on", nil},
	fFloatBuiltins:   {"float-builtins", 6, "float built-ins and instructions that are exact or correctly rounded", []anyOf{{fFloatMath}}},
	fInexactMath:     {"inexact-math", 5, "float division, and the math and geometric functions that OpenCL bounds", []anyOf{{fFloatMath}}},
	fRelational:      {"relational", 6, "comparisons as values, float classes, select, bitselect, any and all", nil},
	fConversions:     {"conversions", 9, "casts, and convert_ with every rounding and saturation", nil},
	fLaneBuiltins:    {"lane-builtins", 2, "shuffle, shuffle2 and llvm.vector.reduce", []anyOf{{fVectorMath}}},
	fFullDivision:    {"full-division", 6, "division of vectors and of 64 bits, and by any divisor", []anyOf{{fDivision}}},
	fFullShift:       {"full-shift", 5, "shifts of vectors, and by any count", []anyOf{{fVariableShift}}},
	fPeephole:        {"peephole", 18, "chains that peephole rules look for, bit fields of any width among them", nil},
	fEdgeValues:      {"edge-values", 25, "extremes, powers of two and their neighbours, zeros, infinities, NaN and denormals", nil},
	fOddWidth:        {"odd-width", 1, "integer types of 2 to 63 bits, which need an extension of SPIR-V", nil},
	fPointerCasts:    {"pointer-casts", 4, "pointers compared, subtracted, and cast to integers and back", []anyOf{anyObject}},
	fVectorAccess:    {"vector-access", 3, "vload and vstore, of variables and members too", []anyOf{{fVectorMath}}},
	fHalfAccess:      {"half-access", 1, "vload_half and vstore_half, aligned or not, with every rounding", []anyOf{{fFloat}, {fFloatMath}, {fHalf}}},
	fDotProduct:      {"dot-product", 2, "sums of four products of bytes, written out", []anyOf{{fI8}}},
	fQueries:         {"queries", 3, "every work-item function, also of a dimension chosen at run time", nil},
	fGlobalVariable:  {"global-variable", 3, "the module's own variables in global memory, initialised or written", nil},

	fAtomics:            {"atomics", 5, "integer atomics, on a work-item's own memory and on counters that all share", nil},
	fSubGroups:          {"sub-groups", 6, "sub-group functions, the non-uniform ones under divergence too", nil},
	fGroupFunctions:     {"group-functions", 2, "work-group reductions, scans, votes and broadcasts", nil},
	fPrintf:             {"printf", 2, "printf of integers and their vectors", nil},
	fPrintfText:         {"printf-text", 1, "printf of floats, characters and strings", []anyOf{{fPrintf}}},
	fAtomicInstructions: {"atomic-instructions", 2, "atomicrmw, cmpxchg, and atomic loads and stores, with orderings and scopes", []anyOf{{fAtomics}}},
	fFloatAtomics:       {"float-atomics", 1, "those on floats", []anyOf{{fAtomicInstructions}, {fFloat}, {fFloatMath}}},
	fFences:             {"fences", 2, "fences, barriers with any flags, and prefetches", nil},
	fGroupData:          {"group-data", 1, "sub-group and work-group functions of floats, and broadcasts of vectors", []anyOf{{fSubGroups, fGroupFunctions}, {fFloatMath}}},
	fBallots:            {"ballots", 1, "functions that read a ballot, and masks of lanes", []anyOf{{fSubGroups}, {fVector}}},
	fButterfly:          {"butterfly", 1, "reductions written out as shuffles", []anyOf{{fSubGroups}}},
	fRotate:             {"sub-group-rotate", 0, "rotates of a sub-group or its clusters", []anyOf{{fSubGroups}}},
	fIntelSubGroups:     {"intel-sub-groups", 1, "Intel's shuffles, and its block reads and writes", []anyOf{{fSubGroups}}},
	fAsyncCopy:          {"async-copy", 1, "asynchronous copies to and from local memory, strided too", []anyOf{{fBarrier}}},

	fWrappingLoop:  {"wrapping-loop", 7, "counters that wrap, strided loads, and up to 33 trips", []anyOf{{fLoop}}},
	fPressure:      {"pressure", 1, "more live values than there are registers", []anyOf{{fI64}}},
	fOverAligned:   {"over-aligned", 3, "variables aligned to between 32 and 512 bytes", []anyOf{anyObject}},
	fManyThreads:   {"many-threads", 4, "launches of 64 to 288 work-items, each with inputs of its own", nil},
	fStackCall:     {"stack-call", 2, "calls through IGC's stack, in place of inlining and subroutines", []anyOf{{fCall}}},
	fRequired8:     {"required8", 2, "a required sub-group size of 8", nil},
	fRequired16:    {"required16", 2, "a required sub-group size of 16", nil},
	fRequired32:    {"required32", 3, "a required sub-group size of 32", nil},
	fLargeGRF:      {"large-grf", 2, "256 registers for each thread", nil},
	fFP64Emulation: {"fp64-emulation", 0, "doubles computed in software, in every kernel that has them", []anyOf{{fDouble}}},
	fRowLoop:       {"row-loop", 5, "loops that fill, copy or update an array, and read what earlier trips wrote", []anyOf{{fLoop}}},
	fSteppedLoop:   {"stepped-loop", 6, "loops from any start, up or down, by a step that may be known only at run time", []anyOf{{fLoop}}},
	fRelaxedMath:   {"relaxed-math", 2, "formulas under -cl-fast-relaxed-math", []anyOf{{fInexactMath}, {fFloatBuiltins}, {fFloat}}},
	fMathOptions:   {"math-options", 0, "-cl-mad-enable, -cl-denorms-are-zero and -cl-fp32-correctly-rounded-divide-sqrt", []anyOf{{fInexactMath}}},
	fLargeBuffers:  {"large-buffers", 0, "-cl-intel-greater-than-4GB-buffer-required", nil},

	fLoopHints:     {"loop-hints", 5, "requests to unroll a loop, or not to", []anyOf{{fLoop}}},
	fWrapFlags:     {"wrap-flags", 12, "nsw and nuw", nil},
	fFloatFlags:    {"float-flags", 2, "nnan, ninf, nsz, arcp and contract, and formulas with them", []anyOf{{fInexactMath}, {fFloatBuiltins}}},
	fAccessHints:   {"access-hints", 8, "noalias and readonly buffers, and nontemporal accesses", nil},
	fAssumptions:   {"assumptions", 1, "llvm.assume and llvm.expect", nil},
	fUnreachable:   {"unreachable", 2, "branches to unreachable blocks", []anyOf{{fBranch}}},
	fAliasScopes:   {"alias-scopes", 2, "metadata that tells the accesses of address spaces apart", nil},
	fCacheControls: {"cache-controls", 0, "loads and stores that say how caches are to keep them", nil},
	fSPIRVSpelling: {"spirv-spelling", 35, "built-ins under the names of SPIR-V's instructions, as SYCL writes them", nil},
	fWorkGroupSize: {"work-group-size", 6, "a required work-group size", nil},
}

func (f feature) family() string {
	name := ""
	for _, family := range families {
		if family.first <= f {
			name = family.name
		}
	}
	return name
}
