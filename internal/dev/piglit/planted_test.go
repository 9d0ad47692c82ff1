package piglit

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var (
	faults  = flag.Int("faults", 3, "how many faults to plant")
	seed    = flag.Uint64("seed", 1, "chooses the faults")
	release = flag.String("release", "", "another igcfuzz to try on the same faults")
)

// A subject is a kernel, with inputs that show whether a change alters its output.
type subject struct {
	name   string
	c      *kernel.Case // with no launch
	kernel string
	inputs []*kernel.Case
	wants  []*oracle.Result
}

// minSites leaves out the kernels that test a single operator.
const minSites = 8

// subjects returns the kernels that are written as applications are: crosscheck's, and piglit's larger ones.
func subjects(t *testing.T) (all []*subject) {
	paths, _ := filepath.Glob("../crosscheck/testdata/*.cl")
	var sources []Program
	for _, path := range paths {
		sources = append(sources, Program{Path: path, Source: path})
	}
	if theirs, err := Programs(); err != nil {
		t.Fatal(err)
	} else if *faults > len(sources) {
		sources = append(sources, slices.DeleteFunc(theirs, func(p Program) bool { return filepath.Base(filepath.Dir(p.Path)) != "execute" })...)
	}
	for _, p := range sources[:min(len(sources), 2**faults)] {
		file, err := open(t.Context(), p, "bmg")
		if err != nil {
			continue
		}
		// One kernel of each file, so that no family of tests outweighs the rest.
		best := &subject{name: filepath.Base(p.Path), c: &kernel.Case{Module: file.Case.Module}}
		for _, k := range file.Case.Module.Kernels() {
			if n := len(sitesOf(k)); n >= minSites && (best.kernel == "" || n > len(sitesOf(file.Case.Module.Func(best.kernel)))) {
				best.kernel = k.Name
			}
		}
		for _, test := range p.Tests {
			if c, _, err := test.Launch(file.Case); err == nil && c.Kernel == best.kernel {
				best.inputs = append(best.inputs, c)
			}
		}
		if best.kernel != "" {
			all = append(all, best)
		}
	}
	return all
}

// prepare adds far more inputs than check tries, from other seeds, and runs the kernel on them all.
func (s *subject) prepare() {
	for seed := range uint64(4) {
		if more, err := oracle.Explore(s.c, oracle.Plan{Kernel: s.kernel, Seed: 100 + seed}, 100); err == nil {
			s.inputs = append(s.inputs, more...)
		}
	}
	for _, c := range s.inputs {
		want, _ := oracle.Run(c, oracle.Options{})
		s.wants = append(s.wants, want)
	}
}

func (s *subject) isAlteredBy(m *ir.Module) bool {
	for i, c := range s.inputs {
		if want := s.wants[i]; want != nil {
			if got, err := oracle.Run(c.WithModule(m), oracle.Options{MaxSteps: 4*want.Steps + 1000}); err == nil && differs(want, got) {
				return true
			}
		}
	}
	return false
}

// differs wants a defined byte to change, since a device may give anything for an undefined one.
func differs(want, got *oracle.Result) bool {
	for i, w := range want.Buffers {
		for at, state := range w.State {
			if g := got.Buffers[i]; state != oracle.Unspecified && g.State[at] != oracle.Unspecified && g.Data[at] != w.Data[at] {
				return true
			}
		}
	}
	return false
}

var otherOperator = map[ir.Op]ir.Op{
	ir.OpAdd: ir.OpSub, ir.OpSub: ir.OpAdd, ir.OpMul: ir.OpAdd, ir.OpAnd: ir.OpOr, ir.OpOr: ir.OpXor, ir.OpXor: ir.OpOr,
	ir.OpShl: ir.OpLShr, ir.OpLShr: ir.OpAShr, ir.OpAShr: ir.OpLShr, ir.OpUDiv: ir.OpSDiv, ir.OpSDiv: ir.OpUDiv,
	ir.OpURem: ir.OpSRem, ir.OpSRem: ir.OpURem, ir.OpFAdd: ir.OpFSub, ir.OpFSub: ir.OpFAdd, ir.OpFMul: ir.OpFAdd,
}

// otherCondition changes a comparison as little as can be: at equality, or for negative numbers.
var otherCondition = map[ir.Pred][]ir.Pred{
	"eq": {"ne", "ule"}, "ne": {"eq", "ugt"}, "slt": {"sle", "ult"}, "sle": {"slt", "ule"}, "sgt": {"sge", "ugt"}, "sge": {"sgt", "uge"},
	"ult": {"ule", "slt"}, "ule": {"ult", "sle"}, "ugt": {"uge", "sgt"}, "uge": {"ugt", "sge"},
	"olt": {"ole"}, "ole": {"olt"}, "ogt": {"oge"}, "oge": {"ogt"}, "oeq": {"ole"},
}

// sitesOf returns the instructions of a kernel and its callees that can take a fault.
func sitesOf(f *ir.Func) (sites []*ir.Value) {
	for v := range f.Instructions() {
		if _, ok := otherOperator[v.Op]; ok || v.Op == ir.OpICmp || v.Op == ir.OpFCmp {
			sites = append(sites, v)
		} else if v.Callee != nil {
			sites = append(sites, slices.DeleteFunc(sitesOf(v.Callee), func(s *ir.Value) bool { return slices.Contains(sites, s) })...)
		}
	}
	return sites
}

// plant changes one operator, constant or condition, and says which.
func plant(v *ir.Value, random *rand.Rand) string {
	v.Flags = 0
	if last := v.Args[1]; last.Op == ir.OpConstInt && random.IntN(2) == 0 {
		v.Args[1] = ir.ConstInt(last.Type, last.Bits+1)
		return fmt.Sprintf("%s with %d", v.Op, v.Args[1].SignedInt())
	}
	if other, ok := otherOperator[v.Op]; ok {
		was := v.Op
		v.Op = other
		return fmt.Sprintf("%s for %s", other, was)
	}
	was, choices := v.Pred, otherCondition[v.Pred]
	if len(choices) == 0 || v.Op == ir.OpFCmp && was[0] == 'u' {
		return ""
	}
	v.Pred = choices[random.IntN(len(choices))]
	return fmt.Sprintf("%s for %s", v.Pred, was)
}

// A translator that ignores its input and writes the faulty kernel stands for a compiler with that fault.
func TestCheckCatchesPlantedFaults(t *testing.T) {
	translator, err := spirv.NewTranslator(spirv.Khronos, "")
	if err != nil {
		t.Fatal(err)
	}
	dir, programs := t.TempDir(), []string{tooltest.Igcfuzz(t)}
	if *release != "" {
		programs = append(programs, *release)
	}
	source, faulty := filepath.Join(dir, "kernel.ll"), filepath.Join(dir, "faulty.spv")
	check := func(program string, s *subject, m *ir.Module) (status int) {
		module, err := translator.Translate(t.Context(), []byte(m.String()), kernel.Build{})
		if err == nil {
			err = errors.Join(os.WriteFile(faulty, module, 0o600), os.WriteFile(source, s.c.Marshal(), 0o600))
		}
		if err != nil {
			t.Fatalf("%s: %v", s.name, err)
		}
		cmd := exec.Command(program, "check", source, "--device", "emu:bmg", "--kernel", s.kernel, "--translator-command", quote.Shell("cat", faulty))
		_ = cmd.Run() // the status says it all
		return cmd.ProcessState.ExitCode()
	}
	// A kernel that fails as it is would catch every fault.
	all := slices.DeleteFunc(subjects(t), func(s *subject) bool { return check(programs[0], s, s.c.Module) == 1 })
	random, caught, planted := rand.New(rand.NewPCG(*seed, 0)), make([]int, len(programs)), map[string]bool{}
	for try := 0; len(planted) < *faults; try++ {
		s := all[try%len(all)]
		if s.wants == nil {
			s.prepare()
		}
		m := s.c.Module.Clone()
		sites := sitesOf(m.Func(s.kernel))
		site := random.IntN(len(sites))
		change := plant(sites[site], random)
		fault := fmt.Sprintf("%s, site %d: %s", s.name, site, change)
		if change == "" || planted[fault] || !s.isAlteredBy(m) {
			continue
		}
		if _, err := translator.Translate(t.Context(), []byte(m.String()), kernel.Build{}); err != nil {
			t.Logf("SPIR-V cannot hold %s: %v", fault, err) // such as an order on Booleans
			continue
		}
		planted[fault] = true
		for i, program := range programs {
			if status := check(program, s, m); status == 1 {
				caught[i]++
			} else if i == 0 {
				t.Logf("missed, with exit status %d: %s", status, fault)
			}
		}
	}
	t.Logf("of %d faults in %d kernels, %s caught %v", len(planted), len(all), strings.Join(programs, " and "), caught)
	if caught[0]*10 < 9*len(planted) {
		t.Error("that is under nine in ten")
	}
}
