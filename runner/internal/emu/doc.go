// Package emu executes Intel GPU machine code, one instruction after another, with no notion of time.
//
// It models what IGC emits for compute kernels: integer and floating-point arithmetic, divergent
// control flow, calls, barriers, printf, and loads, stores and atomics on every kind of memory. Anything
// else ends the launch with an Unsupported error that names it: images, matrix instructions.
//
// # What it models
//
//   - Launch: 1 to 3 dimensions, a global offset, null arguments, partly filled threads, the kernel's own payload
//     prologue, by-value structs with buffer addresses inside, the implicit-argument block
//   - Integers: 8 to 64 bits, regions, indirect operands, flags, accumulators, carries, saturation, bit operations,
//     division
//   - Floats: half, float and double with the rounding and denormal modes of cr0; mad is fused; conversions round
//     correctly; math functions; the IEEE division and square root macros, step by step
//   - Control flow: goto and join, structured branches and loops, jmpi, subroutines, stack calls, calls by address
//   - Memory: flat, bound and bindless buffers, constants, local, private and scratch memory, spills; load/store cache
//     and data port messages
//   - Atomics: integer and float, 16 to 64 bits, on global and local memory, in both kinds of message; lanes apply theirs
//     lowest first
//   - Work-groups: barriers; a thread runs until a barrier, or until an atomic changes nothing, so that it can wait for
//     another; groups run in order
//   - printf: the driver's 4 MiB buffer, decoded as the driver does and formatted as glibc does
//
// A sub-group is a thread, so its size is the SIMD width. With --fp64-emulation, IGC computes doubles in software on dg2
// and tgllp.
//
// Registers, local, private and scratch memory start as noise, because wrong code often reads what it never wrote and
// zeros would hide that. The noise is the same in every run and at every place in a batch. Buffers lie far above 4 GiB
// and are aligned to 128 bytes and no more.
//
// # How a launch can end
//
//   - A read within 8 KiB of a buffer: sees noise: IGC widens loads
//   - A write within 8 KiB of a buffer: mismatch, as a stray write
//   - An access past the end of a surface or of local memory: reads zero or is dropped, as the hardware checks those
//     bounds
//   - Any other access outside every allocation; a write to constants or to another thread's private memory; a corrupt
//     printf record: device-fault
//   - More than 2^25 instructions, over all threads: timeout. Batches and reductions stop sooner, at 2^19 plus 500 for
//     each step of the oracle; a finding gets the full limit
//   - An instruction, operand, message, payload argument or relocation that is not modelled: unsupported, by name
//   - A state in which the hardware's behaviour is not known, such as a misaligned block message, a negation that
//     overflows in a comparison, an arithmetic shift, a division, a saturation, a conversion to float or a widening of a
//     dword, or lanes still waiting when a thread ends: unsupported, by name
//
// # Guesses
//
// A square root that is all but a tie skips its macro, whose last bit would depend on the hardware's first guess. Float
// atomics are taken to round to nearest and keep denormals. A negated byte or word that is widened is taken to keep its
// extra bit, and a negated unsigned number to be below zero.
//
// # Checking it
//
//	go test ./runner -run EmulatedOperations -args -every-target -seed 2  # each operation at the edges of its range
//	go test ./runner -run EmulatedBuiltins -timeout 0 -args -every-target # built-ins against the specification, without the oracle
//
// # Adding a target
//
//  1. Add a row to targets in target.go: its names for ocloc and iga64, its register size and limits.
//  2. Run the checks above, and a campaign. Each unsupported names what is missing and quotes the instruction.
//  3. An arithmetic instruction is a row of operations in operations.go. Messages are in lsc.go, dataport.go and
//     atomic.go, and payload arguments in payload.go. Where a generation differs, give Target a field; no code tests a
//     target's name.
//  4. Add the target to the table in docs/emulator.md.
package emu
