package machine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// OpenCL C's spellings of atomics and group functions, which reach IGC from a module that does not say
// that it came from OpenCL C. Each runs as its SPIR-V spelling does.

var (
	openCLAtomic = regexp.MustCompile(`^atom(?:ic)?_(?:fetch_)?([a-z]+|compare_exchange_(?:strong|weak))(?:_explicit)?$`)
	openCLFold   = regexp.MustCompile(`_group_(?:non_uniform_)?(clustered_reduce|reduce|scan_inclusive|scan_exclusive)_(\w+)$`)

	// operators gives SPIR-V's name for signed, unsigned and float operands, or one for all.
	operators = map[string]string{
		"add": "IAdd IAdd FAdd", "sub": "ISub ISub FSub", "mul": "IMul IMul FMul", "min": "SMin UMin FMin", "max": "SMax UMax FMax",
		"and": "And", "or": "Or", "xor": "Xor", "logical_and": "LogicalAnd", "logical_or": "LogicalOr", "logical_xor": "LogicalXor",
		"inc": "IIncrement", "dec": "IDecrement", "xchg": "Exchange", "exchange": "Exchange", "cmpxchg": "CompareExchange",
		"load": "Load", "store": "Store", "init": "Store",
	}
	groupOperations = map[string]uint64{
		"reduce": reduce, "scan_inclusive": inclusiveScan, "scan_exclusive": exclusiveScan, "clustered_reduce": clusteredReduce,
		"sub_group_ballot_bit_count": reduce, "sub_group_ballot_inclusive_scan": inclusiveScan, "sub_group_ballot_exclusive_scan": exclusiveScan,
	}
)

func operator(name string, t *ir.Type, isSigned bool) string {
	variants := slices.Repeat(strings.Fields(cmp.Or(operators[name], "-")), 3)
	if t.Scalar().Kind == ir.KindFloat {
		return variants[2]
	}
	return variants[bit(!isSigned)]
}

// respell returns how to run a built-in of OpenCL C that has no arithmetic under its own name, or nothing.
func respell(b ops.Builtin) signature {
	if m := openCLAtomic.FindStringSubmatch(b.Spelling); m != nil {
		return signature{1, func(it *item, call *ir.Value, out []byte) { it.openCLAtomic(call, out, m[1], b.Signed) }}
	}
	spelling, _, _ := strings.Cut(strings.TrimSuffix(b.SPIRV, "*"), " ")
	if !strings.Contains(b.Spelling, "_group") && !strings.HasPrefix(b.Spelling, "atomic_flag") || builtins["__spirv_"+spelling].run == nil {
		return signature{}
	}
	var before []*ir.Value
	if strings.HasPrefix(spelling, "Group") {
		before = append(before, ir.ConstInt(ir.I32, subGroupScope-bit(!strings.Contains(b.Spelling, "sub_group"))))
	}
	fold, kind := openCLFold.FindStringSubmatch(b.Spelling), b.Spelling
	if fold != nil {
		kind = fold[1]
	}
	if operation, ok := groupOperations[kind]; ok {
		before = append(before, ir.ConstInt(ir.I32, operation))
	}
	return signature{0, func(it *item, call *ir.Value, out []byte) {
		name, respelled := spelling, *call
		if fold != nil && !strings.Contains(name, "Bitwise") {
			name = "GroupNonUniform" + operator(fold[2], call.Type, b.Signed)
		}
		respelled.Args = slices.Concat(before, call.Args)
		if b.Spelling == "async_work_group_copy" {
			respelled.Args = slices.Insert(respelled.Args, len(respelled.Args)-1, ir.ConstInt(ir.I64, 1)) // the stride
		}
		if s := builtins["__spirv_"+name]; s.run != nil && len(respelled.Args) >= s.args {
			s.run(it, &respelled, out)
		} else {
			it.unsupported("a call to %s", call.Callee.Name)
		}
	}}
}

func (it *item) openCLAtomic(call *ir.Value, out []byte, name string, isSigned bool) {
	t := call.Type
	switch {
	case call.Args[0].Type.Kind != ir.KindPointer:
		it.unsupported("a call to %s", call.Callee.Name)
		return
	case strings.HasPrefix(name, "compare_exchange"):
		it.compareExchange(call, out)
		return
	case t.Kind == ir.KindVoid:
		t = call.Args[1].Type
	}
	it.atomic(call, out, operator(name, t, isSigned), it.pointer(call.Args[0]), t, call.Args[1:]...)
}

// compareExchange has the expected value in memory, where a failure leaves what it found.
func (it *item) compareExchange(call *ir.Value, out []byte) {
	t := ir.Int(width(call.Args[2].Type)) // it compares bits
	expected, found := make([]byte, t.Size()), make([]byte, t.Size())
	it.move(call, it.pointer(call.Args[1]), expected, false)
	it.atomic(call, found, "CompareExchange", it.pointer(call.Args[0]), t, ir.ConstInt(t, getLane(expected, t, 0)), call.Args[2])
	it.move(call, it.pointer(call.Args[1]), found, true)
	setLane(out, call.Type, 0, bit(slices.Equal(found, expected)))
}
