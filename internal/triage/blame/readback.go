package blame

import (
	"bytes"
	"context"
	"errors"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// readBack returns the SPIR-V as LLVM IR, made without IGC.
func (in *inquiry) readBack(ctx context.Context) ([]byte, error) {
	// llvm-spirv expands some intrinsics into functions, and by their names turns them back unread.
	return spirv.ToLLVM(ctx, bytes.ReplaceAll(in.program.SPIRV, []byte("spirv.llvm_"), []byte("spirv_llvm_")))
}

// blameReadBack judges the SPIR-V without IGC. The blame holds if the verdict is that it is wrong.
func (in *inquiry) blameReadBack(ctx context.Context) (finding.Blame, verdict) {
	text, err := in.readBack(ctx)
	if err != nil {
		return finding.Blame{}, verdict{state: unrunnable, reason: err.Error()}
	}
	v := in.judge.text(string(text))
	blame := inTranslator(in.tester.Translator, in.c, "the SPIR-V, read back by llvm-spirv, is already wrong: "+v.reason)
	blame.After = string(text)
	return blame, v
}

// blameOverrun reports whether the translator made the kernel reach outside an object. The dumps run
// on flat memory, where that goes well until one of IGC's passes rightly relies on the bounds.
func (in *inquiry) blameOverrun(ctx context.Context) (finding.Blame, bool) {
	text, err := in.readBack(ctx)
	if err != nil {
		return finding.Blame{}, false
	}
	m, err := ir.Parse("read back", text)
	if err != nil || in.c.WithModule(m).Validate() != nil {
		return finding.Blame{}, false
	}
	_, err = oracle.Run(in.c.WithModule(m), oracle.Options{})
	undefined, ok := errors.AsType[*oracle.UndefinedError](err)
	if !ok || undefined.Kind != oracle.OutOfBounds {
		return finding.Blame{}, false
	}
	blame := inTranslator(in.tester.Translator, in.c, "the SPIR-V, read back by llvm-spirv, is undefined: "+undefined.Error())
	blame.After = string(text)
	return blame, true
}
