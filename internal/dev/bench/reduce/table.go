package main

import (
	"fmt"
	"io"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A score sums up some reductions.
type score struct {
	kernels, tests, instructions, fields, undefined int
	seconds                                         float64
}

// add scores a reduction of original, and returns its own score.
func (s *score) add(r *reduction, original *kernel.Case) (score, error) {
	if r == nil {
		return score{}, nil
	}
	c, err := kernel.Parse("reduced.ll", []byte(r.Text))
	if err != nil {
		return score{}, err
	}
	size, defined := minimize.Measure(c), true
	if !c.HasLaunch() {
		c, defined = withSeededInputs(r.Text, original)
	}
	one := score{kernels: 1, tests: r.Tests, instructions: size.Instructions, fields: size.Fields, seconds: r.CPUSeconds}
	if !defined || !hasDefinedOutput(c) {
		one.undefined = 1
	}
	*s = score{
		s.kernels + 1, s.tests + one.tests, s.instructions + one.instructions,
		s.fields + one.fields, s.undefined + one.undefined, s.seconds + one.seconds,
	}
	return one, nil
}

func hasDefinedOutput(c *kernel.Case) bool {
	result, err := oracle.Run(c, oracle.Options{})
	return err == nil && result.JudgedBytes() > 0
}

const scoreHeading = "   cpu s  tests  instr fields undef"

// String prints means, except for the count of undefined results.
func (s score) String() string {
	if s.kernels == 0 {
		return fmt.Sprintf("%*s", len(scoreHeading), "not run")
	}
	n := float64(s.kernels)
	return fmt.Sprintf("%8.2f %6.0f %6.1f %6.1f %5d", s.seconds/n, float64(s.tests)/n, float64(s.instructions)/n, float64(s.fields)/n, s.undefined)
}

// A table prints each row as it arrives, since a run takes long.
type table struct {
	out          io.Writer
	show         bool
	before       minimize.Size
	ours, theirs score
}

func newTable(out io.Writer, show bool) *table {
	fmt.Fprintf(out, "%20s |%*s |%*s\n", "input", len(scoreHeading), "minimize", len(scoreHeading), "llvm-reduce")
	fmt.Fprintf(out, "  seed  instr fields |%s |%s | flatten off/on\n", scoreHeading, scoreHeading)
	return &table{out: out, show: show}
}

func (t *table) add(s *subject, ours *reduction) error {
	c, err := s.parse()
	if err != nil {
		return err
	}
	size := minimize.Measure(c)
	t.before.Instructions += size.Instructions
	t.before.Fields += size.Fields
	left, err := t.ours.add(ours, c)
	if err != nil {
		return err
	}
	right, err := t.theirs.add(s.LLVMReduce, c)
	if err != nil {
		return err
	}
	fmt.Fprintf(t.out, "%6d %6d %6d |%s |%s | %s/%s\n", s.Seed, size.Instructions, size.Fields, left, right, s.Failure.Off, s.Failure.On)
	if t.show {
		fmt.Fprintln(t.out, ours.Text)
		if s.LLVMReduce != nil {
			fmt.Fprintln(t.out, s.LLVMReduce.Text)
		}
	}
	return nil
}

func (t *table) finish() {
	n := float64(t.ours.kernels)
	fmt.Fprintf(t.out, "  mean %6.1f %6.1f |%s |%s\n", float64(t.before.Instructions)/n, float64(t.before.Fields)/n, t.ours, t.theirs)
	if t.theirs.kernels == t.ours.kernels {
		fmt.Fprintf(t.out, "llvm-reduce takes %.1f times the CPU time\n", t.theirs.seconds/t.ours.seconds)
	}
}
