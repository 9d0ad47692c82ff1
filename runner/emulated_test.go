package runner_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

func TestEmulatorsThatCannotOpenSayWhy(t *testing.T) {
	for options, want := range map[runner.Options]string{
		{Device: "emu:skl"}:                        "the emulator's targets are bmg, lnl,",
		{Device: "emu:bmg", Toolchain: "bookworm"}: "IGC 1.0.12504 (toolchain bookworm) cannot build for bmg",
	} {
		_, err := runner.Open(t.Context(), options)
		if _, blamed := errors.AsType[*runner.Failure](err); err == nil || blamed || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want a plain error with %q", options, err, want)
		}
	}
}

func TestEmulatedDevice(t *testing.T) {
	e := openEmulated(t, "", "bmg")
	c := testers.Case(t, "control_deep_first")
	program := must.Get(e.Program(t.Context(), c))(t)

	t.Run("info", func(t *testing.T) {
		if !e.Emulated || e.IntelGPU || e.Spec != "emu:bmg" || e.IGC.Toolchain != "current" || len(e.IGC.LibraryHash) != 64 {
			t.Errorf("got %+v with %+v", e.Info, e.IGC)
		}
	})
	t.Run("launches fail apart", func(t *testing.T) {
		absent, short, huge := c.Launch, c.Launch, c.Launch
		absent.Kernel, short.Args = "absent", nil
		huge.Global[0], huge.Local[0] = 2048, 2048
		results := must.Get(e.Device.Run(t.Context(), program, []kernel.Launch{absent, short, huge, c.Launch}))(t)
		for i, result := range results[:3] {
			if result.Failure == nil || result.Failure.Kind != runner.Unsupported {
				t.Errorf("launch %d: got %v, want unsupported", i, result.Failure)
			}
		}
		if got := results[3]; got.Failure != nil || len(got.Buffers) != len(c.Buffers) {
			t.Errorf("the good launch gave %d buffers and %v", len(got.Buffers), got.Failure)
		}
	})
	t.Run("a width that the target lacks", func(t *testing.T) {
		_, err := e.Device.Run(t.Context(), runner.Program{SPIRV: program.SPIRV, SIMD: 8}, nil)
		if failure, ok := errors.AsType[*runner.Failure](err); !ok || failure.Kind != runner.Unsupported {
			t.Errorf("got %v, want unsupported", err)
		}
	})
	t.Run("a module newer than IGC", func(t *testing.T) {
		newer := slices.Clone(program.SPIRV)
		newer[5] = 6 // the minor version
		_, err := openEmulated(t, "bookworm", "tgllp").Device.Run(t.Context(), runner.Program{SPIRV: newer}, nil)
		if failure, ok := errors.AsType[*runner.Failure](err); !ok || failure.Kind != runner.Unsupported {
			t.Errorf("got %v, want unsupported", err)
		}
	})
	t.Run("cancelling blames nothing", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := e.Device.Run(ctx, program, []kernel.Launch{c.Launch}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
	t.Run("dump", func(t *testing.T) {
		dir := t.TempDir()
		must.Do(t, e.Device.Dump(t.Context(), program, dir, false))
		if found, _ := filepath.Glob(filepath.Join(dir, "*_codegen.ll")); len(found) != 1 {
			t.Errorf("got the codegen dumps %v, want one", found)
		}
	})
}
