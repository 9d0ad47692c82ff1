package batch

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// HasNeighbours reports whether a case's module holds other kernels than the one that it launches and those that are called.
func HasNeighbours(c *kernel.Case) bool { return len(entries(c)) > 1 }

func entries(c *kernel.Case) []*ir.Func {
	kernels := c.Module.Kernels()
	if len(kernels) > 1 {
		for v := range c.Module.Instructions() {
			if v.Op == ir.OpCall && v.Callee.CallConv == ir.SPIRKernel && v.Callee.Name != c.Kernel {
				kernels = slices.DeleteFunc(kernels, func(f *ir.Func) bool { return f == v.Callee })
			}
		}
	}
	return kernels
}

// A Module is a case with neighbours, taken apart: each kernel is a case of its own.
type Module struct {
	Kernels  []*kernel.Case // in the module's order; one that is not launched may have no launch
	Launched int
}

// Case returns the module as Link makes it, with the launch of one kernel.
func (m Module) Case() (*kernel.Case, error) {
	if len(m.Kernels) == 1 {
		return m.Kernels[0], nil
	}
	linked, launches := Link(m.Kernels)
	c := m.Kernels[m.Launched].WithModule(linked)
	c.Launch = launches[m.Launched]
	// Link leaves calls that refer to a dropped declaration, which only its text mends.
	return kernel.Parse("module", c.Marshal())
}

// With returns the module with another case as its kernel i.
func (m Module) With(i int, c *kernel.Case) Module {
	m.Kernels = slices.Clone(m.Kernels)
	m.Kernels[i] = c
	return m
}

// Only returns the module of the kernels with the given indices, in rising order. If the launched
// kernel is not among them, the first that has a launch takes its place; ok says whether any has.
func (m Module) Only(indices []int) (rest Module, ok bool) {
	for _, i := range indices {
		rest.Kernels = append(rest.Kernels, m.Kernels[i])
	}
	if rest.Launched = slices.Index(indices, m.Launched); rest.Launched < 0 {
		rest.Launched = slices.IndexFunc(rest.Kernels, (*kernel.Case).HasLaunch)
	}
	return rest, rest.Launched >= 0
}

// Split takes a case apart. Each kernel gets its own copy of what it uses, and only the launched one has a launch.
func Split(c *kernel.Case) Module {
	var m Module
	for i, entry := range entries(c) {
		part := &kernel.Case{Build: c.Build}
		if entry.Name == c.Kernel {
			m.Launched, part.Launch, part.Notes = i, c.Launch, c.Notes
		}
		own := ""
		if n, ok := Owner(entry.Name); ok {
			own = prefix(n)
		}
		part.Module, part.Kernel = extract(c.Module, entry, own), strings.TrimPrefix(entry.Name, own)
		m.Kernels = append(m.Kernels, part)
	}
	return m
}

// extract returns a copy of what entry needs of a linked module, less the prefix that Link gave it.
func extract(linked *ir.Module, entry *ir.Func, own string) *ir.Module {
	m := reachableFrom(linked, entry).Clone()
	for _, g := range m.Globals {
		g.Name = strings.TrimPrefix(g.Name, own)
	}
	for _, f := range m.Funcs {
		f.Name = strings.TrimSuffix(strings.TrimPrefix(f.Name, own), otherForm)
	}
	return m
}
