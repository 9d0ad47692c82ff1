// Package mutate makes new kernels out of old ones. A mutation may do anything that keeps the IR well
// typed; the oracle then throws out the mutants that are not defined.
package mutate

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// MaxText bounds a parent's size as a file, since a mutant's origin holds all of it.
const MaxText = 128 << 10

// A Parent is a defined kernel that is fit to be mutated. It never changes.
type Parent struct {
	Case  *kernel.Case
	Text  []byte
	steps int
}

// NewParent says why, if a case is not fit to be mutated.
func NewParent(c *kernel.Case) (*Parent, error) {
	c = c.Clone()
	c.Notes = nil
	c.Module.RemoveUnusedSymbols(c.Kernel)
	return admit(c.Marshal(), 0)
}

// ParseParent is the parent whose Text is given.
func ParseParent(text []byte) (*Parent, error) { return admit(text, 0) }

// admit parses the text, so that the kernel which is tested is the one which the text rebuilds.
func admit(text []byte, maxSteps int) (*Parent, error) {
	if len(text) > MaxText {
		return nil, fmt.Errorf("with its input it takes more than %d KiB", MaxText>>10)
	}
	c, err := kernel.Parse("mutant", text)
	if err == nil {
		err = c.Validate()
	}
	if err != nil {
		return nil, err
	}
	want, err := oracle.Run(c, oracle.Options{MaxSteps: maxSteps, SubGroupSize: oracle.AnySubGroupSize})
	if err != nil {
		return nil, err
	}
	if want.JudgedBytes() == 0 {
		return nil, errors.New("it has no defined output")
	}
	return &Parent{c, text, want.Steps}, nil
}

// Mutant returns a defined kernel that differs from p, perhaps with code from donor, or nil if it finds none.
func (p *Parent) Mutant(donor *kernel.Case, random *rand.Rand) *Parent {
	const mostChanges = 12
	// The more changes, the more that is new, and the likelier that one is undefined.
	for changes := 1 + random.IntN(mostChanges); ; changes /= 2 {
		m := mutator{Rand: random, c: p.Case.Clone(), donor: donor}
		for made, tries := 0, 0; made < max(changes, 1) && tries < 20*(changes+1); tries++ {
			if m.mutate() {
				made++
			}
		}
		if text := m.c.Marshal(); !bytes.Equal(text, p.Text) {
			if mutant, err := admit(text, 4*p.steps+10_000); err == nil {
				return mutant
			}
		}
		if changes == 0 {
			return nil
		}
	}
}

type mutator struct {
	*rand.Rand
	c, donor *kernel.Case
}

func pick[T any](m mutator, list []T) T { return list[m.IntN(len(list))] }

// mutations change the code at or just before an instruction, and report whether they could.
var mutations = []func(mutator, *ir.Value) bool{
	mutator.swapOperation, mutator.swapOperand, mutator.edgeOperand, mutator.detour, mutator.detour,
	mutator.splice, mutator.splice, mutator.guard, mutator.repeat, mutator.loosenAccess,
}

func (m mutator) mutate() bool {
	sites := slices.Collect(m.c.Module.Instructions())
	v := pick(m, sites)
	return v.Op != ir.OpPhi && pick(m, mutations)(m, v)
}

// plain reports whether t is a number, or a vector of them, of a width that OpenCL has.
func plain(t *ir.Type) bool {
	s := t.Scalar()
	return s.Kind == ir.KindFloat || s.Kind == ir.KindInt && slices.Contains([]int{8, 16, 32, 64}, s.Bits)
}

// operand picks an operand of v that may be any value of its type: no address, index, label or argument
// of a built-in, which SPIR-V may need to be constant though the oracle does not.
func (m mutator) operand(v *ir.Value) (i int, ok bool) {
	n := 0
	switch {
	case v.Op == ir.OpUDiv, v.Op == ir.OpSDiv, v.Op == ir.OpURem, v.Op == ir.OpSRem, v.Op == ir.OpShl, v.Op == ir.OpLShr, v.Op == ir.OpAShr,
		v.Op == ir.OpStore, v.Op == ir.OpExtractElement, v.Op == ir.OpExtractValue, v.Op == ir.OpCondBr, v.Op == ir.OpSwitch:
		n = 1
	case v.Op == ir.OpInsertElement, v.Op == ir.OpShuffleVector:
		n = 2
	case v.Op.IsBinary(), v.Op.IsCast(), v.Op == ir.OpFNeg, v.Op == ir.OpICmp, v.Op == ir.OpFCmp, v.Op == ir.OpSelect,
		v.Op == ir.OpInsertValue, v.Op == ir.OpRet, v.Op == ir.OpCall && !v.Callee.IsDeclaration():
		n = len(v.Args)
	}
	if n == 0 {
		return 0, false
	}
	i = m.IntN(n)
	return i, v.Op != ir.OpIntToPtr && !holdsPointer(v.Args[i].Type)
}

func holdsPointer(t *ir.Type) bool {
	return t.Kind == ir.KindPointer || t.Elem != nil && holdsPointer(t.Elem) || slices.ContainsFunc(t.Fields, holdsPointer)
}

// available picks a value that is computed on every path to v, or returns nil if none suits.
func (m mutator) available(v *ir.Value, suits func(*ir.Type) bool) *ir.Value {
	f := v.Block.Func
	tree := ir.Dominators(f)
	found := slices.DeleteFunc(slices.Clone(f.Params), func(p *ir.Value) bool { return !suits(p.Type) })
	for def := range f.Instructions() {
		if def != v && suits(def.Type) && tree.Reachable(v.Block) && tree.Available(def, v) {
			found = append(found, def)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return pick(m, found)
}

// valueOf returns some value of a plain type, for use before v.
func (m mutator) valueOf(t *ir.Type, v *ir.Value) *ir.Value {
	if other := m.available(v, t.Equal); other != nil && m.IntN(3) > 0 {
		return other
	}
	return m.edge(t)
}
