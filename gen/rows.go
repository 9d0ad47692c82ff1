package gen

import "github.com/igcfuzz/igcfuzz/ir"

// A row is an array of the work-item's own that a loop walks along. It has maxLag elements more than the loop has trips.
type row struct {
	t  *ir.Type
	at func(index *ir.Value) *ir.Value
}

const maxLag = 2

func (b *body) canWalkRows() bool { return b.on(fRowLoop) && b.hasBufferToSpare() }

// newRow returns a variable if a short loop is to walk it, or else a part of a buffer: a run, or a column.
func (b *body) newRow(t *ir.Type) row {
	const shortTrips = 8
	if array := ir.Array(shortTrips+maxLag, t); !b.on(fWrappingLoop) && b.on(fDynamicIndex) && b.permits(array) && b.percent(70) {
		o := b.variableIn(b.spacesFor(array).choose(b.dice), all(array), 0)
		return row{t, func(index *ir.Value) *ir.Value { return b.GEP(array, o.address, i32(0), index) }}
	}
	length, items := maxTrips+maxLag, b.launch.WorkItems()
	base, own, step := b.rows(scratch.name, t, length*items), length, 1
	if b.percent(40) {
		own, step = 1, items
	}
	width := pick(b.dice, ir.I32, ir.I64)
	first := b.Binary(ir.OpMul, b.resize(b.globalIndex(), width), ir.ConstInt(width, uint64(own)))
	return row{t, func(index *ir.Value) *ir.Value {
		index = b.Binary(ir.OpAdd, first, b.Binary(ir.OpMul, b.resize(index, width), ir.ConstInt(width, uint64(step))))
		return b.GEP(t, base, b.resize(index, ir.I64))
	}}
}

// newRows returns one row or two, for a loop that is about to start.
func (b *body) newRows() []row {
	b.note(fRowLoop)
	rows := []row{b.newRow(b.integerType())}
	if b.percent(60) {
		rows = append(rows, b.newRow(rows[0].t))
	}
	return rows
}

// walk starts a loop's body with a fill, a copy or a recurrence, in which a trip may read what an earlier one wrote.
func (b *body) walk(l *loopShape, rows []row) {
	t := rows[0].t
	element := func(r row) *ir.Value {
		if lag := b.IntN(maxLag + 1); lag > 0 {
			return r.at(b.Binary(ir.OpAdd, l.counter, i32(lag)))
		}
		return r.at(l.counter)
	}
	x := b.literal(t)
	for i := range b.IntN(4) {
		if y := b.Load(t, element(rows[i%len(rows)]), t.Align()); i == 0 && b.percent(50) {
			x = y
		} else {
			x = b.Binary(pick(b.dice, ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpMul), x, y)
		}
	}
	b.Store(x, element(pick(b.dice, rows...)), t.Align())
	b.offer(whole(x))
}
