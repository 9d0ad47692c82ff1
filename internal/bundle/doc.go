// Package bundle makes a finding's directory ready to file upstream: SPIR-V, shader dumps, a C host,
// a lit test, and the report that ties them together.
//
// # What the report says
//
// There is one report for each fault. Beside the reproducer, the steps, the wrong fields and the versions, it has these
// parts, each where what follows holds:
//
//   - "This is a regression", with two versions: The reproducer passes with an older IGC and has the finding's outcome
//     with the next one tried, on the same target, translator and driver
//   - The guilty pass's diff: One pass, or a range of them, is blamed
//   - The faulty vISA: The evidence names an instruction. It is marked, among at most 12 that lead to its operands, with
//     their declarations
//   - The crash's stack: It was recorded: offsets in the library, with its build ID
//   - A rule that IGC's dumps break: Blame found one
//   - "This is unconfirmed": The finding rests on a guess about the hardware, which the report names
//   - Other witnesses: Each with the constructs, cure, pass or message in which it differs from the reproducer
//   - Workarounds, as -igc_opts 'KEY': A switch makes the kernel pass. That is a hint: a switch may only disturb the code
//   - Flatten: It changes the outcome
//
// To find versions that work, the failing side is run in the emulator with every other installed toolchain: on the
// finding's target, or on tgllp for an IGC that lacks it. The finding's own IGC then runs on tgllp too, so that the two
// can be compared. A result that the finding has on record for current, legacy or bookworm is quoted and not run again;
// your own builds are always run. Each runs under the finding's driver if it has that, and otherwise under ocloc. For a
// finding seen through a driver, the report names the driver and says whether ocloc alone shows it too; that is not tried
// for a GPU that the emulator has no target for. A failure in translation is tried with the other translator. The report
// lists what was not tried.
//
// # OpenCL C
//
// Package clsource prints the IR without its dead code, as it is, and with aggregates moved field by field. repro.cl is
// the first of these that passes every check below; otherwise the report says why there is none.
//
//  1. The toolchain's own front end compiles it.
//  2. It has the finding's outcome and signal, and for a mismatch a wrong field in common.
//  3. The oracle finds that the front end's output is defined on the case's input, and gives the same result as the IR.
//  4. Blame names the same pass, and is confirmed if the finding's is. For a fault after the last IR dump, that shows
//     only the same stage.
//
// # Faults that the output does not show
//
// The emulator stops a kernel at a bad access to memory. A GPU need not notice one, so host.c could pass there.
//
//   - A store outside the thread's private memory: the report has visible.ll, if that works: the kernel with one more
//     private array, which it fills first and copies out last. The array must come out wrong, with the finding's blame
//     and cures. host.c and repro.cl are then for this variant
//   - Any other bad access, or no such variant: it says that host.c may pass on a GPU, and why
//   - A wrong value from a register or memory that nothing wrote: it says that host.c may pass by chance
//
// # Lit tests
//
// No package ships igc_opt or IGC's lit set-up, so each test is marked as not run. Every check is positive: it names what
// the mended compiler must write, and the faulty one's dump lacks.
//
//   - Where TypesLegalizationPass loses stores, lit-test.ll is the dump before the pass, and wants a store for each
//     field.
//   - Where MemOpt gives one load's users the wrong bytes, it is the dump with all its metadata, since the pass skips a
//     function that !igc.functions does not list, and wants that load still there. The load is found by running the dump
//     with noise in place of each in turn.
//   - Where ocloc crashes, hangs or fails, lit-test.spvasm wants it to finish.
//
// Other wrong code gets no test, since what a right output looks like does not follow from a wrong one.
//
//	go test ./internal/bundle -run PublishCorpus -v -corpus DIR     # writes the corpus's directories, and counts their parts
//	go test ./internal/bundle/clsource -run Generated -kernels 300  # checks 1 and 3 on generated kernels
package bundle
