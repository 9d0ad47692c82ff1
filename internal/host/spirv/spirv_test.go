package spirv

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/passes"
)

// oddLength has a vector that SPIR-V cannot express, as opt's SROA makes them.
const oddLength = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %p) {
  %lane = extractelement <6 x i32> zeroinitializer, i32 0
  store i32 %lane, ptr addrspace(1) %p
  ret void
}`

// withGlobals uses variables that an entry point must list from SPIR-V 1.4 on.
const withGlobals = `target triple = "spir64-unknown-unknown"
@local = internal addrspace(3) global i32 undef
@constant = internal addrspace(2) constant i32 7
define spir_kernel void @k(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(2) @constant
  store i32 %a, ptr addrspace(3) @local
  store i32 %a, ptr addrspace(1) %p
  ret void
}`

const oddWidth = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %p) {
  store i24 1, ptr addrspace(1) %p
  ret void
}`

func translate(t *testing.T, kind, command, text string, build kernel.Build) ([]byte, error) {
	t.Helper()
	tooltest.Tool(t, "llvm-spirv")
	translator := must.Get(NewTranslator(kind, command))(t)
	return translator.Translate(t.Context(), []byte(text), build)
}

func outcome(err error) string {
	if f, ok := errors.AsType[*process.Failure](err); ok {
		return string(f.Kind)
	} else if _, ok := errors.AsType[*InvalidError](err); ok {
		return "invalid"
	} else if err != nil {
		return "error"
	}
	return "ok"
}

func TestKnownCases(t *testing.T) {
	outcomes := map[string]string{"translator-crash": "crashed", "invalid-spirv": "invalid"}
	for _, row := range testcases.Expected() {
		source := testcases.Source(row.Name)
		flattened := must.Get(ir.Parse(row.Name, source))(t)
		passes.Flatten(flattened)
		for text, want := range map[*string]string{new(string(source)): row.Off, new(flattened.String()): row.On} {
			if _, err := translate(t, row.Translator, "", *text, kernel.Build{}); outcome(err) != cmp.Or(outcomes[want], "ok") {
				t.Errorf("%s through %s: got %v, want %s", row.Name, row.Translator, err, want)
			}
		}
	}
}

func TestVersionIsTheOneAskedFor(t *testing.T) {
	for _, kind := range []string{Khronos, LLVM} {
		for _, version := range []string{"1.0", "1.3", "1.4", "1.6"} {
			if module, err := translate(t, kind, "", withGlobals, kernel.Build{SPIRVVersion: version}); err != nil || Version(module) != version {
				t.Errorf("%s, asked for %s: got %q, %v", kind, version, Version(module), err)
			}
		}
	}
}

func TestOnlyTheBackEndHasALevel(t *testing.T) {
	const counted = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %p, i64 %i
  store i32 %x, ptr addrspace(1) %to
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}`
	for kind, differs := range map[string]bool{Khronos: false, LLVM: true} {
		plain := must.Get(translate(t, kind, "", counted, kernel.Build{}))(t)
		optimized := must.Get(translate(t, kind, "", counted, kernel.Build{LLCOptLevel: 2}))(t)
		if bytes.Equal(plain, optimized) == differs {
			t.Errorf("%s: the level changes the module: %t", kind, !differs)
		}
	}
}

// The command line also shows that raising the version gives what llvm-spirv itself would write.
func TestCommandLineGivesTheSameModule(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"llvm-as", "llvm-spirv", "llc"} {
		c := tooltest.Tool(t, name).Command(process.Command{})
		script := "#!/bin/sh\nexec env"
		for _, word := range slices.Concat(c.Env, []string{c.Path}, c.Args) {
			script += " " + quote.Shell(word)
		}
		must.Do(t, os.WriteFile(filepath.Join(dir, name), []byte(script+` "$@"`), 0o755))
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	aggregateSelect := string(testcases.Source("select_nested_insert"))
	for _, test := range []struct{ kind, command, text, version string }{
		{Khronos, "", aggregateSelect, "1.4"},
		{LLVM, "", withGlobals, "1.2"},
		{Khronos, "llvm-spirv - -o -", withGlobals, ""},
		{Khronos, "llvm-spirv {in} -o {out}", withGlobals, ""},
	} {
		build := kernel.Build{SPIRVVersion: test.version}
		want, err := translate(t, test.kind, test.command, test.text, build)
		in, out := filepath.Join(dir, "it's a.ll"), filepath.Join(dir, "$out.spv")
		if err = errors.Join(err, os.WriteFile(in, []byte(test.text), 0o600)); err != nil {
			t.Fatal(err)
		}
		line := (&Translator{kind: test.kind, command: test.command}).CommandLine(build, in, out)
		exit, err := process.Run(t.Context(), process.Shell(line))
		if got, _ := os.ReadFile(out); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s wrote %d bytes, want %d: %v %s", line, len(got), len(want), err, exit.Stderr)
		}
	}
}

func TestWhoIsToBlame(t *testing.T) {
	const sixLanes = `define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = extractelement <6 x i32> zeroinitializer, i32 0
  store i32 %x, ptr addrspace(1) %p
  ret void
}`
	const saturating = `target triple = "spir64-unknown-unknown"
declare spir_func i8 @_Z16convert_char_satj(i32)
define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  %y = call spir_func i8 @_Z16convert_char_satj(i32 %x)
  store i8 %y, ptr addrspace(1) %p
  ret void
}`
	const formatInMemory = `declare spir_func i32 @printf(ptr addrspace(1), ...)
define spir_kernel void @k(ptr addrspace(1) %p) {
  %n = call spir_func i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %p)
  ret void
}`
	useBeforeDefinition := strings.Replace(withGlobals, "  %a =", "  store i32 %a, ptr addrspace(1) %p\n  %a =", 1)
	for _, test := range []struct {
		kind, command, text string
		build               kernel.Build
		want                string
	}{
		{kind: Khronos, text: "not IR", want: "error"},
		{kind: LLVM, text: useBeforeDefinition, want: "error"},
		{kind: Khronos, build: kernel.Build{SPIRVVersion: "2.0"}, want: "error"},
		{kind: Khronos, build: kernel.Build{SPIRVExtensions: "+SPV_none"}, want: "error"},
		{kind: LLVM, build: kernel.Build{SPIRVExtensions: "+SPV_none"}, want: "error"},
		{kind: LLVM, build: kernel.Build{SPIRVExtensions: "a b"}, want: "error"},
		{kind: LLVM, build: kernel.Build{SPIRVExtensions: "+all"}, want: "ok"},
		{kind: Khronos, text: oddWidth, want: "unsupported"},
		{kind: Khronos, text: oddWidth, build: kernel.Build{SPIRVExtensions: "SPV_INTEL_arbitrary_precision_integers"}, want: "ok"},
		{kind: Khronos, text: oddLength, want: "unsupported"},
		{kind: LLVM, text: sixLanes, want: "unsupported"},
		{kind: LLVM, text: oddWidth, build: kernel.Build{SPIRVExtensions: "+SPV_INTEL_arbitrary_precision_integers"}, want: "unsupported"},
		{kind: LLVM, text: saturating, want: "unsupported"},
		{kind: LLVM, text: formatInMemory, want: "unsupported"},
		{kind: Khronos, text: saturating, want: "ok"},
		{command: "no-such-translator", want: "error"},
		{command: "true", want: "error"},
		{command: "kill -TERM $$", want: "error"},
		{command: "kill -SEGV $$", want: "crashed"},
		{command: "echo cannot >&2; false", want: "rejected"},
		{command: "echo garbage", want: "invalid"},
	} {
		if _, err := translate(t, test.kind, test.command, cmp.Or(test.text, withGlobals), test.build); outcome(err) != test.want {
			t.Errorf("%+v: got %s: %v", test, outcome(err), err)
		}
	}
	if _, err := NewTranslator("other", ""); err == nil {
		t.Error("an unknown kind was accepted")
	}
}

func TestUnknownExtensionIsUnsupported(t *testing.T) {
	module := must.Get(translate(t, Khronos, "", withGlobals, kernel.Build{}))(t)
	capability, _ := binary.Append(nil, binary.LittleEndian, []uint32{2<<16 | 17, 60000})
	extension := append([]byte{10, 0, 4, 0}, "SPV_FUTURE_\x00"...)
	for want, declarations := range map[string][]byte{"invalid": capability, "unsupported": slices.Concat(capability, extension)} {
		if err := Validate(t.Context(), slices.Concat(module[:headerSize], declarations, module[headerSize:])); outcome(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestConversions(t *testing.T) {
	ctx := t.Context()
	module, err := translate(t, Khronos, "", withGlobals, kernel.Build{})
	bitcode, assembleErr := Assemble(ctx, []byte(withGlobals))
	if err != nil || assembleErr != nil || !IsSPIRV(module) || IsSPIRV(bitcode) || !IsBitcode(bitcode) || IsBitcode(module) {
		t.Fatal("formats are confused:", err, assembleErr)
	}
	for range 3 { // the later rounds use forks
		listing, err1 := Disassemble(ctx, module)
		back, err2 := ToLLVM(ctx, module)
		text, err3 := BitcodeToText(ctx, bitcode)
		optimized, err4 := Optimize(ctx, text, "default<O2>")
		must.Do(t, errors.Join(err1, err2, err3, err4))
		must.Contain(t, listing, "OpEntryPoint")
		must.Contain(t, string(back), "spir_kernel void @k")
		must.Contain(t, string(optimized), "store i32 7")
	}
	_, badPass := Optimize(ctx, []byte(withGlobals), "no-such-pass")
	_, badModule := ToLLVM(ctx, module[:40])
	_, badBitcode := BitcodeToText(ctx, bitcode[:40])
	for _, err := range []error{badPass, badModule, badBitcode} {
		if outcome(err) != "error" {
			t.Errorf("got %v, want a plain error", err)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add([]byte("\x03\x02\x23\x07\x00\x00\x01\x00aaaabbbbcccc\x0a\x00\x02\x00SPV\x00"))
	f.Add([]byte("\x07\x23\x02\x03\x00\x01\x02\x00aaaabbbbcccc"))
	f.Fuzz(func(t *testing.T, module []byte) {
		if Version(module) == "" {
			return
		}
		extensions(module)
		functionAt(module, len(module)/16)
		if raiseVersion(module, "1.5") == nil && Version(module) != "1.5" {
			t.Errorf("the version became %s", Version(module))
		}
	})
}
