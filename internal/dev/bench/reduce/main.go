// Reduce measures package minimize beside llvm-reduce, on the same generated kernels and the same
// failures of real IGC.
//
// It takes the first 20 generated kernels of 65 to 95 instructions that IGC miscompiles on emu:bmg, and gives each to both
// reducers, which must keep the outcomes with flatten off and on. CPU time includes all child processes. llvm-reduce drops
// a case's header, so its test runs igcfuzz check on the bare module with the launch size and seeded inputs. The cache
// keeps the kernels, since a later release may pick others, and llvm-reduce's results.
//
//	go run ./internal/dev/bench/reduce -igcfuzz ./igcfuzz -cache reduce.json
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

type settings struct {
	count    int
	cache    string
	igcfuzz  string
	oursOnly bool
	show     bool
}

func main() {
	var s settings
	flag.IntVar(&s.count, "count", 20, "how many failing kernels to reduce")
	flag.StringVar(&s.cache, "cache", "", "a `file` that keeps the kernels and llvm-reduce's results between runs")
	flag.StringVar(&s.igcfuzz, "igcfuzz", "igcfuzz", "the `program` that llvm-reduce's test calls")
	flag.BoolVar(&s.oursOnly, "ours-only", false, "do not run llvm-reduce; its cached results are still shown")
	flag.BoolVar(&s.show, "show", false, "print each reduced kernel")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, s, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "reduce:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, s settings, out io.Writer) error {
	if s.count < 1 || flag.NArg() > 0 {
		return fmt.Errorf("want a -count of 1 or more and no arguments")
	}
	cache, err := loadCache(s.cache)
	if err != nil {
		return err
	}
	if err := cache.findSubjects(ctx, s.count); err != nil {
		return err
	}
	table := newTable(out, s.show)
	for _, subject := range cache.Subjects[:s.count] {
		if subject.LLVMReduce == nil && !s.oursOnly {
			if subject.LLVMReduce, err = runLLVMReduce(ctx, subject, s.igcfuzz); err != nil {
				return fmt.Errorf("seed %d: %w", subject.Seed, err)
			}
			if err := cache.save(); err != nil {
				return err
			}
		}
		ours, err := runOurs(ctx, subject)
		if err == nil {
			err = table.add(subject, ours)
		}
		if err != nil {
			return fmt.Errorf("seed %d: %w", subject.Seed, err)
		}
	}
	table.finish()
	return nil
}
