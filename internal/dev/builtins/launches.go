package builtins

import (
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// printing compares sorted lines, since work-items print in any order.
func printing() Kernel {
	const source = `kernel void print(global int *out, global int *in) {
		int i = get_global_id(0), x = in[i];
		if (i != 1) out[i] = printf("%d: %5s|%c|%hhu|%#lx|100%%\n", i, i ? "odd" : "even", 'a' + i, (uchar)x, (long)x << 8) < 0;
		if (i == 1) printf("%.2f %v3hd %v2hlg %v4hhx\n", x / 4.0f, (short3)(x, 2, 3), (float2)(x, 0.5f), (uchar4)(i, 10, 11, 255));
	}
	`
	want := []string{"-3.75 -15,2,3 -15,0.5 1,a,b,ff\n", "0:  even|a|44|0x12c00|100%\n", "2:   odd|c|255|0xffffffffffffff00|100%\n"}
	return Kernel{source, launch("print", 3, 3, i32.blank(3), i32.bytes([]uint64{300, i32.from(-15), i32.from(-1)})), func(got Output) error {
		var c complaints
		if lines := slices.Sorted(strings.Lines(got.Printed)); !slices.Equal(lines, want) {
			c.add("printf", "got %q, want %q", lines, want)
		}
		c.expect("printf's result", 2, i32.at(got.Buffers[0], 2), 0)
		return c.err()
	}}
}

// placed has a global offset and a null argument, and calls another kernel.
func placed() Kernel {
	const source = `kernel void inner(global long *out, long x) { out[get_global_linear_id()] = x; }
	kernel void placed(global long *out, global long *absent) {
		inner(out, ((ulong)absent ? *absent : 1000000) + 1000 * get_global_id(1) + get_global_id(0) + 100 * get_global_offset(0));
	}
	`
	l := launch("placed", 4, 2, long.blank(8))
	l.Dims, l.Global[1], l.Offset, l.Args = 2, 2, [3]int{3, 50}, append(l.Args, kernel.Arg{Kind: kernel.ArgNull})
	return Kernel{source, l, func(got Output) error {
		var c complaints
		for i := range 8 {
			c.expect(fmt.Sprint("row ", i/4), i, long.at(got.Buffers[0], i), uint64(1050303+i/4*1000+i%4))
		}
		return c.err()
	}}
}

func launchSuite() Suite { return Suite{Name: "launch", Kernels: []Kernel{printing(), placed()}} }
