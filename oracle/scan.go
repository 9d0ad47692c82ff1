package oracle

import (
	"math"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// identityOf returns the value that an operation leaves every other alone with.
func identityOf(op string, width int) cell {
	switch op {
	case "mul":
		return cell{bits: 1}
	case "and", "umin":
		return cell{bits: mask(width)}
	case "min":
		return cell{bits: mask(width - 1)}
	case "max":
		return cell{bits: signBit(width)}
	case "fmul":
		return cell{bits: floatBits(1, width)}
	case "fmin":
		return cell{bits: floatBits(math.Inf(1), width)}
	case "fmax":
		return cell{bits: floatBits(math.Inf(-1), width)}
	case "add", "fadd", "or", "xor", "umax":
		return cell{}
	}
	panic(halt{&UnsupportedError{Construct: "the reduction " + op}})
}

// combine is a reduction or a scan.
func (g *meeting) combine() {
	t, cluster := g.in.v.Type, len(g.lanes)
	op, logical := strings.CutPrefix(strings.TrimPrefix(g.Name, "group_"), "logical_")
	if op = atomicOperation(op, t, g.Signed); isFloat(t) && op[0] != 'f' {
		op = "f" + op
	}
	width := widthOf(t)
	if logical {
		width = 1
	}
	if g.scan == clusteredReduce {
		cluster = g.clusterSize(1)
	}
	for k := range t.NumScalars() {
		var operands []cell         // of the lanes that take part
		before := make([]int, 1, 8) // how many of those lie below each lane
		for lane, thread := range g.lanes {
			if thread != nil && logical {
				operands = append(operands, g.truth(lane))
			} else if thread != nil {
				operands = append(operands, g.arg(lane, 0)[k])
			}
			before = append(before, len(operands))
		}
		running := partial{op: op, width: width, start: -1}
		g.each(func(lane int, result []cell) {
			start := lane - lane%cluster
			end := min(start+cluster, len(g.lanes))
			switch g.scan {
			case inclusiveScan:
				end = lane + 1
			case exclusiveScan:
				end = lane
			}
			if result[k] = running.over(g, operands, before[start], before[end]); logical {
				result[k] = g.m.truthAs(t, result[k])
			}
		})
	}
}

// A partial is the latest range that a scan combined, which the next one mostly extends.
type partial struct {
	op         string
	width      int
	start, end int
	total      cell
}

func (p *partial) over(g *meeting, operands []cell, start, end int) cell {
	m := g.m
	if start != p.start {
		p.start, p.end, p.total = start, start, identityOf(p.op, p.width)
	}
	switch {
	case end == p.end:
	case p.op == "fadd":
		m.charge((end - start) / cellsPerStep)
		p.total = m.sumInAnyOrder(g.in.flags, p.width, operands[start:end])
	case p.op == "fmul":
		m.charge((end - start) / cellsPerStep)
		p.total = m.productInAnyOrder(g.in.flags, p.width, operands[start:end])
	default:
		for _, x := range operands[p.end:end] {
			p.total = m.apply(update{op: p.op, x: x}, p.width, p.total)
		}
	}
	p.end = end
	return p.total
}

// ballotType is what holds a bit for each lane.
var ballotType = ir.Vector(4, ir.I32)

func (g *meeting) ballot() {
	if !g.in.v.Type.Equal(ballotType) {
		unsupported("a ballot of type %s", g.in.v.Type)
	}
	var words [4]cell
	g.each(func(lane int, _ []cell) {
		bit := g.m.intBinary(ir.OpShl, 0, 32, g.m.truthAs(ir.I32, g.truth(lane)), cell{bits: uint64(lane % 32)})
		words[lane/32] = g.m.intBinary(ir.OpOr, 0, 32, words[lane/32], bit)
	})
	g.each(func(_ int, result []cell) { copy(result, words[:]) })
}

// readBallot answers a question about a ballot. OpenCL C counts the bits of a full sub-group, and
// SPIR-V those of the work-items that there are, so the bits between them must be clear.
func (g *meeting) readBallot() {
	if !g.typeOf(0).Equal(ballotType) {
		unsupported("a ballot of type %s", g.typeOf(0))
	}
	if g.Name == "group_inverse_ballot" {
		g.shared(0, "the ballot")
	}
	width := widthOf(g.in.v.Type)
	g.each(func(lane int, result []cell) {
		words, start, end := g.arg(lane, 0), 0, g.m.subGroups.size
		result[0] = unknownCell(width, taintOrder)
		switch {
		case g.Name == "group_inverse_ballot":
			start, end = lane, lane+1
		case g.Name == "group_ballot_bit_extract":
			index := g.arg(lane, 1)[0]
			if index.unknown != 0 || index.bits >= uint64(len(g.lanes)) {
				return
			}
			start, end = int(index.bits), int(index.bits)+1
		case g.scan == inclusiveScan:
			end = lane + 1
		case g.scan == exclusiveScan:
			end = lane
		}
		var set []int
		for i := start; i < end; i++ {
			word := words[i/32]
			if word.unknown>>(i%32)&1 != 0 || word.bits>>(i%32)&1 != 0 && i >= len(g.lanes) {
				result[0].taint |= word.taint
				return
			} else if word.bits>>(i%32)&1 != 0 {
				set = append(set, i)
			}
		}
		switch {
		case !strings.Contains(g.Name, "find"):
			result[0] = cell{bits: uint64(len(set)) & mask(width)}
		case len(set) > 0 && g.Name == "group_ballot_find_lsb":
			result[0] = cell{bits: uint64(set[0]) & mask(width)}
		case len(set) > 0:
			result[0] = cell{bits: uint64(set[len(set)-1]) & mask(width)}
		}
	})
}
