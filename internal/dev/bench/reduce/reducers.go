package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// cpuSeconds returns the user and system time of this process and of all its descendants that have ended.
func cpuSeconds() float64 {
	var total time.Duration
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // fails only for a bad who
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total.Seconds()
}

// runOurs opens a device for this subject alone, so that its workers' start and end are counted.
func runOurs(ctx context.Context, s *subject) (*reduction, error) {
	start := cpuSeconds()
	c, err := s.parse()
	if err != nil {
		return nil, err
	}
	tester, err := difftest.Open(ctx, difftest.Options{Device: device})
	if err != nil {
		return nil, err
	}
	small, stats, err := minimize.Minimize(ctx, c, func(ctx context.Context, candidates []*kernel.Case) ([]bool, error) {
		results, err := tester.CheckAll(ctx, candidates)
		holds := make([]bool, len(results))
		for i, result := range results {
			holds[i] = failureOf(result) == s.Failure
		}
		return holds, err
	}, minimize.Options{})
	if err := errors.Join(err, tester.Close()); err != nil {
		return nil, err
	}
	return &reduction{Text: string(small.Marshal()), CPUSeconds: cpuSeconds() - start, Tests: stats.Candidates}, nil
}

// testScript is llvm-reduce's interestingness test. It costs one `igcfuzz check`, which refuses an
// invalid module before it starts a compiler, and calls an undefined one inconclusive. The CPU limit
// cuts short a compiler that hangs.
const testScript = `#!/bin/sh
echo >>"$TALLY"
ulimit -t 2
grep -q spir_kernel "$1" || exit 1
"$IGCFUZZ" check --json --device "$DEVICE" --global "$GLOBAL" --local "$LOCAL" "$1" 2>/dev/null |
	grep -Eq "\"off\": ?\{\"outcome\": ?\"$OFF\".*\"on\": ?\{\"outcome\": ?\"$ON\""
`

func runLLVMReduce(ctx context.Context, s *subject, igcfuzz string) (_ *reduction, err error) {
	c, err := s.parse()
	if err != nil {
		return nil, err
	}
	tool, err := toolchain.FindTool("llvm-reduce")
	if err != nil {
		return nil, err
	}
	dir, err := process.TempDir("reduce")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	script, input, output, tally := filepath.Join(dir, "test.sh"), filepath.Join(dir, "in.ll"), filepath.Join(dir, "out.ll"), filepath.Join(dir, "tally")
	if err := errors.Join(os.WriteFile(script, []byte(testScript), 0o700), os.WriteFile(input, []byte(c.Module.String()), 0o600)); err != nil {
		return nil, err
	}
	start := cpuSeconds()
	exit, err := tool.Run(ctx, process.Command{
		Args: []string{"--test", script, "-o", output, input},
		Env: []string{
			"IGCFUZZ=" + igcfuzz, "DEVICE=" + device, "TALLY=" + tally, "OFF=" + string(s.Failure.Off), "ON=" + string(s.Failure.On),
			"GLOBAL=" + commaList(c.Global[:c.Dims]), "LOCAL=" + commaList(c.Local[:c.Dims]),
		},
		Timeout: 3 * time.Hour,
	})
	seconds := cpuSeconds() - start
	if err != nil {
		return nil, err
	}
	if err := exit.Err("llvm-reduce"); err != nil {
		return nil, fmt.Errorf("%w (does %s run?)", err, igcfuzz)
	}
	text, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	marks, err := os.ReadFile(tally)
	return &reduction{Text: string(text), CPUSeconds: seconds, Tests: len(marks)}, err
}

func commaList(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ",")
}
