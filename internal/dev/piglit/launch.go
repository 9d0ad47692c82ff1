package piglit

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// An Arg is one arg_in or arg_out line.
type Arg struct {
	Index    int
	IsBuffer bool
	Null     bool
	Scalar   *ir.Type
	Data     []byte
	Offsets  []int // of each number in Data, which leaves out the fourth lane of three

	Tolerance float64
	InULP     bool
}

var argSyntax = regexp.MustCompile(`^(\d{1,3})\s+(buffer\s+)?u?(char|short|int|long|half|float|double)(\d{0,2})(?:\s*\[(\d{1,6})\])?\s+(.*?)(?:\s+tolerance\s+(\S+)(\s+ulp)?)?$`)

var scalarTypes = map[string]*ir.Type{
	"char": ir.I8, "short": ir.I16, "int": ir.I32, "long": ir.I64, "half": ir.Half, "float": ir.Float, "double": ir.Double,
}

// ParseArg reads the text of an argument that is a number, a vector or a buffer of them.
func ParseArg(text string) (arg Arg, err error) {
	m := argSyntax.FindStringSubmatch(text)
	if m == nil {
		return arg, fmt.Errorf("an argument of another kind: %.30s", text)
	}
	count := func(text string) int { n, _ := strconv.Atoi(cmp.Or(text, "1")); return max(n, 1) }
	arg = Arg{IsBuffer: m[2] != "", Scalar: scalarTypes[m[3]], InULP: m[8] != ""}
	arg.Index, _ = strconv.Atoi(m[1])
	arg.Tolerance, _ = strconv.ParseFloat(m[7], 64)
	lanes, size := count(m[4]), arg.Scalar.Size()
	stride := size * (lanes + lanes%2*min(lanes-1, 1))
	arg.Data = make([]byte, stride*count(m[5]))
	for i := range lanes * count(m[5]) {
		arg.Offsets = append(arg.Offsets, i/lanes*stride+i%lanes*size)
	}
	values := strings.Fields(m[6])
	switch first := strings.ToLower(strings.Join(values[:min(len(values), 1)], "")); {
	case first == "null":
		arg.Null = true
		return arg, nil
	case first == "repeat" && len(values) > 1:
		values = values[1:]
	case len(values) < len(arg.Offsets):
		return arg, fmt.Errorf("%d numbers for %d places: %.30s", len(values), len(arg.Offsets), text)
	}
	for i, offset := range arg.Offsets {
		bits, err := parseNumber(arg.Scalar, values[i%len(values)])
		if err != nil {
			return arg, err
		}
		copy(arg.Data[offset:][:size], binary.LittleEndian.AppendUint64(nil, bits))
	}
	return arg, nil
}

func parseNumber(t *ir.Type, text string) (uint64, error) {
	text = strings.NewReplacer("true", "1", "false", "0", "-nan", "nan").Replace(strings.ToLower(text))
	if t.Kind == ir.KindInt {
		n, ok := new(big.Int).SetString(text, 0)
		if !ok {
			return 0, fmt.Errorf("%.30q is no integer", text)
		}
		return n.And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64(), nil
	}
	if strings.Contains(text, "x") && !strings.Contains(text, "p") {
		text += "p0" // which C does not need
	}
	x, err := strconv.ParseFloat(text, 64)
	switch t.Bits {
	case 16:
		return uint64(float16.Fromfloat32(float32(x)).Bits()), err
	case 32:
		return uint64(math.Float32bits(float32(x))), err
	}
	return math.Float64bits(x), err
}

// Launch returns the module's case for a test, and what it expects of each buffer, by the buffer's index.
func (t Test) Launch(module *kernel.Case) (*kernel.Case, map[int]Arg, error) {
	c := module.WithModule(module.Module)
	c.Launch = kernel.Launch{Kernel: t.Settings["kernel_name"], Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1}}
	if c.Func() == nil {
		return nil, nil, fmt.Errorf("there is no kernel %q", c.Kernel)
	}
	c.Dims, _ = strconv.Atoi(cmp.Or(t.Settings["dimensions"], "1"))
	for key, sizes := range map[string]*[3]int{"global_size": &c.Global, "local_size": &c.Local, "global_offset": &c.Offset} {
		for i, field := range strings.Fields(t.Settings[key]) {
			if i < min(c.Dims, len(sizes)) {
				sizes[i], _ = strconv.Atoi(field)
			}
		}
	}
	if t.Settings["local_size"] == "" && c.Global[0] <= 64 { // the runtime chooses
		c.Local[0] = c.Global[0]
	}
	c.Args = make([]kernel.Arg, len(c.Func().Params))
	given, expected := map[int]bool{}, map[int]Arg{}
	for i, text := range slices.Concat(t.In, t.Out) {
		arg, err := ParseArg(text)
		if err == nil && arg.Index >= len(c.Args) {
			err = fmt.Errorf("there is no parameter %d", arg.Index)
		}
		if err != nil {
			return nil, nil, err
		}
		if !given[arg.Index] {
			given[arg.Index], c.Args[arg.Index] = true, place(c, arg, i >= len(t.In))
		}
		if i >= len(t.In) && !arg.Null {
			expected[c.Args[arg.Index].Buffer] = arg
		}
	}
	return c, expected, c.Validate()
}

func place(c *kernel.Case, arg Arg, isOutput bool) kernel.Arg {
	switch {
	case !arg.IsBuffer:
		return kernel.Arg{Kind: kernel.ArgValue, Bytes: arg.Data}
	case c.Func().Params[arg.Index].Type.Space == ir.SpaceLocal:
		return kernel.Arg{Kind: kernel.ArgLocal, Size: len(arg.Data)}
	case arg.Null:
		return kernel.Arg{Kind: kernel.ArgNull}
	case isOutput:
		arg.Data = bytes.Repeat([]byte{0xa5}, len(arg.Data))
	}
	c.Buffers = append(c.Buffers, kernel.Buffer{Name: "arg" + strconv.Itoa(arg.Index), Data: arg.Data})
	return kernel.Arg{Kind: kernel.ArgBuffer, Buffer: len(c.Buffers) - 1}
}
