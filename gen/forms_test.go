package gen

import (
	"flag"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var everyForm = flag.Bool("every-form", false, "translate every form of the table, at every type")

// kernelOf returns a kernel that stores one result of f, and that result. It returns nil if f gives no t.
func kernelOf(f form, t *ir.Type) (*kernel.Case, *ir.Value) {
	for seed := range uint64(20) {
		g := newGenerator(seeded(seed))
		g.features = named("types").union(setOf(fFloatMath, fVectorMath, fEdgeValues))
		g.chooseGrid()
		b := g.newBody(g.module.NewFunc(g.launch.Kernel, ir.SPIRKernel, ir.Void), nil)
		g.kernel, b.chained = b, maxChain
		if params := b.signature(f, t); params != nil && b.canJudge(f, params[0]) {
			x := b.apply(f, t, params, 0, f.isLoose())
			b.write(b.outputSlot(t).place(), whole(x))
			b.Ret()
			return &kernel.Case{Module: g.module, Launch: g.launch, Build: g.chooseBuild(Features{})}, x
		}
	}
	return nil, nil
}

func TestEveryFormIsItsRowAndDefined(t *testing.T) {
	lanes := []int{2, 3}
	var translator *spirv.Translator
	if *everyForm {
		lanes, translator = []int{2, 3, 16}, must.Get(spirv.NewTranslator("khronos", ""))(t)
	}
	var types []*ir.Type
	for _, scalar := range []*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double} {
		types = append(types, scalar)
		for _, n := range lanes {
			types = append(types, ir.Vector(n, scalar))
		}
	}
	for _, f := range slices.Concat(forms[:]...) {
		made := 0
		for _, result := range types {
			c, x := kernelOf(f, result)
			if c == nil {
				continue
			}
			made++
			if x.Op == ir.OpCall && ops.Find(x.Callee.Name).Row != f.Row {
				t.Errorf("%s is not found as %s", x.Callee.Name, f.Name)
			}
			err := c.Validate()
			if err == nil {
				_, err = oracle.Run(c, oracle.Options{})
			}
			if err == nil && *everyForm {
				_, err = translator.Translate(t.Context(), []byte(c.Module.String()), c.Build)
			}
			if err != nil {
				t.Errorf("%s %s giving %s: %v", f.Name, f.spelling, result, err)
			}
		}
		if made == 0 && f.ULP < 1<<20 { // the others have no bound
			t.Errorf("%s %s gives no type", f.Name, f.spelling)
		}
	}
}
