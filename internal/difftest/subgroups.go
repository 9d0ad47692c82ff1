package difftest

import (
	"fmt"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

// The compiler picks the size of a sub-group unless the kernel requires one, and may pick another
// for each side. A side is therefore launched if it is defined at some size, and judged afterwards.

// expected returns the oracle's result, unless that has nothing to compare.
func expected(c *kernel.Case, options oracle.Options) (*oracle.Result, error) {
	want, err := oracle.Run(c, options)
	if err == nil && want.JudgedBytes() == 0 {
		err = fmt.Errorf("%w: %s", ErrNoOutput, oracle.WhyNoOutput(c, options))
	}
	return want, err
}

// definedAtEverySize returns nil if no choice of a sub-group's size makes the side undefined.
func (run *sideRun) definedAtEverySize() error {
	if run.want.SubGroupSize == 0 {
		return nil
	}
	for _, size := range oracle.SubGroupSizes() {
		if _, err := oracle.Run(run.c, oracle.Options{SubGroupSize: size}); err != nil {
			return fmt.Errorf("with sub-groups of %d, which the compiler may choose: %w", size, err)
		}
	}
	return nil
}

// compare returns the outcome of a launch, by the size of sub-group that it had.
func (run *sideRun) compare(got runner.Result) finding.Side {
	var err error
	switch want := run.want; {
	case want.SubGroupSize == 0 || want.SubGroupSize == got.SubGroupSize:
	case got.Failure != nil && got.SubGroupSize == 0:
		err = run.definedAtEverySize()
	default:
		if want, err = expected(run.c, oracle.Options{SubGroupSize: got.SubGroupSize, Coverage: want.Reached != nil}); err == nil {
			run.want = want
		} else if got.SubGroupSize != 0 {
			err = fmt.Errorf("with sub-groups of %d, which the compiler chose: %w", got.SubGroupSize, err)
		}
	}
	if err != nil {
		side := unsupported(err)
		side.Built = true
		return side
	}
	return Compare(&run.c.Launch, run.want, got)
}
