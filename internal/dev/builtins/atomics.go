package builtins

import (
	"fmt"
	"strings"
)

// An update is an atomic expression in the pointer p and the value y, which gives what p held.
type update struct {
	expression string
	commutes   bool // all work-items also apply it to one cell
	value      func(old, y uint64) uint64
}

func updates(s scalar) []update {
	fetch := func(name string) string { return "atomic_fetch_" + name + "_explicit(p, y, memory_order_relaxed)" }
	negated := func(y uint64) uint64 { return -y }
	if s.float {
		negated = func(y uint64) uint64 { return s.from(-s.real(y)) }
	}
	list := []update{
		{fetch("min"), true, s.min}, {fetch("max"), true, s.max},
		{"atomic_exchange(p, y)", false, func(_, y uint64) uint64 { return y }},
		{"atomic_load(p)", false, func(old, _ uint64) uint64 { return old }},
		{"({ t = atomic_load(p); atomic_store(p, y); t; })", false, func(_, y uint64) uint64 { return y }},
	}
	sum := "t + y"
	if s == i32 || s == long { // whose overflow is undefined
		sum = fmt.Sprintf("as_%s(as_u%[1]s(t) + as_u%[1]s(y))", s.name)
	}
	if s != half { // IGC does not read the extension that adds halves
		list = append(list, update{fetch("add"), true, s.add},
			update{fetch("sub"), true, func(old, y uint64) uint64 { return s.add(old, negated(y)) }},
			update{"({ t = y; while (!atomic_compare_exchange_strong(p, &t, " + sum + ")); t; })", true, s.add})
	}
	if s.float {
		return list
	}
	return append(list,
		update{fetch("and"), true, func(old, y uint64) uint64 { return old & y }},
		update{fetch("or"), true, func(old, y uint64) uint64 { return old | y }},
		update{fetch("xor"), true, func(old, y uint64) uint64 { return old ^ y }},
		update{"atomic_fetch_add(p, (" + s.name + ")1)", true, func(old, _ uint64) uint64 { return s.cut(old + 1) }},
		update{"atomic_fetch_sub(p, (" + s.name + ")1)", true, func(old, _ uint64) uint64 { return s.cut(old - 1) }})
}

// atomicKernel gives each update a row of cells: one for each work-item, and one that they share.
// The cells are in global memory, in local memory, or in either by turns behind a generic pointer.
func atomicKernel(s scalar, space string) Kernel {
	const n, width = 40, 41
	list, name := updates(s), space+"_"+s.name
	cells, ys := s.samples(len(list)*width, 1), s.samples(n, 2)
	isLocal := map[string]string{"global": "0", "local": "1", "generic": "((c) + get_work_dim() & 1)"}[space]
	pointer := map[string]string{"global": "cells + c", "local": "copy + c", "generic": "IS_LOCAL(c) ? (generic void *)(copy + c) : (generic void *)(cells + c)"}[space]
	var source strings.Builder
	fmt.Fprintf(&source, `#define IS_LOCAL(c) %[1]s
	kernel void %[2]s(global %[3]s *olds, global %[3]s *cells, global %[3]s *ys) {
		local %[3]s copy[%[4]d];
		int i = get_global_id(0), c; %[3]s y = ys[i], t; volatile %[5]s atomic_%[3]s *p;
		for (c = i; c < %[4]d; c += %[6]d) copy[c] = cells[c];
		barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
	`, isLocal, name, s.name, len(cells), space, n)
	for row, u := range list {
		point := fmt.Sprintf("p = (volatile %s atomic_%s *)(%s);", space, s.name, pointer)
		fmt.Fprintf(&source, "c = %d + i; %s olds[%d + i] = %s;\n", row*width, point, row*n, u.expression)
		if u.commutes {
			fmt.Fprintf(&source, "c = %d; %s %s;\n", row*width+n, point, u.expression)
		}
	}
	fmt.Fprintf(&source, `barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
		for (c = i; c < %d; c += %d) if (IS_LOCAL(c)) cells[c] = copy[c];
	}
	#undef IS_LOCAL
	`, len(cells), n)
	return Kernel{source.String(), launch(name, n, n, s.blank(len(list)*n), s.bytes(cells), s.bytes(ys)), func(got Output) error {
		var c complaints
		for row, u := range list {
			shared := cells[row*width+n]
			for i, y := range ys {
				c.expect("the result of "+u.expression, i, s.at(got.Buffers[0], row*n+i), cells[row*width+i])
				c.expect(u.expression, i, s.at(got.Buffers[1], row*width+i), u.value(cells[row*width+i], y))
				if u.commutes {
					shared = u.value(shared, y)
				}
			}
			c.expect("all at once "+u.expression, n, s.at(got.Buffers[1], row*width+n), shared)
		}
		return c.err()
	}}
}

// handOver has the first work-item wait for the last, which is in another thread.
func handOver() Kernel {
	const n, source = 64, `kernel void hand_over(global int *out, global atomic_int *flag) {
		if (get_local_id(0) == 63) atomic_store(flag, 7);
		if (get_local_id(0) == 0) { int seen; while ((seen = atomic_load(flag)) == 0); *out = seen; }
	}
	`
	return Kernel{source, launch("hand_over", n, n, i32.blank(1), make([]byte, 4)), func(got Output) error {
		var c complaints
		c.expect("the flag", 0, i32.at(got.Buffers[0], 0), 7)
		return c.err()
	}}
}

func atomicSuites() (suites []Suite) {
	for _, s := range []scalar{i32, u32, long, ulong, half, single, double} {
		suite := Suite{Name: "atomic-" + s.name, Double: s == double}
		for _, space := range []string{"global", "local", "generic"} {
			suite.Kernels = append(suite.Kernels, atomicKernel(s, space))
		}
		suites = append(suites, suite)
	}
	suites[0].Kernels = append(suites[0].Kernels, handOver())
	return suites
}
