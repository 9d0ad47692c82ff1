package oracle

import (
	"fmt"
	"math"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// This file keeps intervals in cells. Such a cell has no known bits, so whatever does not look at its
// tag takes it for unspecified.

// maxIntervals bounds the intervals, and the packed bytes, of one run. Any later result is unspecified.
const maxIntervals = 1 << 21

// inexactFloats is what a run remembers of the floats that OpenCL does not fix.
type inexactFloats struct {
	intervals []heldInterval
	packed    [][]memByte      // see tagPacked
	leftOpen  map[*inst]string // why each instruction left a result unspecified, though its operands were not
	lastOpen  *inst
}

type heldInterval struct {
	lo, hi float64
	nan    bool
	width  uint8
	// regroups marks a rounded result under unsafe math. A compiler may
	// reassociate it with the arithmetic that uses it, and then no bound holds.
	regroups bool
}

// leaveOpen notes that the running instruction has no bounded result.
func (m *machine) leaveOpen(why string) taint {
	if m.leftOpen == nil {
		m.leftOpen = map[*inst]string{}
	}
	m.leftOpen[m.at], m.lastOpen = why, m.at
	return taintFloat
}

const undecided = "the error that OpenCL allows in its operands leaves it undecided"

// whyOpen returns the end of a message about an instruction that left a result unspecified.
func (m *machine) whyOpen(in *inst) string {
	if why, ok := m.leftOpen[in]; ok {
		return ": " + why
	}
	return ""
}

// lastLeftOpen names the likeliest cause of an unspecified float, for a run that traces none.
func (m *machine) lastLeftOpen() string {
	if m.lastOpen == nil {
		return ""
	}
	return fmt.Sprintf(" (the last was that of %s%s)", place(m.lastOpen.v), m.whyOpen(m.lastOpen))
}

// isBounded reports whether c is a float, or parts of floats, with bounds in place of known bits.
func (c cell) isBounded() bool { return c.tag == tagInterval || c.tag == tagNaN || c.tag == tagPacked }

// intervalOf returns the floats that c may be, unless it is unspecified.
func (m *machine) intervalOf(c cell, width int) (interval, bool) {
	switch {
	case c.unknown == 0:
		return point(floatValue(c.bits, width)), true
	case c.tag == tagNaN && c.ref == uint32(width):
		return point(math.NaN()), true
	case c.tag == tagInterval && int(m.intervals[c.ref].width) == width:
		held := &m.intervals[c.ref]
		return interval{held.lo, held.hi, held.nan}, true
	default:
		return anything, false
	}
}

// possibleClasses is classesOf for a cell that may hold an interval.
func (m *machine) possibleClasses(c cell, width int) floatClass {
	if c.tag != tagInterval {
		return classesOf(c, width)
	}
	r, _ := m.intervalOf(c, width)
	return r.classes(width)
}

// pack lets c, which was read from these bytes, put them back as they were. Compilers copy floats as
// integers of any size.
func (m *machine) pack(c *cell, bytes []memByte) {
	if _, whole := m.intervalOf(*c, 8*len(bytes)); whole || c.isPoison() || len(m.packed) == maxIntervals/4 {
		return
	}
	if slices.ContainsFunc(bytes, func(b memByte) bool { return tag(b.mark>>3) == tagInterval || tag(b.mark>>3) == tagNaN }) {
		c.tag, c.ref = tagPacked, uint32(len(m.packed))
		m.packed = append(m.packed, slices.Clone(bytes))
	}
}

// A calculation takes one lane of an instruction from cells to intervals and back.
type calculation struct {
	format
	m     *machine
	flags ir.Flags

	open     taint // why the result is unspecified, if it is
	regroups bool  // see heldInterval
	product  taint // taintProduct if an addition may take the result before it is rounded
}

func (m *machine) calculate(flags ir.Flags, width int) calculation {
	return calculation{format: format{width, m.mayFlush(width)}, m: m, flags: flags}
}

// relaxed reports whether the specification's bounds for unsafe math apply.
func (c *calculation) relaxed() bool { return c.m.floats.fastMath&ir.Reassoc != 0 }

// giveUp makes the result unspecified.
func (c *calculation) giveUp(why string) interval {
	if c.open == 0 {
		c.open = c.m.leaveOpen(why)
	}
	return anything
}

// moved returns an operand that is only copied.
func (c *calculation) moved(x cell) interval {
	r, ok := c.m.intervalOf(x, c.width)
	if !ok {
		c.open |= x.taint
	} else if x.tag == tagInterval && c.m.intervals[x.ref].regroups {
		c.regroups = true
	}
	if away := promisedAway(c.flags); away != 0 && r.classes(c.width)&away != 0 {
		c.open |= taintPoison | x.taint
	}
	if c.flags&ir.NoSignedZeros != 0 {
		return r.withBothZeros()
	}
	return r
}

// take returns an operand of arithmetic.
func (c *calculation) take(x cell) interval { return c.operand(c.moved(x)) }

// unrounded returns r, which is x, with whatever x was before a multiplication rounded it.
func (c *calculation) unrounded(x cell, r interval) interval {
	if x.taint&taintProduct == 0 {
		return r
	}
	// A known value may have been extended since, from any format that holds it.
	rounder := c.format
	for width := c.width / 2; x.unknown == 0 && x.tag != tagProduct && width >= 16; width /= 2 {
		if narrow, value := (format{width: width}), floatValue(x.bits, c.width); narrow.nearest(value) == value {
			rounder = narrow
		}
	}
	return r.hull(rounder.widened(interval{rounder.nearest(r.lo), rounder.nearest(r.hi), r.nan}))
}

// passed returns r, which is x, for an operation that may give x as its result.
func (c *calculation) passed(x cell, r interval) interval {
	if x.tag == tagInterval {
		c.product |= x.taint & taintProduct
		return r
	}
	return c.unrounded(x, r)
}

// obeyFastMath is for an operation that fast-math flags may make less accurate, once it has its operands.
func (c *calculation) obeyFastMath() {
	if c.flags&looseFlags != 0 && !c.relaxed() {
		c.giveUp("OpenCL sets no bound under its fast-math flags")
	}
}

// associates is obeyFastMath for an addition, a multiplication or a division.
func (c *calculation) associates() {
	c.obeyFastMath()
	if c.regroups {
		c.giveUp("unsafe math lets a compiler reassociate it with its operands, without a bound")
	}
	c.regroups = c.relaxed()
}

// result returns the cell for r.
func (c *calculation) result(r interval) cell {
	m := c.m
	if c.flags&ir.NoSignedZeros != 0 {
		r = r.withBothZeros()
	}
	if r.isUnbounded() {
		c.giveUp("OpenCL does not bound its result for these operands")
	}
	if away := promisedAway(c.flags); away != 0 && (c.open != 0 || r.classes(c.width)&away != 0) {
		c.giveUp("it may give a NaN or an infinity, which fast math rules out")
		c.open |= taintPoison
	}
	if c.regroups && !r.isFinite() {
		c.giveUp("unsafe math need not handle a NaN or an infinity")
	}
	switch {
	case c.open != 0:
		return unknownCell(c.width, c.open)
	case !r.hasNumbers():
		return nanCell(c.width)
	case r.isPoint() && !c.regroups:
		return cell{bits: floatBits(r.lo, c.width), taint: c.product}
	case len(m.intervals) == maxIntervals:
		return unknownCell(c.width, m.leaveOpen("the oracle has no room for more inexact results"))
	}
	m.intervals = append(m.intervals, heldInterval{r.lo, r.hi, r.nan, uint8(c.width), c.regroups})
	return cell{unknown: mask(c.width), taint: taintFloat | c.product, tag: tagInterval, ref: uint32(len(m.intervals) - 1)}
}

func nanCell(width int) cell {
	return cell{unknown: mask(width), taint: taintFloat, tag: tagNaN, ref: uint32(width)}
}

// isSettled reports whether exact arithmetic has said all that there is to say of a result.
func (c cell) isSettled() bool { return c.unknown == 0 || c.tag == tagNaN }
