package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/passes"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"igcfuzz":        main,
		"swap-indices":   func() { runPass(swapIndices) },
		"flatten-depth2": func() { runPass(flattenDepthTwo) },
		"llvm-as":        func() { runTool("llvm-as") },
		"llvm-spirv":     func() { runTool("llvm-spirv") },
	})
}

func TestScripts(t *testing.T) {
	cache := must.Get(toolchain.CacheDir())(t)
	current, buggy := tooltest.IGC(t, "current").Version, testers.BuggyToolchain(t)
	faults, err := filepath.Abs("testdata/faults")
	must.Do(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": status, "minimal": minimal, "respell": respell},
		Condition:           func(condition string) (bool, error) { return condition == "igc:"+current, nil },
		Setup: func(env *testscript.Env) error {
			env.Setenv("IGCFUZZ_CACHE", cache)
			env.Setenv("BUGGY", "--toolchain="+buggy)
			env.Setenv("FAULTS", faults)
			env.Setenv("FROZEN", "--toolchain=bookworm")
			for _, name := range testcases.Names() {
				if err := os.WriteFile(filepath.Join(env.WorkDir, name+".ll"), testcases.Source(name), 0o600); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

// status N ARGS... runs igcfuzz and wants it to exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec("igcfuzz", args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// minimal DIR VERDICT wants a finding with that verdict, four instructions and two fields at most,
// and copies its reproducer to minimal.ll.
func minimal(ts *testscript.TestScript, _ bool, args []string) {
	findings, err := finding.LoadAll(os.DirFS(ts.MkAbs(args[0])))
	ts.Check(err)
	for _, f := range findings {
		instructions := len(slices.Collect(f.Case.Module.Instructions()))
		if string(f.Verdict) == args[1] && instructions <= 4 && minimize.Measure(f.Case).Fields <= 2 {
			ts.Check(os.WriteFile(ts.MkAbs("minimal.ll"), f.Case.Marshal(), 0o600))
			return
		}
	}
	ts.Fatalf("none of %d findings is a minimal %s", len(findings), args[1])
}

// respell FROM TO copies a file as a Windows editor might save it: BOM, CRLF, tabs, no final newline.
func respell(ts *testscript.TestScript, _ bool, args []string) {
	text := []byte("\ufeff" + strings.NewReplacer("\n", "\r\n", " ", "\t").Replace(ts.ReadFile(args[0])))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), text[:len(text)-2], 0o600))
}

func fatalIf(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runTool puts a helper tool of the default toolchain on the scripts' PATH.
func runTool(name string) {
	tool, err := toolchain.FindTool(name)
	fatalIf(err)
	command := tool.Command(process.Command{Args: os.Args[1:]})
	cmd := exec.Command(command.Path, command.Args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), command.Env...), os.Stdin, os.Stdout, os.Stderr
	fatalIf(cmd.Run())
}

func runPass(pass func(*ir.Module)) {
	text, err := io.ReadAll(os.Stdin)
	fatalIf(err)
	m, err := ir.Parse("input", text)
	fatalIf(err)
	pass(m)
	fmt.Print(m)
}

// swapIndices is flatten with a slip that leaves the IR valid.
func swapIndices(m *ir.Module) {
	for v := range m.Instructions() {
		if v.Op != ir.OpInsertValue || len(v.Indices) != 2 {
			continue
		}
		if swapped := []int{v.Indices[1], v.Indices[0]}; v.Args[1].Type.Equal(v.Type.Member(swapped...)) {
			v.Indices = swapped
		}
	}
	passes.Flatten(m)
}

// flattenDepthTwo splits inserts with two indices, and overlooks deeper ones.
func flattenDepthTwo(m *ir.Module) {
	for _, v := range slices.Collect(m.Instructions()) {
		if v.Op == ir.OpInsertValue && len(v.Indices) == 2 {
			b := ir.Before(v)
			v.Args[1] = b.InsertValue(b.ExtractValue(v.Args[0], v.Indices[0]), v.Args[1], v.Indices[1])
			v.Indices = v.Indices[:1]
		}
	}
}
