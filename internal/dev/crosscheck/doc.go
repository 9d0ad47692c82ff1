// Package crosscheck has only tests. They hold the oracle against real CPU OpenCL runtimes, which
// share no code with it.
//
// A generated kernel that does not match on Intel's runtime tries further routes, and the first that matches shows which
// tool is wrong. Wrong output with no matching route fails the test. Known faults of the runtimes: both can let
// work-items share a struct argument that they write to. With -cl-opt-disable, Intel's loses work-items of a kernel that
// has two rets, and in llc's SPIR-V it gives a noinline function a wrong work-item id.
//
// The OpenCL C kernels in testdata go through clang at -O0 and -O2. They avoid two things that clang's users will meet.
// At -O2 it narrows switch (x & 7) to an i3, which llvm-spirv refuses. At -O0 a packed struct passed by value hits bugs
// in IGC.
package crosscheck
