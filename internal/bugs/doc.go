// Package bugs tells bugs apart. It reduces a failing case without drifting to another bug,
// gives the result a signature from its guilty pass, its cures and its shape, and recognises
// repeats of a bug by the cure, at the price of a compile or two.
//
// # Signatures
//
//   - symptom: wrong-code for a mismatch, a fault or a kernel that hangs; otherwise the build's outcome and the tool's
//     message, less names and numbers
//   - component, pass, origin: what blame names; origin is an earlier pass that handed on invalid IR
//   - detail: for wrong code after the last IR dump, the last vISA pass that it needs, or the rule that the dumps break;
//     in a translator, the intrinsics called
//   - cure: the first cure, in the order of that table, after which the minimal case passes
//   - neighbours: whether the minimal case needs other kernels in its module
//   - shape: the constructs of the minimal case, less any that a cure removes without effect; all of them if there is
//     neither a cure nor a pass
//
// A new finding's ID is made of its signature. IGC turns an aggregate phi into stores, so a store and a phi are one
// construct, and split-stores and split-phis one cure. A shape names each built-in that the case calls, such as clz(),
// apart from the ids. Wrong code with no cure and no rare construct has its arithmetic instructions in its shape.
//
// A crash has one signature under ocloc and under every driver. Its signal does not count, unless it is SIGFPE, nor do
// IGC's words for a signal, glibc's for a damaged heap, or the device's for a hang. A stored finding loses those words
// when it is read, and keeps its ID.
//
// # Sites
//
// A witness's site is the first of these that it has:
//
//   - invalid SPIR-V: the validator's words
//   - a hang: its pass
//   - a crash on invalid IR: the pass that made the IR, by cure
//   - any other crash: the three innermost frames of its stack, which compare only within one build of IGC
//   - a detail: that detail
//   - wrong bytes from a vISA variable that nothing wrote, if there is a cure: that fact, by cure
//   - wrong code in BIImport, which links in every built-in: the built-ins that the shape names, at any type and under
//     any spelling
//   - wrong code in any other pass: the pass and the built-ins called, by cure
//
// "By cure" means that flatten cures both or neither, so does inline-calls, and they have another cure in common or both
// have none. In a pass, two with no cure at all need a rare construct in common instead.
//
// A group function counts as one under its OpenCL C and SPIR-V names, and so do all clustered reductions.
//
// Two witnesses look alike if their symptom, blame and cure agree and each shares most of its rare constructs with the
// other. With only commonplace constructs, one shape must hold the other and be less than twice its size, unless both
// store unwritten bytes and the same narrow switches mend them. A build that hangs in a driver looks like a crash.
//
// A crash or hang that goes away while IGC writes dumps depends on the state of its heap. It has no site, how and where
// it strikes do not count, and a pass is not taken for a fix.
//
// # Recognising a repeat
//
// Recognition only saves reductions: it counts hits, and never decides what a bug is. A failure is a repeat of a bug if
// it has the bug's symptom, has the constructs of the bug's trigger, and gets better with the bug's cure. The trigger is
// the part of the shape that every kernel reduced to that bug had, not counting a kernel that had half of it or less.
// This costs one batched compile for each cure tried, and none for flatten. A bug with no cure is recognised by its
// guilty pass, and so is a hang that no trigger fits. One with no cure and no telling construct is recognised by its stack,
// or by its blame and its narrow switches, each of which must mend the kernel. If it has neither, its repeats are reduced.
//
// If a failed build is not recognised and yet reduces to an old bug, the cure that the whole kernel needed joins that
// bug's fallbacks, which recognise and steer like its own cure.
//
// The cured kernel is then examined in turn, so a kernel that hits a known bug and a new one still yields the new one. A
// new bug could pass for an old one with the same cure, so up to 2% of a campaign goes to reducing repeats in full: a
// bug's 4th, 16th, 64th hit and so on, and the first of a known bug. Every third hit of a hang is reduced whatever that
// takes, to learn its route.
//
// # Reduction
//
// Package minimize gets a predicate that holds a candidate to its bug:
//
//   - The failing side has the same outcome and message. minimize keeps the other side's too.
//   - The case's narrowest cure still cures it. With no cure, it still fails after the cures of the bugs already found.
//   - It loads or stores no i1, unless the original does. SPIR-V gives a Boolean no layout, so that would make the report
//     arguable.
//   - The result fails alone. If it does not, the search goes back to the last case that does, and goes on without
//     batches.
//   - A hang outlasts the usual limit. The search allows a third of that, and goes back likewise if the result is only slow.
//   - The result has the same guilty pass. If it does not, the search goes back to the last case that has, and blames
//     every candidate from there, or for a crash compares its stack. A campaign checks this only if the result is a bug
//     that it has already.
//
// In a campaign one search stops after 600 candidates, or 200 for a crash with a known bug's stack, or 100 where each
// takes a timeout or a blame.
//
// # Neighbours
//
// A kernel can be right alone and wrong in a batch, and a batch can fail to build though each of its kernels builds. If
// the same module fails in a fresh compiler process, that is a failure like any other, whose case holds several kernels
// and launches one. If it does not, it is only counted.
//
// Kernels are dropped first, in ever shorter runs, which takes about ten builds. What is left is recognised as above, but
// only by bugs that need neighbours. Otherwise each kernel is minimized in turn, with its own launch, while the module
// fails and that kernel alone does not. If the launched kernel comes to fail alone with the same culprit, the neighbours go.
// A bug that also shows without neighbours gains a route. No kernel is steered round one that needs them.
//
// igcfuzz minimize treats any file with several kernels so, and works out the neighbours' launches. If the failure needs
// a function that kernels share, the module is minimized as a whole.
//
// # Naming a known bug
//
// The kernel must have a witness's site and trigger, or else reduce to a case that belongs to the bug; only a hang goes
// by recognition.
//
// # Checking it
//
//	go test ./internal/bugs -v -timeout 0 -kernels 200 -reduced 10 -all-buried
//	go test ./internal/bugs -v -run GroupsHide -swept-bugs .        # switches in groups against each alone
//	go test ./corpus -v -timeout 0 -run SameUnderADriver -identify  # signatures under three drivers and ocloc
package bugs
