// Bench measures a campaign beside two baselines that compile the same kernels: a loop that starts
// each tool once for each kernel and side, and IGC alone on ready batches.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"syscall"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

type options struct {
	timedCampaign
	sample, aloneSample       int
	baselines, scaling, check bool
	quick                     bool
}

func main() {
	process.ServeIfWorker(campaignKind, new(campaignServer).serve)
	process.ServeIfWorker(checkKind, serveCheck)
	var o options
	flag.IntVar(&o.Kernels, "kernels", 20000, "kernels in the campaign")
	flag.BoolVar(&o.quick, "quick", false, "the five-minute form: a twentieth of -kernels and a quarter of -sample")
	flag.Uint64Var(&o.Seed, "seed", uint64(rand.Uint32()), "the campaign's seed, a fresh one each time")
	flag.StringVar(&o.Profile, "profile", "default", "the generator's profile")
	flag.StringVar(&o.Features, "features", "", "generator features, as for igcfuzz fuzz")
	flag.StringVar(&o.Target, "target", "bmg", "the emulated GPU")
	flag.StringVar(&o.Toolchain, "toolchain", toolchain.Default, "which IGC")
	flag.BoolVar(&o.BuiltinKnown, "builtin-known", true, "load the built-in known bugs")
	flag.Func("known", "a `directory` of findings to load as known bugs; may be repeated", func(dir string) error {
		o.Known = append(o.Known, dir)
		return nil
	})
	flag.IntVar(&o.BatchSize, "batch", difftest.DefaultBatchSize, "the most kernels in one of the campaign's modules")
	flag.StringVar(&o.CPUProfile, "cpuprofile", "", "write a profile of the harness to this `file`")
	flag.IntVar(&o.sample, "sample", 400, "how many of the kernels the loop compiles, spread evenly over their sizes")
	flag.IntVar(&o.aloneSample, "alone-sample", 20000, "the same for IGC alone")
	flag.BoolVar(&o.baselines, "baselines", true, "run the loop and IGC alone")
	flag.BoolVar(&o.scaling, "scaling", true, "run the campaign again with one job and with two; needs two idle cores")
	flag.BoolVar(&o.check, "check", true, "measure how igcfuzz check grows with its kernel")
	flag.IntVar(&o.Leak, "leak", 0, "plant a leak of this many `bytes` for each kernel")
	flag.Parse()
	if o.quick {
		o.Kernels, o.sample = o.Kernels/20, o.sample/4
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, out io.Writer, o options) error {
	if min(o.Kernels, o.sample, o.aloneSample, o.BatchSize) < 1 {
		return errors.New("-kernels, -sample, -alone-sample and -batch must be above zero")
	}
	if o.check {
		// The size of a generated kernel, on the launch that check chooses.
		usual := timedCheck{Target: o.Target, Toolchain: o.Toolchain, Instructions: 150, WorkItems: 192, Stride: 40}
		if err := measureCheckScaling(ctx, out, usual); err != nil {
			return err
		}
	}
	if err := runWithBaselines(ctx, out, o); err != nil || !o.scaling {
		return err
	}
	again := o.timedCampaign
	again.CPUProfile = ""
	one, two, err := measureScaling(ctx, again)
	if err == nil {
		printScaling(out, one, two)
	}
	return err
}

// runWithBaselines runs the campaign with one job.
func runWithBaselines(ctx context.Context, out io.Writer, o options) error {
	b, err := openBaselines(ctx, o)
	if err != nil {
		return err
	}
	defer b.close()
	t := o.timedCampaign
	t.Jobs = 1
	if t.KeepIn, err = process.TempDir("kernels"); err != nil {
		return err
	}
	m, err := t.measure(ctx, func(pairs []pair) error {
		if !o.baselines {
			return nil
		}
		return b.add(ctx, pairs)
	})
	if err != nil {
		return err
	}
	printCampaign(out, t, m)
	if o.quick {
		fmt.Fprintln(out, "\nIn so short a campaign one reduction moves every ratio: compare its testing alone. Memory is not judged.")
	} else {
		printMemory(out, m)
	}
	if o.baselines {
		printBaselines(out, m, b.loop, b.alone)
	}
	return nil
}
