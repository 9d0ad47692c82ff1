// Package blame finds where a failing case goes wrong, from the compilers' own output: in the
// translator, in IGC's SPIR-V reader, in one of IGC's passes, or after the last of them.
//
// A pass has one name in all IGC versions, that of its class. dump/passnames.txt lists the spellings that case,
// punctuation and affixes do not explain; an unlisted pass keeps the name in its dump file.
//
// # Wrong code
//
// The oracle gives the expected bytes. IGC's dumps then run on a separate, concrete interpreter, because they are rightly
// not defined by the oracle's rules: they split pointers into integers, widen loads and hoist them. That interpreter has
// flat memory and knows IGC's intrinsics, implicit arguments, surfaces and pointer tags. Undefined bits are noise, and
// each dump runs twice with the noise inverted, so output that has become undefined counts as wrong. It has its own math
// library, atomics and printf. If the kernel has sub-group or work-group functions, the work-items of a sub-group run in
// step, at the device's width.
//
// First of all the oracle runs the SPIR-V, read back. If that reaches outside an object, or gives poison where the device
// went wrong, the translator is blamed, whatever IGC then makes of it.
//
// A dump is wrong only if it is wrong in a field that the device got wrong. The search works back from the last dump:
// first through every tenth, then through the ten where the verdict turns. A pass that breaks the IR for a later one to
// repair is therefore not blamed, unless the repair and the real fault fall between the same two samples.
//
// A dump that is invalid and stays so is blamed on the pass that wrote it. A memcpy whose declaration names another
// address space than its operand does not count, since IGC lowers it correctly.
//
// Flags such as nsw, alignments and llvm.assume are ignored at first, since a stale one is mostly harmless. They count in
// two cases:
//
//   - If the guilty pass is one of LLVM's and its input already breaks a flag, the pass that set the flag is blamed.
//   - If the vISA does not show the fault and the last dump has a misaligned access, the pass that claimed the alignment
//     is blamed, unconfirmed.
//
// # After the last IR dump
//
// The fault is then in IGC's EmitPass, in its vISA finalizer, or in the emulator. A third interpreter, which shares no
// code with the emulator, runs the vISA dump. The blame is confirmed if the vISA fails as the device did: the same value
// in every byte that either gets wrong, except bytes that derive from a variable that nothing has written. The evidence
// names that variable and the store. The values cannot agree once an operand reaches past the end of its variable, or an
// address or a predicate comes from unwritten bytes. It is then enough that the vISA gets the same field wrong (any
// field, if the device faulted), and the evidence quotes that instruction too. Drivers before 2023 ask IGC for patch
// tokens, which the interpreter does not read, so the vISA then comes from a second build with EnableZEBinary=1. If the
// vISA gives the right output, the blame stays unconfirmed. The evidence quotes any such instruction or invalid line,
// which is the first place to look; without one, the fault is in the finalizer, or is the emulator's.
//
// # Crashes, errors and hangs
//
// The kernel is built again with -igc_opts 'PrintBefore=all', and the last dump names the pass that was running. IGC does
// not verify its IR between passes. If that pass's input is invalid, both to igcfuzz's verifier and to llvm-as, origin
// names the pass since which it has been.
//
// For a crash's stack the build runs twice under ptrace, without address randomization where the host allows, and the
// stack counts if both agree. It is unwound by the libraries' .eh_frame. Frames of the C and C++ runtimes and of IGC's
// caller are left out. Endless recursion gives one turn of its cycle.
//
// # Invalid dumps
//
// Where the fault lies after the last IR dump, or EmitPass was running at a crash, blame also looks for what is wrong
// whatever the kernel computes. invalid names the first rule that is broken, and the evidence quotes the line.
//
//   - an index into a nested aggregate reaches the emitter: extractvalue %T %v, 0, 1 in the last IR dump; the emitter
//     looks only at the first index
//   - an integer of an illegal width reaches the emitter: bitcast <3 x i32> %v to <2 x i48> in the last IR dump; vISA has
//     only 1, 8, 16, 32 and 64 bits
//   - a vISA alias is larger than its variable: a dword alias of a variable of two bytes
//   - a vISA variable has size zero: num_elts=0
//   - a vISA message has no valid data size: lsc_load.ugm ... V0070:<<0?>>
//
// Only variables that the code names count. A broken rule does not confirm a blame, since it need not cause this failure.
//
// # Guesses
//
// The emulator and the vISA interpreter share some guesses about the hardware, so their agreement proves nothing there.
// Unless an IR dump shows the fault, blame runs the machine code again with each guess reversed. If the failure goes
// away, guess names it and the blame is unconfirmed. A failure on a GPU rests on no guess. Guesses are reversed one at a
// time, so a kernel that fails by two of them names neither. Each guess, and its reverse:
//
//   - a negated byte or word keeps its extra bit when it is widened: it wraps first, so the negation of -128 is -128
//   - a negated unsigned number is below zero: it wraps to its type
//   - float atomics keep denormals: they flush them
//   - float atomics round to nearest: they round towards zero
//   - an approximate math instruction gives the nearest number: it rounds down, or up
//
// # Checking it
//
// On kernels that pass, no dump and no vISA may be judged wrong or invalid, and nearly all must run. On kernels that
// fail, nearly every blame must be confirmed. -devices takes TOOLCHAIN/TARGET pairs, and -every-pass=false judges only
// the end of each phase.
//
//	go test ./internal/blame -v -run SweepPassing -kernels 20 -devices current/bmg,bookworm/tgllp
//	go test ./internal/blame -v -run SweepFailing -kernels 20
//	go test ./internal/blame -v -run Lowered -kernels 2  # every pass, on one kernel with all kinds of memory
//	go test ./internal/blame -v -run NeverBlamed -suites .  # every pass, on every kind of built-in function
//	go test ./internal/blame/machine -kernels 20000      # the interpreter against the oracle
//	go test ./internal/bugs -v -run GroupsHide -swept-bugs .  # the sweep in groups against each switch alone
package blame
