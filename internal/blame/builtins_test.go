package blame

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/machine"
	"github.com/igcfuzz/igcfuzz/internal/dev/builtins"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/runner"
)

var suites = flag.String("suites", "", "judge the dumps of the suites of built-in functions that match this, after every pass unless -every-pass=false")

// checked is the verdict on an interpreter's run of a kernel whose results are known.
func checked(k builtins.Kernel, got builtins.Output, err error) verdict {
	if errors.As(err, new(*machine.FaultError)) {
		return verdict{state: wrong, reason: err.Error()}
	} else if err != nil {
		return verdict{state: unrunnable, reason: err.Error()}
	}
	if err := k.Check(got); err != nil {
		return verdict{state: wrong, reason: err.Error()}
	}
	return verdict{state: right}
}

func checkDumps(t *testing.T, k builtins.Kernel, size int, steps []dump.Step, dumps *tally) {
	t.Helper()
	verdicts, previous := map[string]verdict{}, right
	options := machine.Options{MaxSteps: 5_000_000}
	if strings.Contains(k.Source, "sub_group") {
		options.SubGroupSize = size
	}
	for _, step := range steps {
		text, _ := os.ReadFile(step.Path)
		d, err := dump.Read(string(text), k.Launch.Kernel)
		if err != nil {
			continue // a fragment, or an attempt at another kernel
		}
		key, where := fmt.Sprint(d.Kernel)+d.Text, fmt.Sprintf("%s %s, after %d %s", t.Name(), k.Launch.Kernel, step.Number, step.Pass)
		v, seen := verdicts[key]
		if !seen {
			got, err := survive(func() (machine.Result, error) {
				m, err := parseDump(d.Text)
				if err != nil {
					return machine.Result{}, err
				}
				return machine.Run(m, &d.Kernel, &k.Launch, options)
			})
			v = checked(k, builtins.Output{Buffers: got.Buffers, Printed: got.Printed.Text, SubGroupSize: size}, errors.Join(err, got.Printed.Err))
			verdicts[key] = v
		}
		if dumps.add(v, where); v.state == wrong && previous != wrong {
			t.Errorf("%s: %s", where, v.reason)
		}
		previous = v.state
	}
}

func checkVISA(t *testing.T, k builtins.Kernel, size int, set *dump.Set, programs *tally) {
	t.Helper()
	for _, run := range runVISA(set, &k.Launch) {
		got := builtins.Output{SubGroupSize: size}
		if run.err == nil {
			got.Buffers, got.Printed, run.err = run.values(), run.Printed.Text, run.Printed.Err
		}
		v := checked(k, got, run.err)
		if programs.add(v, t.Name()); v.state == wrong {
			t.Errorf("%s, vISA: %s", k.Launch.Kernel, v.reason)
		}
	}
}

// TestBuiltinsAreNeverBlamed holds both interpreters to the specification's results, on IGC's dumps.
func TestBuiltinsAreNeverBlamed(t *testing.T) {
	var dumps, programs tally
	wanted := regexp.MustCompile(*suites)
	if *suites == "" {
		wanted = regexp.MustCompile("math-half|atomic-int|group-int|launch")
	}
	for _, suite := range builtins.Suites() {
		if !wanted.MatchString(suite.Name) {
			continue
		}
		module := suite.SPIRV(t)
		for device := range strings.SplitSeq(*devices, ",") {
			toolchain, target, _ := strings.Cut(device, "/")
			if *suites == "" && suite.Name == "math-half" && toolchain != "current" {
				continue // IGC 1.0 is slow at it
			}
			t.Run(suite.Name+"-"+toolchain+"-"+target, func(t *testing.T) {
				d, dir := testers.Open(t, difftest.Options{Device: "emu:" + target, Toolchain: toolchain}).Device, t.TempDir()
				program := runner.Program{SPIRV: module, Options: suite.Options, FP64Emulation: suite.Double}
				results, err := d.Run(t.Context(), program, suite.Launches())
				if err == nil {
					err = d.Dump(t.Context(), program, dir, *suites != "" && *everyPass)
				}
				set, unread := dump.Open(dir)
				if err := errors.Join(err, unread); err != nil {
					t.Fatal(err)
				}
				for i, k := range suite.Kernels {
					checkDumps(t, k, results[i].SubGroupSize, everyDump(set), &dumps)
					checkVISA(t, k, results[i].SubGroupSize, set, &programs)
				}
			})
		}
	}
	dumps.check(t, "IR dumps")
	programs.check(t, "vISA programs")
}

// A module that does not say that it came from OpenCL C brings that language's spellings into the first dumps.
func TestOpenCLSpellingsAreNeverBlamed(t *testing.T) {
	var dumps tally
	for _, suite := range builtins.Suites() {
		if !slices.Contains([]string{"atomic-int", "atomic-uint", "group-int", "group-ulong"}, suite.Name) {
			continue
		}
		for _, version := range []string{"CL1.2", "CL2.0"} {
			text, err := spirv.ToLLVM(t.Context(), suite.SPIRV(t), "--spirv-target-env="+version)
			step := dump.Step{Pass: version, Path: filepath.Join(t.TempDir(), "module.ll")}
			if err := errors.Join(err, os.WriteFile(step.Path, text, 0o600)); err != nil {
				t.Fatal(err)
			}
			for _, k := range suite.Kernels {
				checkDumps(t, k, 16, []dump.Step{step}, &dumps)
			}
		}
	}
	dumps.check(t, "modules")
}

func everyDump(set *dump.Set) []dump.Step {
	steps := set.After
	for _, a := range set.Attempts {
		steps = slices.Concat([]dump.Step{{Pass: Reader, Path: a.Read}}, steps,
			[]dump.Step{{Pass: "Unify", Path: a.Unified}, {Pass: "OPT", Path: a.Optimized}, {Pass: "CG", Path: a.Final}})
	}
	return steps
}
