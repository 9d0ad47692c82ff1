// Package oracle interprets a case and says which bytes every correct compiler and device must
// leave in its buffers.
//
// A case must be defined in LLVM and in SPIR-V for OpenCL alike. The oracle tracks undef, poison
// and whatever else may vary down to single bits, and stops at undefined behaviour.
//
// It does not model images, samplers, pipes, atomics that guard other data,
// variadic functions, getelementptr on vectors of pointers, vectors in memory whose lanes are not
// whole bytes, integers of more than 1024 bits, intrinsics on integers of more than 64 bits, or
// address spaces above 4. Running into one gives an UnsupportedError that names it.
//
// # What is unspecified
//
// Undef and poison. Undef is tracked by bit and poison by scalar, through memory too: and undef, 0 is 0, but and poison,
// 0 is poison. Poison comes from a broken instruction flag, an oversized shift, an fptosi out of range, and a false
// range, nonnull, align or nofpclass. Both translators drop freeze, so it changes nothing. Variables and local memory
// start undef, whatever their initialiser.
//
// Layout. A store leaves padding and a 3-vector's fourth lane unspecified, and that lane must be in bounds. A byval copy
// has undef padding. SPIR-V gives a bool no bit pattern, so the whole byte of a stored i1 is unspecified, though it loads
// back as an i1. Of other bytes only 0 and 1 load as an i1. Any other integer that is not whole bytes loads only what was
// stored as that type. Apart from that, memory may be read as any type.
//
// Addresses. A pointer's bytes are unspecified. It keeps its object through memory, generic casts, and ptrtoint to i64,
// addition and inttoptr within one address space. Differences and order within an object are defined. So are the low bits
// that alignment fixes, and that pointers into two objects differ.
//
// # Floating point
//
// Loads, stores, phis, selects and bitcasts keep every bit, of signalling NaNs and denormals too. A result that the
// OpenCL SPIR-V environment specification fixes is exact, with its edge cases, such as sin(-0). One that it only bounds
// is an interval. The bounds are in the table of operations, and are the same for emulated doubles. Intervals pass
// through arithmetic, conversions, comparisons, aggregates and memory, and through copies as integers. The intervals are:
//
//   - division, square root, and the math, common, geometric and half_ functions: the specification's error around the
//     true value. Around a power of two the greater ULP is used, but for division and square root. mix may also give what
//     its formula does
//   - a sum of a rounded product, by any route; llvm.fmuladd; mad: from the fused to the unfused result
//   - a denormal operand or result: also zero of either sign, unless it is a double and nothing flushes those
//   - a computed NaN: any NaN
//   - a minimum of two zeros; a zero under nsz: either zero
//   - fdiv arcp: also the product with the reciprocal
//   - under -cl-unsafe-math-optimizations or -cl-fast-relaxed-math: the specification's table for floats, with the
//     formulas that it allows
//
// These are unspecified, and a reason names the instruction:
//
//   - frem, lgamma, the native_ functions, and mix and smoothstep of halves and doubles, which have no bound;
//   - a comparison or conversion that an interval does not decide, though a select on it gives an interval over both
//     values;
//   - arithmetic with a reassoc or afn flag, unless a build option asks for unsafe math. Under that option: arithmetic on
//     or a comparison of a rounded result, which a compiler may reassociate, and inexact functions of halves and doubles;
//   - a geometric function of an infinity or a NaN, and the minimum or maximum of a signalling or computed NaN.
//
// The true value comes from Go's math package for halves and floats, and from 192-bit arithmetic for doubles, where a
// call costs 32 more steps. In Buffer.State a bounded byte is Unspecified; Result.JudgedBytes counts it.
//
// # Work-items together
//
// Atomics. A location is contended while two atomics that no barrier orders reach it, and one may change it. An atomic
// there returns an unspecified value, so a branch or an address that depends on it stops the run: locks, flags and queues
// get no verdict. Every order then makes the same accesses. A volatile load counts as atomic, and a work-group's scope as
// the device's, since that is how OpenCL 1's atomics are translated. What a contended location ends with depends on its
// updates:
//
//   - if they commute (add, min, or and so on), or are all the same: one value
//   - if they add floats: one value if no order rounds, and otherwise bounds that hold for every grouping
//   - if they are exchanges, or at most 10 of any kind: a set of up to 1,024 values
//   - otherwise: an unspecified value
//
// A returned value that is stored unchanged is a set too. A compare-and-swap loop is one update if a failed attempt has
// no effect and comes back to offer the same function of what it finds; the oracle proves that by making attempts fail.
//
// Sub-groups. Their size is that of intel_reqd_sub_group_size, or else the compiled kernel's, so each side is judged
// after its build. A real device runs such a kernel only if it is defined at 8, 16 and 32. In a work-group of two or
// three dimensions, the size must divide the first. Lanes meet at a call if they come through the same calls, in the same
// iteration of every loop around it. A value from a lane that takes no part is unspecified. Lanes that break out of a
// loop in different iterations may or may not meet, so that is refused. Work-group functions and asynchronous copies are
// modelled too.
//
// printf. The lines must be the expected ones, each work-item's in its own order. If several work-items print parts of
// lines, bytes are compared in place of lines. Pointers, %a, infinities, NaNs and undecided digits match any text.
//
// Equal stores. Work-items may race to store one and the same value, if you gave the launch's size. OpenCL 2 calls that
// undefined, so igcfuzz never chooses such a launch or reduces a case to one, and a mismatch names the store.
//
// # Drawn inputs
//
// Inputs are drawn as the kernel first reads them.
//
//   - the first: distinct integers, redrawn smaller until the run is defined, and floats that are small multiples of a
//     quarter
//   - the next 28: each of 14 edge values in each place, on the smallest launch: both zeros, extremes, infinities, NaN,
//     denormals
//   - the rest: mixtures of those with lengths around the launch's sizes, equal values, and neighbours of the constants
//     that the kernel compares with
//
// A draw that is undefined is dropped, and the last tenth of the inputs is kept for draws that reach new blocks.
//
// # Checking it
//
//	go test ./internal/dev/crosscheck -run Engine            # every operation against blame's interpreter
//	go test ./oracle -run Rules                              # one small kernel for each rule
//	go test ./oracle -run LLVM -expressions 20000            # against LLVM's constant folder
//	go test ./oracle -run CPURuntime -calls 3000             # built-ins against Intel's CPU runtime
//	go test ./oracle -run AtomicsAndSubGroups -every-type    # likewise; it cannot build those on halves
//	go test ./oracle -run Optimised -kernels 1000            # opt -O2 refines what the oracle says
//	go test ./internal/dev/mathcheck -run MPFR -inputs 5000  # each interval holds MPFR's value, and is at most 2 ULP too wide
//	go test ./internal/dev/mathcheck -run 'Devices|Range' -inputs 1000 -timeout 20m  # on CPU runtimes and IGC
//	go test ./internal/dev/piglit -run Verdicts -every 1                             # piglit's tests and expected values
//	go test ./internal/dev/piglit -run Planted -faults 100 -seed 2                   # faults planted in those
package oracle
