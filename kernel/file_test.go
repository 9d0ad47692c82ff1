package kernel_test

import (
	"bytes"
	_ "embed"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

//go:embed testdata/version1.ll
var version1 string

func parse(t must.T, text string) *kernel.Case {
	t.Helper()
	c, err := kernel.Parse("k.ll", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return c
}

func expectSameHeader(t must.T, got, want *kernel.Case) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(kernel.Case{}, "Module"), cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func TestVersion1StillLoads(t *testing.T) {
	input := make([]byte, 40)
	for i := range input {
		input[i] = byte(i)
	}
	want := &kernel.Case{
		Notes: []string{"every key of version 1", "", "\ttext that needs quotes "},
		Build: kernel.Build{
			SPIRVVersion: "1.4", SPIRVExtensions: "+SPV_INTEL_long_composites,-SPV_KHR_expect_assume",
			Options: `-cl-opt-disable -DX="a: b"`, SIMD: 16,
		},
		Launch: kernel.Launch{
			Kernel: "k", Dims: 2, Global: [3]int{4, 6, 1}, Local: [3]int{2, 3, 1},
			Buffers: []kernel.Buffer{
				{Name: "out", Data: append(bytes.Repeat([]byte{0xa5}, 96), 1, 2)}, {Name: "the input", Data: input}, {Name: "empty"},
			},
			Args: []kernel.Arg{
				{Kind: kernel.ArgBuffer},
				{Kind: kernel.ArgValue, Bytes: []byte{42, 0}},
				{
					Kind: kernel.ArgValue, Bytes: append([]byte{7}, make([]byte, 23)...),
					Pointers: []kernel.Pointer{{At: 8, Buffer: 1, Offset: 4}, {At: 16, Buffer: 2}},
				},
				{Kind: kernel.ArgLocal, Size: 256},
			},
		},
	}
	_, written, _ := strings.Cut(version1, "\n")
	for _, text := range []string{
		version1,
		"\ufeff" + written,
		strings.ReplaceAll(version1, "\n", " \r\n"),
		strings.ReplaceAll(version1, "\n; ", "\n\n\t;\t"),
		strings.TrimSpace(version1),
	} {
		c := parse(t, text)
		expectSameHeader(t, c, want)
		if diff := cmp.Diff(written, string(c.Marshal())); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
}

func TestAnyTextAndBytesSurviveATrip(t *testing.T) {
	base := parse(t, version1)
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a \"\\:;\t\r\x00\u00a0*="))))
	rapid.Check(t, func(t *rapid.T) {
		c := base.Clone()
		c.Notes = []string{strings.ReplaceAll(text.Draw(t, "note"), "\n", ""), "end of igcfuzz case", "igcfuzz case 2"}
		c.Buffers[0].Name = text.Draw(t, "name") + "x"
		c.Buffers[0].Data = rapid.SliceOfN(rapid.ByteRange(0, 1), 0, 300).Draw(t, "data")
		c.Kernel = strings.ReplaceAll(text.Draw(t, "kernel"), "\x00", "") + "k"
		c.Module.Funcs[0].Name = c.Kernel
		expectSameHeader(t, parse(t, string(c.Marshal())), c)
	})
}

func TestNotesStayComments(t *testing.T) {
	c := parse(t, version1)
	c.Notes = []string{"one\n@g = global i8 0", "two\r@h = global i8 0\x00"}
	c.Buffers[0].Name, c.Buffers[1].Name, c.Buffers[2].Name = "", "a\nb", "a\nb"
	out, err := tooltest.Tool(t, "opt").Filter(t.Context(), c.Marshal(), "-S")
	if err != nil || bytes.Contains(out, []byte("global")) {
		t.Errorf("LLVM read %s, %v", out, err)
	}
	again := parse(t, string(c.Marshal()))
	if want := []string{"one", "@g = global i8 0", c.Notes[1]}; !reflect.DeepEqual(again.Notes, want) {
		t.Errorf("got the notes %q, want %q", again.Notes, want)
	}
	if !reflect.DeepEqual(again.Args, c.Args) {
		t.Errorf("buffers with one name were mixed up: %v", again.Args)
	}
}

func TestOrdinaryCommentsAreNoHeader(t *testing.T) {
	const module = "define spir_kernel void @k() {\n  ret void\n}\n"
	c := parse(t, "; igcfuzz case found last night\n; kernel: k\n; global: any\n"+module)
	expectSameHeader(t, c, &kernel.Case{})
	if text := string(c.Marshal()); c.HasLaunch() || !strings.HasPrefix(text, "target datalayout") || c.Module.Triple != ir.Triple {
		t.Errorf("a plain module became\n%s", text)
	}
	c.Build.SIMD = 8
	expectSameHeader(t, parse(t, string(c.Marshal())), c)
}

func TestADamagedHeaderNeverPassesForAPlainFile(t *testing.T) {
	start, end := strings.Index(version1, "; igcfuzz"), strings.Index(version1, "\n\ntarget")
	for at := start; at < end; at++ {
		for _, damaged := range []string{
			version1[:at] + version1[at+1:], version1[:at] + "X" + version1[at+1:], version1[:start] + version1[at:],
		} {
			if c, err := kernel.Parse("k.ll", []byte(damaged)); err == nil && !c.HasLaunch() {
				t.Fatalf("this passed for a plain file:\n%s", damaged)
			}
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{"case 1", "case 4", "k.ll:2:1: unsupported: case format version 4"},
		{"; igcfuzz case 1\n", "", "its first line"},
		{"; end of igcfuzz case\n", "", `"; end of igcfuzz case" is missing`},
		{"; simd: 16", "; igcfuzz case 1", "a second header"},
		{"simd:", "smid:", `k.ll:12:1: case header: unknown key "smid"`},
		{"simd: 16", "kernel: k", "given twice"},
		{"simd: 16", "simd 16", `expected "key: value"`},
		{"simd: 16", "simd: 12", "not 8, 16 or 32"},
		{"version: 1.4", "version: --help", "not of the form 1.4"},
		{"; kernel: k\n", "", `the key "kernel" is missing`},
		{"kernel: k", "kernel: j", `no spir_kernel named "j"`},
		{"global: 4 6", "global: 4", "global has 1 sizes, but local has 2"},
		{"global: 4 6", "global: 4 6 1 1", `unexpected "1"`},
		{"global: 4 6", "global: 4 7", "does not divide"},
		{"global: 4 6", "global: 0 6", "global size 0"},
		{"global: 4 6", "global: 2000000000 1800000000", "limit of 1048576 work-items"},
		{"out 98", "out 99", "1 short of the stated size of 99"},
		{"*24", "*2000000000", "more bytes than the stated size of 98"},
		{"out 98", "out 2000000000", "limit of 16 MiB"},
		{"2a00", "2a0", "expected bytes in hex"},
		{"buffer: empty", "buffer: out", "a name of its own"},
		{"arg: buffer out", "arg: buffer in", `no buffer named "in"`},
		{"arg: buffer out", "arg: local 4", "argument 0: a ptr addrspace(1) takes a buffer"},
		{"2 = 2a00", "1 = 2a", "argument 1: a i16 takes a value of 2 bytes"},
		{"; arg: local 256\n", "", "4 parameters, but the case has 3 arguments"},
		{"local 256", "local 0", "takes local memory"},
		{"at 16", "at 12", "overlaps"},
		{"empty + 0", "empty + 1", "points outside its buffer"},
		{"ptr addrspace(1) %out", "ptr %out", "a host cannot pass"},
		{"ret void", "ret i8 0", "k.ll: in @k:"},
		{"spir64-unknown", "spir-unknown", `unsupported: the target "spir-unknown-unknown"`},
		{`"e-`, `"E-`, `a data layout with "E"`},
		{"-v16:16", "-p3:32:32", `a data layout with "p3:32:32"`},
		{"v96:128", "v96:32", `a data layout with "v96:32"`},
		{"-i64:64", "", `without "i64:64"`},
	} {
		_, err := kernel.Parse("k.ll", []byte(strings.Replace(version1, test.old, test.new, 1)))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %q for %q: got %v, want %s", test.new, test.old, err, test.want)
		}
		if unsupported := (*ir.UnsupportedError)(nil); errors.As(err, &unsupported) && unsupported.File != "k.ll" {
			t.Errorf("%v does not name the file", err)
		}
	}
}

func TestOtherSpellingsOfTheTargetLoad(t *testing.T) {
	parse(t, `target triple = "spirv64-unknown-unknown" target datalayout = "`+ir.DataLayout+`-n8:16:32:64-G1"`)
	parse(t, `target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32"`)
}

func FuzzParse(f *testing.F) {
	f.Add(version1)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := kernel.Parse("fuzz.ll", []byte(text))
		if err != nil {
			return
		}
		if again := parse(t, string(c.Marshal())); !bytes.Equal(again.Marshal(), c.Marshal()) {
			t.Errorf("the file changed on a second trip:\n%s\n%s", c.Marshal(), again.Marshal())
		}
	})
}

func TestTheManualsExampleLoads(t *testing.T) {
	manual := must.Read(t, "../docs/case-format.md")
	example := strings.TrimPrefix(strings.Split(manual, "```")[1], "llvm")
	if c := parse(t, example); c.WorkItems() != 2 || c.Args[1].Bytes[0] != 42 {
		t.Errorf("got the launch %+v", c.Launch)
	}
}
