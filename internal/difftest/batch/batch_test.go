package batch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

func generate(t *testing.T, n int) []*kernel.Case {
	t.Helper()
	var cases []*kernel.Case
	for seed := range n {
		generated := must.Get(gen.Generate(uint64(seed), gen.DefaultFeatures()))(t)
		cases = append(cases, generated.Case)
	}
	return cases
}

func TestLinkAndUnlinkKeepEachCasesMeaning(t *testing.T) {
	cases := generate(t, 100)
	linked, launches := Link(cases)
	reread, err := ir.Parse("linked.ll", []byte(linked.String()))
	if err != nil {
		t.Fatal(err)
	}
	must.Do(t, ir.Verify(reread))
	parts, err := Unlink(reread, cases)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		want, err := oracle.Run(c, oracle.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for form, variant := range map[string]*kernel.Case{"linked": {Module: reread, Launch: launches[i], Build: c.Build}, "unlinked": parts[i]} {
			got, err := oracle.Run(variant, oracle.Options{})
			if err == nil {
				err = oracle.Refines(want, got)
			}
			if err != nil {
				t.Errorf("seed %d, %s: %v", i, form, err)
			}
		}
		if n := len(parts[i].Module.Kernels()); n != 1 {
			t.Errorf("seed %d: unlinked with %d kernels", i, n)
		}
	}
}

func TestGroupKeepsApartWhatWouldChangeANeighbour(t *testing.T) {
	plain := func(change func(*kernel.Case, ir.Builder)) *kernel.Case {
		c := &kernel.Case{Module: ir.NewModule()}
		change(c, ir.AtEnd(c.Module.NewFunc("k", ir.SPIRKernel, ir.Void).NewBlock("")))
		return c
	}
	nothing := func(*kernel.Case, ir.Builder) {}
	one, zero := ir.ConstInt(ir.I32, 1), ir.Zero(ir.Float)
	cases := []*kernel.Case{
		plain(nothing),
		plain(func(c *kernel.Case, _ ir.Builder) { c.Build.Options = "-cl-opt-disable" }),
		plain(func(_ *kernel.Case, b ir.Builder) { b.Binary(ir.OpAdd, one, one).Flags = ir.NUW }),
		plain(func(_ *kernel.Case, b ir.Builder) { b.Binary(ir.OpFAdd, b.Binary(ir.OpFMul, zero, zero), zero) }),
		plain(func(c *kernel.Case, _ ir.Builder) {
			c.Module.Globals = []*ir.Global{{Space: ir.SpaceConstant, Type: ir.I32, Init: one}}
		}),
		plain(func(c *kernel.Case, _ ir.Builder) { c.Module.Metadata = []ir.NamedMetadata{{Name: "spirv.Source"}} }),
		plain(nothing),
		plain(nothing),
		plain(func(_ *kernel.Case, b ir.Builder) {
			for range largeSize {
				b.Binary(ir.OpAdd, one, one)
			}
		}),
	}
	queue := Queue[int]{Size: 2}
	var atOnce, atEnd [][]int
	for i, c := range cases {
		if full := queue.Add(i, c); full != nil {
			atOnce = append(atOnce, full)
		}
	}
	for rest := queue.Next(); rest != nil; rest = queue.Next() {
		atEnd = append(atEnd, rest)
	}
	if diff := cmp.Diff([][]int{{5}, {0, 6}, {8}}, atOnce) + cmp.Diff([][]int{{1}, {2}, {3}, {4}, {7}}, atEnd); diff != "" {
		t.Error(diff)
	}
}

func TestUnlinkNamesAKernelThatIsGone(t *testing.T) {
	cases := generate(t, 2)
	linked, launches := Link(cases)
	linked.Funcs = slices.DeleteFunc(linked.Funcs, func(f *ir.Func) bool { return f.Name == launches[1].Kernel })
	if _, err := Unlink(linked, cases); err == nil {
		t.Error("no error")
	}
}

func TestLinkJoinsBothFormsOfALifetimeMarker(t *testing.T) {
	marked := func(size string) *kernel.Case {
		m, err := ir.Parse("marked.ll", fmt.Appendf(nil, `target triple = "spir64-unknown-unknown"
declare void @llvm.lifetime.start.p0(%sptr)
define spir_kernel void @k() {
  %%v = alloca i32
  call void @llvm.lifetime.start.p0(%sptr %%v)
  ret void
}`, strings.Replace(size, " 4", "", 1), size))
		if err != nil {
			t.Fatal(err)
		}
		return &kernel.Case{Module: m, Launch: kernel.Launch{Kernel: "k"}}
	}
	older, newer := marked("i64 4, "), marked("")
	for _, cases := range [][]*kernel.Case{{older, newer, newer}, {newer, older, older}} {
		linked, _ := Link(cases)
		if _, err := spirv.Assemble(t.Context(), []byte(linked.String())); err != nil {
			t.Fatalf("%v\n%s", err, linked)
		}
		reread := must.Get(ir.Parse("linked.ll", []byte(linked.String())))(t)
		parts := must.Get(Unlink(reread, cases))(t)
		for i, part := range parts {
			part.Module.DataLayout = ""
			if diff := cmp.Diff(cases[i].Module.String(), part.Module.String()); diff != "" {
				t.Error(diff)
			}
		}
	}
}
