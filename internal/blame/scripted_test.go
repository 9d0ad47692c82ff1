package blame

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

const twoStores = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = add i32 2147483647, 2
  store i32 %x, ptr addrspace(1) %out, align 4
  %p = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 77, ptr addrspace(1) %p, align 4
  ret void
}
`

// These are twoStores as a pass might leave it. The device gets the first field wrong.
var (
	wrongValue     = strings.Replace(twoStores, ", 2\n", ", 3\n", 1)
	undefinedValue = strings.Replace(twoStores, "i32 %x,", "i32 undef,", 1)
	wrongElsewhere = strings.Replace(twoStores, "77", "78", 1)
	falseFlag      = strings.Replace(twoStores, "add ", "add nsw ", 1)
	falseAlignment = strings.Replace(twoStores, "%p, align 4", "%p, align 8", 1)
	illTyped       = strings.Replace(twoStores, "store i32 %x", "store i64 %x", 1)
	unknownCall    = strings.Replace(twoStores, "  ret", "  call void @mystery()\n  ret", 1) + "declare void @mystery()\n"
	fragment       = "; Loop:\nloop:\n  br label %loop\n"
)

// A script is a device whose compiler has 45 passes, named Pass0 and so on, that do as they are told.
type script struct {
	runner.Device
	read    string
	changes map[int]string // what a pass makes of the IR; a fragment lasts for that dump only
	names   map[int]string
	crashAt int  // the pass that crashes, if not 0
	shy     bool // the passes change nothing while the IR is dumped between them
}

func (s script) Info() runner.Info { return runner.Info{Emulated: true, IGC: &runner.Compiler{}} }

func (s script) Run(context.Context, runner.Program, []kernel.Launch) ([]runner.Result, error) {
	return []runner.Result{{}}, nil
}

func (s script) Dump(_ context.Context, program runner.Program, dir string, everyPass bool) (err error) {
	filter := regexp.MustCompile("")
	if m := regexp.MustCompile(`RegexFilter=(.*)'`).FindStringSubmatch(program.Options); m != nil {
		filter = regexp.MustCompile(m[1])
	}
	write := func(name, text string) {
		if name = "OCL_asm0f_" + name + ".ll"; err == nil && filter.MatchString(name) {
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
		}
	}
	current := s.read
	write("beforeUnification", current)
	for n := range 45 {
		name := s.names[n]
		if name == "" {
			name = fmt.Sprint("Pass", n)
		}
		if strings.Contains(program.Options, "PrintBefore") {
			write(fmt.Sprintf("%04d_CG_before_%s", n, name), current)
		}
		if n == s.crashAt && n > 0 {
			return &runner.Failure{Kind: runner.CompilerCrash}
		}
		shown, changed := s.changes[n]
		if !changed || s.shy && everyPass {
			shown = current
		} else if shown != fragment {
			current = shown
		}
		if everyPass {
			write(fmt.Sprintf("%04d_CG_after_%s", n, name), shown)
		}
	}
	write("codegen", current)
	return err
}

func TestScriptedCompilers(t *testing.T) {
	type changes = map[int]string
	tests := []struct {
		name        string
		script      script
		pass        string
		passes      []string
		origin      string
		unconfirmed bool
	}{
		{name: "first pass", script: script{changes: changes{0: wrongValue}}, pass: "Pass0"},
		{name: "a sampled pass", script: script{changes: changes{20: wrongValue}}, pass: "Pass20"},
		{name: "last pass", script: script{changes: changes{44: wrongValue}}, pass: "Pass44"},
		{name: "undefined output", script: script{changes: changes{13: undefinedValue}}, pass: "Pass13"},
		{name: "wrong for a while", script: script{changes: changes{8: wrongValue, 22: twoStores, 33: wrongValue}}, pass: "Pass33"},
		{name: "wrong in other bytes first", script: script{changes: changes{3: wrongElsewhere, 31: wrongValue}}, pass: "Pass31"},
		{name: "invalid IR", script: script{changes: changes{9: illTyped, 33: wrongValue}}, pass: "Pass9"},
		{
			name: "fragment", script: script{changes: changes{20: fragment, 21: wrongValue}},
			pass: "Pass20 to Pass21", passes: []string{"Pass20", "Pass21"},
		},
		{
			name: "only passes that change something are suspects", script: script{changes: changes{5: unknownCall, 36: wrongValue}},
			pass: "Pass5 to Pass36", passes: []string{"Pass5", "Pass36"},
		},
		{
			name: "nothing later can be run", script: script{changes: changes{17: unknownCall}},
			pass: "Pass17 or later", passes: []string{"Pass17"}, unconfirmed: true,
		},
		{
			name: "LLVM relies on a false flag", pass: "Pass4",
			script: script{changes: changes{4: falseFlag, 25: undefinedValue}, names: changes{25: "Combineredundantinstructions"}},
		},
		{name: "a stale flag does not excuse IGC", script: script{changes: changes{4: falseFlag, 25: wrongValue}}, pass: "Pass25"},
		{name: "hides from dumps", script: script{changes: changes{7: wrongValue}, shy: true}, pass: "a pass of the CG phase"},
		{name: "reader", script: script{read: wrongValue}, pass: Reader},
		{name: "all right", pass: Emission, unconfirmed: true},
		{name: "false alignment", script: script{changes: changes{15: falseAlignment}}, pass: "Pass15", unconfirmed: true},
		{name: "crash", script: script{crashAt: 12}, pass: "Pass12"},
		{name: "crash on invalid IR", script: script{changes: changes{6: illTyped}, crashAt: 12}, pass: "Pass12", origin: "Pass6"},
	}
	translator := must.Get(spirv.NewTranslator("", ""))(t)
	c := testers.Parse(t, twoStores)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			side := finding.Side{Outcome: finding.Mismatch, Built: true, Diffs: []finding.Diff{{Buffer: "out"}}}
			if test.script.crashAt > 0 {
				side = finding.Side{Outcome: finding.CompilerCrash}
			}
			if test.script.read == "" {
				test.script.read = twoStores
			}
			got := mustFind(t, difftest.New(test.script, translator), c, side)
			if got.Pass != test.pass || !slices.Equal(got.Passes, test.passes) || got.Origin != test.origin || got.Confirmed == test.unconfirmed {
				t.Errorf("got %q %q from %q, confirmed %v", got.Pass, got.Passes, got.Origin, got.Confirmed)
			}
		})
	}
}

func TestWrongTranslator(t *testing.T) {
	tester := testers.Frozen(t)
	c := testers.Parse(t, twoStores)
	program := must.Get(tester.Program(t.Context(), c.WithModule(testers.Parse(t, wrongValue).Module)))(t)
	sides, err := checkAndBlame(t, tester, c, program.SPIRV)
	if err != nil || len(sides) != 1 || sides[0].Component != finding.Translator || sides[0].Stage != finding.StageTranslator {
		t.Fatalf("got %+v, %v", sides, err)
	}
}

// A lyingDevice spoils the first byte of the output, as a faulty emulator might.
type lyingDevice struct{ runner.Device }

func (d lyingDevice) Run(ctx context.Context, program runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	results, err := d.Device.Run(ctx, program, launches)
	for _, result := range results {
		result.Buffers[0][0]++
	}
	return results, err
}

func TestEmulatorFaultIsNotConfirmed(t *testing.T) {
	honest := testers.Open(t, difftest.Options{})
	tester, c := honest.WithDevice(lyingDevice{honest.Device}), testers.Parse(t, twoStores)
	got := mustFind(t, tester, c, runAlone(t, tester, c))
	if got.Pass != Emission || got.Confirmed || !strings.Contains(got.Evidence, "the vISA is right") {
		t.Errorf("got %q, confirmed %v", got.Pass, got.Confirmed)
	}
}

func TestNothingToBlame(t *testing.T) {
	if _, err := Find(t.Context(), nil, nil, finding.Side{Outcome: finding.OK}); err == nil {
		t.Error("a side that is ok got a blame")
	}
}
