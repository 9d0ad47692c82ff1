package oracle

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// brokenAttribute is reported as a BrokenPromise, with how to do without the attribute.
const brokenAttribute Kind = "broken attribute"

// A promise is what attributes or metadata say about a value. Compilers rely on it.
type promise struct {
	noUndef, nonNull, noAlias bool
	align, dereferenceable    int
	forbids                   accessKind
	ranges                    [][]uint64 // each a list of half-open, wrapping intervals
	notClasses                floatClass
	byValue                   *ir.Type
}

// promiseOf adds attrs to p. It returns nil if nothing is promised.
func promiseOf(attrs ir.Attrs, p *promise) *promise {
	edit := func() *promise {
		if p == nil {
			p = new(promise)
		}
		return p
	}
	for _, attr := range attrs {
		switch attr.Name {
		case "noundef":
			edit().noUndef = true
		case "nonnull":
			edit().nonNull = true
		case "noalias":
			edit().noAlias = true
		case "align":
			edit().align = max(edit().align, attrNumber(attrs, attr.Name))
		case "dereferenceable":
			edit().dereferenceable = max(edit().dereferenceable, attrNumber(attrs, attr.Name))
		case "readonly", "writeonly", "readnone":
			edit().forbids |= forbiddenBy(ir.Attrs{attr})
		case "byval":
			if attr.Type != nil {
				edit().byValue = attr.Type
			}
		case "range":
			edit().ranges = append(edit().ranges, parseRange(attr.Value))
		case "nofpclass":
			edit().notClasses |= parseFloatClasses(attr.Value)
		}
	}
	return p
}

// promiseOfMetadata is promiseOf for the metadata on a load or a call.
func promiseOfMetadata(attachments []ir.Attachment, p *promise) *promise {
	for _, attachment := range attachments {
		numbers := numbersIn(attachment.Node)
		switch name := attachment.Name; {
		case name == "noundef" || name == "nonnull":
			p = promiseOf(ir.Attrs{{Name: name}}, p)
		case (name == "align" || name == "dereferenceable") && len(numbers) == 1:
			p = promiseOf(ir.Attrs{{Name: name, Value: strconv.FormatUint(numbers[0], 10)}}, p)
		case name == "range":
			p = cmp.Or(p, new(promise))
			p.ranges = append(p.ranges, numbers)
		}
	}
	return p
}

func attrNumber(attrs ir.Attrs, name string) int {
	attr, _ := attrs.Find(name)
	n, _ := strconv.Atoi(strings.TrimSpace(attr.Value))
	return max(n, 0)
}

// parseRange reads the "i32 0, 10" of a range attribute.
func parseRange(text string) []uint64 {
	var bounds []uint64
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if n, ok := new(big.Int).SetString(word, 10); ok {
			bounds = append(bounds, n.And(n, bigMask(64)).Uint64())
		}
	}
	return bounds
}

// forbiddenBy returns the kinds of access that attrs rule out altogether.
func forbiddenBy(attrs ir.Attrs) accessKind {
	var forbids accessKind
	for _, attr := range attrs {
		switch attr.Name {
		case "readnone":
			forbids |= reads | writes
		case "readonly":
			forbids |= writes
		case "writeonly":
			forbids |= reads
		case "memory":
			if !strings.Contains(attr.Value, "read") {
				forbids |= reads
			}
			if !strings.Contains(attr.Value, "write") {
				forbids |= writes
			}
		}
	}
	return forbids
}

// checkValue turns the scalars that break a promise into poison, and stops if none may be.
func (m *machine) checkValue(p *promise, value []cell, t *ir.Type) {
	for i := range value {
		c := &value[i]
		if !t.IsAggregate() && !m.keeps(p, *c, t.Scalar()) {
			if !c.isPoison() {
				m.broken = fmt.Sprintf("a value breaks its promise of %s at %s", m.brokenBy(p, *c, t.Scalar()), cmp.Or(m.running(), "the kernel's start"))
			}
			why := c.taint
			if c.isAddress() {
				why = 0
			}
			*c = poisonCell(widthOf(t), why)
		}
		if p.noUndef && c.taint&(taintUndef|taintPoison) != 0 {
			m.notKnown(*c, "a value marked noundef")
		}
	}
	if p.dereferenceable > 0 && t.Kind == ir.KindPointer {
		end := value[0]
		end.bits += uint64(p.dereferenceable)
		if !m.inBounds(value[0]) || !m.inBounds(end) {
			m.undefined(brokenAttribute, "a pointer is not dereferenceable for %d bytes", p.dereferenceable)
		}
	}
}

// brokenBy names the attribute that a scalar does not keep.
func (m *machine) brokenBy(p *promise, c cell, t *ir.Type) string {
	switch {
	case t.Kind == ir.KindFloat:
		return "nofpclass"
	case t.Kind != ir.KindPointer:
		return "range"
	case m.keeps(&promise{align: p.align}, c, t):
		return "nonnull"
	}
	if o := m.objectOf(c); o != nil {
		return fmt.Sprintf("`align %d` (it points to byte %d of %s, which is aligned to %d)", p.align, int64(c.bits-objectBase), o, o.align)
	}
	return fmt.Sprintf("`align %d`", p.align)
}

func (m *machine) keeps(p *promise, c cell, t *ir.Type) bool {
	switch t.Kind {
	case ir.KindPointer:
		o := m.objectOf(c)
		aligned := p.align <= 1 || c.isAddress() && c.bits%uint64(p.align) == 0 && (o == nil || o.align >= p.align)
		return aligned && (!p.nonNull || m.inBounds(c))
	case ir.KindFloat:
		return p.notClasses == 0 || m.possibleClasses(c, t.Bits)&p.notClasses == 0
	default:
		for _, bounds := range p.ranges {
			if t.Bits > 64 {
				unsupported("a range on %s", t)
			}
			if c.unknown != 0 || !inRanges(c.bits, bounds, t.Bits) {
				return false
			}
		}
		return true
	}
}

func inRanges(x uint64, bounds []uint64, width int) bool {
	for ; len(bounds) >= 2; bounds = bounds[2:] {
		if (x-bounds[0])&mask(width) < (bounds[1]-bounds[0])&mask(width) {
			return true
		}
	}
	return false
}

// An exclusiveUse watches the object behind a noalias parameter while its function runs. It keeps
// only the hull of each kind of access, so it may see a conflict between interleaved ones.
type exclusiveUse struct {
	object *object
	origin uint32
	hulls  [2][2]hull // by whether the access was through the parameter, then by whether it wrote
}

type hull struct{ start, end int }

func (h hull) overlaps(s span) bool { return h.start < s.end && s.start < h.end }

// restrict gives a pointer parameter an origin of its own, if its attributes limit its use.
func (m *machine) restrict(p *promise, value []cell) {
	if p.forbids == 0 && !p.noAlias || len(value) != 1 {
		return
	}
	t, o := m.thread, m.objectOf(value[0])
	if o == nil {
		return
	}
	id := m.newOrigin(origin{object: o, root: o.id, parent: value[0].ref, forbids: p.forbids})
	value[0].ref, t.owned = id, append(t.owned, id)
	if p.noAlias {
		t.exclusive = append(t.exclusive, exclusiveUse{object: o, origin: id})
	}
}

func (m *machine) checkExclusive(use *exclusiveUse, s span, p cell, kind accessKind) {
	through := 0
	for id := p.ref; id != 0; id = m.origins[id].parent {
		if id == use.origin {
			through = 1
		}
	}
	if others := use.hulls[1-through]; others[1].overlaps(s) || kind == writes && others[0].overlaps(s) {
		m.undefined(brokenAttribute, "%s is written, and reached both through a noalias parameter and otherwise", s.object)
	}
	own := &use.hulls[through][kind-reads]
	if own.end == 0 {
		own.start = s.start
	}
	own.start, own.end = min(own.start, s.start), max(own.end, s.end)
}
