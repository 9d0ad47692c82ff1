package oracle

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A collective is a call that the work-items of a sub-group or a work-group make together.
type collective struct {
	ops.Builtin
	workGroup bool
	uniform   bool // all of the group must take part
	first     int  // the first operand after those in which SPIR-V has what OpenCL C has in the name
	scan      scanKind
	run       func(g *meeting)
}

// A scanKind is SPIR-V's group operation.
type scanKind uint64

const (
	reduce scanKind = iota
	inclusiveScan
	exclusiveScan
	clusteredReduce
)

// A collectiveForm is how a row runs, and how few operands of its own it may have.
type collectiveForm struct {
	run      func(g *meeting)
	operands int
}

// formOf is no map, since meetings run instructions and so lead back here.
func formOf(row string) collectiveForm {
	switch name := strings.TrimPrefix(strings.TrimPrefix(row, "intel_sub_"), "group_"); name {
	case "sub_group_barrier", "control_barrier":
		return collectiveForm{(*meeting).barrier, 1}
	case "all", "any", "all_equal":
		return collectiveForm{(*meeting).vote, 1}
	case "elect":
		return collectiveForm{(*meeting).elect, 0}
	case "broadcast_first":
		return collectiveForm{(*meeting).broadcastFirst, 1}
	case "broadcast":
		return collectiveForm{(*meeting).broadcast, 2}
	case "shuffle", "shuffle_xor", "shuffle_up", "shuffle_down", "rotate":
		return collectiveForm{(*meeting).shuffle, 2}
	case "ballot":
		return collectiveForm{(*meeting).ballot, 1}
	case "inverse_ballot", "ballot_bit_count", "ballot_find_lsb", "ballot_find_msb":
		return collectiveForm{(*meeting).readBallot, 1}
	case "ballot_bit_extract":
		return collectiveForm{(*meeting).readBallot, 2}
	case "add", "mul", "min", "max", "and", "or", "xor", "logical_and", "logical_or", "logical_xor":
		return collectiveForm{(*meeting).combine, 1}
	case "async_work_group_copy":
		return collectiveForm{(*meeting).copyAsync, 4}
	case "wait_group_events":
		return collectiveForm{(*meeting).waitForCopies, 2}
	case "block_read", "block_write":
		return collectiveForm{(*meeting).transferBlock, 1}
	}
	return collectiveForm{}
}

// collectiveOf returns nil for a work-group's barrier, and for a call that it cannot make out.
func collectiveOf(call *ir.Value, as ops.Builtin) *collective {
	form, spelling := formOf(as.Name), as.Spelling
	c := &collective{Builtin: as, run: form.run, workGroup: strings.Contains(spelling, "work_group") || spelling == "wait_group_events"}
	takesScan := as.Types == ops.ScanTypes || as.Name == "group_ballot_bit_count"
	constant := func() (uint64, bool) {
		if c.first++; c.first > len(call.Args) {
			return 0, false
		}
		return call.Args[c.first-1].Bits, call.Args[c.first-1].Op == ir.OpConstInt
	}
	switch {
	case strings.HasPrefix(spelling, "__spirv_Group") || as.Name == "control_barrier":
		scope, ok := constant()
		c.workGroup, c.uniform = scope == spirvWorkGroup, !strings.Contains(spelling, "NonUniform")
		if !ok || scope != spirvSubGroup && (!c.workGroup || !c.uniform || as.Name == "control_barrier") {
			return nil
		}
		if takesScan {
			kind, ok := constant()
			if c.scan = scanKind(kind); !ok || c.scan > clusteredReduce {
				return nil
			}
		}
	case strings.Contains(spelling, "clustered_reduce"):
		c.scan = clusteredReduce
	default:
		c.uniform = !strings.Contains(spelling, "non_uniform") && (as.Types == ops.ScanTypes || strings.Contains(as.Name, "block") ||
			slices.Contains([]string{"sub_group_barrier", "group_all", "group_any", "group_broadcast"}, as.Name))
		if strings.Contains(spelling, "inclusive") {
			c.scan = inclusiveScan
		} else if strings.Contains(spelling, "exclusive") {
			c.scan = exclusiveScan
		}
	}
	if !c.workGroup && (as.Name == "async_work_group_copy" || as.Name == "wait_group_events") {
		return nil
	}
	if c.scan == clusteredReduce {
		form.operands++
	}
	if form.run == nil || len(call.Args) < c.first+form.operands || !c.passesValue(call) ||
		slices.ContainsFunc(call.Args, func(arg *ir.Value) bool { return widthOf(arg.Type) > 64 }) {
		return nil
	}
	return c
}

// passesValue checks that a call whose result is made of its lanes' operands has their type.
func (c *collective) passesValue(call *ir.Value) bool {
	return !strings.HasPrefix(c.Types, "TT") || call.Args[c.first].Type.Equal(call.Type)
}

func (c *collective) arrive(m *machine, _ *inst, _ []cell) {
	m.waitAtBarrier(0)
	m.thread.meeting = c
}

// A meeting is one run of a collective.
type meeting struct {
	*collective
	m     *machine
	in    *inst
	lanes []*thread // nil for one that takes no part
}

func (m *machine) meet(c *collective, lanes []*thread) {
	g := &meeting{collective: c, m: m, in: m.at, lanes: lanes}
	if c.uniform && slices.Contains(lanes, nil) {
		m.undefined(DivergentBarrier, "lane %d of the sub-group does not take part", slices.Index(lanes, nil))
	}
	c.run(g)
	g.each(func(_ int, result []cell) { m.checkResult(g.in, result) })
}

// each visits the lanes that take part, each as the running work-item.
func (g *meeting) each(visit func(lane int, result []cell)) {
	for lane, t := range g.lanes {
		if t != nil {
			g.m.thread, g.m.regs = t, t.regs
			g.m.setStamps(t)
			visit(lane, g.m.value(g.in.dst, g.in.v.Type))
		}
	}
}

func (g *meeting) operands() int { return len(g.in.operands) - g.first }

func (g *meeting) typeOf(i int) *ir.Type { return g.in.v.Args[g.first+i].Type }

func (g *meeting) arg(lane, i int) []cell {
	operand := g.in.operands[g.first+i]
	return g.lanes[lane].regs[operand.dst : operand.dst+operand.cells]
}

func (g *meeting) leader() int {
	return slices.IndexFunc(g.lanes, func(t *thread) bool { return t != nil })
}

// shared returns an operand that must be the same in all lanes. It is the copy of the lane that it leaves
// running, since a pointer from a noalias parameter is each work-item's own.
func (g *meeting) shared(i int, role string) []cell {
	value := g.arg(g.leader(), i)
	own := value
	g.each(func(lane int, _ []cell) {
		own = g.arg(lane, i)
		for j, c := range own {
			if !c.isAddress() {
				g.m.known(c, role)
			}
			if c.bits != value[j].bits || g.m.objectOf(c) != g.m.objectOf(value[j]) {
				g.m.undefined(DivergentBarrier, "%s differs among the work-items that take part", role)
			}
		}
	})
	return own
}

// truth returns a lane's first operand as a bool.
func (g *meeting) truth(lane int) cell {
	return g.m.intCompare(ir.NE, 0, widthOf(g.typeOf(0)), g.arg(lane, 0)[0], cell{})
}

func (g *meeting) answer(truth func(lane int) cell) {
	g.each(func(lane int, result []cell) { result[0] = g.m.truthAs(g.in.v.Type, truth(lane)) })
}

func (g *meeting) barrier() {
	ordered := fences(g.shared(0, "the fence flags")[0].bits) & (fenceLocal | fenceGlobal)
	switch {
	case g.Name == "control_barrier":
		ordered = spirvFences(g.shared(0, "the memory scope")[0].bits <= spirvSubGroup, g.shared(1, "the memory semantics")[0].bits)
	case g.operands() > 1 && g.shared(1, "the memory scope")[0].bits == openCLWorkItem:
		ordered = 0
	}
	g.m.beginRound(ordered)
}

func (g *meeting) vote() {
	m, op, t := g.m, ir.OpAnd, g.typeOf(0)
	if g.Name == "group_any" {
		op = ir.OpOr
	}
	total, first := boolCell(op == ir.OpAnd), g.arg(g.leader(), 0)
	g.each(func(lane int, _ []cell) {
		for i, c := range g.arg(lane, 0) {
			switch {
			case g.Name != "group_all_equal":
				c = g.truth(lane)
			case isFloat(t):
				if c = m.floatCompare(ir.OEQ, g.in.flags, widthOf(t), c, first[i]); lane == g.leader() && c.bits == 0 {
					c = unknownCell(1, taintFloat) // whether a NaN is compared with itself
				}
			default:
				c = m.intCompare(ir.EQ, 0, widthOf(t), c, first[i])
			}
			total = m.intBinary(op, 0, 1, total, c)
		}
	})
	g.answer(func(int) cell { return total })
}

func (g *meeting) elect() { g.answer(func(lane int) cell { return boolCell(lane == g.leader()) }) }

// fetch copies an operand of another lane. One that takes no part gives any value.
func (g *meeting) fetch(result []cell, from int64, operand int) {
	if from < 0 || from >= int64(len(g.lanes)) || g.lanes[from] == nil {
		fillUnknown(result, g.in.v.Type, taintOrder)
	} else {
		copy(result, g.arg(int(from), operand))
	}
}

func (g *meeting) broadcastFirst() {
	g.each(func(_ int, result []cell) { g.fetch(result, int64(g.leader()), 0) })
}

func (g *meeting) broadcast() {
	var ids []cell
	for i := 1; i < g.operands(); i++ {
		ids = append(ids, g.shared(i, "the id to broadcast from")...)
	}
	sizes, from := g.m.c.Local, 0
	if !g.workGroup {
		sizes = [3]int{len(g.lanes), 1, 1}
	} else if len(ids) < usedDims(sizes) {
		unsupported("a broadcast with fewer ids than the work-group has dimensions")
	}
	for d, id := range slices.Backward(ids) {
		if d >= len(sizes) || id.bits >= uint64(sizes[d]) {
			if g.uniform {
				g.m.undefined(OutOfBounds, "a broadcast from work-item %d, which the group lacks", id.bits)
			}
			from = -1
			break
		}
		from = from*sizes[d] + int(id.bits)
	}
	g.each(func(_ int, result []cell) { g.fetch(result, int64(from), 0) })
}

// clusterSize returns an operand that must be a power of two that a sub-group can hold.
func (g *meeting) clusterSize(i int) int {
	size := g.shared(i, "the size of a cluster")[0].bits
	if size == 0 || size&(size-1) != 0 || size > uint64(g.m.subGroups.size) {
		g.m.undefined(OutOfBounds, "clusters of %d in a sub-group of %d", size, g.m.subGroups.size)
	}
	return int(size)
}

func (g *meeting) shuffle() {
	size, by := int64(g.m.subGroups.size), 1
	if strings.HasPrefix(g.Name, "intel_") {
		by = 2
	} else if g.Name == "group_rotate" {
		if g.shared(1, "the distance to rotate by"); g.operands() > 2 {
			size = int64(g.clusterSize(2))
		}
	}
	g.each(func(at int, result []cell) {
		index := g.arg(at, by)[0]
		if index.unknown != 0 {
			fillUnknown(result, g.in.v.Type, index.taint)
			return
		}
		lane, n := int64(at), int64(min(index.bits, 1<<32))
		switch g.Name {
		case "group_shuffle":
			g.fetch(result, n, 0)
		case "group_shuffle_xor":
			g.fetch(result, lane^n, 0)
		case "group_shuffle_up":
			g.fetch(result, lane-n, 0)
		case "group_shuffle_down":
			g.fetch(result, lane+n, 0)
		case "group_rotate":
			g.fetch(result, lane&^(size-1)|(lane+int64(index.bits))&(size-1), 0)
		default:
			// Intel's forms slide over two operands, laid end to end.
			from := lane + n
			if g.Name == "intel_sub_group_shuffle_up" {
				from = size + lane - n
			}
			if from < size {
				g.fetch(result, from, 0)
			} else {
				g.fetch(result, from-size, 1)
			}
		}
	})
}

// transferBlock moves lane i's element k at i + k times the sub-group's size.
func (g *meeting) transferBlock() {
	m, size := g.m, g.m.subGroups.size
	if len(g.lanes) < size {
		m.undefined(DivergentBarrier, "a block is moved by a partial sub-group, of %d in place of %d", len(g.lanes), size)
	}
	t, space, kind, align := g.in.v.Type, g.typeOf(0).Space, reads, 4
	if t.Kind == ir.KindVoid {
		t, kind = g.typeOf(1), writes
	}
	if kind == writes || space == ir.SpaceLocal {
		align = 16
	}
	element, stored := t.Scalar(), m.storedTypeIndex(t.Scalar())
	m.locate(g.shared(0, "the address of a block")[0], space, size*t.NumScalars()*element.Size(), align, kind)
	g.each(func(lane int, result []cell) {
		for k := range t.NumScalars() {
			p := g.arg(lane, 0)[0]
			if p.bits += uint64((lane + k*size) * element.Size()); kind == reads {
				m.load(result[k:], element, p, space, element.Align())
			} else {
				m.store(g.arg(lane, 1)[k:], stored, p, space, element.Align())
			}
		}
	})
}
