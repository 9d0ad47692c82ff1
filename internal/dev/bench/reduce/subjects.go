package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/oracle"
)

const (
	device = "emu:bmg"

	fewestInstructions, mostInstructions = 65, 95
	lastSeed                             = 100_000

	cacheFormat = 1
)

// A subject is a failing kernel. It keeps its text, so that a cache outlives changes to the generator.
type subject struct {
	Seed       uint64     `json:"seed"`
	Source     string     `json:"source"`
	Failure    failure    `json:"failure"`
	LLVMReduce *reduction `json:"llvm_reduce,omitempty"`
}

// A failure is what both reducers must keep.
type failure struct {
	Off finding.Outcome `json:"off"`
	On  finding.Outcome `json:"on"`
}

func failureOf(r finding.Result) failure { return failure{r.Off.Outcome, r.On.Outcome} }

// A reduction is what one reducer made of a subject.
type reduction struct {
	Text       string  `json:"text"`
	CPUSeconds float64 `json:"cpu_seconds"`
	Tests      int     `json:"tests"`
}

type cache struct {
	Format   int        `json:"format"`
	Subjects []*subject `json:"subjects"`
	path     string
}

func loadCache(path string) (*cache, error) {
	c := &cache{Format: cacheFormat, path: path}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err != nil {
		return nil, err
	}
	c.Format = 0
	if err := json.Unmarshal(data, c); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if c.Format != cacheFormat {
		return nil, fmt.Errorf("%s has format %d, not %d", path, c.Format, cacheFormat)
	}
	return c, nil
}

func (c *cache) save() error {
	if c.path == "" {
		return nil
	}
	data, err := json.MarshalIndent(c, "", "\t")
	if err != nil {
		return err
	}
	return renameio.WriteFile(c.path, data, 0o644)
}

// findSubjects takes seeds in order until it has count kernels of the right size that IGC miscompiles.
func (c *cache) findSubjects(ctx context.Context, count int) (err error) {
	tester, err := difftest.Open(ctx, difftest.Options{Device: device})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tester.Close()) }()
	seed := uint64(1)
	if n := len(c.Subjects); n > 0 {
		seed = c.Subjects[n-1].Seed + 1
	}
	for ; len(c.Subjects) < count; seed++ {
		if seed > lastSeed {
			return fmt.Errorf("only %d of the first %d seeds suit", len(c.Subjects), lastSeed)
		}
		found, err := trySeed(ctx, tester, seed)
		if err != nil {
			return err
		}
		if found != nil {
			c.Subjects = append(c.Subjects, found)
			if err := c.save(); err != nil {
				return err
			}
		}
	}
	return nil
}

// trySeed returns nil for a seed that does not suit. The kernel must also fail without its header,
// which llvm-reduce drops.
func trySeed(ctx context.Context, tester *difftest.Tester, seed uint64) (*subject, error) {
	k, err := gen.Generate(seed, gen.DefaultFeatures())
	if err != nil {
		return nil, err
	}
	if n := minimize.Measure(k.Case).Instructions; n < fewestInstructions || n > mostInstructions {
		return nil, nil
	}
	off, err := tester.RunAlone(ctx, k.Case)
	if err != nil || off[0].Outcome != finding.Mismatch {
		return nil, err
	}
	result, err := tester.Check(ctx, k.Case)
	if err != nil || result.Off.Outcome != finding.Mismatch || result.On.Outcome != finding.OK && result.On.Outcome != finding.Mismatch {
		return nil, err
	}
	plain, ok := withSeededInputs(k.Case.Module.String(), k.Case)
	if !ok {
		return nil, nil
	}
	again, err := tester.Check(ctx, plain)
	if err != nil || failureOf(again) != failureOf(result) {
		return nil, err
	}
	return &subject{Seed: seed, Source: string(k.Case.Marshal()), Failure: failureOf(result)}, nil
}

// withSeededInputs launches a module with no header as `igcfuzz check` does, at the size of like.
// It reports whether that gives a defined case.
func withSeededInputs(module string, like *kernel.Case) (*kernel.Case, bool) {
	c, err := kernel.Parse("plain.ll", []byte(module))
	if err != nil {
		return nil, false
	}
	return c, oracle.Complete(c, oracle.Plan{Global: like.Global[:like.Dims], Local: like.Local[:like.Dims]}) == nil
}

func (s *subject) parse() (*kernel.Case, error) { return kernel.Parse("subject.ll", []byte(s.Source)) }
