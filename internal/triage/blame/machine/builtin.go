package machine

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/triage/blame/dump"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A builtin does the work of a call, and leaves its result in out.
type builtin func(it *item, call *ir.Value, out []byte)

// A signature is a builtin and the fewest arguments that it reads.
type signature struct {
	args int
	run  builtin
}

// builtins go by their bare names, with "cl:" before those of OpenCL C. It is filled in init
// because its entries refer back to it.
var builtins = map[string]signature{}

func define(args int, run builtin, names ...string) {
	for _, name := range names {
		builtins[name] = signature{args, run}
	}
}

func init() {
	defineWorkItems()
	defineMemory()
	defineIntegers()
	defineFloats()
}

var mangled = regexp.MustCompile(`^_Z(\d+)(.*)$`)

// demangle splits an OpenCL C function's symbol into its name and the letters for its parameters.
func demangle(symbol string) (name, params string, ok bool) {
	if m := mangled.FindStringSubmatch(symbol); m != nil {
		if n, err := strconv.Atoi(m[1]); err == nil && n <= len(m[2]) {
			return m[2][:n], m[2][n:], true
		}
	}
	return "", "", false
}

// plumbing matches the library functions whose bodies are all flags and hardware, and compute nothing.
var plumbing = regexp.MustCompile(`get_|(?i:barrier|fence)`)

// builtinFor returns nil for a function that is no builtin. Once IGC has linked in its library,
// the body is what runs: the fault may be in it.
func (m *machine) builtinFor(f *ir.Func) builtin {
	run, known := m.builtins[f]
	if !known {
		if s := lookUp(f.Name); len(f.Params) >= s.args && (f.IsDeclaration() || plumbing.MatchString(f.Name)) {
			run = s.run
		}
		m.builtins[f] = run
	}
	return run
}

// families are the ways to name a builtin without mangling: a prefix, the name, and then types.
var families = []struct {
	prefix, key string
	separator   byte
}{
	{"llvm.genx.GenISA.", "", '.'}, {"llvm.", "", '.'}, {"__builtin_IB_", "", '_'},
	{"__builtin_spirv_OpenCL_", "cl:", '_'}, {"__builtin_spirv_Op", "cl:__spirv_", '_'},
}

func lookUp(symbol string) signature {
	if name, params, ok := demangle(symbol); ok {
		name = strings.TrimPrefix(name, "__spirv_ocl_")
		if s, ok := builtins["cl:"+name]; ok || params == "" {
			return s
		}
		// The last letter tells a signed integer from an unsigned one, unless it repeats a vector type.
		letters := strings.TrimRight(params, "S_0123456789")
		if letters != "" && strings.ContainsAny(letters[len(letters)-1:], "htjm") {
			return builtins["cl:u_"+name]
		}
		return builtins["cl:s_"+name]
	}
	for _, family := range families {
		name, ok := strings.CutPrefix(symbol, family.prefix)
		for ok {
			if s, ok := builtins[family.key+name]; ok {
				return s
			}
			end := strings.LastIndexByte(name, family.separator)
			name, ok = name[:max(end, 0)], end > 0
		}
	}
	return signature{}
}

func constantly(x uint64) builtin {
	return func(_ *item, call *ir.Value, out []byte) { setLane(out, call.Type, 0, x) }
}

func defineWorkItems() {
	for _, query := range []string{"global_id", "local_id", "group_id", "local_size", "enqueued_local_size", "num_groups", "global_size", "global_offset"} {
		define(1, workItemFunction(query), "get_"+query, "cl:get_"+query)
	}
	define(0, linearID("global_id", "global_size"), "cl:get_global_linear_id")
	define(0, linearID("local_id", "local_size"), "cl:get_local_linear_id")
	for implicit, names := range map[string][]string{
		"r": {"getR0"}, "payloadHeader": {"getPayloadHeader"}, "globalOffset": {"getGlobalOffset"},
		"workDim": {"getWorkDim", "get_work_dim", "cl:get_work_dim"}, "numWorkGroups": {"getNumWorkGroups"},
		"globalSize": {"getGlobalSize"}, "localSize": {"getLocalSize", "getEnqueuedLocalSize"},
		"localIdX": {"getLocalID.X", "get_local_id_x"}, "localIdY": {"getLocalID.Y", "get_local_id_y"},
		"localIdZ": {"getLocalID.Z", "get_local_id_z"}, "privateBase": {"getPrivateBase"},
		"implicitArgBuffer": {"GetImplicitBufferPtr"},
	} {
		define(0, implicitFunction(implicit), names...)
	}
	define(0, constantly(0), "simdLaneId", "hw.thread.id")
	define(0, constantly(simdSize), "simdSize")
	define(0, func(it *item, _ *ir.Value, _ []byte) { it.waiting = true },
		"cl:barrier", "cl:__spirv_ControlBarrier", "cl:work_group_barrier", "thread_group_barrier", "threadgroupbarrier")
	define(0, func(*item, *ir.Value, []byte) {},
		"lifetime", "assume", "experimental.noalias", "invariant", "CatchAllDebugLine", "SetImplicitBufferPtr",
		"memfence", "typedmemfence", "memoryfence", "typedmemoryfence", "LSCFence", "cl:mem_fence", "cl:__spirv_MemoryBarrier", "cl:atomic_work_item_fence")
	define(1, func(it *item, call *ir.Value, _ []byte) { it.localIDs = it.lane(call.Args[0], 0) }, "SetLocalIdBufferPtr")
	define(0, func(it *item, call *ir.Value, out []byte) {
		setLane(out, call.Type, 0, cmp.Or(it.localIDs, dump.LocalIDAddress))
	}, "GetLocalIdBufferPtr")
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
	}, "ldraw.indexed", "ldrawvector.indexed")
	define(3, func(it *item, call *ir.Value, _ []byte) {
		it.access(call, it.bindless(call), call.Args[2].Type, it.value(call.Args[2]), true)
	}, "storeraw.indexed", "storerawvector.indexed")
	define(4, func(it *item, call *ir.Value, out []byte) {
		if copy(out, it.value(call.Args[3])); it.lane(call.Args[2], 0) != 0 {
			it.access(call, it.pointer(call.Args[0]), call.Type, out, false)
		}
	}, "PredicatedLoad")
	define(4, func(it *item, call *ir.Value, _ []byte) {
		if it.lane(call.Args[3], 0) != 0 {
			it.access(call, it.pointer(call.Args[0]), call.Args[1].Type, it.value(call.Args[1]), true)
		}
	}, "PredicatedStore")
	define(1, func(it *item, call *ir.Value, out []byte) {
		setLane(out, call.Type, 0, stackAddress+uint64(len(it.frames))*stackSpacing+it.lane(call.Args[0], 0))
	}, "StackAlloca")
	define(1, func(it *item, call *ir.Value, out []byte) { copy(out, it.value(call.Args[0])) }, "ptr.to.pair", "expect", "ssa.copy")
	define(2, func(it *item, call *ir.Value, out []byte) { copy(out, qword(it.pair(call, 0))) }, "pair.to.ptr")
	define(0, func(it *item, _ *ir.Value, out []byte) { it.fillNoise(out, 0) }, "vectorUniform") // an array not yet written
	define(1, repack, "bitcastfromstruct", "bitcasttostruct")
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
