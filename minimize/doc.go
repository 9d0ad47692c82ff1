// Package minimize shrinks a case while a predicate holds. It knows nothing of the compiler under test.
//
// It removes instructions, control flow, functions, arguments and work-items, shrinks types across
// the whole module, and ends in a canonical form, so that kernels which share a bug end as the same
// or nearly the same text. The result depends only on the case, the options and the predicate's answers.
//
// The predicate sees only candidates that are valid, defined, filled so that a lost store shows, and strictly smaller
// than the best so far. It never sees one twice. After cancellation or an error, Minimize returns the best case so far.
//
// # Edits
//
// Big cuts come first.
//
//   - Launch: Run one work-item, with its ids as arguments. Otherwise drop dimensions and groups, and halve the group.
//   - Slices: Keep a few output stores and what they need. Store one intermediate value in their place.
//   - Excerpts: Keep only the code that builds a few values, from any function, as one block.
//   - Control flow: Remove edges and switch cases, untaken ones first. Run a loop once. Skip and join blocks.
//   - Calls: Inline or remove them. Drop parameters and results.
//   - Values: Replace one with an operand, a constant, or a new argument that carries its run-time value and so does not
//     fold.
//   - Addresses: Replace one with a new buffer argument.
//   - Types: Drop fields, shorten arrays, unwrap levels, narrow vectors, unpack, turn arrays into structs and scalars
//     into i32. Indices, constants, signatures, by-value arguments and buffers follow.
//   - Decorations: Remove flags, attributes, metadata, odd alignments and build settings. Trade nuw and nsw for SPIR-V
//     1.4.
//
// An edit also removes the code, arguments and globals that it leaves unused. What was unused before goes in a step of
// its own, since a compiler bug may need dead code.
//
// # The canonical form
//
// Each of these is kept only if the predicate still holds.
//
//   - Names: kernel @k, helpers @f0, globals @g0, pointers %p0, other parameters %a0, values %v0, blocks b0; no notes
//   - Types: unnamed structs of i32, simplest field first
//   - Opcodes: add, fadd, icmp eq
//   - Constants: zero, or else 1, 2, 3 through an aggregate
//   - Arguments: pointers first, then by first use; one use each; scalars are 1, 2, 3
//   - Buffers: cut behind the last byte touched; bytes count up from 0x11
//   - Order: blocks in reverse postorder; each computation just before its first use
//
// # The search
//
// Each round lists the edits that the best case offers and puts them in groups, one candidate for each group. A group
// that fails is split. Of those that hold, the smallest result is adopted, and the next round offers the others together,
// along with shorter prefixes of them in case two conflict. An edit that failed gets another try once the case has
// changed shape. Above 100 instructions, slices and excerpts that have failed wait until the case has shrunk by a
// quarter, or nothing else is left.
//
// "Smaller" compares, in order: instructions; blocks, edges and symbols; work-items; opcodes; types; operands; unused and
// shared parameters; decorations; distance from the canonical form.
//
// # Limits
//
//   - Only the predicate keeps a reduction on its bug. Storing an intermediate value can expose another one, so igcfuzz
//     also compares cures and the guilty pass.
//   - The result is a local minimum. A bug with several triggers may end in several forms.
//   - A type changes everywhere at once, so two values of one type keep the fields that either needs.
//   - A buffer is cut only at its end.
package minimize
