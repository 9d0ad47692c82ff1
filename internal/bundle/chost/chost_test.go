package chost

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

const (
	store = "store %S %s2, ptr addrspace(1) %at, align 4"

	// direct takes a buffer, local memory and a scalar, in two dimensions.
	direct = `%S = type { i8, { float, i32 } }
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tmp, i32 %n) {
  store i32 %n, ptr addrspace(3) %tmp, align 4
  %back = load i32, ptr addrspace(3) %tmp, align 4
  %y = call spir_func i64 @_Z13get_global_idj(i32 1)
  %at = getelementptr %S, ptr addrspace(1) %out, i64 %y
  %s0 = insertvalue %S undef, i8 1, 0
  %s1 = insertvalue %S %s0, float 1.5, 1, 0
  %s2 = insertvalue %S %s1, i32 %back, 1, 1
  ` + store + `
  ret void
}`

	// indirect takes a struct that points into a buffer, and a buffer.
	indirect = `%A = type { i8, ptr addrspace(1) }
define spir_kernel void @k(ptr byval(%A) align 8 %array, ptr addrspace(1) %other) {
  %tag = load i8, ptr %array
  %field = getelementptr %A, ptr %array, i32 0, i32 1
  %data = load ptr addrspace(1), ptr %field, align 8
  store i8 %tag, ptr addrspace(1) %data
  store i16 7, ptr addrspace(1) %other, align 2
  ret void
}`

	hostile = "a\"); system(\"x\") */ ??/ %n %s\\ `$(y)` <script>é"
)

func parse(t *testing.T, source string) *kernel.Case {
	t.Helper()
	c := must.Get(kernel.Parse("test.ll", []byte(source)))(t)
	return c
}

func directCase(t *testing.T) *kernel.Case {
	c := parse(t, direct)
	c.Launch = kernel.Launch{
		Kernel: "k", Dims: 2, Global: [3]int{1, 2, 1}, Local: [3]int{1, 1, 1},
		Args:    []kernel.Arg{{Kind: kernel.ArgBuffer}, {Kind: kernel.ArgLocal, Size: 4}, {Kind: kernel.ArgValue, Bytes: []byte{4, 3, 2, 1}}},
		Buffers: []kernel.Buffer{{Name: "out", Data: slices.Repeat([]byte{0x55}, 28)}},
	}
	c.Build = kernel.Build{Options: "-cl-opt-disable", SIMD: 16}
	return c
}

// compile returns the path of the case's host.
func compile(t *testing.T, c *kernel.Case, api string, libraries ...string) string {
	t.Helper()
	want := must.Get(oracle.Run(c, oracle.Options{}))(t)
	program := filepath.Join(t.TempDir(), "host")
	if libraries == nil {
		libraries = strings.Fields(Command(api))[4:]
	}
	cc := exec.Command(tooltest.Program(t, "cc"),
		append([]string{"-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O1", "-xc", "-", "-xnone", "-o", program}, libraries...)...)
	cc.Stdin = strings.NewReader(string(Render(c, want, api)))
	if output, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("cc: %v; `make setup` installs what the tests need\n%s", err, output)
	}
	return program
}

// translate returns the path of a module's SPIR-V.
func translate(t *testing.T, source string) string {
	t.Helper()
	translator, err := spirv.NewTranslator(spirv.Khronos, "")
	if err != nil {
		t.Fatal(err)
	}
	module, err := translator.Translate(t.Context(), []byte(parse(t, source).Module.String()), kernel.Build{})
	path := filepath.Join(t.TempDir(), "k.spv")
	if err == nil {
		err = os.WriteFile(path, module, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func expectRun(t *testing.T, command []string, status int, texts ...string) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), tooltest.OpenCLEnv(t, "intel")...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Errorf("got %v, want exit status %d:\n%s", err, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(string(output), text) {
			t.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

func TestHostTellsRightFromWrong(t *testing.T) {
	host, right := compile(t, directCase(t), ""), translate(t, direct)
	expectRun(t, []string{host, right}, 0,
		"ok    out[1].1.0 float at byte 16: expected 0x3fc00000 (1.5), actual 0x3fc00000 (1.5)\n", "PASS")
	expectRun(t, []string{host, translate(t, strings.Replace(direct, store, "", 1)), "intel"}, 1,
		"WRONG out[0].0 i8 at byte 0: expected 0x01, actual 0x55, never written\n", "FAIL: 6 wrong")

	strays := store + `
  %before = getelementptr i8, ptr addrspace(1) %out, i64 -1
  store i8 0, ptr addrspace(1) %before
  %padding = getelementptr i8, ptr addrspace(1) %out, i64 2
  store i8 0, ptr addrspace(1) %padding
  %spare = getelementptr i8, ptr addrspace(1) %out, i64 27
  store i8 0, ptr addrspace(1) %spare`
	expectRun(t, []string{host, translate(t, strings.Replace(direct, store, strays, 1)), "0"}, 1,
		"WRONG out at byte -1: expected no write", "WRONG out at byte 27: expected no write", "FAIL: 2 wrong")

	expectRun(t, []string{host}, 2, "usage")
	expectRun(t, []string{host, host}, 2, "cannot read a SPIR-V module")
	expectRun(t, []string{host, right, "no such device"}, 2, "no OpenCL device matching")
}

func TestPointersInArgumentsAndNamesAsText(t *testing.T) {
	c := parse(t, indirect)
	c.Launch = kernel.Launch{
		Kernel: "k", Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1},
		Args: []kernel.Arg{
			{Kind: kernel.ArgValue, Bytes: []byte{9, 15: 0}, Pointers: []kernel.Pointer{{At: 8, Buffer: 1, Offset: 2}}},
			{Kind: kernel.ArgBuffer},
		},
		Buffers: []kernel.Buffer{{Name: "other", Data: []byte{1, 1}}, {Name: hostile, Data: []byte{1, 1, 1}}},
	}
	expectRun(t, []string{compile(t, c, "opencl"), translate(t, indirect)}, 0, "ok    "+hostile, "expected 0x09, actual 0x09", "PASS")
}

func TestBuildSettingsAndKernelNameAsText(t *testing.T) {
	c := parse(t, "define spir_kernel void @k() {\n  ret void\n}")
	c.Module.Func("k").Name = hostile
	c.Launch = kernel.Launch{Kernel: hostile, Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1}}
	c.Build = kernel.Build{Options: `-DNAME="*/"`, SIMD: 32}
	compile(t, c, "opencl")
	compile(t, c, levelZero)
	source := string(Render(c, &oracle.Result{}, ""))
	for _, want := range []string{`setenv("IGC_ForceOCLSIMDWidth", "32", 1)`, `build_options[] = "-DNAME=\042*/\042"`} {
		if !strings.Contains(source, want) {
			t.Errorf("the host lacks %s", want)
		}
	}
}

// No CPU runtime has Level Zero, so this host runs on the fake GPU, whose kernel "ask" adds a constant.
func TestLevelZeroHost(t *testing.T) {
	fake := filepath.Join(t.TempDir(), "fake.so")
	if output, err := exec.Command("cc", "-shared", "-fPIC", "../../../runner/testdata/fake_level_zero.c", "-o", fake).CombinedOutput(); err != nil {
		t.Fatalf("cc: %v\n%s", err, output)
	}
	const ask = `%A = type { i8, ptr addrspace(1) }
define spir_kernel void @ask(ptr byval(%A) align 8 %array) {
  %field = getelementptr %A, ptr %array, i32 0, i32 1
  %data = load ptr addrspace(1), ptr %field, align 8
  %old = load i32, ptr addrspace(1) %data, align 4
  %new = add i32 %old, 16909060
  store i32 %new, ptr addrspace(1) %data, align 4
  ret void
}`
	c := parse(t, ask)
	c.Launch = kernel.Launch{
		Kernel: "ask", Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1},
		Args:    []kernel.Arg{{Kind: kernel.ArgValue, Bytes: make([]byte, 16), Pointers: []kernel.Pointer{{At: 8, Offset: 4}}}},
		Buffers: []kernel.Buffer{{Name: "data", Data: slices.Repeat([]byte{1}, 8)}},
	}
	command := []string{compile(t, c, levelZero, fake), translate(t, ask)}
	for state, want := range map[string]struct {
		status int
		text   string
	}{
		"reads_more": {0, "expected 0x02030405, actual 0x02030405"},
		"wrong":      {1, "actual 0x01010101, never written"},
		"unplugged":  {2, "no Level Zero device"},
	} {
		t.Setenv("FAKE_GPU", t.TempDir())
		for _, name := range []string{"reads_more", state} {
			must.Do(t, os.WriteFile(filepath.Join(os.Getenv("FAKE_GPU"), name), []byte{'.'}, 0o644))
		}
		expectRun(t, command, want.status, want.text)
	}
}

func TestLocalArgumentsArePaddedAsTheOracleAssumes(t *testing.T) {
	c := directCase(t)
	want := must.Get(oracle.Run(c, oracle.Options{}))(t)
	for _, api := range []string{"opencl", levelZero} {
		if source := string(Render(c, want, api)); !strings.Contains(source, "(kernel, 1, 16, NULL)") {
			t.Errorf("%s: the 4 bytes of local memory are not given as 16", api)
		}
	}
}
