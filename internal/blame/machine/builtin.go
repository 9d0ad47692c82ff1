package machine

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A builtin does the work of a call, and leaves its result in out.
type builtin func(it *item, call *ir.Value, out []byte)

// A signature is a builtin and the fewest arguments that it reads.
type signature struct {
	args int
	run  builtin
}

// builtins go by the names of their rows in the table of operations. What only IGC has goes by its
// bare name, behind own, and atomics, groups and conversions by their __spirv_ spellings.
// It is filled in init because its entries refer back to it.
var builtins = map[string]signature{}

const own = "IGC:"

func define(args int, run builtin, names ...string) {
	for _, name := range names {
		builtins[name] = signature{args, run}
	}
}

func defineOwn(args int, run builtin, names ...string) {
	for _, name := range names {
		define(args, run, own+name)
	}
}

func init() {
	defineWorkItems()
	defineMemory()
	defineIntegers()
	defineFloats()
	defineInexact()
	defineLibrary()
	defineDotProducts()
	defineAtomics()
	defineGroups()
	define(1, printf, "printf")
}

// plumbing matches the library functions whose bodies are all flags and hardware, and compute nothing.
var plumbing = regexp.MustCompile(`^_.*(get_|(?i:barrier|fence))`)

// A binding is what a function stands for. Its run is nil if that is no builtin.
type binding struct {
	signature
	signed bool // its integers are
}

// bindingOf takes a function with a body for no builtin: once IGC has linked in its library, the
// fault may be in that.
func (m *machine) bindingOf(f *ir.Func) binding {
	b, known := m.bindings[f]
	if !known {
		if b = lookUp(f.Name); len(f.Params) < b.args || !f.IsDeclaration() && !plumbing.MatchString(f.Name) {
			b = binding{}
		}
		m.bindings[f] = b
	}
	return b
}

// families are IGC's ways to name a builtin: a prefix, the name, and then types. A name that is not
// one of its own is a standard one, less the given start.
var families = []struct {
	prefix, standard string
	separator        byte
}{
	{"llvm.genx.GenISA.", "llvm.", '.'}, {"__builtin_IB_", "llvm.", '_'},
	{"__builtin_spirv_OpenCL_", "__spirv_ocl_", '_'}, {"__builtin_spirv_Op", "__spirv_", '_'},
	{"__builtin_spirv_", "__spirv_", '_'},
}

// rounding matches the end of a name, which must not be dropped as a type would be.
var rounding = regexp.MustCompile(`[._](rt[npz]|rm)$`)

func lookUp(symbol string) binding {
	for _, family := range families {
		name, more := strings.CutPrefix(symbol, family.prefix)
		for more {
			if s, ok := builtins[own+name]; ok {
				return binding{s, name[0] != 'u'}
			}
			standard := family.standard + name
			if family.standard != "llvm." {
				standard = ops.Mangle(standard, "i")
			}
			if b, known := lookUpStandard(standard); known {
				return b
			}
			end := strings.LastIndexByte(name, family.separator)
			name, more = name[:max(end, 0)], end > 0 && !rounding.MatchString(name)
		}
	}
	b, _ := lookUpStandard(symbol)
	return b
}

var vectorAccess = regexp.MustCompile(`^vload|^vstore`)

func lookUpStandard(symbol string) (b binding, known bool) {
	row := ops.Find(symbol)
	spelling, _, _ := strings.Cut(row.Spelling, "_R") // the type of its result follows
	if name := vectorAccess.FindString(spelling); name != "" && symbol != spelling {
		return binding{signature: builtins[name]}, true
	}
	if s, ok := builtins[spelling]; ok && (strings.HasPrefix(spelling, "__spirv_") || symbol == "printf" || row.Name == "" && strings.Contains(symbol, "__spirv_ocl_")) {
		return binding{s, row.Signed}, true
	}
	s, defined := builtins[row.Name]
	if !defined && row.Name != "" && !strings.Contains(symbol, "__spirv_") {
		s = respell(row)
	}
	return binding{s, row.Signed}, row.Name != ""
}

func constantly(x uint64) builtin {
	return func(_ *item, call *ir.Value, out []byte) { setLane(out, call.Type, 0, x) }
}

func defineWorkItems() {
	for _, query := range []string{"global_id", "local_id", "group_id", "local_size", "enqueued_local_size", "num_groups", "global_size", "global_offset"} {
		define(0, workItemFunction(query), "get_"+query, own+"get_"+query)
	}
	define(0, linearID("global_index", "global_size"), "get_global_linear_id")
	define(0, linearID("local_id", "local_size"), "get_local_linear_id")
	for argument, names := range map[string][]string{
		"r": {"getR0"}, "payloadHeader": {"getPayloadHeader"}, "globalOffset": {"getGlobalOffset"},
		"workDim": {"getWorkDim", "get_work_dim"}, "numWorkGroups": {"getNumWorkGroups"},
		"globalSize": {"getGlobalSize"}, "localSize": {"getLocalSize", "getEnqueuedLocalSize"},
		"localIdX": {"getLocalID.X", "get_local_id_x"}, "localIdY": {"getLocalID.Y", "get_local_id_y"},
		"localIdZ": {"getLocalID.Z", "get_local_id_z"}, "privateBase": {"getPrivateBase"},
		"implicitArgBuffer": {"GetImplicitBufferPtr"}, "printfBuffer": {"getPrintfBuffer", "get_printf_buffer"},
	} {
		defineOwn(0, implicitFunction(argument), names...)
	}
	define(0, implicitFunction("workDim"), "get_work_dim")
	const nearestWithDenormals = 0x4c0 // the modes in cr0, which emulated doubles follow
	define(0, constantly(nearestWithDenormals), own+"movcr")
	define(0, constantly(0), own+"hw.thread.id")
	define(0, func(it *item, _ *ir.Value, _ []byte) { it.thread.state = atBarrier }, "barrier", own+"thread_group_barrier", own+"threadgroupbarrier")
	define(1, func(it *item, call *ir.Value, _ []byte) {
		if it.lane(call.Args[0], 0) != subGroupScope {
			it.thread.state = atBarrier
		}
	}, "control_barrier")
	nothing := func(*item, *ir.Value, []byte) {}
	define(0, nothing, "lifetime.start", "lifetime.end", "invariant.start", "invariant.end", "fence", "sub_group_barrier", "prefetch")
	define(1, func(it *item, call *ir.Value, _ []byte) {
		if it.Strict && it.lane(call.Args[0], 0) == 0 {
			it.fail(&FaultError{Reason: "`" + call.String() + "` assumes what is false"})
		}
	}, "assume")
	defineOwn(0, nothing, "CatchAllDebugLine", "SetImplicitBufferPtr", "memfence", "typedmemfence", "memoryfence", "typedmemoryfence", "LSCFence",
		"sub_group_barrier", "wavebarrier", "eu_thread_pause", "eu.thread.pause", "system_memfence", "systemmemoryfence")
	define(1, func(it *item, call *ir.Value, _ []byte) { it.localIDs = it.lane(call.Args[0], 0) }, own+"SetLocalIdBufferPtr")
	define(0, func(it *item, call *ir.Value, out []byte) {
		setLane(out, call.Type, 0, cmp.Or(it.localIDs, dump.LocalIDAddress))
	}, own+"GetLocalIdBufferPtr")
}

func defineMemory() {
	define(3, func(it *item, call *ir.Value, _ []byte) {
		data := it.scratchBytes(call.Args[2])
		it.move(call, it.pointer(call.Args[1]), data, false)
		it.move(call, it.pointer(call.Args[0]), data, true)
	}, "memcpy", "memmove")
	define(3, func(it *item, call *ir.Value, _ []byte) {
		data := it.scratchBytes(call.Args[2])
		for i := range data {
			data[i] = byte(it.lane(call.Args[1], 0))
		}
		it.move(call, it.pointer(call.Args[0]), data, true)
	}, "memset")
	define(2, func(it *item, call *ir.Value, out []byte) {
		it.access(call, it.bindless(call), call.Type, out, false)
	}, own+"ldraw.indexed", own+"ldrawvector.indexed")
	define(3, func(it *item, call *ir.Value, _ []byte) {
		it.access(call, it.bindless(call), call.Args[2].Type, it.value(call.Args[2]), true)
	}, own+"storeraw.indexed", own+"storerawvector.indexed")
	define(4, func(it *item, call *ir.Value, out []byte) {
		if copy(out, it.value(call.Args[3])); it.lane(call.Args[2], 0) != 0 {
			it.access(call, it.pointer(call.Args[0]), call.Type, out, false)
		}
	}, own+"PredicatedLoad")
	define(4, func(it *item, call *ir.Value, _ []byte) {
		if it.lane(call.Args[3], 0) != 0 {
			it.access(call, it.pointer(call.Args[0]), call.Args[1].Type, it.value(call.Args[1]), true)
		}
	}, own+"PredicatedStore")
	define(1, func(it *item, call *ir.Value, out []byte) {
		setLane(out, call.Type, 0, stackAddress+uint64(len(it.frames))*stackSpacing+it.lane(call.Args[0], 0))
	}, own+"StackAlloca")
	define(1, func(it *item, call *ir.Value, out []byte) { copy(out, it.value(call.Args[0])) }, own+"ptr.to.pair", "expect", "expect.with.probability", "ssa.copy")
	define(2, func(it *item, call *ir.Value, out []byte) { copy(out, qword(it.pair(call, 0))) }, own+"pair.to.ptr")
	define(0, func(it *item, _ *ir.Value, out []byte) { it.fillNoise(out, 0) }, own+"vectorUniform") // an array not yet written
	define(1, repack, own+"bitcastfromstruct", own+"bitcasttostruct")
}

func (it *item) scratchBytes(length *ir.Value) []byte {
	n := it.lane(length, 0)
	if n > maxCopyBytes {
		it.unsupported("a copy of %d bytes", n)
		return nil
	}
	return make([]byte, n)
}

// bindless returns the place that a call's first two arguments name: a handle and an offset.
func (it *item) bindless(call *ir.Value) place {
	return it.inSurface(int(it.lane(call.Args[0], 0)>>handleShift)-1, it.lane(call.Args[1], 0))
}

// pair joins two arguments that are the halves of 64 bits.
func (it *item) pair(call *ir.Value, first int) uint64 {
	return it.lane(call.Args[first], 0) | it.lane(call.Args[first+1], 0)<<32
}

// repack moves the fields of a struct, in order and without padding, into a vector or out of one.
func repack(it *item, call *ir.Value, out []byte) {
	var packed []byte
	for _, leaf := range call.Args[0].Type.Leaves() {
		packed = append(packed, it.value(call.Args[0])[leaf.Offset:][:leaf.Type.StoreSize()]...)
	}
	for _, leaf := range call.Type.Leaves() {
		packed = packed[copy(out[leaf.Offset:][:leaf.Type.StoreSize()], packed):]
	}
}
