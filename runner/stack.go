package runner

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/unwind"
)

// A tracer builds a program in a new process under ptrace, and returns the stack at its first fault.
type tracer interface {
	trace(ctx context.Context, program Program) ([]unwind.Frame, error)
}

// CrashStack builds a program that crashes IGC, and returns where. The stack is nil if no signal strikes
// under IGC, or if the device did not come from Open. Where ptrace is not allowed there is an error.
func CrashStack(ctx context.Context, device Device, program Program) (*finding.Stack, error) {
	t, ok := unwrap(device).(tracer)
	if !ok || device.Info().IGC == nil {
		return nil, nil
	}
	frames, err := t.trace(ctx, program)
	return stackOf(frames), err
}

func (b oclocBuilder) trace(ctx context.Context, program Program) ([]unwind.Frame, error) {
	return b.igc.CrashStack(ctx, b.complete(igc.Job{}, program))
}

func (d *supervisor) trace(ctx context.Context, program Program) ([]unwind.Frame, error) {
	setup := d.setup
	setup.Env, setup.Traced = slices.Concat(setup.Env, settingsOf(program).job().Environ()), true
	w, err := setup.Open(ctx, d.device)
	if err != nil {
		return nil, driverError("opening "+d.info.Name, err)
	}
	defer w.Close()
	_ = w.Build(ctx, program.SPIRV, program.Options, program.BuildTimeout) // the stack tells more
	return w.CrashStack(), ctx.Err()
}

// maxFrames reaches from nearly any crash to the pass that was running.
const maxFrames = 24

// runtimeLibrary matches the host's own libraries, where abort, memcpy and throw are.
var runtimeLibrary = regexp.MustCompile(`^(libc|libm|libpthread|libstdc\+\+|libgcc_s|ld-linux-x86-64|ld)[.-]`)

// stackOf keeps the frames that belong to the compiler, and not to the host or to whoever called it.
func stackOf(frames []unwind.Frame) *finding.Stack {
	if len(frames) >= unwind.MaxDepth-1 {
		frames = recursion(frames)
	} else {
		for len(frames) > 0 && !inIGC(frames[len(frames)-1]) {
			frames = frames[:len(frames)-1]
		}
	}
	if len(frames) == 0 {
		return nil
	}
	home := frames[max(slices.IndexFunc(frames, inIGC), 0)]
	stack := &finding.Stack{Library: home.Library, BuildID: home.BuildID}
	for _, frame := range frames {
		switch {
		case len(stack.Frames) == maxFrames || runtimeLibrary.MatchString(frame.Library):
		case frame.Library == home.Library:
			stack.Frames = append(stack.Frames, fmt.Sprintf("%#x", frame.Offset))
		default: // some builds of IGC link LLVM as a library
			stack.Frames = append(stack.Frames, fmt.Sprintf("%s+%#x", frame.Library, frame.Offset))
		}
	}
	return stack
}

func inIGC(frame unwind.Frame) bool { return strings.HasPrefix(frame.Library, "libigc.") }

// recursion returns one turn of the cycle that overflowed the stack. Where in it the stack
// ran out is chance, so it starts at the lowest offset.
func recursion(frames []unwind.Frame) (cycle []unwind.Frame) {
	frames = frames[len(frames)/2:]
	lowest := slices.MinFunc(frames, func(a, b unwind.Frame) int { return cmp.Compare(a.Offset, b.Offset) })
	for _, frame := range frames[slices.Index(frames, lowest):] {
		if !slices.Contains(cycle, frame) {
			cycle = append(cycle, frame)
		}
	}
	return cycle
}
