package printbuf

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A conversion is one % of a format. The driver hands each to the C library, and this is glibc's text.
type conversion struct {
	text, flags      string
	width, precision int // the precision is -1 if none is given
	bits             int // of an integer
	verb             byte
}

var (
	conversionParts = regexp.MustCompile(`^%([-+ #0]*)(\d{0,4})(\.\d{0,4})?(?:v(?:2|3|4|8|16))?(hh|hl|h|ll|l|z|t)?([diouxXaAeEfFgGscp])$`)
	lengths         = map[string]int{"hh": 8, "h": 16, "": 32, "hl": 32, "l": 64, "ll": 64, "z": 64, "t": 64}
)

func parseConversion(text string) (conversion, error) {
	m := conversionParts.FindStringSubmatch(text)
	if m == nil {
		return conversion{}, fmt.Errorf("printf's conversion %q", text)
	}
	c := conversion{text: text, flags: m[1], precision: -1, bits: lengths[m[4]], verb: m[5][0]}
	c.width, _ = strconv.Atoi(m[2]) // no digits are zero
	if m[3] != "" {
		c.precision, _ = strconv.Atoi(m[3][1:])
	}
	if c.verb == 'p' {
		c.bits = 64
	}
	return c, nil
}

func (c conversion) has(flag string) bool { return strings.Contains(c.flags, flag) }

// takes reports whether C defines the conversion of such an argument.
func (c conversion) takes(size int, float bool) bool {
	return c.verb != 's' && float == strings.ContainsRune("aefg", rune(c.verb|0x20)) && (float || c.bits <= max(8*size, 32))
}

func (c conversion) cut(s string) string {
	if c.precision >= 0 {
		return s[:min(c.precision, len(s))]
	}
	return s
}

// pad fills the width. Zeros, where they are allowed, go between the prefix and the digits.
func (c conversion) pad(prefix, body string, zeros bool) string {
	if c.verb < 'a' {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	switch room := max(c.width-len(prefix)-len(body), 0); {
	case c.has("-"):
		return prefix + body + strings.Repeat(" ", room)
	case c.has("0") && zeros:
		return prefix + strings.Repeat("0", room) + body
	default:
		return strings.Repeat(" ", room) + prefix + body
	}
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has("+"):
		return "+"
	case c.has(" "):
		return " "
	}
	return ""
}

var bases = map[byte]int{'d': 10, 'i': 10, 'u': 10, 'o': 8, 'x': 16, 'X': 16, 'p': 16}

func (c conversion) integer(n int64) string {
	spare := 64 - c.bits
	prefix, magnitude := "", uint64(n)<<spare>>spare
	switch {
	case c.verb == 'c':
		return c.pad("", string([]byte{byte(n)}), false)
	case c.verb == 'p' && n == 0:
		return c.pad("", "(nil)", false)
	case c.verb == 'd' || c.verb == 'i':
		n = n << spare >> spare
		prefix, magnitude = c.sign(n < 0), uint64(max(n, -n))
	case c.verb == 'p' || bases[c.verb] == 16 && c.has("#") && magnitude != 0:
		prefix = "0x"
	}
	digits := strconv.FormatUint(magnitude, bases[c.verb])
	if magnitude == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(c.precision-len(digits), 0)) + digits
	if c.verb == 'o' && c.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return c.pad(prefix, digits, c.precision < 0)
}

func (c conversion) float(x float64, negative bool) string {
	prefix, x := c.sign(negative), math.Abs(x)
	switch {
	case math.IsNaN(x):
		return c.pad(prefix, "nan", false)
	case math.IsInf(x, 0):
		return c.pad(prefix, "inf", false)
	}
	var digits, exponent string
	if c.verb|0x20 == 'a' {
		prefix += "0x"
		digits, exponent = c.hexadecimal(x)
	} else {
		digits, exponent = c.decimal(x)
	}
	if c.has("#") && !strings.Contains(digits, ".") {
		digits += "."
	}
	return c.pad(prefix, digits+exponent, true)
}

func trimFraction(digits string) string {
	if !strings.Contains(digits, ".") {
		return digits
	}
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}

func (c conversion) decimal(x float64) (digits, exponent string) {
	style, precision := c.verb|0x20, c.precision
	if precision < 0 {
		precision = 6
	}
	general := style == 'g'
	if general {
		style, precision = 'e', max(precision, 1)-1
		_, text, _ := strings.Cut(strconv.FormatFloat(x, 'e', precision, 64), "e")
		if power, _ := strconv.Atoi(text); -4 <= power && power <= precision {
			style, precision = 'f', precision-power
		}
	}
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(x, style, precision, 64), "e")
	if scientific {
		exponent = "e" + exponent
	}
	if general && !c.has("#") {
		digits = trimFraction(digits)
	}
	return digits, exponent
}

// hexadecimal differs from Go's: a denormal starts with 0, and rounding up may give a leading 2.
func (c conversion) hexadecimal(x float64) (digits, exponent string) {
	const places, bias = 13, 1023
	mantissa, power := math.Float64bits(x)&(1<<52-1), int(math.Float64bits(x)>>52)-bias
	switch {
	case x == 0:
		power = 0
	case power == -bias:
		power++
	default:
		mantissa |= 1 << 52
	}
	if c.precision >= 0 && c.precision < places {
		dropped := 4 * (places - c.precision)
		mantissa += 1<<(dropped-1) - 1 + mantissa>>dropped&1
	}
	all := fmt.Sprintf("%014x", mantissa) + strings.Repeat("0", max(c.precision-places, 0))
	if digits = all[:1] + "." + all[1:]; c.precision < 0 {
		digits = trimFraction(digits)
	} else {
		digits = strings.TrimSuffix(digits[:2+c.precision], ".")
	}
	return digits, fmt.Sprintf("p%+d", power)
}
