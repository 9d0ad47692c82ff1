package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/job/check"
)

// A timedCheck is igcfuzz check on a plain module of some size, in a new process.
type timedCheck struct {
	Target, Toolchain       string
	Instructions, WorkItems int
	Stride                  int // bytes of each buffer for each work-item
}

// A checkCost leaves out IGC's share.
type checkCost struct {
	CPU        time.Duration
	PeakMemory int64
	Inputs     int
	Error      string
}

const checkKind = "bench-check"

// module returns a kernel whose every instruction feeds a nested aggregate that it stores.
func (t timedCheck) module() string {
	var text strings.Builder
	fmt.Fprintf(&text, `target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr addrspace(1) %%in, ptr addrspace(1) %%out, i32 %%v0) {
  %%id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %%from = getelementptr [%[1]d x i8], ptr addrspace(1) %%in, i64 %%id
  %%to = getelementptr [%[1]d x i8], ptr addrspace(1) %%out, i64 %%id
  %%x = load i32, ptr addrspace(1) %%from
`, t.Stride)
	for i := range t.Instructions {
		fmt.Fprintf(&text, "  %%v%d = %s i32 %%v%d, %%x\n", i+1, []string{"mul", "xor", "add"}[i%3], i)
	}
	fmt.Fprintf(&text, `  %%inner = insertvalue { i32 } undef, i32 %%v%d, 0
  %%outer = insertvalue { { i32 } } undef, { i32 } %%inner, 0
  store { { i32 } } %%outer, ptr addrspace(1) %%to
  ret void
}`, t.Instructions)
	return text.String()
}

func (t timedCheck) run(ctx context.Context, cost *checkCost) error {
	tester, err := difftest.Open(ctx, difftest.Options{Device: "emu:" + t.Target, Toolchain: t.Toolchain})
	if err != nil {
		return err
	}
	defer tester.Close()
	tester.Patient = true
	options := casefile.Options{Global: []int{t.WorkItems}}
	file, err := casefile.Open(ctx, "-", strings.NewReader(t.module()), options)
	if err != nil {
		return err
	}
	verdicts, err := check.File(ctx, tester, file, options)
	if err != nil {
		return err
	}
	if v := verdicts[0]; v.Verdict != finding.Pass {
		return errors.Join(fmt.Errorf("the kernel does not pass: %s %s", v.Verdict, v.Reason), v.Err)
	}
	times := cpuByProgram()
	cost.CPU, cost.Inputs = total(times)-times["ocloc"], verdicts[0].Evidence.Inputs
	cost.PeakMemory, err = peakMemory()
	return err
}

func serveCheck(request []byte) []byte {
	var t timedCheck
	var cost checkCost
	err := json.Unmarshal(request, &t)
	if err == nil {
		err = t.run(context.Background(), &cost)
	}
	if err != nil {
		cost.Error = err.Error()
	}
	data, _ := json.Marshal(cost) // it holds only numbers and strings
	return data
}

func (t timedCheck) measure(ctx context.Context) (cost checkCost, err error) {
	worker, err := process.StartWorker(checkKind, process.WorkerOptions{})
	if err != nil {
		return cost, err
	}
	defer worker.Close()
	request, _ := json.Marshal(t) // likewise
	data, err := worker.Call(ctx, request, time.Hour)
	if err == nil {
		err = json.Unmarshal(data, &cost)
	}
	if err == nil && cost.Error != "" {
		err = errors.New(cost.Error)
	}
	return cost, err
}

// measureCheckScaling compares a kernel of the usual size with ones that are ten times larger in one way, and in all.
func measureCheckScaling(ctx context.Context, out io.Writer, usual timedCheck) error {
	base, err := usual.measure(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\ncheck of %d instructions, %d work-items and buffers of %d bytes, on %d inputs and without IGC's share: %.0f CPU ms, %.0f MB\n",
		usual.Instructions, usual.WorkItems, usual.WorkItems*usual.Stride, base.Inputs, base.CPU.Seconds()*1000, float64(base.PeakMemory)/1e6)
	table := newTable(out, "Ten times the\tinputs\ttime over that\tmemory over that")
	for _, row := range []struct {
		name                       string
		instructions, items, bytes int
	}{{"instructions", 10, 1, 1}, {"work-items", 1, 10, 1}, {"buffer size", 1, 1, 10}, {"three together", 10, 10, 10}} {
		large := usual
		large.Instructions, large.WorkItems, large.Stride = usual.Instructions*row.instructions, usual.WorkItems*row.items, usual.Stride*row.bytes/row.items
		cost, err := large.measure(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", row.name, cost.Inputs,
			atMost(cost.CPU.Seconds()/base.CPU.Seconds(), maxCheckGrowth), atMost(float64(cost.PeakMemory)/float64(base.PeakMemory), maxCheckGrowth))
	}
	return table.Flush()
}
