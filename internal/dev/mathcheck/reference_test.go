package mathcheck

import (
	"fmt"
	"math"
	"math/big"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// withoutReference are exact functions that MPFR lacks. The devices' test has them.
var withoutReference = strings.Fields("sign logb ilogb fract maxmag minmag nextafter step clamp")

// A reference is the path of the program in testdata.
type reference string

func buildReference(t *testing.T) reference {
	program := filepath.Join(t.TempDir(), "reference")
	if output, err := exec.Command(tooltest.Program(t, "cc"), "testdata/reference.c", "-o", program, "-lmpfr").CombinedOutput(); err != nil {
		t.Fatalf("cc: %v; `make setup` installs what the tests need\n%s", err, output)
	}
	return reference(program)
}

// values returns the true values of some scalars of a subject's result, with nil for a NaN.
func (r reference) values(t *testing.T, s subject, scalars []int) (values []*big.Float) {
	var input strings.Builder
	name := strings.TrimPrefix(strings.TrimPrefix(s.name, "half_"), "fast_")
	for _, i := range scalars {
		operands := s.operandsOf(i)
		fmt.Fprintln(&input, name, i%s.lanes, len(operands), strings.Trim(fmt.Sprintf("%x", operands), "[]"))
	}
	cmd := exec.Command(string(r))
	cmd.Stdin = strings.NewReader(input.String())
	output, err := cmd.CombinedOutput()
	for text := range strings.FieldsSeq(string(output)) {
		value, _, parseErr := big.ParseFloat(text, 0, 256, big.ToNearestEven)
		if parseErr != nil && text != "nan" {
			err = parseErr
		}
		values = append(values, value)
	}
	if err != nil || len(values) != len(scalars) {
		t.Fatalf("%s: %v\n%.300s", s, err, output)
	}
	return values
}

// ulpsFrom returns how far x is from a finite value. Infinity counts as the first power of two that
// overflows, or as the value if that is further out.
func ulpsFrom(value *big.Float, x float64, width int) float64 {
	_, overflow := math.Frexp(stepped(math.Inf(1), -1, width))
	_, exponent := math.Frexp(leastNormal(width))
	mantissa := new(big.Float)
	if own := value.MantExp(mantissa); value.Sign() != 0 {
		if mantissa.Abs(mantissa).Cmp(big.NewFloat(0.5)) == 0 {
			own-- // a power of two has the ulp of the numbers below it
		}
		exponent = max(exponent, own)
	}
	at := big.NewFloat(x)
	if math.IsInf(x, 0) {
		if value.MantExp(nil) > overflow && value.Signbit() == (x < 0) {
			return 0
		}
		at.SetMantExp(big.NewFloat(math.Copysign(1, x)), overflow)
	}
	// Rounding up keeps a float that is a hair past a bound from counting as on it.
	distance := new(big.Float).SetPrec(53).SetMode(big.AwayFromZero).Sub(at, value)
	ulps, _ := distance.SetMantExp(distance, 1-exponent).Float64()
	return math.Abs(ulps) / epsilon(width)
}

func rounded(value *big.Float, width int) float64 {
	x, accuracy := value.Float64()
	if width == 64 || math.IsInf(x, 0) {
		return x
	}
	// The float on the side of the true value decides a tie.
	below, above := stepped(nearest(x, width), -1, width), stepped(nearest(x, width), 1, width)
	best := nearest(x, width)
	for _, other := range []float64{below, above} {
		gain := math.Abs(best-x) - math.Abs(other-x)
		if gain > 0 && !math.IsInf(best, 0) || gain == 0 && accuracy != big.Exact && (accuracy == big.Below) == (other > x) {
			return other
		}
	}
	return best
}

// isPowerOfTwo reports whether a value is one to ten digits.
func isPowerOfTwo(value *big.Float) bool {
	mantissa := new(big.Float)
	value.MantExp(mantissa)
	fraction, _ := mantissa.Abs(mantissa).Float64()
	return fraction == 0.5 || fraction > 1-1e-10
}

// judge holds bounds to a true value. They must contain every float within the function's bound, and
// it reports whether it could also check that they contain none that is 2 ULP past that.
func (s subject) judge(bounds expect.Bounds, operands []float64, value *big.Float) (tight bool, err error) {
	if value == nil {
		if !bounds.NaN {
			err = fmt.Errorf("it is a NaN")
		}
		return false, err
	}
	best := rounded(value, s.width)
	if !bounds.Contains(best) {
		return false, fmt.Errorf("it is %g", best)
	}
	denormal := func(x float64) bool { return s.width < 64 && x != 0 && math.Abs(x) < leastNormal(s.width) }
	bound, prescribed := s.bound(), bounds.Lo == bounds.Hi && new(big.Float).Cmp(value) == 0 || value.IsInf()
	prescribed = prescribed || bounds.Lo == bounds.Hi && slices.ContainsFunc(operands, func(x float64) bool { return x == 0 || x == 1 || math.IsInf(x, 0) || math.IsNaN(x) })
	if bound == absolute || value.IsInf() {
		return false, nil
	}
	if bound > 0 && !prescribed {
		for _, outside := range []float64{stepped(bounds.Lo, -1, s.width), stepped(bounds.Hi, 1, s.width)} {
			if !bounds.Contains(outside) && ulpsFrom(value, outside, s.width) <= bound {
				return false, fmt.Errorf("%g is within %g ULP of %g", outside, bound, best)
			}
		}
	}
	// Flushing allows more, and so does mad's first rounding.
	if slices.ContainsFunc(operands, denormal) || s.width < 64 && bounds.Lo <= 0 && bounds.Hi >= 0 || s.name == "mad" || s.isGeometric() && s.width == 16 {
		return false, nil
	}
	if isPowerOfTwo(value) && s.name != "divide" && s.name != "sqrt" {
		bound *= 2 // the oracle cannot tell such a value from one just above it, which has twice the ulp
	}
	for _, end := range []float64{bounds.Lo, bounds.Hi} {
		if ulps := ulpsFrom(value, end, s.width); bounds.NaN || ulps >= bound+2 || bound == 0 && end != best {
			return false, fmt.Errorf("%g is %g ULP from %g", end, ulps, best)
		}
	}
	return true, nil
}

func TestBoundsHoldMPFRsValuesTightly(t *testing.T) {
	mpfr := buildReference(t)
	var results, bounded, tight int
	for _, width := range []int{16, 32, 64} {
		for _, s := range subjects(width, 100) {
			if s.bound() == noBound || slices.Contains(withoutReference, s.name) {
				continue
			}
			got := &s.expected(t, kernel.Build{}).Buffers[0]
			var scalars []int
			total := len(got.Data) * 8 / width
			for i := range total {
				if _, ok := boundsAt(got, i, width); ok {
					scalars = append(scalars, i)
				}
			}
			if len(scalars) < total/8 {
				t.Errorf("%s: only %d of %d results have bounds", s, len(scalars), total)
			}
			results, bounded = results+total, bounded+len(scalars)
			failures := 0
			for n, value := range mpfr.values(t, s, scalars) {
				bounds, _ := boundsAt(got, scalars[n], width)
				isTight, err := s.judge(bounds, s.operandsOf(scalars[n]), value)
				if isTight {
					tight++
				}
				if err != nil && failures < 3 {
					failures++
					t.Errorf("%s%v: the oracle says %s, but %v", s, s.operandsOf(scalars[n]), bounds.Format(width), err)
				}
			}
		}
	}
	t.Logf("%d results, of which %d have bounds, and %d were checked for tightness", results, bounded, tight)
	if tight < results/2 {
		t.Error("too few were checked for tightness")
	}
}
