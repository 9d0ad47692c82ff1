package ir

// Op says what a Value is. An instruction's comment shows its printed form: a0, a1 and so on are
// its Args, and b0, b1 its Blocks.
type Op uint8

// The opcodes.
const (
	OpInvalid Op = iota

	OpConstInt       // Bits, zero-extended; Wide if the type has more than 64 bits
	OpConstFloat     // Bits is the IEEE pattern in the type's own width
	OpConstAggregate // { a0, a1 }, [a0, a1] or <a0, a1>
	OpZero           // zeroinitializer or null; never of integer or float type
	OpUndef
	OpPoison
	OpGlobal // the address of Global
	OpParam

	OpAdd // add [nuw] [nsw] T a0, a1
	OpSub
	OpMul
	OpUDiv // udiv [exact] T a0, a1
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr // or [disjoint] T a0, a1
	OpXor
	OpFAdd // fadd [fast-math flags] T a0, a1
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	OpTrunc // trunc T a0 to Type
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpIntToPtr
	OpBitcast
	OpAddrSpaceCast

	OpFNeg           // fneg T a0
	OpFreeze         // freeze T a0
	OpICmp           // icmp Pred T a0, a1
	OpFCmp           // fcmp Pred T a0, a1
	OpSelect         // select i1 a0, T a1, T a2
	OpPhi            // phi T [a0, b0], [a1, b1]; one pair per incoming edge
	OpCall           // call T Callee(a0, a1)
	OpExtractValue   // extractvalue T a0, Indices
	OpInsertValue    // insertvalue T a0, U a1, Indices
	OpExtractElement // extractelement T a0, I a1
	OpInsertElement  // insertelement T a0, U a1, I a2
	OpShuffleVector  // shufflevector T a0, T a1, M a2
	OpAlloca         // alloca Elem [, I a0], align Align
	OpLoad           // load Type, ptr a0, align Align
	OpStore          // store T a0, ptr a1, align Align
	OpGEP            // getelementptr [inbounds] Elem, ptr a0, I a1, I a2

	OpBr          // br label b0
	OpCondBr      // br i1 a0, label b0, label b1
	OpSwitch      // switch T a0, label b0 [T a1, label b1  T a2, label b2]
	OpRet         // ret void, or ret T a0
	OpUnreachable // unreachable

	OpAtomicRMW   // atomicrmw Operation ptr a0, T a1 Ordering, align Align
	OpCmpXchg     // cmpxchg ptr a0, T a1, T a2 Ordering OnFailure, align Align
	OpAtomicLoad  // load atomic Type, ptr a0 Ordering, align Align
	OpAtomicStore // store atomic T a0, ptr a1 Ordering, align Align
	OpFence       // fence Ordering
)

var opNames = [...]string{
	OpInvalid: "invalid", OpConstInt: "integer constant", OpConstFloat: "float constant",
	OpConstAggregate: "aggregate constant", OpZero: "zeroinitializer", OpUndef: "undef", OpPoison: "poison",
	OpGlobal: "global", OpParam: "parameter",
	OpAdd: "add", OpSub: "sub", OpMul: "mul", OpUDiv: "udiv", OpSDiv: "sdiv", OpURem: "urem", OpSRem: "srem",
	OpShl: "shl", OpLShr: "lshr", OpAShr: "ashr", OpAnd: "and", OpOr: "or", OpXor: "xor",
	OpFAdd: "fadd", OpFSub: "fsub", OpFMul: "fmul", OpFDiv: "fdiv", OpFRem: "frem",
	OpTrunc: "trunc", OpZExt: "zext", OpSExt: "sext", OpFPTrunc: "fptrunc", OpFPExt: "fpext",
	OpFPToUI: "fptoui", OpFPToSI: "fptosi", OpUIToFP: "uitofp", OpSIToFP: "sitofp",
	OpPtrToInt: "ptrtoint", OpIntToPtr: "inttoptr", OpBitcast: "bitcast", OpAddrSpaceCast: "addrspacecast",
	OpFNeg: "fneg", OpFreeze: "freeze", OpICmp: "icmp", OpFCmp: "fcmp", OpSelect: "select", OpPhi: "phi",
	OpCall: "call", OpExtractValue: "extractvalue", OpInsertValue: "insertvalue",
	OpExtractElement: "extractelement", OpInsertElement: "insertelement", OpShuffleVector: "shufflevector",
	OpAlloca: "alloca", OpLoad: "load", OpStore: "store", OpGEP: "getelementptr",
	OpBr: "br", OpCondBr: "br", OpSwitch: "switch", OpRet: "ret", OpUnreachable: "unreachable",
	OpAtomicRMW: "atomicrmw", OpCmpXchg: "cmpxchg", OpAtomicLoad: "load-atomic", OpAtomicStore: "store-atomic", OpFence: "fence",
}

// String returns an instruction's keyword.
func (op Op) String() string {
	if int(op) >= len(opNames) {
		return opNames[OpInvalid]
	}
	return opNames[op]
}

// IsBinary reports whether op is arithmetic or logic on two operands of its result's type.
func (op Op) IsBinary() bool { return OpAdd <= op && op <= OpFRem }

// IsCast reports whether op converts its one operand to another type.
func (op Op) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return OpBr <= op && op <= OpUnreachable }

// Pred is the condition of an icmp or fcmp, spelled as in LLVM. The unsigned orderings of icmp and
// the unordered ones of fcmp share their spelling.
type Pred string

// The conditions.
const (
	EQ  Pred = "eq"
	NE  Pred = "ne"
	SGT Pred = "sgt"
	SGE Pred = "sge"
	SLT Pred = "slt"
	SLE Pred = "sle"
	UGT Pred = "ugt"
	UGE Pred = "uge"
	ULT Pred = "ult"
	ULE Pred = "ule"

	OEQ    Pred = "oeq"
	ONE    Pred = "one"
	OGT    Pred = "ogt"
	OGE    Pred = "oge"
	OLT    Pred = "olt"
	OLE    Pred = "ole"
	ORD    Pred = "ord"
	UEQ    Pred = "ueq"
	UNE    Pred = "une"
	UNO    Pred = "uno"
	Never  Pred = "false"
	Always Pred = "true"
)

// Flags are the keywords that follow an opcode.
type Flags uint32

// The flags.
const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	InBounds
	NUSW
	Volatile
	Tail
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	Contract
	ApproxFunc
	Reassoc

	Fast = NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | Contract | ApproxFunc | Reassoc
)
