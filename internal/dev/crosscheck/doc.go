// Package crosscheck has only tests. They hold the oracle against real CPU OpenCL runtimes, which
// share no code with it.
//
// A generated kernel that does not match on Intel's runtime tries further routes, and the first that matches shows which
// tool is wrong. Wrong output with no matching route fails the test. Known faults of the runtimes: both can let
// work-items share a struct argument that they write to. With -cl-opt-disable, Intel's loses work-items of a kernel that
// has two rets, and in llc's SPIR-V it gives a noinline function a wrong work-item id.
//
// With -run CPURuntimes -kernels 2000, Intel's runtime 2026.22.10 and PoCL 7.1, 1,801 kernels match on the first route and
// 150 on another CPU route. The other 49 are these; the test flags five, on which IGC fails too:
//
//   - 12 do not get through the translator, and 2 are undefined without the sub-group size that the test drops.
//   - 10 call a function that PoCL lacks, and that Intel's runtime lacks, aborts on or crashes on.
//   - 8 have sub-group functions that PoCL lacks, and crash Intel's vectorizer. Without that, Intel's runtime runs
//     such functions on lanes that branched away.
//   - 17 reduce to a breach of the specification: to_global and its kin never return null (5); logical xor of a
//     sub-group is wrong (5); an exclusive product starts at 0 (2); distance of halves is negative (2); fract of a half
//     -0 is +0; printf loses a character after a 3-vector; a struct is loaded wrongly under a branch.
//
// The OpenCL C kernels in testdata go through clang at -O0 and -O2. They avoid two things that clang's users will meet.
// At -O2 it narrows switch (x & 7) to an i3, which llvm-spirv refuses. At -O0 a packed struct passed by value hits bugs
// in IGC.
package crosscheck
