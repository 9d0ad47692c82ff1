package ir_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/ir"
)

// samples returns the text of each module in testdata, by file name.
func samples(t testing.TB) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.ll")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	texts := map[string]string{}
	for _, path := range paths {
		texts[filepath.Base(path)] = must.Read(t, path)
	}
	return texts
}

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, text)
	}
	return m
}

func parseValid(t testing.TB, text string) *ir.Module {
	t.Helper()
	m := parse(t, text)
	if err := ir.Verify(m); err != nil {
		t.Fatalf("%v\n%.2000s", err, text)
	}
	return m
}

// inFunction wraps instructions, which start on line 2, in a function.
func inFunction(instructions string) string {
	return "define void @f(i32 %x, ptr %p, i1 %c, {i8, {float}} %s, <2 x i32> %v) {\n" + instructions + "\nret void\n}\n"
}

func expectText(t testing.TB, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestPrintingIsAFixedPoint(t *testing.T) {
	for name, text := range samples(t) {
		t.Run(name, func(t *testing.T) {
			m := parseValid(t, text)
			expectText(t, parseValid(t, m.String()).String(), m.String())
			expectText(t, m.Clone().String(), m.String())
		})
	}
}

func TestHowAFileIsSavedMakesNoDifference(t *testing.T) {
	for _, text := range samples(t) {
		want := parse(t, text).String()
		for _, variant := range []string{
			strings.ReplaceAll(text, "\n", "\r\n"),
			"\ufeff" + text,
			strings.ReplaceAll(text, "\n  ", " \n\t"),
			strings.TrimSpace(text),
			text + "; no newline",
		} {
			expectText(t, parse(t, variant).String(), want)
		}
	}
}

func TestOldFormsAreBroughtUpToDate(t *testing.T) {
	text := parseValid(t, samples(t)["julia.ll"]).String()
	must.Contain(t, text,
		"%node = type { ptr, ptr, ptr }",
		"call void @llvm.memcpy.p0.p3.i64(ptr align 8 %4, ptr addrspace(3) @shared, i64 8, i1 false)\n",
		"%5 = icmp eq ptr addrspace(3) @shared, null\n  %6 = zext i1 %5 to i32\n  br label %L5",
		"!{ptr @_Z6kernel13CLDeviceArrayI5Int32Li1ELi1EE}",
		"align 4, !tbaa !0",
	)
	for _, dropped := range []string{"dbg", "!DI", "Version", "scope"} {
		if strings.Contains(text, dropped) {
			t.Errorf("%q is still in\n%s", dropped, text)
		}
	}
	records := "#dbg_value(i32 %x, !0, !DIExpression(), !0)\n%y = add i32 %x, 1, !dbg !0"
	expectText(t, parse(t, inFunction(records)+"!0 = !DILocation(line: 1)").String(), parse(t, inFunction("%y = add i32 %x, 1")).String())
}

func TestNumbersHaveTheRightBits(t *testing.T) {
	for constant, want := range map[string]uint64{
		"i1 true": 1, "i8 -1": 0xff, "i8 257": 1, "i16 s0xFF": 0xffff, "i64 18446744073709551615": 1<<64 - 1,
		"half 0xH7D01": 0x7d01, "half -2.0": 0xc000, "half 0x3E70000000000000": 1,
		"float 1.5e+00": 0x3fc00000, "float -0.0": 1 << 31, "float 0x3FB99999A0000000": 0x3dcccccd,
		"float 0xFFF4000020000000": 0xffa00001, "float 0x7FF0000000000000": 0x7f800000,
		"double 0.1": 0x3fb999999999999a, "double 1.": 0x3ff0000000000000,
	} {
		m := parseValid(t, "@g = global "+constant)
		if got := parseValid(t, m.String()).Globals[0].Init.Bits; got != want || m.Globals[0].Init.Bits != want {
			t.Errorf("%s has bits %#x, and %#x once printed; want %#x", constant, m.Globals[0].Init.Bits, got, want)
		}
	}
}

func TestSyntaxErrorsSayWhereAndWhat(t *testing.T) {
	for text, want := range map[string]string{
		"hello":                                    `1:1: expected a definition or a declaration, found "hello"`,
		"BC\xc0\xde":                               "1:1: expected LLVM IR as text",
		"\xff\xfe;\x00":                            "1:1: the file is in UTF-16",
		"define void @f() {\r\n":                   "2:1: expected an instruction, found the end of the file",
		"@g = global i8 0\n@g = global i8 0":       "2:1: @g is defined twice",
		"@g = global float 0.1":                    `1:19: expected a value of type float, found "0.1"`,
		"@g = global [2 x i8] [i8 1]":              "1:22: [2 x i8] has 2 members, but this constant has 1",
		"@g = global {i8} {i16 1}":                 "1:24: member 0 of { i8 } has type i8, not i16",
		"@g = global [1 x i8] c\"a":                "1:23: this string is never closed",
		"%a = type {%b}\n%b = type {%a}":           "2:12: the type %a contains itself",
		"%a = type {i8, flaot}":                    `1:16: expected a type, found "flaot"`,
		"!0 = !{!1}":                               "1:8: !1 is not defined",
		inFunction("%y = ad i32 %x, 1"):            `2:6: expected an instruction, found "ad"`,
		inFunction("%y = add i32 %z, 1"):           "2:14: %z is not defined",
		inFunction("%y = add i64 %x, 1"):           "2:14: %x has type i32, but is used as i64",
		inFunction("%x = add i32 1, 1"):            "2:1: %x is defined twice",
		inFunction("%0 = add i32 1, 1"):            "2:1: expected the number 1 or a higher one",
		inFunction("br label %x"):                  "2:10: %x is a value, not a block",
		inFunction("%y = store i8 0, ptr %p"):      "2:1: %y names an instruction that has no result",
		inFunction("store i8 0, ptr %p, align 3"):  "2:27: the alignment 3 is not a power of two",
		inFunction("%y = load %T, ptr %p"):         "2:11: the type %T is not defined",
		inFunction("call void @g()"):               "2:11: @g is not defined",
		inFunction("%y = icmp oeq i32 %x, 0"):      "2:11: expected a condition of icmp",
		inFunction("extractvalue {i8} undef, 0,0"): "2:1: extractvalue cannot take these operands or indices",
	} {
		_, err := ir.Parse("k.ll", []byte(text))
		if syntax := (*ir.SyntaxError)(nil); !errors.As(err, &syntax) || !strings.HasPrefix(err.Error(), "k.ll:"+want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

// typeChain defines types %t0 to %tN, each with the given number of fields of the next one's type.
func typeChain(n, fields int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%%t%d = type {%s}\n", i, strings.Repeat(fmt.Sprintf(", %%t%d", i+1), fields)[1:])
	}
	return fmt.Sprintf("%s%%t%d = type {}\n@g = external global %%t0", &b, n)
}

func TestUnsupportedConstructsAndLimitsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		inFunction("va_arg ptr %p, i32"):                              "the va_arg instruction",
		inFunction("invoke void @f() to label %a"):                    "the invoke instruction",
		inFunction("call void %p()"):                                  "indirect calls",
		inFunction(`call void asm "nop", ""()`):                       "inline assembly",
		inFunction("store ptr @f, ptr %p"):                            "function pointers (the address of @f)",
		inFunction(`call void @llvm.assume(i1 %c) ["a"()]`):           "operand bundles",
		`declare void @f(target("spirv.Sampler"))`:                    "target extension types",
		"define void @f(%opencl.image2d_t addrspace(1)* %i)":          "built-in type %opencl.image2d_t",
		"declare void @f(<vscale x 2 x i8>)":                          "scalable vectors",
		"declare bfloat @f()":                                         "the type bfloat",
		"declare amdgpu_kernel void @f()":                             "the calling convention amdgpu_kernel",
		"%o = type opaque\n@g = external global %o":                   "the opaque type %o",
		"@a = alias i8, ptr @g":                                       "alias",
		"@g = external global i1025":                                  "wider than 1024 bits",
		"@g = external global <1025 x i8>":                            "a vector length above 1024",
		"@g = external global [99999999999999999999999 x i8]":         "an array length above",
		"@g = external global [65536 x [65536 x {}]]":                 "more than 16777216 members",
		typeChain(40, 2):                                              "more than 16777216 members",
		typeChain(5000, 1):                                            "deeper than 64",
		"@g = global " + strings.Repeat("[1 x ", 1e5):                 "deeper than 64",
		"@g = global i8 " + strings.Repeat("add (i8 ", 1e5):           "deeper than 64",
		"!0 = " + strings.Repeat("!{", 1e5):                           "deeper than 64",
		"!0 = !{" + strings.Repeat("<1024 x i8> splat (i8 1),", 3000): "values in one file",
		strings.Repeat(" ", 64<<20+1):                                 "larger than 64 MiB",
	} {
		_, err := ir.Parse("k.ll", []byte(text))
		if unsupported := (*ir.UnsupportedError)(nil); !errors.As(err, &unsupported) || !strings.Contains(unsupported.Construct, want) {
			t.Errorf("%.80q gave %v, want %s", text, err, want)
		}
	}
}

func TestClashingNamesAreMadeUnique(t *testing.T) {
	m := &ir.Module{}
	f := m.NewFunc("f", "", ir.Void, ir.NamedStruct("S", false, ir.I8), ir.NamedStruct("S", false, ir.I16), ir.NamedStruct("S", false, ir.I8))
	f.Params[0].Name, f.Params[1].Name = "a", "a"
	b := ir.AtEnd(f.NewBlock("a"))
	b.ExtractValue(f.Params[1], 0).Name = "a.1"
	last := b.ExtractValue(f.Params[2], 0)
	b.Ret()
	expectText(t, m.String(), `%S = type { i8 }
%S.1 = type { i16 }

define void @f(%S %a, %S.1 %a.2, %S %0) {
a.3:
  %a.1 = extractvalue %S.1 %a.2, 0
  %1 = extractvalue %S %0, 0
  ret void
}
`)
	expectText(t, last.String(), "%1 = extractvalue %S %0, 0")
}

func FuzzParse(f *testing.F) {
	texts := samples(f)
	for _, name := range []string{"syntax.ll", "julia.ll", "clang-O2.ll"} {
		f.Add(texts[name])
	}
	f.Add(inFunction("%y = insertvalue {i8, {float}} %s, float 1.0, 1, 0"))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ir.Parse("fuzz.ll", []byte(text))
		if err != nil {
			return
		}
		if printed := m.String(); ir.Verify(m) == nil {
			expectText(t, parseValid(t, printed).String(), printed)
		}
	})
}

func BenchmarkText(b *testing.B) {
	texts := samples(b)
	for _, name := range []string{"clang-O2.ll", "igc-2.40-codegen.ll"} {
		m := parseValid(b, texts[name])
		for step, run := range map[string]func(){
			"parse":  func() { parse(b, texts[name]) },
			"print":  func() { _ = m.String() },
			"verify": func() { _ = ir.Verify(m) },
		} {
			b.Run(step+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(texts[name])))
				for b.Loop() {
					run()
				}
			})
		}
	}
}
