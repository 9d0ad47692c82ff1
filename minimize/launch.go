package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// linearID adds code for the work-item's place in the whole launch.
func (d *workingCopy) linearID(b ir.Builder) *ir.Value {
	globalID := d.Module.Declare(ops.Mangle("get_global_id", "j"), ir.SPIRFunc, ir.I64, ir.I32)
	id := b.Call(globalID, ir.ConstInt(ir.I32, uint64(d.Dims-1)))
	for dim := d.Dims - 2; dim >= 0; dim-- {
		row := b.Binary(ir.OpMul, id, ir.ConstInt(ir.I64, uint64(d.Global[dim])))
		id = b.Binary(ir.OpAdd, row, b.Call(globalID, ir.ConstInt(ir.I32, uint64(dim))))
	}
	return id
}

func (d *workingCopy) resize(dims int, global, local [3]int) bool {
	changed := dims != d.Dims || global != d.Global || local != d.Local
	d.Dims, d.Global, d.Local = dims, global, local
	clear(d.Offset[dims:])
	f := d.Func()
	f.Metadata = slices.DeleteFunc(f.Metadata, func(a ir.Attachment) bool { return a.Name == "reqd_work_group_size" })
	return changed
}

var singleItem = [3]int{1, 1, 1}

// listSingleItems runs one work-item alone, on its own data. Which ones fail is unknown, so it offers a few.
func listSingleItems(s *state, fan int) []edit {
	n := s.WorkItems()
	if n == 1 {
		return nil
	}
	var edits []edit
	for _, item := range slices.Compact([]int{0, n / 2, n - 1})[:min(fan/2+1, n, 3)] {
		edits = append(edits, isolation(item))
	}
	return edits
}

// isolation turns what the work-item functions told one work-item into arguments.
func isolation(item int) edit {
	return edit{key{n: item}, func(d *workingCopy) bool {
		if item >= d.WorkItems() {
			return false
		}
		for _, call := range instructions(d.Module, func(v *ir.Value) bool { return v.Op == ir.OpCall }) {
			if answer, ok := workItemQuery(&d.Launch, call, item); ok {
				replace(call, d.scalar(call.Block.Func, call.Type, encode(ir.ConstInt(call.Type, uint64(answer)))))
			}
		}
		return d.resize(1, singleItem, singleItem)
	}}
}

// workItemQuery answers a call of an OpenCL or SPIR-V work-item function.
func workItemQuery(l *kernel.Launch, call *ir.Value, item int) (answer int, ok bool) {
	if !call.Callee.IsDeclaration() || call.Type.Kind != ir.KindInt || !isArgumentType(call.Type) ||
		len(call.Args) != 1 || call.Args[0].Op != ir.OpConstInt || call.Args[0].Bits > 2 {
		return 0, false
	}
	dim := call.Args[0].Bits
	id := [3]int{item % l.Global[0], item / l.Global[0] % l.Global[1], item / l.Global[0] / l.Global[1]}[dim]
	global, local := l.Global[dim], l.Local[dim]
	answer, ok = map[string]int{
		"get_global_id": l.Offset[dim] + id, "get_global_offset": l.Offset[dim], "get_local_id": id % local, "get_group_id": id / local,
		"get_global_size": global, "get_local_size": local, "get_num_groups": global / local,
	}[ops.Find(call.Callee.Name).Name]
	return answer, ok
}

// listLaunches shrinks a launch that needs more than its first work-item.
func listLaunches(s *state, _ int) []edit {
	if s.WorkItems() == 1 && s.Dims == 1 && s.Offset == [3]int{} {
		return nil
	}
	row := func(n int) [3]int { return [3]int{n, 1, 1} }
	steps := []func(d *workingCopy) bool{
		func(d *workingCopy) bool { return d.resize(1, singleItem, singleItem) },
		func(d *workingCopy) bool { return d.resize(1, row(2), row(2)) },
		func(d *workingCopy) bool { return d.resize(1, row(d.Global[0]), row(d.Local[0])) },
		func(d *workingCopy) bool { return d.resize(d.Dims, d.Local, d.Local) },
		(*workingCopy).halveLaunch,
		func(d *workingCopy) (changed bool) {
			changed, d.Offset = d.Offset != [3]int{}, [3]int{}
			return changed
		},
	}
	var edits []edit
	for n, step := range steps {
		edits = append(edits, edit{key{n: n}, step})
	}
	return edits
}

// halveLaunch halves the longest dimension: its number of groups, or else its one group.
func (d *workingCopy) halveLaunch() bool {
	global, local := d.Global, d.Local
	dim := slices.Index(global[:], slices.Max(global[:]))
	groups := global[dim] / local[dim]
	if groups == 1 {
		local[dim] = (local[dim] + 1) / 2
	}
	global[dim] = (groups + 1) / 2 * local[dim]
	return d.resize(d.Dims, global, local)
}
