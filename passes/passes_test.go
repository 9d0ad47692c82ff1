package passes_test

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/passes"
)

//go:embed testdata/everything.ll
var everything []byte

// TestMain seeds rapid; -rapid.seed and -rapid.checks still override it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func is(op ir.Op, also func(v *ir.Value) bool) func(*ir.Value) bool {
	return func(v *ir.Value) bool { return v.Op == op && also(v) }
}

func aggregate(v *ir.Value) bool  { return v.Type.IsAggregate() }
func multiIndex(v *ir.Value) bool { return len(v.Indices) > 1 }
func helperCall(v *ir.Value) bool { return v.Op == ir.OpCall && !v.Callee.IsDeclaration() }

func anyArg(test func(*ir.Value) bool) func(*ir.Value) bool {
	return func(v *ir.Value) bool { return slices.ContainsFunc(v.Args, test) }
}

func undefined(v *ir.Value) bool { return v.Op == ir.OpUndef || v.Op == ir.OpPoison }

// targets recognises what each pass is there to remove.
var targets = map[string]func(v *ir.Value) bool{
	"flatten":               is(ir.OpInsertValue, multiIndex),
	"flatten-extracts":      is(ir.OpExtractValue, multiIndex),
	"pad-allocas":           is(ir.OpAlloca, func(v *ir.Value) bool { return v.Elem.IsAggregate() && v.Elem.Size()%4 != 0 }),
	"split-loads":           is(ir.OpLoad, aggregate),
	"split-stores":          is(ir.OpStore, anyArg(aggregate)),
	"split-phis":            is(ir.OpPhi, aggregate),
	"split-selects":         is(ir.OpSelect, aggregate),
	"fold-extracts":         is(ir.OpExtractValue, anyArg(func(v *ir.Value) bool { return v.Op == ir.OpInsertValue || v.IsConst() })),
	"rebuild-insert-bases":  is(ir.OpInsertValue, func(v *ir.Value) bool { return v.Args[0].Op != ir.OpInsertValue && !v.Args[0].IsConst() }),
	"materialize-constants": anyArg(func(v *ir.Value) bool { return aggregate(v) && v.IsConst() && !undefined(v) }),
	"zero-undef":            anyArg(undefined),
	"inline-calls":          helperCall,
	"split-arguments":       func(v *ir.Value) bool { return helperCall(v) && anyArg(aggregate)(v) },
	"copy-byval-arguments": func(v *ir.Value) bool {
		return helperCall(v) && slices.ContainsFunc(v.Callee.Params, func(p *ir.Value) bool { return p.Attrs.Has("byval") })
	},
	"return-through-memory":    is(ir.OpRet, anyArg(aggregate)),
	"expand-memory-intrinsics": is(ir.OpCall, func(v *ir.Value) bool { return strings.HasPrefix(v.Callee.Name, "llvm.mem") && v.Args[2].IsConst() }),
	"lower-switches":           func(v *ir.Value) bool { return v.Op == ir.OpSwitch },
	"split-vector-accesses":    is(ir.OpStore, anyArg(func(v *ir.Value) bool { return v.Type.Kind == ir.KindVector })),
	"split-vector-operations":  func(v *ir.Value) bool { return v.Op.IsBinary() && v.Type.Kind == ir.KindVector },
	"offset-pointer-allocas": is(ir.OpAlloca, func(v *ir.Value) bool {
		return slices.ContainsFunc(v.Elem.Leaves(), func(l ir.Leaf) bool { return l.Type.Kind == ir.KindPointer })
	}),
	"mask-truncations": is(ir.OpZExt, anyArg(func(v *ir.Value) bool { return v.Op == ir.OpTrunc })),
}

// count looks only at reachable code.
func count(m *ir.Module, matches func(*ir.Value) bool) (n int) {
	for _, f := range m.Funcs {
		for _, b := range f.ReversePostorder() {
			for _, v := range b.Values {
				if matches(v) {
					n++
				}
			}
		}
	}
	return n
}

// apply runs a pass on a copy of c, and checks all that a pass promises.
func apply(pass passes.Pass, c *kernel.Case, want *oracle.Result) (*kernel.Case, error) {
	before, after, copied := c.Module.String(), c.WithModule(c.Module.Clone()), c.Module.Clone()
	changed := pass.Run(after.Module)
	if err := after.Validate(); err != nil {
		return nil, err
	}
	text := after.Module.String()
	switch pass.Run(copied); {
	case changed != (text != before):
		return nil, fmt.Errorf("it reported changed=%t", changed)
	case copied.String() != text || c.Module.String() != before:
		return nil, fmt.Errorf("it is not deterministic, or changed a shared value")
	case count(after.Module, targets[pass.Name]) > 0:
		return nil, fmt.Errorf("it left %d of what it removes", count(after.Module, targets[pass.Name]))
	case !changed:
		return after, nil
	}
	for _, fragile := range []string{"flatten", "split-loads", "split-stores", "split-phis", "split-selects"} {
		if count(c.Module, targets[fragile]) == 0 && count(after.Module, targets[fragile]) > 0 {
			return nil, fmt.Errorf("it made work for %s", fragile)
		}
	}
	got, err := oracle.Run(after, oracle.Options{MaxSteps: 1 << 28})
	if err != nil {
		return nil, err
	}
	return after, oracle.Refines(want, got)
}

// applyEach tries every pass on c, and then the given ones on top of each other.
func applyEach(c *kernel.Case, chain []passes.Pass) error {
	want, err := oracle.Run(c, oracle.Options{})
	if err != nil {
		return err
	}
	for _, pass := range passes.All() {
		if _, err := apply(pass, c, want); err != nil {
			return fmt.Errorf("%s: %w", pass.Name, err)
		}
	}
	for i, pass := range chain {
		if c, err = apply(pass, c, want); err != nil {
			return fmt.Errorf("%s after %d others: %w", pass.Name, i, err)
		}
	}
	return nil
}

var chains = rapid.Custom(func(t *rapid.T) (chain []passes.Pass) {
	for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(passes.All())-1), 2, 4).Draw(t, "rows") {
		chain = append(chain, passes.All()[i])
	}
	return chain
})

func TestPassesKeepTheMeaningOfGeneratedKernels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, err := gen.Generate(rapid.Uint64().Draw(t, "seed"), gen.DefaultFeatures())
		if err == nil {
			err = applyEach(k.Case, chains.Draw(t, "chain"))
		}
		must.Do(t, err)
	})
}

func TestPassesKeepTheMeaningOfAwkwardKernels(t *testing.T) {
	backwards := passes.All()
	slices.Reverse(backwards)
	for seed, chain := range [][]passes.Pass{passes.All(), backwards} {
		if err := applyEach(testers.Launch(t, everything, oracle.Plan{Global: []int{16}, Seed: uint64(seed)}), chain); err != nil {
			t.Errorf("everything.ll: %v", err)
		}
		for _, name := range testcases.Names() {
			if err := applyEach(testers.Launch(t, testcases.Source(name), oracle.Plan{Seed: uint64(seed)}), chain); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestEachPassActsAndLLVMAcceptsTheResult(t *testing.T) {
	c := testers.Launch(t, everything, oracle.Plan{})
	for _, pass := range passes.All() {
		m := c.Module.Clone()
		if !pass.Run(m) {
			t.Errorf("everything.ll gives %s nothing to do", pass.Name)
		}
		if _, err := tooltest.Tool(t, "llvm-as").Filter(t.Context(), []byte(m.String()), "-o", "-"); err != nil {
			t.Errorf("%s: %v", pass.Name, err)
		}
		if pass.Run(m) {
			t.Errorf("%s found more to do in its own output", pass.Name)
		}
	}
}

func TestFlattenGoesOneLevelAtATime(t *testing.T) {
	const head = "%T = type { i8, [1 x { i8, i8 }] }\n\ndefine %T @f(%T %a, i8 %x) {\nentry:\n"
	m, err := ir.Parse("test.ll", []byte(head+`
  %r = insertvalue %T %a, i8 %x, 1, 0, 1
  %s = insertvalue %T undef, i8 %x, 1, 0, 0
  %t = insertvalue %T zeroinitializer, i8 7, 1, 0, 0
  ret %T %t
}`))
	if err != nil || !passes.Flatten(m) {
		t.Fatalf("nothing was flattened: %v", err)
	}
	want := `  %0 = extractvalue %T %a, 1
  %1 = extractvalue [1 x { i8, i8 }] %0, 0
  %2 = insertvalue { i8, i8 } %1, i8 %x, 1
  %3 = insertvalue [1 x { i8, i8 }] %0, { i8, i8 } %2, 0
  %r = insertvalue %T %a, [1 x { i8, i8 }] %3, 1
  %4 = insertvalue { i8, i8 } undef, i8 %x, 0
  %5 = insertvalue [1 x { i8, i8 }] undef, { i8, i8 } %4, 0
  %s = insertvalue %T undef, [1 x { i8, i8 }] %5, 1
  ret %T { i8 0, [1 x { i8, i8 }] [{ i8, i8 } { i8 7, i8 0 }] }
}
`
	if diff := cmp.Diff(head+want, m.String()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestInliningStopsAtRecursionAndRunawayGrowth(t *testing.T) {
	text := "define void @self() {\ncall void @self()\nret void\n}\ndeclare void @f40()\n"
	for i := range 40 {
		call := "call void @f" + strconv.Itoa(i+1) + "()\n"
		text += "define void @f" + strconv.Itoa(i) + "() {\n" + call + call + "ret void\n}\n"
	}
	m := must.Get(ir.Parse("test.ll", []byte(text)))(t)
	pass, _ := passes.Find("inline-calls")
	pass.Run(m)
	if size := count(m, func(*ir.Value) bool { return true }); ir.Verify(m) != nil || size > 1<<16 || m.Func("self") == nil {
		t.Errorf("got %d instructions and %v", size, ir.Verify(m))
	}
}

func TestTheManualListsEveryPass(t *testing.T) {
	manual := must.Read(t, "../docs/cures.md")
	for _, pass := range passes.All() {
		if !strings.Contains(manual, "| `"+pass.Name+"` |") {
			t.Errorf("docs/cures.md has no row for %s", pass.Name)
		}
	}
}
