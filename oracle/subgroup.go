package oracle

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// AnySubGroupSize in Options.SubGroupSize accepts a case that is defined at any size that Intel's
// GPUs have. It serves to choose inputs and to shrink a case; no device can be held to the result.
const AnySubGroupSize = -1

// SubGroupSizes returns the sizes that IGC chooses from.
func SubGroupSizes() []int { return []int{8, 32, 16} } // the commonest last, where a run at any size ends

// A SubGroupSizeError says that a kernel uses sub-groups, and that neither it nor the options give their size.
type SubGroupSizeError struct {
	At string // the first instruction or variable that needs it
}

func (e *SubGroupSizeError) Error() string {
	return fmt.Sprintf("the size of a sub-group is not known, and %s needs it; intel_reqd_sub_group_size would fix it", e.At)
}

// maxSubGroup is the bits in a ballot.
const maxSubGroup = 128

// subGroups is what a run of a kernel that uses sub-groups keeps about them.
type subGroups struct {
	size     int
	neededBy string
	nests    map[*ir.Func]*loopNest
	loops    int // in all of those
}

func (m *machine) useSubGroups(by string) {
	if m.subGroups == nil {
		m.subGroups, m.watched = &subGroups{neededBy: by, nests: map[*ir.Func]*loopNest{}}, true
	}
}

// subGroupSizes returns the sizes to run the launch at.
func (m *machine) subGroupSizes() []int {
	if m.subGroups == nil {
		return []int{0}
	}
	size := m.options.SubGroupSize
	for _, attachment := range m.c.Func().Metadata {
		if attachment.Name == "intel_reqd_sub_group_size" {
			size = int(min(firstNumber(attachment.Node), 2*maxSubGroup))
		}
	}
	switch {
	case size == AnySubGroupSize || size == 0 && m.inputs != nil:
		return SubGroupSizes()
	case size == 0:
		panic(halt{&SubGroupSizeError{At: m.subGroups.neededBy}})
	case size < 0 || size > maxSubGroup || size&(size-1) != 0:
		panic(halt{&UnsupportedError{Construct: fmt.Sprintf("sub-groups of %d work-items", size), At: m.subGroups.neededBy}})
	}
	return []int{size}
}

// translateParallel binds a call to a built-in that reaches beyond its work-item.
func (m *machine) translateParallel(in *inst, as ops.Builtin) {
	v, site := in.v, in.call
	switch {
	case as.Name == "printf":
		site.builtin = printfBuiltin(v)
	case isAtomic(as) && fits(v, as):
		m.useAtomics()
		site.builtin = atomicBuiltin(v, as)
	case as.Effect == ops.Queries && strings.Contains(as.Name, "sub_group"):
		m.useSubGroups(place(v))
	case as.Convergent && as.Name != "barrier" && fits(v, as):
		if c := collectiveOf(v, as); c != nil {
			if site.builtin, site.hasBarrier = c.arrive, c.workGroup; !c.workGroup {
				m.useSubGroups(place(v))
			}
		}
	}
}

func usesSubGroups(m *ir.Module) bool {
	name := regexp.MustCompile(`sub_group|Subgroup|__spirv_Group`)
	return slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return f.IsDeclaration() && name.MatchString(f.Name) }) ||
		slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return name.MatchString(g.Name) })
}

func isAtomic(as ops.Builtin) bool { return strings.HasPrefix(as.Name, "atomic_") }

func (m *machine) numSubGroups() int {
	return (m.c.GroupSize() + m.subGroups.size - 1) / m.subGroups.size
}

func (m *machine) subGroupLane() int { return m.thread.index % m.subGroups.size }

// subGroupSize is less than the full size in the last sub-group of some work-groups.
func (m *machine) subGroupSize() int {
	return min(m.subGroups.size, m.c.GroupSize()-m.thread.index+m.subGroupLane())
}

// laneMask returns a query for the lanes that compare with the work-item's own as pred says.
func laneMask(pred ir.Pred) func(m *machine, word int) int {
	return func(m *machine, word int) (bits int) {
		if holds(pred, 1) && m.subGroupSize() < m.subGroups.size {
			unsupported("the mask of the higher lanes of a partial sub-group, on which OpenCL C and SPIR-V differ")
		}
		for lane := 32 * word; lane < min(32*word+32, m.subGroups.size); lane++ {
			if holds(pred, lane-m.subGroupLane()) {
				bits |= 1 << (lane % 32)
			}
		}
		return bits
	}
}

func init() {
	maps.Copy(workItemAnswers, map[string]func(m *machine, d int) int{
		"get_sub_group_size":          func(m *machine, _ int) int { return m.subGroupSize() },
		"get_max_sub_group_size":      func(m *machine, _ int) int { return m.subGroups.size },
		"get_num_sub_groups":          func(m *machine, _ int) int { return m.numSubGroups() },
		"get_enqueued_num_sub_groups": func(m *machine, _ int) int { return m.numSubGroups() },
		"get_sub_group_id":            func(m *machine, _ int) int { return m.thread.index / m.subGroups.size },
		"get_sub_group_local_id":      func(m *machine, _ int) int { return m.subGroupLane() },

		"get_sub_group_eq_mask": laneMask(ir.EQ), "get_sub_group_ge_mask": laneMask(ir.UGE), "get_sub_group_gt_mask": laneMask(ir.UGT),
		"get_sub_group_le_mask": laneMask(ir.ULE), "get_sub_group_lt_mask": laneMask(ir.ULT),
	})
}

// runSubGroups runs a work-group one sub-group after another, from barrier to barrier.
func (m *machine) runSubGroups(entry *function, group [3]int) {
	size, items := m.subGroups.size, m.c.GroupSize()
	if items != m.c.Local[0] && m.c.Local[0]%size != 0 {
		// Intel's GPUs fill a sub-group from the next row, and its CPU runtime does not.
		panic(halt{&UnsupportedError{At: m.subGroups.neededBy, Construct: fmt.Sprintf(
			"which work-items share a sub-group of %d in a work-group with rows of %d (--local can make them a multiple)", size, m.c.Local[0])}})
	}
	for i := range m.clocks {
		if c := &m.clocks[i]; c.subGroups == nil {
			c.subGroups = &subGroupClock{size: size, items: items, rounds: make([]uint32, m.numSubGroups())}
		}
	}
	m.beginGroup()
	for i := range items {
		m.start(m.threadAt(i), entry, group, i)
	}
	for threads, more := m.threads[:items], true; more; more = m.passBarrier(threads) {
		for lanes := range slices.Chunk(threads, size) {
			m.runSubGroup(lanes)
		}
	}
}

// runSubGroup runs until every lane has ended or waits for the work-group. Those that are furthest
// behind go on first, so that lanes meet again wherever their paths do.
func (m *machine) runSubGroup(lanes []*thread) {
	active := slices.Clone(lanes)
	for {
		var first *thread
		for _, t := range active {
			if t != nil {
				m.resume(t)
			}
		}
		for _, t := range lanes {
			if t.meeting != nil && !t.meeting.workGroup && (first == nil || m.compareProgress(t, first) < 0) {
				first = t
			}
		}
		if first == nil {
			return
		}
		for i, t := range lanes {
			if active[i] = nil; t.barrier == first.barrier && m.compareProgress(t, first) == 0 {
				active[i] = t
			}
		}
		m.thread, m.at = first, first.barrier
		m.checkMeeting(first, active)
		m.meet(first.meeting, active)
	}
}
