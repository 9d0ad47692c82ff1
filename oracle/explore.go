package oracle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Explore returns up to count launches of one kernel of c, each defined and filled, that together test it
// as well as can be found. They share c's module, so one build serves them all.
//
// Where the plan leaves it open, a launch fills several threads and groups if the kernel allows. The first
// has ordinary inputs, and the others have edge values, lengths around the launch's sizes, and the
// kernel's own constants. A case that has a launch gives just that one, as Complete changes it.
//
// With an *UndefinedError or an *UnsupportedError it returns one launch that is fit to build, but not to run.
func Explore(c *kernel.Case, plan Plan, count int) ([]*kernel.Case, error) {
	d, kept, err := open(c, plan)
	if err != nil {
		return nil, err
	}
	if kept {
		if err = Complete(d.Case, plan); err == nil {
			return []*kernel.Case{d.Case}, nil
		}
		return []*kernel.Case{d.Case}, err
	}
	e := explorer{random: rand.New(rand.NewPCG(plan.Seed, 1)), reached: map[*ir.Block]bool{}, seen: map[[sha256.Size]byte]bool{}}
	if err := e.chooseShapes(c, plansToTry(d, plan)); err != nil {
		return []*kernel.Case{d.Case}, err
	}
	e.constants = constantsOf(c.Module)
	e.explore(count)
	return e.kept, nil
}

// groupShapes are work-groups of 64 items, which is two threads or more on any GPU, by dimensions.
var groupShapes = [][]int{{64}, {16, 4}, {8, 4, 2}}

// plansToTry returns the plan with each launch size to try, the largest first.
func plansToTry(d *openCase, plan Plan) []Plan {
	if len(plan.Global) > 0 {
		return []Plan{plan}
	}
	_, isRequired := requiredGroup(d.Func())
	dims, chosen := dimensionsUsed(d.Func()), isRequired || len(plan.Local) > 0
	group := groupShapes[dims-1]
	if dims > 1 && usesSubGroups(d.Module) { // rows that every size of sub-group divides
		group = []int{32, 2, 1}[:dims]
	}
	if chosen {
		group = d.Local[:max(dims, d.Dims)]
	}
	sized := func(global, local []int) Plan {
		p := plan
		if p.Global, p.guessed = global, true; !isRequired {
			p.Local = local
		}
		return p
	}
	several := slices.Clone(group)
	for i := range several {
		several[i] *= []int{3, 2, 2}[i]
	}
	plans := []Plan{sized(several, group), sized(group, group)}
	if !chosen {
		few := groupShapes[0][0] / 8
		plans = append(plans, sized([]int{few}, []int{few}), sized([]int{few}, []int{1}), plan)
	}
	return plans
}

// dimensionsUsed returns how many dimensions of work-item ids a kernel asks for. llvm-spirv reads a
// query back as a vector of all three, of which only the lane that is extracted counts.
func dimensionsUsed(entry *ir.Func) int {
	isID := func(v *ir.Value) bool {
		var name string
		switch {
		case v.Op == ir.OpCall && v.Callee != nil && len(v.Args) == 1:
			name = v.Callee.Name
		case v.Op == ir.OpLoad && v.Args[0].Global != nil:
			name = v.Args[0].Global.Name
		}
		return strings.Contains(name, "_id") || strings.Contains(name, "BuiltIn") && strings.Contains(name, "Id")
	}
	dims := 1
	for _, v := range instructionsUnder(entry) {
		for _, arg := range v.Args {
			var dim *ir.Value
			switch {
			case v.Op == ir.OpExtractElement && arg == v.Args[0] && (isID(arg) || arg.Op == ir.OpInsertElement && isID(arg.Args[1])):
				dim = v.Args[1]
			case arg.Op == ir.OpCall && isID(arg) && (v.Op != ir.OpInsertElement || v.Type.Len != 3):
				dim = arg.Args[0]
			}
			if dim != nil && dim.Op == ir.OpConstInt && dim.Bits < 3 {
				dims = max(dims, int(dim.Bits)+1)
			}
		}
	}
	return dims
}

// instructionsUnder returns those of a function and of all that it calls, but no other kernel's.
func instructionsUnder(entry *ir.Func) (all []*ir.Value) {
	funcs := []*ir.Func{entry}
	for i := 0; i < len(funcs); i++ {
		for v := range funcs[i].Instructions() {
			if all = append(all, v); v.Callee != nil && !slices.Contains(funcs, v.Callee) {
				funcs = append(funcs, v.Callee)
			}
		}
	}
	return all
}

// A shape is a launch size on which the kernel is defined, with the best ordinary inputs for it.
type shape struct {
	*openCase
	best *scoredLaunch
}

type explorer struct {
	random       *rand.Rand
	large, small shape
	constants    constants

	kept    []*kernel.Case
	reached map[*ir.Block]bool
	seen    map[[sha256.Size]byte]bool
}

// chooseShapes takes the largest size that gives output, and the smallest. Long runs are a last resort.
func (e *explorer) chooseShapes(c *kernel.Case, plans []Plan) (err error) {
	try := func(plan Plan, thorough bool) (s shape, ok bool) {
		if s.openCase, _, err = open(c, plan); err == nil {
			s.best, err = s.search(plan.Seed, thorough)
		}
		return s, err == nil && s.best.hasOutput
	}
	last := plans[len(plans)-1]
	for i, plan := range plans {
		if s, ok := try(plan, false); ok {
			if e.large, e.small = s, s; i < len(plans)-1 {
				if s, ok := try(last, false); ok {
					e.small = s
				}
			}
			return nil
		}
	}
	if len(plans) > 2 && !errors.As(err, new(*UnsupportedError)) {
		if s, ok := try(plans[1], true); ok {
			e.large, e.small = s, s
			return nil
		}
	}
	e.large, _ = try(last, true)
	e.small = e.large
	return err
}

// explore keeps every draw that reaches a new block, and others while there is room.
func (e *explorer) explore(count int) {
	e.keep(e.large.best)
	if !e.large.best.hasOutput {
		return
	}
	// A tenth of the room waits for the draws that reach new blocks.
	const drawsPerInput, budget = 16, 2 * defaultMaxSteps
	for draw, cost := 0, 0; draw < drawsPerInput*count && cost < budget && len(e.kept) < count; draw++ {
		s, inputs, scalars := e.style(draw)
		maxSteps, maxBytes := s.quickLimits()
		inputs.maxBytes = max(maxBytes, 4*s.best.largestBuffer())
		t, err := s.run(inputs, scalars, Options{MaxSteps: max(maxSteps, 4*s.best.steps)})
		cost += inputs.cost
		if err == nil && t.hasOutput && (len(e.kept) < count-count/10 || e.reachesMore(t) || e.complete()) {
			e.keep(t)
		}
	}
}

func (t *scoredLaunch) largestBuffer() (size int) {
	for _, buffer := range t.c.Buffers {
		size = max(size, len(buffer.Data))
	}
	return size
}

func (e *explorer) reachesMore(t *scoredLaunch) bool {
	for block, reached := range t.reached {
		if reached && !e.reached[block] {
			return true
		}
	}
	return false
}

func (e *explorer) complete() bool {
	for _, reached := range e.reached {
		if !reached {
			return false
		}
	}
	return true
}

func (e *explorer) keep(t *scoredLaunch) {
	for i := range t.c.Buffers { // those that the user gave are shared between draws
		t.c.Buffers[i].Data = slices.Clone(t.c.Buffers[i].Data)
	}
	key := digest(t.c.Launch)
	if _, err := Fill(t.c); err != nil && len(e.kept) > 0 || e.seen[key] {
		return
	}
	e.kept, e.seen[key] = append(e.kept, t.c), true
	for block, reached := range t.reached {
		e.reached[block] = e.reached[block] || reached
	}
}

func digest(l kernel.Launch) [sha256.Size]byte {
	hash := sha256.New()
	fmt.Fprint(hash, l.Global, l.Local, l.Args)
	for _, buffer := range l.Buffers {
		fmt.Fprintln(hash, len(buffer.Data))
		hash.Write(buffer.Data)
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// coverage says of each block whether it ran to its end.
func (m *machine) coverage() map[*ir.Block]bool {
	reached := map[*ir.Block]bool{}
	for i := range m.code {
		if in := &m.code[i]; in.v == in.v.Block.Terminator() && in.v.Op != ir.OpUnreachable {
			reached[in.v.Block] = in.reached
		}
	}
	return reached
}
