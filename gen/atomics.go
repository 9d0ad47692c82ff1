package gen

import (
	"encoding/binary"
	"math"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// This file has LLVM's atomic instructions, which Julia and Rust write, and fences.

// The operations of atomicrmw that SPIR-V has, but for xchg. Each commutes with itself.
var (
	integerUpdates = []string{"add", "sub", "and", "or", "xor", "min", "max", "umin", "umax"}
	floatUpdates   = []string{"fadd", "fsub", "fmin", "fmax"}
)

// atomicInstruction adds an access of a t, with some ordering and a scope that holds all who share the address.
func (b *body) atomicInstruction(op ir.Op, operation string, t *ir.Type, shared bool, args ...*ir.Value) *ir.Value {
	v := &ir.Value{Op: op, Type: t, Args: args, Align: t.Size(), Atomic: &ir.Atomic{Operation: operation}}
	orderings := []string{"monotonic", "monotonic", "seq_cst"}
	switch op {
	case ir.OpAtomicLoad:
		orderings = append(orderings, "acquire")
	case ir.OpAtomicStore:
		v.Type, orderings = ir.Void, append(orderings, "release")
	case ir.OpCmpXchg:
		v.Type, v.Atomic.OnFailure = ir.Struct(t, ir.I1), "monotonic"
		fallthrough
	default:
		orderings = append(orderings, "acquire", "release", "acq_rel")
	}
	v.Atomic.Ordering = pick(b.dice, orderings...)
	if v.Atomic.Scope = pick(b.dice, "", "device"); !shared && b.percent(40) {
		v.Atomic.Scope = "workgroup"
	}
	return b.Add(v)
}

// readModifyWrite returns an atomicrmw whose operand keeps a float tame and settled.
func (b *body) readModifyWrite(t *ir.Type, address *ir.Value, shared bool, effort int) *ir.Value {
	operation := pick(b.dice, integerUpdates...)
	if isFloat(t) {
		operation = pick(b.dice, floatUpdates...)
	}
	if !shared && b.percent(15) {
		operation = "xchg"
	}
	var x *ir.Value
	switch operation {
	case "fadd", "fsub":
		x = b.smallFloat(t, b.argument(ir.I32, effort))
	case "fmin", "fmax":
		x = b.nonZero(b.argument(t, effort))
	default:
		x = b.argument(t, effort)
	}
	return b.atomicInstruction(ir.OpAtomicRMW, operation, t, shared, address, x)
}

// nonZero replaces a zero, since the lesser of two is either.
func (b *body) nonZero(x *ir.Value) *ir.Value {
	return b.Select(b.Compare(ir.OEQ, x, splat(x.Type, 0)), splat(x.Type, powerOfTwo(x.Type, 0)), x)
}

// accessAtomically applies atomic instructions to a variable of the work-item's own.
func (b *body) accessAtomically(t *ir.Type, effort int) *ir.Value {
	o := b.atomicVariable(t)
	var x *ir.Value
	var m menu[func()]
	m.add(true, 5, func() { x = b.readModifyWrite(t, o.address, false, effort) })
	m.add(true, 1, func() { b.atomicInstruction(ir.OpAtomicStore, "", t, false, b.argument(t, effort), o.address) })
	m.add(isInteger(t), 2, func() {
		expected := b.Binary(ir.OpXor, b.load(o.place()), b.resize(b.condition(), t))
		pair := b.atomicInstruction(ir.OpCmpXchg, "", t, false, o.address, expected, b.argument(t, effort))
		x = b.Binary(ir.OpAdd, b.ExtractValue(pair, 0), b.resize(b.ExtractValue(pair, 1), t))
	})
	if m.choose(b.dice)(); x == nil || b.percent(25) {
		if x != nil {
			b.owe(whole(x))
		}
		return b.atomicInstruction(ir.OpAtomicLoad, "", t, false, o.address)
	}
	return x
}

// sumAtomically has the work-items update one float. It starts at a half, so no sum is rounded or is zero.
func (b *body) sumAtomically(effort int) {
	o := b.slot(counters, ir.Float, true)
	data := b.launch.Buffers[b.pools[counters].buffer].Data
	binary.LittleEndian.PutUint32(data[len(data)-ir.Float.Size():], math.Float32bits(0.5))
	b.readModifyWrite(ir.Float, o.address, true, effort)
}

// fence orders accesses that need no order, and so only stands in the compiler's way.
func (b *body) fence() {
	b.note(fFences)
	flags := i32(b.between(1, 3))
	call := func(name string) func() {
		return func() { b.callExternal(ops.Mangle(name, "j"), ir.SPIRFunc, ir.Void, flags) }
	}
	var m menu[func()]
	m.add(true, 2, call(pick(b.dice, "mem_fence", "read_mem_fence", "write_mem_fence")))
	m.add(b.on(fAtomicInstructions), 3, func() {
		ordering, scope := pick(b.dice, "acquire", "release", "acq_rel", "seq_cst"), pick(b.dice, "", "device", "workgroup")
		b.Add(&ir.Value{Op: ir.OpFence, Type: ir.Void, Atomic: &ir.Atomic{Ordering: ordering, Scope: scope}})
	})
	m.add(b.on(fBarrier) && b.isKernel() && b.allArrive(), 3, call("barrier"))
	m.add(b.on(fBarrier) && b.canMeet(fSubGroups) && b.allArrive(), 6, call("sub_group_barrier"))
	m.choose(b.dice)()
}
