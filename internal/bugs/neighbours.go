package bugs

import (
	"context"
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// ModuleFailure returns the failure of a module of several kernels.
func ModuleFailure(m batch.Module, side finding.Side) (Failure, error) {
	whole, err := m.Case()
	failure := Failure{Case: whole, Side: side}
	for _, c := range m.Kernels {
		failure.launches = append(failure.launches, c.Launch)
	}
	return failure, err
}

// NeededKernels returns the indices of the fewest kernels of a module that still fail as side says.
// That takes a few builds of the whole, and must come before recognition: a batch has every construct.
func NeededKernels(ctx context.Context, tester *difftest.Tester, m batch.Module, side finding.Side) ([]int, error) {
	red := &reduction{Reducer: Reducer{Tester: tester}, conditions: []condition{{asIs, side}}, alone: true}
	return red.fewestKernels(m, func(fewer batch.Module) (bool, error) {
		whole, err := fewer.Case()
		if err != nil {
			return false, nil //nolint:nilerr // a candidate that is not valid does not hold
		}
		return red.fails(ctx, whole)
	})
}

// fails reports whether a case meets the first condition, which is the failure itself.
func (red *reduction) fails(ctx context.Context, c *kernel.Case) (bool, error) {
	met, err := red.meets(ctx, red.conditions[0], []*kernel.Case{c}, map[*kernel.Case]finding.Side{})
	return len(met) > 0, err
}

// fewestKernels drops ever shorter runs of kernels, until no single one can go. Wrong code keeps the kernel that shows it.
func (red *reduction) fewestKernels(m batch.Module, holds func(batch.Module) (bool, error)) (kept []int, err error) {
	for i := range m.Kernels {
		kept = append(kept, i)
	}
	pinned := func(i int) bool { return i == m.Launched && red.conditions[0].like.Built }
	for run := (len(kept) + 1) / 2; run > 0; {
		before := len(kept)
		for drop := range slices.Chunk(slices.Clone(kept), run) {
			rest := slices.DeleteFunc(slices.Clone(kept), func(i int) bool { return slices.Contains(drop, i) && !pinned(i) })
			fewer, ok := m.Only(rest)
			if !ok || len(rest) == len(kept) {
				continue
			}
			if ok, err = holds(fewer); err != nil {
				return nil, err
			} else if ok {
				kept = rest
			}
		}
		if run > 1 {
			run = (run + 1) / 2
		} else if len(kept) == before {
			break
		}
	}
	return kept, nil
}

// A moduleSearch shrinks a case with neighbours. The minimizer takes one kernel at a time, with its
// own launch, so that each stays a defined program; the predicate sees it among the others.
type moduleSearch struct {
	*reduction
	batch.Module
	options    minimize.Options
	triesAlone int
}

// shrinkModule reports whether the best case is now as small as it gets. It is not if one kernel is
// left, or if the failure needs what the kernels share.
func (red *reduction) shrinkModule(ctx context.Context, options minimize.Options) (done bool, err error) {
	if len(red.best().Module.Metadata) > 0 { // it speaks for the whole module
		return false, nil
	}
	s := &moduleSearch{reduction: red, Module: red.withLaunches(batch.Split(red.best())), options: options}
	if ok, err := s.holdsFor(ctx, s.Module); !ok {
		if err == nil && red.budget > 0 { // a campaign's kernels share nothing, so the failure was chance
			err = ErrNotReproduced
		}
		return false, err
	}
	red.cutShort = false
	settled := map[*kernel.Case]*kernel.Case{} // for each kernel, the module in which it last got no smaller
	for changed := true; ; {
		if err := s.dropKernels(ctx); err != nil || len(s.Kernels) == 1 {
			return false, err
		}
		if !changed || red.cutShort {
			return true, nil
		}
		before := red.best()
		for n := range s.Kernels {
			i := (s.Launched + 1 + n) % len(s.Kernels) // neighbours mostly shrink to nothing at once, and then cost no more
			if settled[s.Kernels[i]] == red.best() {
				continue
			}
			if err := s.shrinkKernel(ctx, i); errors.Is(err, errNeedsNoNeighbours) {
				return false, nil
			} else if err != nil {
				return false, err
			}
			settled[s.Kernels[i]] = red.best()
		}
		changed = red.best() != before
	}
}

// withLaunches gives each neighbour the launch that it came with, or else one that the oracle works out.
// One that can have neither can only be dropped whole.
func (red *reduction) withLaunches(m batch.Module) batch.Module {
	for i, c := range m.Kernels {
		if c.HasLaunch() {
			continue
		}
		if len(red.launches) == len(m.Kernels) {
			if launched := (&kernel.Case{Module: c.Module, Launch: red.launches[i], Build: c.Build}); isDefined(launched) {
				m.Kernels[i] = launched
				continue
			}
		}
		if launched := c.Clone(); oracle.Complete(launched, oracle.Plan{Kernel: c.Kernel}) == nil && isDefined(launched) {
			m.Kernels[i] = launched
		}
	}
	return m
}

func isDefined(c *kernel.Case) bool {
	if !c.HasLaunch() || c.Validate() != nil {
		return false
	}
	_, err := oracle.Run(c, oracle.Options{SubGroupSize: oracle.AnySubGroupSize})
	return err == nil
}

func (s *moduleSearch) holdsFor(ctx context.Context, m batch.Module) (bool, error) {
	whole, err := m.Case()
	if err != nil {
		return false, nil //nolint:nilerr // a candidate that is not valid does not hold
	}
	holds, err := s.holds(ctx, []*kernel.Case{whole})
	return err == nil && holds[0], err
}

// adopt takes a module that holdsFor has accepted.
func (s *moduleSearch) adopt(m batch.Module) {
	if whole, err := m.Case(); err == nil {
		s.Module = m
		s.improve(whole)
	}
}

func (s *moduleSearch) dropKernels(ctx context.Context) error {
	_, err := s.fewestKernels(s.Module, func(fewer batch.Module) (bool, error) {
		ok, err := s.holdsFor(ctx, fewer)
		if ok {
			s.adopt(fewer)
		}
		return ok, err
	})
	return err
}

func (s *moduleSearch) shrinkKernel(ctx context.Context, i int) error {
	if !s.Kernels[i].HasLaunch() {
		return nil
	}
	// A candidate that fails by itself may have slid into another bug, unless the kernel did so from the start.
	guarded := false
	if i == s.Launched || !s.conditions[0].like.Built {
		failsAlone, err := s.fails(ctx, s.Kernels[i])
		if err != nil {
			return err
		}
		guarded = !failsAlone
	}
	options := minimize.Options{
		BatchSize: 1, AllowNoOutput: i != s.Launched,
		OnImprove: func(c *kernel.Case) { s.adopt(s.With(i, c)) },
	}
	if budget := s.options.MaxCandidates; budget > 0 {
		options.MaxCandidates = max(2*budget/len(s.Kernels), 1)
	}
	_, stats, err := minimize.Minimize(ctx, s.Kernels[i], func(ctx context.Context, candidates []*kernel.Case) ([]bool, error) {
		c := candidates[0]
		ok, err := s.holdsFor(ctx, s.With(i, c))
		if !ok || !guarded {
			return []bool{ok}, err
		}
		alone, err := s.fails(ctx, c)
		if alone && i == s.Launched {
			err = s.leaveNeighbours(ctx, c)
		}
		return []bool{!alone}, err
	}, options)
	s.cutShort = s.cutShort || stats.Exhausted
	return err
}

// errNeedsNoNeighbours ends the search in a module. The best case is then a lone kernel.
var errNeedsNoNeighbours = errors.New("the kernel shows the bug by itself")

// leaveNeighbours adopts a kernel that fails by itself, if it does so in the module's own guilty pass. Neighbours
// often only keep an earlier pass from tidying the construct away, and a simpler kernel needs no such help.
func (s *moduleSearch) leaveNeighbours(ctx context.Context, c *kernel.Case) error {
	const maxTries = 3 // each takes a blame
	if s.triesAlone++; s.triesAlone > maxTries {
		return nil
	}
	module, err := s.blame(ctx, s.history[0])
	if err != nil || !module.telling() {
		return err
	}
	if alone, err := s.blame(ctx, c); err != nil || alone.pass != module.pass || alone.rule != module.rule {
		return err
	}
	if holds, err := s.holds(ctx, []*kernel.Case{c}); err != nil || !holds[0] {
		return err
	}
	s.improve(c)
	return errNeedsNoNeighbours
}

// needsNeighbours reports whether a case that ends like side has neighbours, and no kernel that fails so by itself.
func needsNeighbours(ctx context.Context, tester *difftest.Tester, c *kernel.Case, side finding.Side) (bool, error) {
	if !batch.HasNeighbours(c) {
		return false, nil
	}
	m, run := batch.Split(c), tester.BuildAlone
	if side.Built {
		m.Kernels, run = m.Kernels[m.Launched:m.Launched+1], tester.RunAlone
	}
	alone, err := run(ctx, m.Kernels...)
	return !slices.ContainsFunc(alone, func(s finding.Side) bool { return s.Outcome.Fails() }), err
}
