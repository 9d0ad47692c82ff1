package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Plan is what a user has said about a launch. Complete chooses the rest.
type Plan struct {
	Kernel        string // needed if the module has several
	Global, Local []int  // one size for each dimension
	Seed          uint64

	// Args are keyed by a parameter's name or its position from 0. A pointer inside a by-value
	// argument is "NAME.N", where N counts that argument's pointers from 0. Any other path, such as
	// "NAME.1.0" or "NAME[0].1", names a field as extractvalue would.
	Args map[string]ArgText

	guessed bool // Global is one that Explore tries, and not the user's
}

// maxChosenGroup bounds the work-groups that Complete chooses, so that every device can run them.
const maxChosenGroup = 64

// Complete gives c a launch, or changes the parts of its launch that the plan names, and fills it.
//
// It draws the inputs that are not given and sizes each buffer from what the kernel touches. It
// tries smaller inputs until the run is defined, and keeps those that reach the most code. If it
// fails, c is unchanged.
func Complete(c *kernel.Case, plan Plan) error {
	d, kept, err := open(c, plan)
	if err != nil {
		return err
	}
	chosen := d.Case
	if !kept || len(plan.Args) > 0 || d.Global != c.Global || d.Local != c.Local {
		best, err := d.search(plan.Seed, true)
		if err != nil {
			return err
		}
		chosen = best.c
	}
	if _, err := Fill(chosen); err != nil {
		return err
	}
	c.Launch = chosen.Launch
	return nil
}

// open applies a plan to a copy of c. It keeps c's launch if that is of the same kernel.
func open(c *kernel.Case, plan Plan) (d *openCase, kept bool, err error) {
	f, err := chooseKernel(c, plan.Kernel)
	if err != nil {
		return nil, false, err
	}
	d = &openCase{Case: c.WithModule(c.Module), sizeGiven: len(plan.Global) > 0 && !plan.guessed || c.HasLaunch()}
	if kept = c.HasLaunch() && c.Kernel == f.Name; !kept {
		d.Launch = kernel.Launch{Kernel: f.Name}
	}
	if err = chooseSizes(&d.Launch, f, plan); err == nil {
		err = d.declareArgs(kept)
	}
	if err == nil {
		err = d.applyArgs(plan.Args)
	}
	if err == nil {
		err = d.Validate()
	}
	return d, kept, err
}

func chooseKernel(c *kernel.Case, name string) (*ir.Func, error) {
	kernels := c.Module.Kernels()
	name = cmp.Or(strings.TrimPrefix(name, "@"), c.Kernel)
	names := make([]string, len(kernels))
	for i, f := range kernels {
		if f.Name == name || name == "" && len(kernels) == 1 {
			return f, nil
		}
		names[i] = f.Name
	}
	switch {
	case len(kernels) == 0:
		return nil, errors.New("the module defines no spir_kernel function")
	case name == "":
		return nil, fmt.Errorf("the module has %d kernels, so name one: %s", len(kernels), strings.Join(names, ", "))
	default:
		return nil, fmt.Errorf("the module has no kernel %q, only %s", name, strings.Join(names, ", "))
	}
}

// chooseSizes sets the launch's sizes, keeping those it has where the plan allows.
func chooseSizes(l *kernel.Launch, f *ir.Func, plan Plan) error {
	global, err := threeSizes("global", plan.Global)
	if err != nil {
		return err
	}
	local, err := threeSizes("local", plan.Local)
	if err != nil {
		return err
	}
	required, isRequired := requiredGroup(f)
	switch {
	case len(plan.Local) == 0 && isRequired:
		local = required
	case isRequired && local != required:
		return fmt.Errorf("kernel %s requires the local size %v, not %v", f.Name, required, local)
	}
	dims := len(plan.Global)
	switch {
	case dims == 0 && l.Dims > 0:
		global, dims = l.Global, l.Dims
	case dims == 0:
		global, dims = local, max(len(plan.Local), usedDims(local))
	}
	if len(plan.Local) == 0 && !isRequired {
		if local = l.Local; l.Dims == 0 || !divides(local, global) {
			local = chooseGroup(global)
		}
	}
	if !divides(local, global) {
		shown := max(dims, usedDims(local))
		return fmt.Errorf("the local size %v does not divide the global size %v", local[:shown], global[:shown])
	}
	l.Dims, l.Global, l.Local = dims, global, local
	return nil
}

func threeSizes(kind string, sizes []int) ([3]int, error) {
	three := [3]int{1, 1, 1}
	if len(sizes) > len(three) || slices.ContainsFunc(sizes, func(n int) bool { return n < 1 }) {
		return three, fmt.Errorf("the %s size must be 1 to 3 positive numbers, not %v", kind, sizes)
	}
	copy(three[:], sizes)
	return three, nil
}

func usedDims(size [3]int) int {
	dims := len(size)
	for dims > 1 && size[dims-1] == 1 {
		dims--
	}
	return dims
}

func divides(local, global [3]int) bool {
	return global[0]%local[0] == 0 && global[1]%local[1] == 0 && global[2]%local[2] == 0
}

func chooseGroup(global [3]int) (local [3]int) {
	room := maxChosenGroup
	for d := range local {
		for local[d] = room; global[d]%local[d] != 0; {
			local[d]--
		}
		room /= local[d]
	}
	return local
}

func requiredGroup(f *ir.Func) (size [3]int, ok bool) {
	for _, attachment := range f.Metadata {
		if numbers := numbersIn(attachment.Node); attachment.Name == "reqd_work_group_size" && len(numbers) <= len(size) {
			size = [3]int{1, 1, 1}
			for d, n := range numbers {
				size[d] = int(min(max(n, 1), kernel.MaxWorkItems))
			}
			return size, true
		}
	}
	return size, false
}
