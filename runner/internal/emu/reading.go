package emu

// A Reading is one view of what IGC's source leaves open about the hardware. Blame's vISA interpreter
// takes the usual one too, so a failure that another reading removes has only a guess for its witness.
type Reading uint8

// The readings. Each but the usual one differs from it in one point.
const (
	Usual Reading = iota
	narrowNegationWraps
	unsignedNegationWraps
	atomicsFlush
	atomicsTruncate
	mathFallsShort
	mathOvershoots
	readings
)

// OtherReadings returns all but the usual one.
func OtherReadings() (others []Reading) {
	for r := Usual + 1; r < readings; r++ {
		others = append(others, r)
	}
	return others
}

// Denies returns the guess that a reading does not share.
func (r Reading) Denies() string {
	const nearest = "an approximate math instruction gives the nearest number"
	return [readings]string{
		narrowNegationWraps:   "a negated byte or word keeps its extra bit when it is widened",
		unsignedNegationWraps: "a negated unsigned number is below zero",
		atomicsFlush:          "float atomics keep denormals",
		atomicsTruncate:       "float atomics round to nearest",
		mathFallsShort:        nearest,
		mathOvershoots:        nearest,
	}[r]
}

// wraps reports whether an integer source is cut back to its type after its modifier.
func (r Reading) wraps(o *operand) bool {
	return !o.inverts && (r == narrowNegationWraps && o.size < 4 || r == unsignedNegationWraps && !o.signed)
}

// atomic returns what an atomic leaves in memory.
func (r Reading) atomic(op *atomicOp, d dataType, old, a, b uint64) uint64 {
	switch {
	case r == atomicsFlush && op.float && op != atomicFSwap:
		return d.float.flush(op.update(d, d.float.flush(old), d.float.flush(a), b))
	case r == atomicsTruncate && op == atomicFAdd:
		return d.float.fma(d.float.value(a), 1, d.float.value(old), toZero)
	case r == atomicsTruncate && op == atomicFSubtract:
		return d.float.fma(d.float.value(a), -1, d.float.value(old), toZero)
	}
	return op.update(d, old, a, b)
}

// mathRounding returns how the result of an approximate instruction is rounded.
func (r Reading) mathRounding() rounding {
	switch r {
	case mathFallsShort:
		return toNegative
	case mathOvershoots:
		return toPositive
	}
	return toNearestEven
}
