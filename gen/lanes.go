package gen

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// This file has the group functions that parallel.go leaves: those of floats and vectors, those of
// extensions, and those that read a ballot.

const maxSubGroup = 32

// holdingReturns keeps work-items from leaving the kernel until its result is called.
func (g *generator) holdingReturns() func() {
	g.holdReturns++
	return func() { g.holdReturns-- }
}

// allLanesArrive reports whether sub-groups of any size are full here.
func (b *body) allLanesArrive() bool {
	return b.canMeet(fSubGroups) && b.allArrive() && b.launch.GroupSize()%maxSubGroup == 0
}

// callOpenCL calls an OpenCL C function whose integers are unsigned.
func (b *body) callOpenCL(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	var m mangler
	for _, arg := range args {
		m.add(arg.Type, false)
	}
	return b.callExternal(ops.Mangle(name, m.text), ir.SPIRFunc, result, args...)
}

// dataCollectives lists the forms that take a float or a vector here.
func (b *body) dataCollectives(scope feature, t *ir.Type) []form {
	if !b.on(fGroupData) || !b.canMeet(scope) || isInteger(t) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(collectives[scope]), func(f form) bool {
		switch {
		case f.letters[0] != 'T' || f.needsAll() && !b.allArrive():
			return true
		case isVector(t):
			return f.Name != "group_broadcast" || scope != fSubGroups
		case f.Types == ops.ScanTypes: // a half cannot count a whole work-group's sum
			return !slices.Contains([]string{"group_add", "group_mul", "group_min", "group_max"}, f.Name) || scope != fSubGroups && t.Bits == 16
		}
		return false
	})
}

// dataCollective returns a float or a vector that comes from other work-items. No order of a sum or a product rounds.
func (b *body) dataCollective(scope feature, t *ir.Type, effort int) *ir.Value {
	defer b.holdingReturns()()
	b.note(fGroupData)
	f := pick(b.dice, b.dataCollectives(scope, t)...)
	var x *ir.Value
	switch f.Name {
	case "group_add":
		x = b.smallFloat(t, b.argument(ir.I32, effort))
	case "group_mul":
		x = b.Select(b.condition(), splat(t, powerOfTwo(t, t.Bits/32)), splat(t, powerOfTwo(t, 0)|1<<(t.Bits-1)))
	case "group_min", "group_max":
		x = b.nonZero(b.argument(t, effort))
	default:
		x = b.argument(t, effort)
	}
	args := []*ir.Value{x}
	if last := b.lastOperand(scope, f); last != nil {
		args = append(args, last)
	}
	result := b.callOpenCL(f.spelling, t, args...)
	if strings.Contains(f.spelling, "exclusive") {
		return b.tame(result) // the first lane may get an infinity
	}
	return b.unlessLacking(f, result, args)
}

// canShuffleAsIntel holds to the types that Intel's extensions list.
func (b *body) canShuffleAsIntel(t *ir.Type) bool {
	return b.on(fIntelSubGroups) && b.allLanesArrive() && (!isVector(t) || t.Len != 3 && (t.Elem.Bits == 32 || isInteger(t.Elem) && t.Elem.Bits < 32))
}

// distance returns a number of lanes that every sub-group has.
func (b *body) distance() *ir.Value {
	if b.percent(50) {
		return i32(b.IntN(8))
	}
	return b.below(b.word(), 8)
}

func (b *body) shuffleAsIntel(t *ir.Type, effort int) *ir.Value {
	defer b.holdingReturns()()
	kind, args := pick(b.dice, "", "_xor", "_up", "_down"), []*ir.Value{b.argument(t, effort)}
	if kind == "_up" || kind == "_down" {
		args = append(args, b.argument(t, 0))
	}
	return b.callOpenCL("intel_sub_group_shuffle"+kind, t, append(args, b.distance())...)
}

func (b *body) rotate(t *ir.Type, effort int) *ir.Value {
	defer b.holdingReturns()()
	x, by := b.argument(t, effort), i32(b.IntN(8))
	if b.canParam(ir.I32) && b.percent(50) {
		by = b.below(b.param(all(ir.I32)).Value, 8)
	}
	var m mangler
	if m.add(t, false); b.percent(50) {
		return b.callExternal(ops.Mangle("sub_group_rotate", m.text+"i"), ir.SPIRFunc, t, x, by)
	}
	return b.callExternal(ops.Mangle("sub_group_clustered_rotate", m.text+"ij"), ir.SPIRFunc, t, x, by, i32(1<<b.IntN(4)))
}

// butterfly writes out a reduction as shuffles, which IGC turns back into one.
func (b *body) butterfly(t *ir.Type, effort int) *ir.Value {
	defer b.holdingReturns()()
	b.note(fButterfly)
	x, op := b.variableArgument(t, effort), pick(b.dice, ir.OpAdd, ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor)
	steps := []int{1, 2, 4}
	if size := b.subGroupSize; size >= 16 {
		steps = []int{1, 2, 4, 8, 16}[:4+size/32]
	}
	if b.percent(50) {
		shuffle(b.dice, steps)
	}
	for _, step := range steps[b.IntN(2):] {
		x = b.Binary(op, x, b.callOpenCL("sub_group_shuffle_xor", t, x, i32(step)))
	}
	return x
}

// ballotReaders are the spellings that answer a question about a ballot.
var ballotReaders = func() (names []string) {
	for _, row := range ops.Builtins {
		if row.Effect == ops.Exchanges && strings.HasPrefix(row.Types, "iI") {
			names = append(names, strings.Fields(row.OpenCL)...)
		}
	}
	return names
}()

// readBallot returns a count, a lane or a condition. Its ballots have no bit beyond the lanes that there are.
func (b *body) readBallot() *ir.Value {
	b.note(fBallots)
	name, t := pick(b.dice, ballotReaders...), ir.Vector(4, ir.I32)
	ballot := b.callExternal(ops.Mangle("sub_group_ballot", "i"), ir.SPIRFunc, t, b.Op(ir.OpZExt, ir.I32, b.condition()))
	if !strings.Contains(name, "inverse") && b.maybe(fVectorMath, 60) { // which takes one that all lanes share
		mask := b.callExternal(ops.Mangle("get_sub_group_"+pick(b.dice, "eq", "le", "lt")+"_mask", "v"), ir.SPIRFunc, t)
		ballot = b.Binary(pick(b.dice, ir.OpAnd, ir.OpXor), ballot, mask)
	}
	switch {
	case strings.Contains(name, "extract"):
		lane := b.Binary(ir.OpLShr, b.subGroupQuery("get_sub_group_local_id"), i32(b.IntN(2)))
		return b.Compare(ir.NE, b.callOpenCL(name, ir.I32, ballot, lane), i32(0))
	case strings.Contains(name, "inverse"):
		return b.Compare(ir.NE, b.callOpenCL(name, ir.I32, ballot), i32(0))
	case strings.Contains(name, "find"):
		return b.Select(b.Compare(ir.NE, b.ExtractElement(ballot, i32(0)), i32(0)), b.callOpenCL(name, ir.I32, ballot), i32(b.IntN(64)))
	}
	return b.callOpenCL(name, ir.I32, ballot)
}

// queries are the rows that tell a work-item a number about its launch.
var queries = slices.DeleteFunc(slices.Clone(ops.Builtins), func(row *ops.Row) bool { return row.Effect != ops.Queries || row.Types == "I" })

func (b *body) query() *ir.Value {
	b.note(fQueries)
	row := pick(b.dice, slices.DeleteFunc(slices.Clone(queries), func(row *ops.Row) bool {
		return strings.Contains(row.Name, "sub_group") && !b.canMeet(fSubGroups)
	})...)
	switch {
	case row.Types != "i" && b.percent(25):
		return b.callOpenCL(row.Name, ir.I64, b.below(b.word(), 3))
	case row.Types != "i":
		return b.id(row.Name, b.IntN(3))
	case strings.Contains(row.Name, "linear"):
		return b.callExternal(ops.Mangle(row.Name, "v"), ir.SPIRFunc, ir.I64)
	}
	return b.subGroupQuery(row.Name)
}

// addTransfers offers the ways to a t that go through memory or other work-items by a built-in.
func (b *body) addTransfers(m *menu[func() *ir.Value], t *ir.Type, effort int) {
	m.add(b.canLoadPacked(t), 4, func() *ir.Value { return b.loadPacked(t) })
	m.add(b.canCopyAsync(t), 8, func() *ir.Value { return b.viaAsyncCopy(t, effort) })
	m.add(b.canMoveBlock(t), 6, func() *ir.Value { return b.readBlock(t) })
	m.add(b.canShuffleAsIntel(t), 12, func() *ir.Value { return b.shuffleAsIntel(t, effort) })
	m.add(!isVector(t) && b.on(fRotate) && b.allLanesArrive(), 16, func() *ir.Value { return b.rotate(t, effort) })
	m.add(isInteger(t) && b.on(fButterfly) && b.allLanesArrive(), 16, func() *ir.Value { return b.butterfly(t, effort) })
	m.add(isInteger(t) && b.on(fBallots) && b.canMeet(fSubGroups), 16, func() *ir.Value { return b.resize(b.readBallot(), t) })
	m.add(isInteger(t) && b.on(fQueries), 5, func() *ir.Value { return b.resize(b.query(), t) })
	m.add(isInteger(t) && b.isKernel() && b.on(fAtomicInstructions), 10, func() *ir.Value { return b.resize(b.accessAtomically(b.atomicType(), effort), t) })
	m.add(t == ir.Float && b.isKernel() && b.on(fFloatAtomics), 12, func() *ir.Value { return b.accessAtomically(t, effort) })
	for _, scope := range []feature{fSubGroups, fGroupFunctions} {
		m.add(len(b.dataCollectives(scope, t)) > 0, 12, func() *ir.Value { return b.dataCollective(scope, t, effort) })
	}
}

func (b *body) hasTransfersFor(t *ir.Type) bool {
	var m menu[func() *ir.Value]
	b.addTransfers(&m, t, 0)
	return !m.empty()
}
