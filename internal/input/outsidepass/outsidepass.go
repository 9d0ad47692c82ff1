// Package outsidepass runs a user's compiler pass: a shell command that reads a module on standard
// input and writes one, as text or bitcode, on standard output.
package outsidepass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// DefaultTimeout leaves room for Julia to start and compile the pass.
const DefaultTimeout = 2 * time.Minute

// A Command is a user's pass.
type Command struct {
	Line    string
	Timeout time.Duration // for one run; 0 means DefaultTimeout
}

// A Kind says how a pass let a case down.
type Kind string

// The kinds of fault.
const (
	Crashed    Kind = "failed"
	Hung       Kind = "did not finish"
	Invalid    Kind = "wrote invalid IR"
	Unreadable Kind = "wrote IR that igcfuzz does not support" // which is no fault of the pass
)

// A Fault is a run of the command that gave no usable module.
type Fault struct {
	Kind   Kind
	Detail string
}

func (f *Fault) Error() string { return fmt.Sprintf("the command %s: %s", f.Kind, f.Detail) }

// Rewrite is a difftest.Pass. It feeds the command all the cases in one module, since a pass may be
// slow to start, and halves a batch that fails until each case has a result or a *Fault.
func (c Command) Rewrite(ctx context.Context, cases []*kernel.Case) ([]difftest.Rewritten, error) {
	return batch.Apply(cases, func(part []*kernel.Case) ([]difftest.Rewritten, bool, error) {
		if len(part) > 1 && slices.ContainsFunc(part, func(c *kernel.Case) bool { return !batch.Linkable(c) }) {
			return nil, false, nil
		}
		rewritten, err := c.Run(ctx, part)
		if errors.As(err, new(*Fault)) {
			return []difftest.Rewritten{{Err: err}}, false, nil
		}
		return rewritten, true, err
	})
}

// Run runs the command once, on all the cases together. The error is a *Fault if the command is to blame.
func (c Command) Run(ctx context.Context, cases []*kernel.Case) ([]difftest.Rewritten, error) {
	linked, _ := batch.Link(cases)
	output, err := c.filter(ctx, linked.String())
	if err != nil {
		return nil, err
	}
	module, err := read(ctx, output)
	if err != nil {
		return nil, err
	}
	parts, err := batch.Unlink(module, cases)
	if err != nil {
		return nil, &Fault{Invalid, err.Error()}
	}
	rewritten := make([]difftest.Rewritten, len(cases))
	for i, part := range parts {
		if err := part.Validate(); err != nil {
			return nil, &Fault{Invalid, err.Error()}
		}
		if rewritten[i].Case = part; part.Module.String() == cases[i].Module.String() {
			rewritten[i].Case = cases[i]
		}
	}
	return rewritten, nil
}

func (c Command) filter(ctx context.Context, input string) ([]byte, error) {
	command := process.Shell(c.Line)
	command.Stdin, command.Timeout = []byte(input), cmp.Or(c.Timeout, DefaultTimeout)
	exit, err := process.Run(ctx, command)
	if err == nil {
		err = exit.Err("the pass")
	}
	failure, failed := errors.AsType[*process.Failure](err)
	switch {
	case !failed:
		return exit.Stdout, err
	case failure.Kind == process.TimedOut:
		return nil, &Fault{Hung, "stopped after " + command.Timeout.String()}
	case exit.Code > 0:
		return nil, &Fault{Crashed, strings.TrimSpace(fmt.Sprintf("exit status %d. %s", exit.Code, failure.Message))}
	}
	return nil, &Fault{Crashed, strings.TrimSpace(failure.Signal + " " + failure.Message)}
}

func read(ctx context.Context, output []byte) (*ir.Module, error) {
	if spirv.IsBitcode(output) {
		if _, err := toolchain.FindTool("llvm-dis"); err != nil {
			return nil, err
		}
		var err error
		if output, err = spirv.BitcodeToText(ctx, output); err != nil {
			return nil, cmp.Or[error](ctx.Err(), &Fault{Invalid, err.Error()})
		}
	}
	module, err := ir.Parse("output", output)
	if err == nil {
		err = ir.Verify(module)
	}
	if err == nil {
		return module, nil
	}
	// LLVM has the last word on what is valid, where it is installed.
	_, unsupported := errors.AsType[*ir.UnsupportedError](err)
	if _, llvmErr := spirv.Assemble(ctx, output); unsupported || llvmErr == nil {
		return nil, &Fault{Unreadable, err.Error()}
	}
	return nil, cmp.Or[error](ctx.Err(), &Fault{Invalid, err.Error()})
}
