package blame

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// readBack returns the SPIR-V as LLVM IR, made without IGC. It is made once for an inquiry.
func (in *inquiry) readBack(ctx context.Context) ([]byte, error) {
	if in.asLLVM != nil {
		return in.asLLVM, nil
	}
	text, err := in.toLLVM(ctx)
	if err == nil {
		in.asLLVM = text
	}
	return text, err
}

func (in *inquiry) toLLVM(ctx context.Context, flags ...string) ([]byte, error) {
	// llvm-spirv expands some intrinsics into functions, and by their names turns them back unread.
	return spirv.ToLLVM(ctx, bytes.ReplaceAll(in.program.SPIRV, []byte("spirv.llvm_"), []byte("spirv_llvm_")), flags...)
}

// blameReadBack judges the SPIR-V without IGC. The blame holds if the verdict is that it is wrong.
func (in *inquiry) blameReadBack(ctx context.Context) (finding.Blame, verdict) {
	text, err := in.readBack(ctx)
	if err != nil {
		return finding.Blame{}, verdict{state: unrunnable, reason: err.Error()}
	}
	v := in.judge.text(string(text))
	if v.state == unrunnable { // the interpreter knows some built-ins only as IGC's dumps spell them
		if respelled, err := in.toLLVM(ctx, "--spirv-target-env=SPV-IR"); err == nil {
			text, v = respelled, in.judge.text(string(respelled))
		}
	}
	blame := inTranslator(in.tester.Translator, in.c, "the SPIR-V, read back by llvm-spirv, is already wrong: "+v.reason)
	blame.After = string(text)
	return blame, v
}

// blameUndefined reports whether the translator made the kernel undefined where it fails: with an
// access outside an object, or a flag such as nsw that does not hold. The dumps run on flat memory
// and without flags, so all goes well there until one of IGC's passes rightly relies on the promise.
func (in *inquiry) blameUndefined(ctx context.Context) (finding.Blame, bool) {
	text, err := in.readBack(ctx)
	if err != nil {
		return finding.Blame{}, false
	}
	m, err := ir.Parse("read back", text)
	if err != nil || in.c.WithModule(m).Validate() != nil {
		return finding.Blame{}, false
	}
	reason := in.judge.undefinedIn(in.c.WithModule(m))
	blame := inTranslator(in.tester.Translator, in.c, "the SPIR-V, read back by llvm-spirv, is undefined: "+reason)
	blame.After = string(text)
	return blame, reason != ""
}

// undefinedIn says what the oracle finds undefined in a translation of the case, if that bears on the failure.
func (j *judge) undefinedIn(translated *kernel.Case) string {
	got, err := oracle.Run(translated, oracle.Options{SubGroupSize: j.subGroupSize})
	if undefined, ok := errors.AsType[*oracle.UndefinedError](err); ok &&
		(undefined.Kind == oracle.OutOfBounds || undefined.Kind == oracle.UndefinedValue) {
		return undefined.Error()
	} else if err != nil {
		return ""
	}
	for i, buffer := range got.Buffers {
		for at, field := range j.wrongBytes(i, buffer.Output()) {
			if buffer.State[at] == oracle.Unspecified && field.Kind == expect.Exact {
				return fmt.Sprintf("byte %d of %s is poison or undef, and should be 0x%02x", at, j.c.Buffers[i].Name, field.Want[at-field.Offset])
			}
		}
	}
	return ""
}
