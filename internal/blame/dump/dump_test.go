package dump

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

func TestPassNameIsTheSameInEveryVersion(t *testing.T) {
	for want, spellings := range map[string][]string{
		"TypesLegalizationPass":      {"typeslegalizationpass", "TypesLegalizationPass"},
		"LegalizeFunctionSignatures": {"igclegalizefunctionsignatures", "LegalizeFunctionSignatures"},
		"TypeLegalizer":              {"igctypelegalizer", "IGCTypeLegalizer"},
		"InstCombine":                {"InstCombinePass", "Combineredundantinstructions"},
		"LowerSwitch":                {"LowerSwitchPass", "LowerSwitchInst'stobranches", "LowerSwitchInststobranches"},
		"LICM":                       {"LegacyWrappedLICM", "LoopInvariantCodeMotion"},
		"LowerGEPForPrivMem":         {"IGCLowerGEPForPrivMem", "LowerGEPForPrivMem"},
		"MemOpt2":                    {"IGCMemoryOptimization,the2nd", "IGCMemoryOptimizationthe2nd"},
		"NotYetWritten":              {"NotYet-Written", "LegacyWrappedNotYetWritten"},
	} {
		for _, spelling := range spellings {
			if got := PassName(spelling); got != want {
				t.Errorf("PassName(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
	if !FromLLVM("InstCombine") || !FromLLVM("SROA") || FromLLVM("MemOpt") || FromLLVM("Inst") {
		t.Error("FromLLVM does not tell LLVM's passes from IGC's")
	}
}

func TestOpenTellsAttemptsApart(t *testing.T) {
	dir := t.TempDir()
	path := func(name string) string { return filepath.Join(dir, "OCL_asm7c"+name) }
	for _, name := range []string{
		"_codegen.ll", "_1_codegen.ll", "_beforeUnification_1.ll", "_1_simd8_entry_0001.visaasm", "_simd8_entry_0001.visa.ll",
		"_0003_Unify_after_igcscalarize.ll", "_0256_CG_after_EmitPass.ll", "_0263_Unify_after_igcscalarize.ll",
	} {
		must.Do(t, os.WriteFile(path(name), nil, 0o600))
	}
	set := must.Get(Open(dir))(t)
	want := []Attempt{
		{Final: path("_codegen.ll")},
		{Read: path("_beforeUnification_1.ll"), Final: path("_1_codegen.ll"), VISA: []string{path("_1_simd8_entry_0001.visaasm")}},
	}
	if diff := cmp.Diff(want, set.Attempts); diff != "" {
		t.Error(diff)
	}
	if steps := SplitAttempts(set.After); len(steps) != 2 || len(steps[0]) != 2 || steps[1][0].Number != 263 {
		t.Errorf("got %v", steps)
	}
}

const sample = `; OCL_asm0_codegen.ll
target triple = "spir64-unknown-unknown"
%S = type { i32 }
%Unused = type opaque
@table = addrspace(2) constant [2 x i8] c"#!", align 1, !spirv.Decorations !9
@unused = addrspace(2) constant i32 1
define spir_kernel void @k(ptr addrspace(1) %out, i32 %const_reg_dword) #0 !reqd !9 {
entry:                  ; preds = %none
  call void @llvm.dbg.value(metadata i32 0, metadata !9)
  %s = call %S @"f;1"() #1, !dbg !9
  ret void
}
declare %S @"f;1"() #1
define void @other() {
  ret void
}
attributes #0 = { nounwind }
!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !1, !10}
!1 = !{!"FuncMD", !2, !3}
!2 = !{!"FuncMDMap[0]", ptr @k}
!3 = !{!"FuncMDValue[0]", !4}
!4 = !{!"implicitArgInfoList", !5}
!5 = !{!"implicitArgInfoListVec[0]", !6, !7}
!6 = !{!"explicitArgNum", i32 2}
!7 = !{!"structArgOffset", i32 8}
!10 = !{!"inlineProgramScopeOffsets", !11, !12}
!11 = !{!"inlineProgramScopeOffsetsMap[0]", ptr addrspace(2) @table}
!12 = !{!"inlineProgramScopeOffsetsValue[0]", i64 16}
`

func TestReadKeepsWhatTheKernelUses(t *testing.T) {
	got, err := Read(sample, "k")
	want := &Module{
		Text: `target triple = "spir64-unknown-unknown"
%S = type { i32 }
@table = addrspace(2) constant [2 x i8] c"#!", align 1

define spir_kernel void @k(ptr addrspace(1) %out, i32 %const_reg_dword) {
entry:
  %s = call %S @"f;1"()
  ret void
}
declare %S @"f;1"()
`,
		Kernel: Kernel{Implicit: []Implicit{{2, 8}}, Surfaces: map[int]int{}, Constants: []Placed{{"table", 16}}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if _, err := Read("define void @k() {\n  ret void\n}\n", "k"); !errors.Is(err, ErrFragment) {
		t.Errorf("a fragment gives %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add(sample[:len(sample)/3])
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := Read(text, "k"); err == nil && m.Text == "" {
			t.Error("a module with no text")
		}
	})
}
