package oracle

import (
	"math"
	"math/big"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/oracle/internal/realmath"
)

// A geometry is a geometric function at one type.
type geometry struct {
	format
	tolerance
	fast bool // it may square its operands as they are
}

// geometricFuncs give one lane of the result for finite vectors.
var geometricFuncs = map[string]func(g geometry, p, q []interval, lane int) interval{
	"dot": geometry.dot, "cross": geometry.cross, "length": geometry.length, "distance": geometry.distance, "normalize": geometry.normalize,
}

func geometricBuiltin(call *ir.Value, row *ops.Row) builtin {
	name, fast := strings.CutPrefix(row.Name, "fast_")
	compute, lanes := geometricFuncs[name], call.Args[0].Type.NumScalars()
	if compute == nil {
		return nil
	}
	if name == "cross" && lanes != 3 && lanes != 4 || call.Args[len(call.Args)-1].Type.NumScalars() != lanes {
		return unboundedBuiltin(row.Name + " of these types")
	}
	if name == "cross" {
		lanes = 3
	}
	return func(m *machine, in *inst, result []cell) {
		c := m.calculate(in.flags, in.width)
		var vectors [2][]interval
		finite := true
		for i := range in.operands {
			for _, x := range m.arg(in, i)[:lanes] {
				r := c.take(x)
				vectors[i], finite = append(vectors[i], r), finite && r.isFinite()
			}
		}
		c.associates()
		c.product = taintProduct
		if in.width == 64 {
			m.charge(preciseSteps)
		}
		// Unsafe math need not take care over overflow either.
		g := geometry{c.format, tolerance{ulps: row.Bound(in.width, lanes)}, fast || c.relaxed()}
		for lane := range result {
			if c := c; finite {
				result[lane] = c.result(compute(g, vectors[0], vectors[1], lane))
			} else {
				result[lane] = c.result(anything)
			}
		}
	}
}

func greatestMagnitude(vectors ...[]interval) (size float64) {
	for _, v := range vectors {
		for _, r := range v {
			size = max(size, r.magnitude().hi)
		}
	}
	return size
}

// sumOfProducts allows an error of some epsilons for the square of the greatest operand. The
// specification takes a float's epsilon for doubles too.
func (g geometry) sumOfProducts(p, q []interval, size float64) interval {
	terms := float64(len(p))
	if 2*terms*size*size > g.greatest() {
		return anything
	}
	exact, sum := format{width: 64}, point(0)
	for i := range p {
		sum = exact.fma(p[i], q[i], sum)
	}
	reach := g.ulps * max(g.epsilon(), 0x1p-23) * size * size * (1 + 0x1p-20)
	reach += 2 * terms * leastNormal(g.width) // each product and each sum may underflow
	return g.flushed(interval{lo: g.round(sum.lo-reach, towardPositive), hi: g.round(sum.hi+reach, towardNegative)})
}

func (g geometry) dot(p, q []interval, _ int) interval {
	return g.sumOfProducts(p, q, greatestMagnitude(p, q))
}

func (g geometry) cross(p, q []interval, lane int) interval {
	if lane == 3 {
		return bothZeros
	}
	i, j := (lane+1)%3, (lane+2)%3
	return g.sumOfProducts([]interval{p[i], p[j].negated()}, []interval{q[j], q[i]}, greatestMagnitude(p, q))
}

// extents returns the least and the greatest magnitude of each lane.
func (g *geometry) extents(p []interval) (near, far []float64) {
	for _, r := range p {
		near, far = append(near, r.magnitude().lo), append(far, r.magnitude().hi)
		g.spread = g.spread || !r.isPoint()
	}
	return near, far
}

// squaresFit reports whether the sum of the squares can neither overflow nor lose much to underflow.
func (g geometry) squaresFit(near, far []float64) bool {
	least, greatest := quickNorm(near), quickNorm(far)
	return greatest == 0 || least*least >= leastNormal(g.width)/g.epsilon() && 2*greatest*greatest <= g.greatest()
}

func quickNorm(xs []float64) float64 {
	sum := 0.0
	for _, x := range xs {
		sum += x * x
	}
	return math.Sqrt(sum)
}

func (g geometry) length(p, _ []interval, _ int) interval {
	near, far := g.extents(p)
	if g.fast && !g.squaresFit(near, far) {
		return anything
	}
	if g.width == 64 {
		return g.aroundPrecise(realmath.Norm(near), g.tolerance).hull(g.aroundPrecise(realmath.Norm(far), g.tolerance))
	}
	return g.around(quickNorm(near), realmath.QuickError, g.tolerance).hull(g.around(quickNorm(far), realmath.QuickError, g.tolerance))
}

func (g geometry) distance(p, q []interval, _ int) interval {
	differences := make([]interval, len(p))
	for i := range p {
		if differences[i] = g.operand(format{width: 64}.sub(p[i], q[i])); !differences[i].isFinite() {
			return anything
		}
	}
	if g.width == 64 { // a double may not hold the differences
		from, to, points := make([]float64, len(p)), make([]float64, len(p)), !g.flushes && !g.fast
		for i := range p {
			from[i], to[i], points = p[i].lo, q[i].lo, points && p[i].isPoint() && q[i].isPoint()
		}
		if points {
			return g.aroundPrecise(realmath.Distance(from, to), g.tolerance)
		}
		g.ulps, g.spread = g.ulps+1, true
	}
	return g.length(differences, nil, 0)
}

func (g geometry) normalize(p, _ []interval, lane int) interval {
	near, far := g.extents(p)
	switch {
	case greatestMagnitude(p) == 0:
		return p[lane].withBothZeros()
	case realmath.Norm(near).Sign() == 0, g.fast && !g.squaresFit(near, far):
		return anything
	}
	// The result grows with its own lane, and shrinks toward zero as the others grow.
	r := nothing
	for _, x := range [...]float64{p[lane].lo, p[lane].hi} {
		for _, v := range [...][]float64{near, far} {
			if v[lane] = x; g.width < 64 {
				r = r.hull(g.around(x/quickNorm(v), realmath.QuickError, g.tolerance))
			} else {
				r = r.hull(g.aroundPrecise(new(big.Float).Quo(big.NewFloat(x), realmath.Norm(v)), g.tolerance))
			}
		}
	}
	return r
}
