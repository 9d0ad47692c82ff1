package oracle

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A workItemQuery is a built-in that tells a work-item about itself or its launch.
type workItemQuery struct {
	answer func(m *machine, d int) int
	lanes  int // 3 if it has an answer for each dimension, 4 for a mask of lanes, and else 1
}

var workItemAnswers = map[string]func(m *machine, d int) int{
	"get_global_id":           func(m *machine, d int) int { return m.thread.globalID[d] },
	"get_local_id":            func(m *machine, d int) int { return m.thread.localID[d] },
	"get_group_id":            func(m *machine, d int) int { return m.thread.groupID[d] },
	"get_global_offset":       func(m *machine, d int) int { return m.c.Offset[d] },
	"get_global_size":         func(m *machine, d int) int { return m.c.Global[d] },
	"get_local_size":          func(m *machine, d int) int { return m.c.Local[d] },
	"get_enqueued_local_size": func(m *machine, d int) int { return m.c.Local[d] },
	"get_num_groups":          func(m *machine, d int) int { return m.c.Global[d] / m.c.Local[d] },
	"get_work_dim":            func(m *machine, _ int) int { return m.dims() },
	"get_local_linear_id":     func(m *machine, _ int) int { return m.thread.index },
	"get_global_linear_id": func(m *machine, _ int) int {
		id, from, size := m.thread.globalID, m.c.Offset, m.c.Global
		return ((id[2]-from[2])*size[1]+id[1]-from[1])*size[0] + id[0] - from[0]
	},
}

func lanesOf(query ops.Builtin) int {
	if query.Types == "i" {
		return 1
	}
	if query.Types == "I" {
		return ballotType.Len
	}
	return 3
}

// builtInVariable returns the query that an external variable stands for, or nil.
func builtInVariable(g *ir.Global) *workItemQuery {
	as := ops.Find(g.Name)
	q := &workItemQuery{workItemAnswers[as.Name], lanesOf(as)}
	if q.answer == nil || !strings.HasPrefix(g.Name, "__spirv_") || g.Type.Scalar().Kind != ir.KindInt {
		return nil
	}
	if width := widthOf(g.Type); width != 32 && width != 64 || g.Type.NumScalars() != q.lanes {
		return nil
	}
	return q
}

// refresh makes a built-in variable hold the running work-item's answers.
func (m *machine) refresh(o *object) {
	size := len(o.bytes)
	if o.query.lanes > 1 {
		size /= 4
	}
	for d := range o.query.lanes {
		encodeCell(o.bytes[d*size:][:size], cell{bits: uint64(o.query.answer(m, d))})
	}
}

func (q workItemQuery) builtin(call *ir.Value) builtin {
	keep := mask(widthOf(call.Type))
	switch {
	case len(call.Args) == 0 && call.Type.NumScalars() == q.lanes:
		return func(m *machine, _ *inst, result []cell) {
			for d := range result {
				result[d] = cell{bits: uint64(q.answer(m, d)) & keep}
			}
		}
	case len(call.Args) == 1 && call.Type.Kind == ir.KindInt:
		return func(m *machine, in *inst, result []cell) {
			d := m.known(m.arg(in, 0)[0], "the dimension")
			if d >= 3 {
				// OpenCL C has an answer, but translators make this a lane index into a 3-vector.
				m.undefined(OutOfBounds, "dimension %d", d)
			}
			result[0] = cell{bits: uint64(q.answer(m, int(d))) & keep}
		}
	}
	return nil
}

func (m *machine) waitAtBarrier(ordered fences) {
	m.thread.barrier, m.thread.fences = m.at, ordered
}

func openCLBarrier(m *machine, in *inst, _ []cell) {
	ordered := fences(m.known(m.arg(in, 0)[0], "the fence flags")) & (fenceLocal | fenceGlobal)
	if len(in.operands) > 1 {
		if scope := m.known(m.arg(in, 1)[0], "the memory scope"); scope == openCLWorkItem || scope == openCLSubGroup {
			ordered = 0
		}
	}
	m.waitAtBarrier(ordered)
}

func controlBarrier(m *machine, in *inst, _ []cell) {
	if scope := m.known(m.arg(in, 0)[0], "the execution scope"); scope != spirvWorkGroup {
		unsupported("__spirv_ControlBarrier with execution scope %d", scope)
	}
	scope, semantics := m.known(m.arg(in, 1)[0], "the memory scope"), m.known(m.arg(in, 2)[0], "the memory semantics")
	m.waitAtBarrier(spirvFences(scope <= spirvWorkGroup, semantics))
}

// spirvFences returns what a barrier orders, given whether its memory scope holds all who wait at it.
func spirvFences(wideEnough bool, semantics uint64) (ordered fences) {
	const (
		acquireRelease, sequential            = 0x8, 0x10
		workgroupMemory, crossWorkgroupMemory = 0x100, 0x200
	)
	if wideEnough && semantics&(acquireRelease|sequential) != 0 {
		if semantics&workgroupMemory != 0 {
			ordered |= fenceLocal
		}
		if semantics&crossWorkgroupMemory != 0 {
			ordered |= fenceGlobal
		}
	}
	return ordered
}
