package ir

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	linkageWords = wordSet(`private internal available_externally linkonce weak common appending extern_weak
		linkonce_odr weak_odr external dso_local dso_preemptable default hidden protected dllimport dllexport
		unnamed_addr local_unnamed_addr externally_initialized`)
	callConvs = wordSet("spir_kernel spir_func fastcc coldcc swiftcc")

	intPreds   = wordSet("eq ne sgt sge slt sle ugt uge ult ule")
	floatPreds = wordSet("oeq one ogt oge olt ole ord ueq une ugt uge ult ule uno false true")

	unsupportedTypes        = wordSet("bfloat fp128 x86_fp80 ppc_fp128 x86_mmx x86_amx token label metadata")
	unsupportedInstructions = wordSet(`invoke callbr indirectbr resume landingpad
		catchswitch catchpad catchret cleanuppad cleanupret va_arg ptrtoaddr musttail`)
	unsupportedConstants = wordSet("blockaddress dso_local_equivalent no_cfi ptrauth ptrtoaddr")
)

// An opRow is an opcode's row in the table of operations, with its flags as bits.
type opRow struct {
	*ops.Row
	allowedFlags Flags
}

var opRows, instructionOps = func() (rows [len(opNames)]opRow, byKeyword map[string]Op) {
	byKeyword = map[string]Op{}
	for op, keyword := range slices.Backward(opNames[:]) { // so that "br" ends up as OpBr
		row := &rows[op]
		if row.Row = ops.Instruction(keyword); row.Name != "" && Op(op).keywords() == keyword {
			byKeyword[keyword] = Op(op)
		}
		for _, f := range append(flagWords, flagWord{Tail, "tail"}) {
			if slices.Contains(strings.Fields(row.Flags), f.word) {
				row.allowedFlags |= f.flag
			}
		}
	}
	return rows, byKeyword
}()

func (op Op) row() opRow {
	if int(op) >= len(opRows) {
		return opRows[OpInvalid]
	}
	return opRows[op]
}

type flagWord struct {
	flag Flags
	word string
}

// flagWords lists the flags that follow an opcode, in printed order.
var flagWords = []flagWord{
	{Fast, "fast"}, {Reassoc, "reassoc"}, {NoNaNs, "nnan"}, {NoInfs, "ninf"}, {NoSignedZeros, "nsz"},
	{AllowReciprocal, "arcp"}, {Contract, "contract"}, {ApproxFunc, "afn"},
	{InBounds, "inbounds"}, {NUSW, "nusw"}, {NUW, "nuw"}, {NSW, "nsw"}, {Exact, "exact"},
	{Disjoint, "disjoint"}, {NNeg, "nneg"}, {SameSign, "samesign"}, {Volatile, "volatile"},
}

// An attrRule says where an attribute may stand and what follows its name.
type attrRule uint16

const (
	onFunc attrRule = 1 << iota
	onParam
	onResult
	needsPointer
	needsInt
	needsFloat
	takesType // byval(T)
	takesText // memory(read)
	mayTakeText

	onValue = onParam | onResult
)

var attrRules = func() map[string]attrRule {
	rules := map[string]attrRule{}
	for rule, words := range map[attrRule]string{
		onFunc: `alwaysinline argmemonly builtin cold convergent disable_sanitizer_instrumentation hot
			inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable minsize mustprogress naked
			nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate noimplicitfloat
			noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds
			nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize
			returns_twice safestack sanitize_address sanitize_hwaddress sanitize_memory sanitize_thread
			shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp
			willreturn unnamed_addr local_unnamed_addr`,
		onFunc | mayTakeText:               "uwtable",
		onFunc | takesText:                 "memory allockind allocsize vscale_range",
		onFunc | onParam | needsPointer:    "readnone readonly writeonly",
		onFunc | onParam:                   "nofree",
		onFunc | onValue | needsPointer:    "align",
		onParam:                            "immarg returned swiftself allocalign",
		onParam | needsPointer:             "nocapture nest writable dead_on_unwind dead_on_return allocptr",
		onParam | needsPointer | takesType: "byval byref sret elementtype",
		onParam | needsPointer | takesText: "captures initializes",
		onValue:                            "noundef inreg",
		onValue | needsInt:                 "zeroext signext noext",
		onValue | needsInt | takesText:     "range",
		onValue | needsFloat | takesText:   "nofpclass",
		onValue | needsPointer:             "noalias nonnull",
		onValue | needsPointer | takesText: "dereferenceable dereferenceable_or_null",
	} {
		for word := range strings.FieldsSeq(words) {
			rules[word] = rule
		}
	}
	return rules
}()
