package ops

// In parallel, the SPIR-V spelling of an atomic has a scope and memory semantics after its pointer,
// and that of a group's operation has a scope first, unless it is Intel's.
var parallel = []Row{
	// Atomics. llvm-spirv reads those on floats back under OpenCL 1's names for integers.
	{Name: "atomic_add", OpenCL: "% atom_add atomic_fetch_add atomic_fetch_add_explicit", SPIRV: "AtomicIAdd AtomicFAddEXT", Types: updateTypes, Effect: Writes},
	{Name: "atomic_sub", OpenCL: "% atom_sub atomic_fetch_sub atomic_fetch_sub_explicit", SPIRV: "AtomicISub", Types: updateTypes, Effect: Writes},
	{Name: "atomic_min", OpenCL: "% atom_min atomic_fetch_min atomic_fetch_min_explicit", SPIRV: "AtomicSMin AtomicUMin AtomicFMinEXT", Types: updateTypes, Effect: Writes},
	{Name: "atomic_max", OpenCL: "% atom_max atomic_fetch_max atomic_fetch_max_explicit", SPIRV: "AtomicSMax AtomicUMax AtomicFMaxEXT", Types: updateTypes, Effect: Writes},
	{Name: "atomic_and", OpenCL: "% atom_and atomic_fetch_and atomic_fetch_and_explicit", SPIRV: "AtomicAnd", Types: bitwiseTypes, Effect: Writes},
	{Name: "atomic_or", OpenCL: "% atom_or atomic_fetch_or atomic_fetch_or_explicit", SPIRV: "AtomicOr", Types: bitwiseTypes, Effect: Writes},
	{Name: "atomic_xor", OpenCL: "% atom_xor atomic_fetch_xor atomic_fetch_xor_explicit", SPIRV: "AtomicXor", Types: bitwiseTypes, Effect: Writes},
	{Name: "atomic_xchg", OpenCL: "% atom_xchg atomic_exchange atomic_exchange_explicit", SPIRV: "AtomicExchange", Types: updateTypes, Effect: Writes},
	{Name: "atomic_inc", OpenCL: "% atom_inc", SPIRV: "AtomicIIncrement", Types: "Ip Ipii", Effect: Writes},
	{Name: "atomic_dec", OpenCL: "% atom_dec", SPIRV: "AtomicIDecrement", Types: "Ip Ipii", Effect: Writes},
	{Name: "atomic_cmpxchg", OpenCL: "% atom_cmpxchg", SPIRV: "AtomicCompareExchange AtomicCompareExchangeWeak", Types: "TpTT TpiiiTT", Effect: Writes},
	{Name: "atomic_compare_exchange", OpenCL: "%_strong %_weak %_strong_explicit %_weak_explicit", Types: "ippT ippTii ippTiii", Effect: Writes},
	{Name: "atomic_load", OpenCL: "% %_explicit", SPIRV: "AtomicLoad", Types: "Tp Tpi Tpii", Effect: Orders},
	{Name: "atomic_store", OpenCL: "% %_explicit", SPIRV: "AtomicStore", Types: "vpT vpTi vpTii vpiiT", Effect: Writes},
	{Name: "atomic_init", OpenCL: "%", Types: "vpT", Effect: Writes},
	{Name: "atomic_flag_test_and_set", OpenCL: "% %_explicit", SPIRV: "AtomicFlagTestAndSet", Types: "ip ipi ipii", Effect: Writes},
	{Name: "atomic_flag_clear", OpenCL: "% %_explicit", SPIRV: "AtomicFlagClear", Types: "vp vpi vpii", Effect: Writes},

	// A work-item's place in its sub-group.
	{Name: "get_sub_group_size", OpenCL: "%", SPIRV: "BuiltInSubgroupSize", Types: "i", Effect: Queries},
	{Name: "get_max_sub_group_size", OpenCL: "%", SPIRV: "BuiltInSubgroupMaxSize", Types: "i", Effect: Queries},
	{Name: "get_num_sub_groups", OpenCL: "%", SPIRV: "BuiltInNumSubgroups", Types: "i", Effect: Queries},
	{Name: "get_enqueued_num_sub_groups", OpenCL: "%", SPIRV: "BuiltInNumEnqueuedSubgroups", Types: "i", Effect: Queries},
	{Name: "get_sub_group_id", OpenCL: "%", SPIRV: "BuiltInSubgroupId", Types: "i", Effect: Queries},
	{Name: "get_sub_group_local_id", OpenCL: "%", SPIRV: "BuiltInSubgroupLocalInvocationId", Types: "i", Effect: Queries},
	{Name: "get_sub_group_eq_mask", OpenCL: "%", SPIRV: "BuiltInSubgroupEqMask BuiltInSubgroupEqMaskKHR", Types: "I", Effect: Queries},
	{Name: "get_sub_group_ge_mask", OpenCL: "%", SPIRV: "BuiltInSubgroupGeMask BuiltInSubgroupGeMaskKHR", Types: "I", Effect: Queries},
	{Name: "get_sub_group_gt_mask", OpenCL: "%", SPIRV: "BuiltInSubgroupGtMask BuiltInSubgroupGtMaskKHR", Types: "I", Effect: Queries},
	{Name: "get_sub_group_le_mask", OpenCL: "%", SPIRV: "BuiltInSubgroupLeMask BuiltInSubgroupLeMaskKHR", Types: "I", Effect: Queries},
	{Name: "get_sub_group_lt_mask", OpenCL: "%", SPIRV: "BuiltInSubgroupLtMask BuiltInSubgroupLtMaskKHR", Types: "I", Effect: Queries},

	// What the work-items of a sub-group or a work-group do together.
	{Name: "sub_group_barrier", OpenCL: "%", Types: "vi vii", Effect: Orders, Convergent: true},
	collective("group_all", "sub_% work_% sub_group_non_uniform_all", "GroupAll GroupNonUniformAll", "ii iii"),
	collective("group_any", "sub_% work_% sub_group_non_uniform_any", "GroupAny GroupNonUniformAny", "ii iii"),
	collective("group_all_equal", "sub_group_non_uniform_all_equal", "GroupNonUniformAllEqual", "iT iiT"),
	collective("group_elect", "sub_%", "GroupNonUniformElect", "i ii"),
	collective("group_broadcast", "sub_% work_% sub_group_non_uniform_broadcast intel_sub_%", "GroupBroadcast GroupNonUniformBroadcast", "TTi TTii TTiii TiT*"),
	collective("group_broadcast_first", "sub_%", "GroupNonUniformBroadcastFirst", "TT TiT"),
	collective("group_shuffle", "sub_% intel_sub_%", "GroupNonUniformShuffle SubgroupShuffleINTEL", "TTi TiTi"),
	collective("group_shuffle_xor", "sub_% intel_sub_%", "GroupNonUniformShuffleXor SubgroupShuffleXorINTEL", "TTi TiTi"),
	collective("group_shuffle_up", "sub_%", "GroupNonUniformShuffleUp", "TTi TiTi"),
	collective("group_shuffle_down", "sub_%", "GroupNonUniformShuffleDown", "TTi TiTi"),
	collective("intel_sub_group_shuffle_up", "%", "SubgroupShuffleUpINTEL", "TTTi"),
	collective("intel_sub_group_shuffle_down", "%", "SubgroupShuffleDownINTEL", "TTTi"),
	collective("group_rotate", "sub_% sub_group_clustered_rotate", "GroupNonUniformRotateKHR", "TTi TTii TiTi TiTii"),
	collective("group_ballot", "sub_%", "GroupNonUniformBallot", "Ii Iii"),
	collective("group_inverse_ballot", "sub_%", "GroupNonUniformInverseBallot", "iI iiI"),
	collective("group_ballot_bit_extract", "sub_%", "GroupNonUniformBallotBitExtract", "iIi iiIi"),
	collective("group_ballot_bit_count", "sub_% sub_group_ballot_inclusive_scan sub_group_ballot_exclusive_scan", "GroupNonUniformBallotBitCount", "iI iiiI"),
	collective("group_ballot_find_lsb", "sub_%", "GroupNonUniformBallotFindLSB", "iI iiI"),
	collective("group_ballot_find_msb", "sub_%", "GroupNonUniformBallotFindMSB", "iI iiI"),
	arithmetic("add", "GroupIAdd GroupFAdd GroupNonUniformIAdd GroupNonUniformFAdd"),
	arithmetic("mul", "GroupIMulKHR GroupFMulKHR GroupNonUniformIMul GroupNonUniformFMul"),
	arithmetic("min", "GroupSMin GroupUMin GroupFMin GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin"),
	arithmetic("max", "GroupSMax GroupUMax GroupFMax GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax"),
	arithmetic("and", "GroupBitwiseAndKHR GroupNonUniformBitwiseAnd"),
	arithmetic("or", "GroupBitwiseOrKHR GroupNonUniformBitwiseOr"),
	arithmetic("xor", "GroupBitwiseXorKHR GroupNonUniformBitwiseXor"),
	arithmetic("logical_and", "GroupLogicalAndKHR GroupNonUniformLogicalAnd"),
	arithmetic("logical_or", "GroupLogicalOrKHR GroupNonUniformLogicalOr"),
	arithmetic("logical_xor", "GroupLogicalXorKHR GroupNonUniformLogicalXor"),
	collective("intel_sub_group_block_read", "%*", "SubgroupBlockReadINTEL*", "Tp"),
	collective("intel_sub_group_block_write", "%*", "SubgroupBlockWriteINTEL", "vpT"),
	collective("async_work_group_copy", "% async_work_group_strided_copy", "GroupAsyncCopy", "*ppi* *ppii* *ippii*"),
	collective("wait_group_events", "%", "GroupWaitEvents", "vip viip"),
}

// OpenCL 2's explicit forms end in an order, and perhaps a scope.
const (
	updateTypes  = "TpT TpTi TpTii TpiiT"
	bitwiseTypes = "IpI IpIi IpIii IpiiI"
)

// ScanTypes are the Types of the reductions and scans, and of no other row.
const ScanTypes = "TT TTi TiiT TiiTi"

func collective(name, openCL, spirv, types string) Row {
	return Row{Name: name, OpenCL: openCL, SPIRV: spirv, Types: types, Effect: Exchanges, Convergent: true}
}

// arithmetic returns the row for the reductions and scans with one operator. OpenCL C says which it
// is in the name, and SPIR-V in the operand after the scope. A cluster's size comes last.
func arithmetic(operator, spirv string) Row {
	openCL := "sub_group_clustered_reduce_" + operator
	for _, group := range []string{"sub_group", "intel_sub_group", "sub_group_non_uniform", "work_group"} {
		for _, kind := range []string{"_reduce_", "_scan_inclusive_", "_scan_exclusive_"} {
			openCL += " " + group + kind + operator
		}
	}
	return collective("group_"+operator, openCL, spirv, ScanTypes)
}
