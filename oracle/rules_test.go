package oracle_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A rule is one entry of testdata/*.txt:
//
//	== NAME
//	want: the bytes of %out (?? unspecified, .. untouched), a Kind, or "unsupported TEXT"
//	bounds: TEXT             optional: those of the float at the start of %out, or "none"
//	reason: TEXT             optional: part of why the run stops, or has no output
//	launch: GLOBAL LOCAL     optional
//	options: BUILD OPTIONS   optional
//	the kernel's instructions, without the last ret
//	--
//	other definitions        optional
//
// The kernel gets %out and %in, which holds the bytes 1 to 32. %g and %l are its global and local
// id. gptr, cptr, lptr and aptr stand for global, constant, local and generic pointers.
type rule struct {
	name, want, options, body string
	bounds, reason            string
	global, local             int
}

func readRules(t testing.TB) (rules []rule) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no rules: %v", err)
	}
	for _, file := range files {
		text := must.Get(os.ReadFile(file))(t)
		for _, entry := range strings.Split("\n"+string(text), "\n== ")[1:] {
			rules = append(rules, parseRule(t, entry))
		}
	}
	return rules
}

func parseRule(t testing.TB, entry string) rule {
	r := rule{global: 1, local: 1}
	r.name, entry, _ = strings.Cut(entry, "\n")
	for line := range strings.Lines(entry + "\n") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case "want":
			r.want = value
		case "bounds":
			r.bounds = value
		case "reason":
			r.reason = value
		case "options":
			r.options = value
		case "launch":
			if _, err := fmt.Sscan(value, &r.global, &r.local); err != nil {
				t.Fatal(err)
			}
		default:
			r.body += line
		}
	}
	return r
}

var pointerNames = strings.NewReplacer("gptr", "ptr addrspace(1)", "cptr", "ptr addrspace(2)", "lptr", "ptr addrspace(3)", "aptr", "ptr addrspace(4)")

func (r rule) source() string {
	body, rest, _ := strings.Cut(r.body, "--\n")
	return pointerNames.Replace(`
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
` + rest + `
define spir_kernel void @k(gptr %out, gptr %in) {
entry:
  %g = call spir_func i64 @_Z13get_global_idj(i32 0)
  %l = call spir_func i64 @_Z12get_local_idj(i32 0)
` + body + "  ret void\n}\n")
}

func parse(t testing.TB, source string) *kernel.Case {
	t.Helper()
	c := must.Get(kernel.Parse("test.ll", []byte(source)))(t)
	return c
}

func (r rule) build(t testing.TB) *kernel.Case {
	t.Helper()
	c := parse(t, r.source())
	in := make([]byte, 32)
	for i := range in {
		in[i] = byte(i + 1)
	}
	c.Build.Options = r.options
	c.Launch = kernel.Launch{
		Kernel: "k", Dims: 1, Global: [3]int{max(r.global, 1), 1, 1}, Local: [3]int{max(r.local, 1), 1, 1},
		Args:    []kernel.Arg{{Buffer: 0}, {Buffer: 1}},
		Buffers: []kernel.Buffer{{Name: "out", Data: make([]byte, 32)}, {Name: "in", Data: in}},
	}
	return c
}

func run(t testing.TB, c *kernel.Case) *oracle.Result {
	t.Helper()
	result := must.Get(oracle.Run(c, oracle.Options{}))(t)
	return result
}

func show(b oracle.Buffer) string {
	var text string
	for i, state := range b.State {
		text += map[oracle.ByteState]string{oracle.Untouched: "..", oracle.Unspecified: "??", oracle.Defined: fmt.Sprintf("%02x", b.Data[i])}[state]
	}
	return strings.TrimRight(text, ".")
}

func TestRules(t *testing.T) {
	for _, r := range readRules(t) {
		t.Run(r.name, func(t *testing.T) {
			c := r.build(t)
			before := c.Marshal()
			result, err := oracle.Run(c, oracle.Options{MaxSteps: 100_000})
			var undefined *oracle.UndefinedError
			var unsupported *oracle.UnsupportedError
			var ok bool
			switch {
			case errors.As(err, &undefined):
				ok = string(undefined.Kind) == r.want
			case errors.As(err, &unsupported):
				construct, wanted := strings.CutPrefix(r.want, "unsupported ")
				ok = wanted && strings.Contains(unsupported.Construct, construct)
			case err == nil:
				err = errors.New(show(result.Buffers[0]))
				ok = err.Error() == strings.ReplaceAll(r.want, " ", "")
			}
			if !ok {
				t.Errorf("got %v, want %s", err, r.want)
			}
			r.checkFloats(t, c, result, err)
			if !bytes.Equal(before, c.Marshal()) {
				t.Error("Run changed the case")
			}
		})
	}
}

// FuzzRun checks that no verified module trips the interpreter, and that Complete keeps its word.
func FuzzRun(f *testing.F) {
	for _, r := range readRules(f) {
		if r.want != string(oracle.StepLimit) {
			f.Add(r.source())
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		c, err := kernel.Parse("fuzz.ll", []byte(source))
		if err != nil {
			return
		}
		var unsupported *oracle.UnsupportedError
		switch err := oracle.Complete(c, oracle.Plan{Global: []int{4}, Local: []int{2}}); {
		case errors.As(err, &unsupported) && strings.Contains(unsupported.Construct, "malformed"):
			t.Fatal(err)
		case err == nil:
			run(t, parse(t, string(c.Marshal())))
		}
	})
}
