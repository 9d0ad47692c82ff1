package machine

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
	"github.com/igcfuzz/igcfuzz/ir"
)

// groupFunction matches what is, or what IGC lowers to, an operation across the lanes of a thread.
var groupFunction = regexp.MustCompile(`sub_group|Subgroup|__spirv_Group|work_group_(?:reduce|scan|broadcast|any|all)`)

// UsesSubGroups reports whether the dumps of a module need Options.SubGroupSize.
func UsesSubGroups(m *ir.Module) bool {
	return slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return f.IsDeclaration() && groupFunction.MatchString(f.Name) })
}

// SPIR-V's scopes, and its group operations.
const (
	subGroupScope = 3

	reduce          = 0
	inclusiveScan   = 1
	exclusiveScan   = 2
	clusteredReduce = 3
)

// A member is one item's operand of a collective operation.
type member struct {
	index int // in its sub-group or work-group
	data  []byte
}

// lanesWith returns an operand of each active lane.
func (it *item) lanesWith(v *ir.Value) (members []member) {
	for _, peer := range it.thread.active {
		members = append(members, member{peer.laneID, peer.value(v)})
	}
	return members
}

// meet returns the operand of each item in the scope that a call's first argument names, and this
// item's index. For a work-group it first returns nothing, and has the call run again after a barrier.
func (it *item) meet(call, operand *ir.Value) (members []member, own int) {
	if it.lane(call.Args[0], 0) == subGroupScope {
		return it.lanesWith(operand), it.laneID
	}
	if it.meeting = !it.meeting; it.meeting {
		it.meetings[it.met] = append(it.meetings[it.met], member{it.linear, slices.Clone(it.value(operand))})
		it.top.next--
		it.thread.state = atBarrier
		return nil, 0
	}
	members = it.meetings[it.met]
	slices.SortFunc(members, func(a, b member) int { return a.index - b.index })
	it.met++
	return members, it.linear
}

// fold combines the members that are wanted.
func fold(call *ir.Value, out []byte, c combiner, members []member, wanted func(index int) bool) {
	t := call.Type
	for lane := range lanes(t) {
		result, started := c.identity(width(t)), t.Scalar().Kind != ir.KindFloat // adding a float to zero can change it
		for _, m := range members {
			if x := getLane(m.data, t, lane); wanted(m.index) && started {
				result = c.apply(result, x, width(t)) & mask(width(t))
			} else if wanted(m.index) {
				result, started = x, true
			}
		}
		setLane(out, t, lane, result)
	}
}

// span says which members an operation takes in. A cluster of 0 is the whole group.
func span(operation uint64, own, cluster int) func(int) bool {
	return func(index int) bool {
		return (cluster == 0 || index/cluster == own/cluster) &&
			(operation != inclusiveScan || index <= own) && (operation != exclusiveScan || index < own)
	}
}

// fromLane copies another lane's operand. One that is idle still has it in its register.
func (it *item) fromLane(v *ir.Value, lane int, out []byte) {
	if items := it.thread.items; uint(lane) < uint(len(items)) && items[lane].top.f == it.top.f {
		copy(out, items[lane].value(v))
	} else if v.IsConst() {
		copy(out, it.value(v))
	} else {
		it.fillNoise(out, uint64(it.steps)<<3)
	}
}

func (it *item) number(v *ir.Value) int { return int(int32(it.lane(v, 0))) }

// ballot returns the active lanes in which an operand is not zero.
func (it *item) ballot(v *ir.Value) (lanes uint64) {
	for _, peer := range it.thread.active {
		lanes |= bit(peer.lane(v, 0) != 0) << peer.laneID
	}
	return lanes
}

// query defines a builtin whose result is a number, or a mask in the first of four dwords.
func query(args int, answer func(it *item, call *ir.Value) uint64, names ...string) {
	define(args, func(it *item, call *ir.Value, out []byte) {
		clear(out)
		setLane(out, call.Type, 0, answer(it, call))
	}, names...)
}

func defineSubGroupQueries() {
	count := func(answer func(it *item) int, names ...string) {
		query(0, func(it *item, _ *ir.Value) uint64 { return uint64(answer(it)) }, names...)
	}
	const builtIn = "__spirv_BuiltIn"
	count(func(it *item) int { return it.laneID }, builtIn+"SubgroupLocalInvocationId", own+"simdLaneId", own+"get_simd_id", own+"simd_lane_id")
	count((*item).simd, builtIn+"SubgroupMaxSize", own+"simdSize", own+"get_simd_size")
	count(func(it *item) int { return len(it.thread.items) }, builtIn+"SubgroupSize")
	count(func(it *item) int { return it.thread.index }, builtIn+"SubgroupId", own+"get_local_thread_id")
	count(func(it *item) int { return (it.launch.GroupSize() + it.simd() - 1) / it.simd() }, builtIn+"NumSubgroups", builtIn+"NumEnqueuedSubgroups")
	for name, lanes := range map[string]func(own int) int{
		"Eq": func(own int) int { return own }, "Lt": func(own int) int { return own - 1 }, "Le": func(own int) int { return 2*own - 1 },
		"Ge": func(own int) int { return -own }, "Gt": func(own int) int { return -2 * own },
	} {
		name = builtIn + "Subgroup" + name + "Mask"
		count(func(it *item) int { return lanes(1<<it.laneID) & (1<<it.simd() - 1) }, name, name+"KHR")
	}
}

func defineShuffles() {
	shuffle := func(first int, source func(own, operand int) int, names ...string) {
		define(first+2, func(it *item, call *ir.Value, out []byte) {
			it.fromLane(call.Args[first], source(it.laneID, it.number(call.Args[first+1])), out)
		}, names...)
	}
	const khronos = "__spirv_GroupNonUniform"
	named, flipped := func(_, lane int) int { return lane }, func(own, by int) int { return own ^ by }
	shuffle(1, named, khronos+"Shuffle", khronos+"Broadcast")
	shuffle(1, flipped, khronos+"ShuffleXor")
	shuffle(1, func(own, by int) int { return own - by }, khronos+"ShuffleUp")
	shuffle(1, func(own, by int) int { return own + by }, khronos+"ShuffleDown")
	shuffle(0, named, "__spirv_SubgroupShuffleINTEL", own+"simd_shuffle", own+"simd_broadcast", own+"WaveShuffleIndex", own+"WaveBroadcast")
	shuffle(0, flipped, "__spirv_SubgroupShuffleXorINTEL", own+"simdShuffleXor")
	// Intel's forms shift two operands that lie end to end.
	joined := func(source func(it *item, by int) int, names ...string) {
		define(3, func(it *item, call *ir.Value, out []byte) {
			if lane := source(it, it.number(call.Args[2])); lane < it.simd() {
				it.fromLane(call.Args[0], lane, out)
			} else {
				it.fromLane(call.Args[1], lane-it.simd(), out)
			}
		}, names...)
	}
	joined(func(it *item, by int) int { return it.laneID + by }, "__spirv_SubgroupShuffleDownINTEL", own+"simd_shuffle_down", own+"simdShuffleDown")
	joined(func(it *item, by int) int { return it.simd() + it.laneID - by }, "__spirv_SubgroupShuffleUpINTEL")
	defineOwn(3, func(it *item, call *ir.Value, out []byte) {
		it.fromLane(call.Args[0], it.laneID&-it.number(call.Args[1])+it.number(call.Args[2]), out)
	}, "WaveClusteredBroadcast", "simd_clustered_broadcast")
	define(3, func(it *item, call *ir.Value, out []byte) {
		size := it.simd()
		if len(call.Args) > 3 {
			size = it.number(call.Args[3])
		}
		it.fromLane(call.Args[1], it.laneID&-size+(it.laneID+it.number(call.Args[2]))&(size-1), out)
	}, khronos+"RotateKHR")
	define(2, func(it *item, call *ir.Value, out []byte) { copy(out, it.thread.active[0].value(call.Args[1])) }, khronos+"BroadcastFirst")
	define(3, func(it *item, call *ir.Value, out []byte) {
		members, _ := it.meet(call, call.Args[1])
		index, ids := 0, call.Args[2:] // a vector, or one for each dimension
		for dim := max(lanes(ids[0].Type), len(ids)) - 1; dim >= 0; dim-- {
			index = index*it.launch.Local[dim] + int(it.lane(ids[min(dim, len(ids)-1)], dim))
		}
		it.fillNoise(out, 0)
		if i := slices.IndexFunc(members, func(m member) bool { return m.index == index }); i >= 0 {
			copy(out, members[i].data)
		}
	}, "__spirv_GroupBroadcast")
}

func defineVotes() {
	const khronos = "__spirv_GroupNonUniform"
	for name, op := range map[string]string{"All": "LogicalAnd", "Any": "LogicalOr"} {
		define(2, func(it *item, call *ir.Value, out []byte) {
			members, _ := it.meet(call, call.Args[1])
			fold(call, out, combiners[op], members, span(reduce, 0, 0))
		}, "__spirv_Group"+name, khronos+name)
	}
	query(2, func(it *item, call *ir.Value) uint64 {
		t := call.Args[1].Type
		return bit(!slices.ContainsFunc(it.lanesWith(call.Args[1]), func(m member) bool {
			for lane := range lanes(t) {
				x, y, float := getLane(m.data, t, lane), it.lane(call.Args[1], lane), t.Scalar().Kind == ir.KindFloat
				if !float && x != y || float && ieee.Value(x, width(t)) != ieee.Value(y, width(t)) {
					return true
				}
			}
			return false
		}))
	}, khronos+"AllEqual")
	query(1, func(it *item, _ *ir.Value) uint64 { return bit(it == it.thread.active[0]) }, khronos+"Elect")
	query(2, func(it *item, call *ir.Value) uint64 { return it.ballot(call.Args[1]) }, khronos+"Ballot")
	query(1, func(it *item, call *ir.Value) uint64 { return it.ballot(call.Args[0]) }, own+"WaveBallot")
	query(1, func(it *item, call *ir.Value) uint64 { return it.lane(call.Args[0], 0) >> it.laneID & 1 }, own+"WaveInverseBallot")
	ofBallot := func(args int, f func(it *item, call *ir.Value, lanes uint64) int, name string) {
		query(args, func(it *item, call *ir.Value) uint64 {
			ballot := call.Args[slices.IndexFunc(call.Args, func(v *ir.Value) bool { return v.Type.Kind == ir.KindVector })]
			return uint64(f(it, call, it.lane(ballot, 0)&mask(len(it.thread.items))))
		}, khronos+name)
	}
	ofBallot(2, func(it *item, _ *ir.Value, lanes uint64) int { return int(lanes >> it.laneID & 1) }, "InverseBallot")
	ofBallot(3, func(it *item, call *ir.Value, lanes uint64) int { return int(lanes >> it.lane(call.Args[2], 0) & 1) }, "BallotBitExtract")
	ofBallot(2, func(_ *item, _ *ir.Value, lanes uint64) int { return bits.TrailingZeros64(lanes) }, "BallotFindLSB")
	ofBallot(2, func(_ *item, _ *ir.Value, lanes uint64) int { return bits.Len64(lanes) - 1 }, "BallotFindMSB")
	ofBallot(3, func(it *item, call *ir.Value, lanes uint64) int {
		return bits.OnesCount64(lanes & mask([]int{reduce: 64, inclusiveScan: it.laneID + 1, exclusiveScan: it.laneID}[it.lane(call.Args[1], 0)]))
	}, "BallotBitCount")
}

// waveOps are the combiners as IGC's WaveOps numbers them.
var waveOps = strings.Fields("IAdd IMul UMin UMax SMin SMax Or Xor And FAdd FMul FMin FMax")

func defineFolds() {
	for _, name := range strings.Fields("IAdd IMul UMin UMax SMin SMax FAdd FMul FMin FMax BitwiseAnd BitwiseOr BitwiseXor LogicalAnd LogicalOr LogicalXor") {
		c := combiners[strings.TrimPrefix(name, "Bitwise")]
		define(3, func(it *item, call *ir.Value, out []byte) {
			members, own := it.meet(call, call.Args[2])
			operation, cluster := it.lane(call.Args[1], 0), 0
			if operation == clusteredReduce {
				cluster = it.number(call.Args[3])
			}
			fold(call, out, c, members, span(operation, own, cluster))
		}, "__spirv_Group"+name, "__spirv_Group"+name+"KHR", "__spirv_GroupNonUniform"+name)
		for form, operation := range map[string]uint64{"reduce": reduce, "scan": exclusiveScan} {
			defineOwn(1, func(it *item, call *ir.Value, out []byte) {
				cluster := 0
				if len(call.Args) > 1 {
					cluster = it.number(call.Args[1])
				}
				fold(call, out, c, it.lanesWith(call.Args[0]), span(operation, it.laneID, cluster))
			}, "sub_group_"+form+"_"+name, "sub_group_clustered_"+form+"_"+name)
		}
	}
	wave := func(args int, wanted func(it *item, call *ir.Value) func(lane int) bool, name string) {
		defineOwn(args, func(it *item, call *ir.Value, out []byte) {
			if code := it.lane(call.Args[1], 0); code < uint64(len(waveOps)) {
				fold(call, out, combiners[waveOps[code]], it.lanesWith(call.Args[0]), wanted(it, call))
			} else {
				it.unsupported("operation %d of %s", code, name)
			}
		}, name)
	}
	wave(2, func(*item, *ir.Value) func(int) bool { return span(reduce, 0, 0) }, "WaveAll")
	wave(3, func(it *item, call *ir.Value) func(int) bool { return span(reduce, it.laneID, it.number(call.Args[2])) }, "WaveClustered")
	wave(3, func(it *item, call *ir.Value) func(int) bool {
		return span(exclusiveScan, it.laneID, it.number(call.Args[2]))
	}, "WaveClusteredPrefix")
	wave(3, func(it *item, call *ir.Value) func(int) bool {
		return func(lane int) bool { return (lane-it.laneID)%it.number(call.Args[2]) == 0 }
	}, "WaveInterleave")
	wave(4, func(it *item, call *ir.Value) func(int) bool {
		before, enabled := span(exclusiveScan-it.lane(call.Args[2], 0), it.laneID, 0), it.ballot(call.Args[3])
		return func(lane int) bool { return before(lane) && enabled>>lane&1 != 0 }
	}, "WavePrefix")
}

// block moves a value whose elements lie a sub-group's width apart.
func (it *item) block(call *ir.Value, t *ir.Type, data []byte, store bool) {
	if call.Args[0].Type.Kind != ir.KindPointer {
		it.unsupported("a block access to an image")
		return
	}
	locate := func(call *ir.Value) place { return it.pointer(call.Args[0]) }
	if strings.Contains(call.Callee.Name, "Bindless") {
		locate = it.bindless
	}
	at, size := locate(call), width(t)/8
	for i := range lanes(t) {
		it.move(call, at.plus(uint64((i*it.simd()+it.laneID)*size)), data[i*size:][:size], store)
	}
}

// copiedType matches what an asynchronous copy's first pointer points to, in a mangled name and in an old IGC's.
var copiedType = regexp.MustCompile(`AS[13](?:Dv(\d+)_)?(Dh|[cahstijlmfd])|_p[13](?:v(\d+))?[if](\d+)_`)

var mangledSizes = map[string]int{"c": 1, "a": 1, "h": 1, "s": 2, "t": 2, "Dh": 2, "i": 4, "j": 4, "f": 4, "l": 8, "m": 8, "d": 8}

// copyTogether does this item's share of a copy. The stride applies to the side in global memory.
func copyTogether(it *item, call *ir.Value, _ []byte) {
	m := copiedType.FindStringSubmatch(call.Callee.Name)
	if m == nil || it.lane(call.Args[0], 0) == subGroupScope {
		it.unsupported("a call to %s", call.Callee.Name)
		return
	}
	count, _ := strconv.Atoi(m[1] + m[3]) // none for a scalar
	elementBits, _ := strconv.Atoi(m[4])
	data := make([]byte, (mangledSizes[m[2]]+elementBits/8)*max(count+count%2, 1))
	element := func(pointer *ir.Value, i uint64) place {
		if pointer.Type.Space != ir.SpaceLocal {
			i *= it.lane(call.Args[4], 0)
		}
		return it.pointer(pointer).plus(i * uint64(len(data)))
	}
	for i := uint64(it.linear); i < min(it.lane(call.Args[3], 0), maxCopyBytes); i += uint64(it.launch.GroupSize()) {
		it.move(call, element(call.Args[2], i), data, false)
		it.move(call, element(call.Args[1], i), data, true)
	}
}

func defineGroups() {
	defineSubGroupQueries()
	defineShuffles()
	defineVotes()
	defineFolds()
	define(1, func(it *item, call *ir.Value, out []byte) { it.block(call, call.Type, out, false) },
		"__spirv_SubgroupBlockReadINTEL", own+"simd_block_read", own+"simdBlockRead", own+"simdBlockReadBindless")
	define(2, func(it *item, call *ir.Value, _ []byte) {
		it.block(call, call.Args[1].Type, it.value(call.Args[1]), true)
	},
		"__spirv_SubgroupBlockWriteINTEL", own+"simd_block_write", own+"simdBlockWrite")
	defineOwn(3, func(it *item, call *ir.Value, _ []byte) {
		it.block(call, call.Args[2].Type, it.value(call.Args[2]), true)
	}, "simdBlockWriteBindless")
	define(6, copyTogether, "__spirv_GroupAsyncCopy")
	define(0, func(it *item, _ *ir.Value, _ []byte) { it.thread.state = atBarrier }, "__spirv_GroupWaitEvents")
	query(0, func(*item, *ir.Value) uint64 { return dump.LocalMark + localPool }, own+"AllocLocalMemPool")
}
