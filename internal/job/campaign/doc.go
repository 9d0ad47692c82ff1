// Package campaign is the fuzz loop: it generates kernels, tests them in batches on all cores,
// explains each failure, and keeps a directory that a later run can resume.
//
// # Steering
//
// Once a bug has struck, a kernel that has its trigger is rewritten with its cure before it is compiled, and keeps all
// its other constructs. For a bug with no cure, the kernel is drawn again with one of the bug's features masked. So is
// one that its cures would leave with over 4,000 instructions, since IGC can take half a minute over such a kernel. Some
// kernels stay exposed, to show that the bug is still there and to find the bugs that its cure hides. Their share follows
// from the bug's rate so far and from what a hit costs. So many kernels go on hitting a bug:
//
//   - wrong code with a cure: 1 in 1,000
//   - a failed build, or wrong code with no cure: 1 in 5,000
//   - a compiler hang: 1 in 50,000; a known hang is steered round from the first kernel on
//
// Exposed kernels that are likely to break a build share only small modules.
//
// # Known bugs
//
// Known bugs are replayed at the start, and those that fail explain repeats from then on. A failed build is not repeated
// if the finding records this very libigc, target, driver and translator. A known bug gets a finding once a kernel hits
// it. Unless those compilers are the same, its blame and cures are worked out again, from the known reproducer or a
// smaller one. One whose witnesses all pass where it is on record as failing, or on a newer IGC with the same target, no
// longer reproduces.
//
// # Batches
//
// Each kernel whose code misbehaves runs again alone, and so does one passing kernel in 200. Every finding is reproduced
// in a fresh compiler process. Without a user's pass, llvm-spirv gets the kernels as text, which gives the same SPIR-V;
// llvm-as still verifies each finding, and each module that the translator fails on.
package campaign
