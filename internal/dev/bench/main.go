// Bench measures a campaign beside two baselines that compile the same kernels: a loop that starts
// each tool once for each kernel and side, and IGC alone on ready batches.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

type options struct {
	timedCampaign
	sample, aloneSample        int
	baselines, scaling, memory bool
}

func main() {
	process.ServeIfWorker(campaignKind, new(campaignServer).serve)
	var o options
	flag.IntVar(&o.Kernels, "kernels", 20000, "kernels in the campaign")
	flag.Uint64Var(&o.Seed, "seed", 1, "the campaign's seed")
	flag.StringVar(&o.Features, "features", "", "generator features, as for igcfuzz fuzz")
	flag.StringVar(&o.Target, "target", "bmg", "the emulated GPU")
	flag.StringVar(&o.Toolchain, "toolchain", toolchain.Default, "which IGC")
	flag.BoolVar(&o.BuiltinKnown, "builtin-known", true, "load the built-in known bugs")
	flag.Func("known", "a `directory` of findings to load as known bugs; may be repeated", func(dir string) error {
		o.Known = append(o.Known, dir)
		return nil
	})
	flag.IntVar(&o.BatchSize, "batch", difftest.DefaultBatchSize, "the most kernels in one of the campaign's modules")
	flag.StringVar(&o.Profile, "cpuprofile", "", "write a profile of the harness to this `file`")
	flag.IntVar(&o.sample, "sample", 400, "how many of the kernels the loop compiles, spread evenly over their sizes")
	flag.IntVar(&o.aloneSample, "alone-sample", 20000, "the same for IGC alone")
	flag.BoolVar(&o.baselines, "baselines", true, "run the loop and IGC alone")
	flag.BoolVar(&o.scaling, "scaling", true, "run the campaign again with one job and with two; needs two idle cores")
	flag.BoolVar(&o.memory, "memory", true, "run the campaign again with a tenth of the kernels, and compare peak memory")
	flag.Parse()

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
	again := o.timedCampaign
	again.Profile = ""
	if onlyScaling := o.scaling && !o.baselines && !o.memory && o.Profile == ""; !onlyScaling {
		long, err := runWithBaselines(ctx, out, o)
		if err != nil {
			return err
		}
		if o.memory {
			tenth := again
			tenth.Jobs, tenth.Kernels = 1, max(o.Kernels/10, 1)
			short, err := tenth.measure(ctx, nil)
			if err != nil {
				return err
			}
			printMemory(out, short, long)
		}
	}
	if !o.scaling {
		return nil
	}
	one, two, err := measureScaling(ctx, again)
	if err == nil {
		printScaling(out, one, two)
	}
	return err
}

// runWithBaselines runs the campaign with one job.
func runWithBaselines(ctx context.Context, out io.Writer, o options) (*measurement, error) {
	b, err := openBaselines(ctx, o)
	if err != nil {
		return nil, err
	}
	defer b.close()
	t := o.timedCampaign
	t.Jobs = 1
	if t.KeepIn, err = process.TempDir("kernels"); err != nil {
		return nil, err
	}
	m, err := t.measure(ctx, func(pairs []pair) error {
		if !o.baselines {
			return nil
		}
		return b.add(ctx, pairs)
	})
	if err != nil {
		return nil, err
	}
	if printCampaign(out, t, m); o.baselines {
		printBaselines(out, m, b.loop, b.alone)
	}
	return m, nil
}
