// Package gen makes random kernels that are valid, and defined in both LLVM and SPIR-V, by
// construction.
//
// It works backwards from the outputs: to store a value it asks for one of that type, and each way
// of making one asks for its operands in turn. So nearly everything computed is observed. For every
// value and variable it knows which fields are defined, and a request says which must be.
//
// Each recipe, such as an insert chain, a phi, a loop or a call, costs one unit of a small budget. A called function
// gains a parameter when it wants a value from outside. What is left unused when a scope ends is written out, or folded
// into the scope's result.
//
// FeaturesOf reads features off any finished case. The generator adds those that leave no mark of their own, such as
// edge-values.
//
// # Staying defined
//
//   - undef and poison: Every value and variable carries the set of its defined fields. Only those are computed with. No
//     store makes a defined field undefined.
//   - Races: A work-item writes only its own element of a buffer or local array, and shared inputs are never written.
//   - Barriers: They stand where every work-item arrives, and before any early return.
//   - Loops: They make at most 8 trips, and nest at most 3 deep, calls included. One that stands alone may make 33.
//   - Domains: A divisor, a shift count, a clamp's bounds and a float that becomes an integer are replaced only in the
//     lanes where the operation would be undefined.
//   - Atomics: One whose result is used works on the work-item's own memory. All updates of a shared counter are one
//     operation that commutes.
//   - Sub-groups: Kernels are defined at sizes 8, 16 and 32, and have one dimension. Under divergence they call only the
//     non-uniform functions, and none after a return from inside a loop. Block accesses, rotates and Intel's shuffles
//     need groups of a multiple of 32.
//   - Hints: nsw, nuw and assumptions rest on bounds that follow from masks, trip counts and the launch.
//   - Global variables: They outlive a launch, so one is either never written, or written before it is read.
//   - Addresses: Only pointers into one variable are compared or subtracted.
//   - Floats: Those that flow through the kernel are tame: finite multiples of the last place of 1/16, inputs too. One
//     operand of a sum is a whole number below 16, and products are exact. So there is no NaN, denormal or overflow, and
//     contraction changes nothing.
//   - Type punning: Only defined bytes are reinterpreted, and never as floats, pointers or i1.
//   - i1 and pointers: Neither is stored in a buffer. An i1 is observed by extending it, a pointer by loading through it.
//
// # Operations
//
// Wherever a number or a vector is wanted, be it a field, an argument, a loop's value or an index, it may come from a row
// of the table in internal/ops. The generator takes the row's spellings, types, lanes and domain from there, so a new row
// is fuzzed with no change to it. Each operand is a constant, a value that all work-items share, one of their own,
// another operation's result, or any value of the kernel. With edge-values every work-item has edge inputs of its own, so
// one build meets up to 288 inputs. A scalar argument or a shared input has one value in each build. Results are of two
// kinds:
//
//   - Settled, where the oracle knows every bit: from integer functions; exact float functions of tame floats; tests and
//     conversions to integers, also of infinities and NaN; they go anywhere. A float that is not tame is first replaced
//     by a constant
//   - Loose, where it has bounds: from inexact functions, products, and any float function of edge values, denormals
//     included; they go into other loose operations, and then to a buffer, alone or as a field
//
// It leaves out what the Khronos translator refuses or spoils: llvm.ldexp, llvm.exp10, llvm.*shl.sat, intrinsics that
// return two floats, and a scalar exponent for a vector.
//
// # Special features
//
//   - bool-memory: Off by default. SPIR-V allows a stored OpTypeBool only with logical addressing, so such a finding is
//     arguable.
//   - odd-width: Rare. It needs SPV_INTEL_arbitrary_precision_integers, which IGC lists as experimental and llc 22
//     refuses. peephole has bit fields of every width without it.
//   - float-atomics, sub-group-rotate, intel-sub-groups, assumptions, alias-scopes, cache-controls: They share one list
//     of SPIR-V extensions, and the case has no other build setting. A campaign drops rotates for IGC 1.x.
//   - spirv-spelling: A call of an OpenCL C function reaches IGC as a call into its library. Respelled, it arrives as a
//     SPIR-V instruction.
//   - relaxed-math: The kernel's only floats are formulas that go straight to an output.
//   - stack-call: It builds with -igc_opts 'FunctionControl=3', since IGC strips referenced-indirectly from a function
//     that is only called directly. opt-disable gives stack calls too.
//   - fp64-emulation: While it is in the mask, every kernel with a double asks for it. A campaign keeps it only where IGC
//     builds for a GPU without doubles.
//   - shared-case, typed-pointer: Rare, because the Khronos translator makes invalid SPIR-V of them and IGC never sees
//     it.
//   - aggregate-select, vector-select, opt: The case asks for SPIR-V 1.4, the first version with such selects.
//   - opt-disable, simd8, simd16, simd32, large-grf, stack-call, math-options, relaxed-math, large-buffers: At most one
//     in a case, always with SPIR-V 1.4. That leaves few distinct builds, so batches fill. A required sub-group size
//     rules out a forced width.
//
// The default profile writes many deep inserts out field by field. A campaign flattens a kernel that would hit a known
// bug, and flatten off and on are then the same.
//
// # The julia profile
//
// A kernel is made in the usual way, with more tuples and variables, and then respelled. Bit reversals and bit fields,
// which need an extension that Julia does not ask for, are left out.
//
// The mask has no vectors, packed or named structs, exported functions, byval helpers, volatile accesses, over-aligned
// variables, work-group functions, constant or local arguments, atomic instructions, hints, opt, or IGC options.
// --features=-calls keeps Julia's form, and none or another profile's name drops it. Without pointer-args, buffers are
// plain parameters.
//
// Unlike Julia's, these kernels have not been through LLVM's optimizer, keep their variables in the first block for both
// translators, and lack the !opencl.* version metadata, which would keep them out of batches. With --features=+opt, a
// kernel that is optimized gets its ids from calls: opt -O2 narrows the load of a built-in variable, and both translators
// then give wrong code.
//
// # Adding a feature
//
//  1. In gen/catalog.go, add a constant to operations, parallel, backend or hints, and an entry: name, how often it is
//     on, summary and needs. The other families are closed, and a masked feature must draw no random number, or
//     aggregates would change.
//  2. Emit the construct behind b.on(...) or b.maybe(...). A new way to make a value is one line in addSources or
//     addConstructs, and a new statement one line in statement.
//  3. Teach gen/survey_operations.go to recognise it, or call b.note. The tests then fail if it never occurs, or occurs
//     while masked.
//  4. Run go test ./gen -update -kernels 20000, which also rewrites docs/features.md.
//
// # Checking it
//
//	go test ./gen -run Sweep -kernels 100000     # valid, defined and within their masks, half of which are random
//	go test ./gen -run Reach -v -translated 1000 # how many pass llvm-as, the translator and spirv-val
//	go test ./gen -run EveryForm -every-form     # every spelling of every row, at each scalar type and 2, 3 and 16 lanes
package gen
