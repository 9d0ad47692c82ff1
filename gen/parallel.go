package gen

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// atomicRows are the read-modify-write operations that OpenCL 1 has.
var atomicRows = slices.DeleteFunc(slices.Clone(ops.Builtins), func(row *ops.Row) bool { return !strings.Contains(row.OpenCL, " atom_") })

var counters = poolKind{"count", ir.SpaceGlobal}

func (b *body) atomicType() *ir.Type {
	if b.maybe(fI64, 40) {
		return ir.I64
	}
	return ir.I32
}

// atomic applies a row to the t at an address, and returns what was there.
func (b *body) atomic(row *ops.Row, signed bool, t *ir.Type, address *ir.Value, effort int) *ir.Value {
	letters, _, _ := strings.Cut(row.Types, " ")
	var m mangler
	m.pointer(address.Type.Space)
	m.text += "V"
	m.add(t, signed)
	args := []*ir.Value{address}
	for _, share := range b.split(effort, len(letters)-2) {
		args = append(args, b.argument(t, share))
		m.add(t, signed)
	}
	name := row.Name
	if t.Bits == 64 {
		name = strings.Replace(name, "atomic_", "atom_", 1)
	}
	return b.callExternal(ops.Mangle(name, m.text), ir.SPIRFunc, t, args...)
}

// atomicVariable returns memory that is the work-item's own, so that the result of an atomic on it is settled.
func (b *body) atomicVariable(t *ir.Type) *object {
	space := ir.SpaceGlobal
	if t.Bits == 32 && b.canHold(t, ir.SpaceLocal) && b.percent(60) { // few GPUs have wider ones there
		space = ir.SpaceLocal
	}
	return b.variableIn(space, all(t), 0)
}

func (b *body) updateAtomically(effort int) *ir.Value {
	t := b.atomicType()
	o := b.atomicVariable(t)
	old := b.atomic(pick(b.dice, atomicRows...), b.percent(50), t, ownAddress(o), effort)
	if b.percent(50) {
		return b.Binary(ir.OpAdd, old, b.load(o.place()))
	}
	return old
}

// countAtomically has the work-items update one or a few counters, by an operation that commutes.
// Nothing uses what it returns, which depends on their order.
func (b *body) countAtomically(effort int) {
	row := pick(b.dice, slices.DeleteFunc(slices.Clone(atomicRows), func(row *ops.Row) bool { return strings.HasSuffix(row.Name, "xchg") })...)
	t, bins := b.atomicType(), pick(b.dice, 1, 1, 2, 4)
	address := ownAddress(b.slot(counters, t, true))
	buffer := &b.launch.Buffers[b.pools[counters].buffer]
	if bins > 1 {
		buffer.Data = append(buffer.Data, b.randomBytes(t, bins-1)...)
		address = b.GEP(t, address.Args[0], b.Binary(ir.OpAdd, b.Op(ir.OpZExt, ir.I64, b.below(b.word(), bins)), address.Args[1]))
	}
	if b.maybe(fAtomicInstructions, 70) {
		b.readModifyWrite(t, address, true, effort)
		return
	}
	b.atomic(row, b.percent(50), t, address, effort)
}

// collectives holds the spellings that take a number or a condition, for sub-groups and for work-groups.
var collectives = func() (byFeature [numFeatures][]form) {
	for _, row := range ops.Builtins {
		letters, _, _ := strings.Cut(row.Types, " ")
		if row.Effect != ops.Exchanges || !slices.Contains([]string{"TT", "TTi", "ii", "iT", "i", "Ii"}, letters) {
			continue
		}
		for name := range strings.FieldsSeq(row.OpenCL) {
			f := form{Row: row, spelling: name, letters: letters}
			// The other operators need extensions, unless they are the non-uniform ones.
			core := row.Types != ops.ScanTypes || !f.needsAll() || slices.Contains([]string{"group_add", "group_min", "group_max"}, row.Name)
			switch {
			case !core || strings.HasPrefix(name, "intel_") || row.Name == "group_rotate":
			case strings.HasPrefix(name, "work_"):
				byFeature[fGroupFunctions] = append(byFeature[fGroupFunctions], f)
			default:
				byFeature[fSubGroups] = append(byFeature[fSubGroups], f)
			}
		}
	}
	return byFeature
}()

// needsAll reports whether f has a settled result only if the whole group takes part.
func (f form) needsAll() bool {
	switch {
	case f.letters == "TTi":
		return true // it reads another lane
	case f.Types == ops.ScanTypes || f.letters == "ii":
		return !strings.Contains(f.spelling, "non_uniform") && !strings.Contains(f.spelling, "clustered")
	default:
		return false
	}
}

func (b *body) allArrive() bool { return b.nesting == 0 && !b.returnedEarly }

// canMeet reports whether a sub-group or a work-group can make a call together here. With more
// dimensions, devices differ in which work-items share a sub-group.
func (b *body) canMeet(scope feature) bool {
	return b.on(scope) && b.isKernel() && b.launch.Dims == 1 && !b.returnedInLoop && (scope == fSubGroups || b.allArrive())
}

// collective returns an integer that comes from other work-items, whatever the size of a sub-group.
func (b *body) collective(scope feature, t *ir.Type, effort int) *ir.Value {
	f := pick(b.dice, slices.DeleteFunc(slices.Clone(collectives[scope]), func(f form) bool { return f.needsAll() && !b.allArrive() })...)
	defer b.holdingReturns()()
	passed, signed := t, b.percent(50)
	if scope == fGroupFunctions && t.Bits < 32 {
		passed = ir.I32
	}
	var m mangler
	var args []*ir.Value
	pass := func(x *ir.Value, signed bool) {
		args = append(args, x)
		m.add(x.Type, signed)
	}
	result := ir.I32
	switch logical := strings.Contains(f.Name, "logical"); {
	case f.letters == "i":
		m.text = "v"
	case f.letters[1] == 'i' || logical:
		pass(b.Op(ir.OpZExt, ir.I32, b.condition()), true)
	default:
		if pass(b.argument(passed, effort), signed); f.letters[0] == 'T' {
			result = passed
		}
	}
	if last := b.lastOperand(scope, f); last != nil {
		pass(last, false)
	} else if f.letters == "Ii" {
		result = ir.Vector(4, ir.I32)
		if !b.permits(result) {
			return b.resize(args[0], t)
		}
	}
	x := b.callExternal(ops.Mangle(f.spelling, m.text), ir.SPIRFunc, result, args...)
	switch {
	case isVector(result):
		x = b.ExtractElement(x, i32(0))
	case f.letters[0] == 'i' || strings.Contains(f.Name, "logical"): // true is any number but 0
		x = b.Compare(ir.NE, x, i32(0))
	}
	return b.resize(b.unlessLacking(f, x, args), t)
}

// lastOperand returns the size of f's clusters or the work-item that it reads, or nil if it takes neither.
func (b *body) lastOperand(scope feature, f form) *ir.Value {
	switch {
	case strings.Contains(f.spelling, "clustered"):
		return i32(1 << b.IntN(4))
	case f.letters != "TTi":
		return nil
	case scope == fGroupFunctions:
		return i64(b.IntN(b.launch.GroupSize()))
	}
	return b.laneOperand(f)
}

// unlessLacking returns the result x of f, or the work-item's own operand where f reads a lane that the sub-group lacks.
func (b *body) unlessLacking(f form, x *ir.Value, args []*ir.Value) *ir.Value {
	if !strings.HasPrefix(f.Name, "group_shuffle_") {
		return x
	}
	return b.Select(b.Compare(ir.ULT, b.sourceLane(f, args[1]), b.subGroupQuery("get_sub_group_size")), x, args[0])
}

func (b *body) subGroupQuery(function string) *ir.Value {
	return b.cached(function, func() *ir.Value { return b.callExternal(ops.Mangle(function, "v"), ir.SPIRFunc, ir.I32) })
}

// laneOperand returns the lane that f reads, or how far away that is.
func (b *body) laneOperand(f form) *ir.Value {
	size := b.subGroupQuery("get_sub_group_size")
	lane := i32(b.IntN(8))
	if f.Name != "group_broadcast" && b.percent(50) {
		lane = b.below(b.word(), 8)
	}
	switch {
	case strings.HasPrefix(f.Name, "group_shuffle_"):
		return lane
	case f.Name == "group_broadcast": // before SPIR-V 1.5 its lane is a constant, so take one that every sub-group has
		return i32(b.IntN((b.launch.GroupSize()-1)%8 + 1))
	default:
		return b.Select(b.Compare(ir.ULT, lane, size), lane, i32(0))
	}
}

// sourceLane returns the lane that a relative shuffle reads, which the sub-group may lack.
func (b *body) sourceLane(f form, by *ir.Value) *ir.Value {
	op := map[string]ir.Op{"group_shuffle_xor": ir.OpXor, "group_shuffle_up": ir.OpSub, "group_shuffle_down": ir.OpAdd}[f.Name]
	return b.Binary(op, b.subGroupQuery("get_sub_group_local_id"), by)
}
