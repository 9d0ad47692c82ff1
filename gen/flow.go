package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// dependence says what a value may differ with.
type dependence uint8

const (
	fixed   dependence = iota // constants, and counters that step by them
	uniform                   // the kernel's arguments as well
	varying
)

func dependenceOf(v *ir.Value, inKernel bool) dependence {
	result, seen := fixed, map[*ir.Value]bool{}
	var visit func(*ir.Value)
	visit = func(v *ir.Value) {
		if v.IsConst() || seen[v] || result == varying {
			return
		}
		seen[v] = true
		switch {
		case v.Op == ir.OpParam && inKernel:
			result = uniform
		case v.Op == ir.OpParam, v.Op == ir.OpLoad, v.Op == ir.OpCall:
			result = varying
		case v.Op == ir.OpPhi:
			if !isCounter(v) {
				result = varying
			}
		default:
			for _, arg := range v.Args {
				visit(arg)
			}
		}
	}
	visit(v)
	return result
}

// isCounter reports whether phi starts at a constant and steps by one. A loop that is still under
// construction has given its phis one edge only.
func isCounter(phi *ir.Value) bool {
	if !phi.Args[0].IsConst() || len(phi.Args) > 2 {
		return false
	}
	step := phi.Args[len(phi.Args)-1]
	return len(phi.Args) == 1 || step.Op.IsBinary() && step.Args[0] == phi && step.Args[1].IsConst()
}

// A span is a loop: the blocks from its header to its latch, by position.
type span struct{ first, last int }

func (s span) holds(i int) bool { return s.first <= i && i <= s.last }

// controlFeatures takes an edge that leads upwards in the function's text for a loop's back edge.
func controlFeatures(f *ir.Func) Features {
	var s Features
	position := make([]int, f.NumBlocks())
	for i, block := range f.Blocks {
		position[block.ID] = i
	}
	var loops []span
	for i, block := range f.Blocks {
		for _, next := range block.Successors() {
			if position[next.ID] <= i {
				loops = append(loops, span{position[next.ID], i})
			}
		}
	}
	returns, exits := 0, make([]int, len(loops))
	for i, block := range f.Blocks {
		last := block.Terminator()
		if last.Op == ir.OpRet {
			returns++
		}
		if len(last.Blocks) < 2 {
			continue
		}
		leavesLoop := false
		for l, loop := range loops {
			if loop.holds(i) && slices.ContainsFunc(last.Blocks, func(next *ir.Block) bool { return !loop.holds(position[next.ID]) }) {
				exits[l]++
				leavesLoop = true
			}
		}
		on := dependenceOf(last.Args[0], f.CallConv == ir.SPIRKernel)
		s.addIf(on == uniform, fUniformBranch)
		s.addIf(on == fixed && leavesLoop, fFixedLoop)
		s.addIf(last.Op == ir.OpCondBr && !leavesLoop, fBranch)
		s.addIf(last.Op == ir.OpSwitch, fSwitch)
		for j, next := range last.Blocks {
			s.addIf(len(next.Phis()) > 0 && slices.Contains(last.Blocks[:j], next), fSharedCase)
		}
	}
	for l, loop := range loops {
		s.add(fLoop)
		s.addIf(exits[l] > 1, fBreak)
		s.addIf(slices.ContainsFunc(loops, func(outer span) bool { return outer.first < loop.first && outer.holds(loop.last) }), fNestedLoop)
	}
	s.addIf(returns > 1, fEarlyReturn)
	return s
}
