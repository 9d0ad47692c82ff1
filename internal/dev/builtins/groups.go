package builtins

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// A view is what one work-item sees of its sub-group or work-group.
type view struct {
	scalar
	xs       []uint64 // each member's x
	lane     int
	id, size int // the sub-group's number, and the largest's size
	active   func(lane int) bool
}

// fold combines the x of the active members from first up to end.
func (v view) fold(first, end int, combine func(a, b uint64) uint64) (result uint64) {
	started := false
	for lane := first; lane < min(end, len(v.xs)); lane++ {
		switch {
		case !v.active(lane):
		case started:
			result = combine(result, v.xs[lane])
		default:
			result, started = v.xs[lane], true
		}
	}
	return result
}

func (v view) all(combine func(a, b uint64) uint64) uint64 { return v.fold(0, len(v.xs), combine) }

// ballot returns the active members whose x is above zero.
func (v view) ballot() (mask uint32) {
	for lane, x := range v.xs {
		if v.active(lane) && v.less(0, x) {
			mask |= 1 << lane
		}
	}
	return mask
}

func (v view) count(n int) uint64 { return v.from(float64(n)) }

func (v view) truth(b bool) uint64 {
	if b {
		return v.from(1)
	}
	return 0
}

// A collective is an expression in x, the lane l and the sub-group's size n.
type collective struct {
	expression string
	value      func(v view) uint64
}

// folds are the reductions and scans whose names start with prefix.
func folds(prefix string) []collective {
	return []collective{
		{prefix + "reduce_add(x)", func(v view) uint64 { return v.all(v.add) }},
		{prefix + "reduce_min(x)", func(v view) uint64 { return v.all(v.min) }},
		{prefix + "reduce_max(x)", func(v view) uint64 { return v.all(v.max) }},
		{prefix + "scan_inclusive_add(x)", func(v view) uint64 { return v.fold(0, v.lane+1, v.add) }},
		{prefix + "scan_exclusive_add(x)", func(v view) uint64 { return v.fold(0, v.lane, v.add) }},
		{prefix + "scan_inclusive_max(x)", func(v view) uint64 { return v.fold(0, v.lane+1, v.max) }},
	}
}

func uniformCollectives(s scalar) []collective {
	list := append(folds("sub_group_"),
		collective{"sub_group_broadcast(x, 3)", func(v view) uint64 { return v.xs[3] }},
		collective{"sub_group_shuffle(x, (5 * l + 1) % n)", func(v view) uint64 { return v.xs[(5*v.lane+1)%len(v.xs)] }},
		collective{"sub_group_shuffle_xor(x, 5)", func(v view) uint64 { return v.xs[v.lane^5] }},
		collective{"({ t = sub_group_shuffle_up(x, 2); l < 2 ? x : t; })", func(v view) uint64 { return v.xs[v.lane-2*min(v.lane/2, 1)] }},
		collective{"({ t = sub_group_shuffle_down(x, 1); l + 1 < n ? t : x; })", func(v view) uint64 { return v.xs[min(v.lane+1, len(v.xs)-1)] }},
		collective{"intel_sub_group_shuffle(x, n - 1 - l)", func(v view) uint64 { return v.xs[len(v.xs)-1-v.lane] }},
		collective{"sub_group_clustered_reduce_add(x, 4)", func(v view) uint64 { return v.fold(v.lane&^3, v.lane&^3+4, v.add) }})
	if s != i32 {
		return list
	}
	return append(list,
		collective{"l", func(v view) uint64 { return v.count(v.lane) }},
		collective{"n", func(v view) uint64 { return v.count(len(v.xs)) }},
		collective{"get_sub_group_id()", func(v view) uint64 { return v.count(v.id) }},
		collective{"get_max_sub_group_size()", func(v view) uint64 { return v.count(v.size) }},
		collective{"get_num_sub_groups()", func(v view) uint64 { return v.count((groupItems + v.size - 1) / v.size) }},
		collective{"!!sub_group_any(l == 9)", func(v view) uint64 { return v.truth(len(v.xs) > 9) }},
		collective{"!!sub_group_all(l != 9)", func(v view) uint64 { return v.truth(len(v.xs) <= 9) }})
}

func divergentCollectives(s scalar) []collective {
	list := append(folds("sub_group_non_uniform_"),
		collective{"sub_group_broadcast_first(x)", func(v view) uint64 { return v.xs[1] }},
		collective{"sub_group_non_uniform_broadcast(x, 2)", func(v view) uint64 { return v.xs[2] }},
		collective{"!!sub_group_non_uniform_all_equal(x)", func(v view) uint64 { return v.truth(v.all(v.min) == v.all(v.max)) }})
	if s != i32 {
		return list
	}
	return append(list,
		collective{"!!sub_group_elect()", func(v view) uint64 { return v.truth(v.lane == 1) }},
		collective{"!!sub_group_non_uniform_all(l % 3)", func(view) uint64 { return 1 }},
		collective{"!!sub_group_non_uniform_any(l == 3)", func(view) uint64 { return 0 }},
		collective{"sub_group_ballot(x > 0).x", func(v view) uint64 { return uint64(v.ballot()) }},
		collective{"sub_group_ballot_bit_count(sub_group_ballot(x > 0))", func(v view) uint64 { return v.count(bits.OnesCount32(v.ballot())) }},
		collective{"sub_group_ballot_exclusive_scan(sub_group_ballot(x > 0))", func(v view) uint64 { return v.count(bits.OnesCount32(v.ballot() & (1<<v.lane - 1))) }},
		collective{"get_sub_group_lt_mask().x", func(v view) uint64 { return 1<<v.lane - 1 }},
		collective{"sub_group_non_uniform_reduce_mul(x | 1)", func(v view) uint64 { return v.all(func(a, b uint64) uint64 { return v.cut((a | 1) * (b | 1)) }) }},
		collective{"sub_group_non_uniform_reduce_xor(x)", func(v view) uint64 { return v.all(func(a, b uint64) uint64 { return a ^ b }) }})
}

func workGroupCollectives() []collective {
	return append(folds("work_group_"),
		collective{"work_group_broadcast(x, 37)", func(v view) uint64 { return v.xs[37] }},
		collective{"!!work_group_any(get_local_id(0) == 39)", func(v view) uint64 { return v.from(1) }},
		collective{"!!work_group_all(get_local_id(0) != 39)", func(view) uint64 { return 0 }})
}

// groupItems leaves the last sub-group partly filled, unless it has eight lanes.
const groupItems = 40

// groupKernel stores each collective in a row. If its kind is "divergent", every third lane stays out.
func groupKernel(s scalar, kind string, list []collective) Kernel {
	const n = 2 * groupItems
	name, xs, condition := kind+"_"+s.name, s.samples(n, 3), map[string]string{"divergent": "if (l % 3)"}[kind]
	var source strings.Builder
	fmt.Fprintf(&source, `kernel void %s(global %s *out, global %[2]s *xs) {
		uint i = get_global_id(0), l = get_sub_group_local_id(), n = get_sub_group_size(); %[2]s x = xs[i], t;
		%s {
	`, name, s.name, condition)
	for row, f := range list {
		fmt.Fprintf(&source, "out[%d + i] = %s;\n", row*n, f.expression)
	}
	return Kernel{source.String() + "}}\n", launch(name, n, groupItems, s.blank(len(list)*n), s.bytes(xs)), func(got Output) error {
		var c complaints
		v := view{scalar: s, size: got.SubGroupSize, active: func(lane int) bool { return condition == "" || lane%3 != 0 }}
		if kind == "whole" {
			v.size = groupItems
		}
		for i := range n {
			v.id, v.lane = i%groupItems/v.size, i%groupItems%v.size
			v.xs = xs[i-v.lane:][:min(v.size, groupItems-v.id*v.size)]
			for row, f := range list {
				want := s.at(s.blank(1), 0)
				if v.active(v.lane) {
					want = f.value(v)
				}
				c.expect(f.expression, i, s.at(got.Buffers[0], row*n+i), want)
			}
		}
		return c.err()
	}}
}

// blockKernel has full sub-groups, as Intel's block accesses and two-source shuffles need.
func blockKernel() Kernel {
	const n, source = 64, `kernel void blocks(global uint *out, global uint *in) {
		uint i = get_global_id(0), first = i - get_sub_group_local_id(), x = in[i];
		local uint copy[64] __attribute__((aligned(16)));
		uint2 two = intel_sub_group_block_read2(in + 2 * first);
		out[i] = two.y;
		intel_sub_group_block_write(out + 64 + first, ~two.x);
		out[128 + i] = intel_sub_group_block_read_us((global ushort *)in + first);
		out[192 + i] = intel_sub_group_block_read_uc4((global uchar *)(in + first)).w;
		out[256 + i] = intel_sub_group_shuffle_down(x, ~x, 3);
		out[320 + i] = intel_sub_group_shuffle_up(~x, x, 3);
		event_t copied = async_work_group_strided_copy(copy, in, 64, 2, 0);
		wait_group_events(1, &copied);
		out[384 + i] = copy[63 - i];
	}
	`
	in := u32.samples(2*n, 4)
	data := u32.bytes(in)
	return Kernel{source, launch("blocks", n, n, u32.blank(7*n), data), func(got Output) error {
		var c complaints
		for i := range n {
			size := got.SubGroupSize
			first, lane := i-i%size, i%size
			own := in[first:][:size]
			var inverted []uint64
			for _, x := range own {
				inverted = append(inverted, u32.cut(^x))
			}
			for row, want := range []uint64{
				in[2*first+size+lane], u32.cut(^in[2*first+lane]), short.at(data, i), uint64(data[4*first+3*size+lane]),
				slices.Concat(own, inverted)[lane+3], slices.Concat(inverted, own)[size+lane-3], in[2*(n-1-i)],
			} {
				c.expect(fmt.Sprint("row ", row), i, u32.at(got.Buffers[0], row*n+i), want)
			}
		}
		return c.err()
	}}
}

func groupSuites() (suites []Suite) {
	for _, s := range []scalar{i32, char, short, ulong, half, single, double} {
		kernels := []Kernel{groupKernel(s, "uniform", uniformCollectives(s)), groupKernel(s, "divergent", divergentCollectives(s))}
		if s.size >= 4 || s.float {
			kernels = append(kernels, groupKernel(s, "whole", workGroupCollectives()))
		}
		suites = append(suites, Suite{Name: "group-" + s.name, Double: s == double, Kernels: kernels})
	}
	suites[0].Kernels = append(suites[0].Kernels, blockKernel())
	return suites
}
