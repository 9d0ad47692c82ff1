package machine

import (
	"encoding/binary"
	"errors"
	"flag"
	"testing"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var kernels = flag.Int("kernels", 150, "generated kernels to compare with the oracle")

func TestAgreesWithOracle(t *testing.T) {
	for seed := range uint64(*kernels) {
		generated := must.Get(gen.Generate(seed, gen.BroadFeatures().Without("required8").Without("required32")))(t)
		c := generated.Case
		want := must.Get(oracle.Run(c, oracle.Options{SubGroupSize: 16}))(t)
		got, err := Run(c.Module, &dump.Kernel{}, &c.Launch, Options{SubGroupSize: 16, Invert: seed%2 == 0, Strict: true, MaxSteps: 1 << 30})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		for i, buffer := range want.Buffers {
			for at := range buffer.Expected().WrongBytes(expect.Output{Data: got.Buffers[i]}) {
				t.Errorf("seed %d: byte %d of %s is %#x, not %#x", seed, at, c.Buffers[i].Name, got.Buffers[i][at], buffer.Data[at])
				break
			}
		}
	}
}

// runBody runs a kernel that stores %r to its buffer, whose four bytes start as 1, 2, 3, 4.
func runBody(t *testing.T, body string, options Options) (uint32, error) {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(`
declare {i32, i32} @llvm.genx.GenISA.add.pair(i32, i32, i32, i32)
declare i32 @llvm.genx.GenISA.ldraw.indexed.i32(ptr addrspace(2490368), i32)
declare i32 @mystery()
declare void @llvm.assume(i1)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %bindlessOffset3) {
`+body+"\nstore i32 %r, ptr addrspace(1) %out\nret void\n}"))
	must.Do(t, err)
	launch := &kernel.Launch{
		Kernel: "k", Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1},
		Args: []kernel.Arg{{}}, Buffers: []kernel.Buffer{{Data: []byte{1, 2, 3, 4}}},
	}
	options.MaxSteps = 1000
	got, err := Run(m, &dump.Kernel{Implicit: []dump.Implicit{{}}, Surfaces: map[int]int{5: 0}}, launch, options)
	return binary.LittleEndian.Uint32(got.Buffers[0]), err
}

func TestWhatOnlyIGCWrites(t *testing.T) {
	for body, want := range map[string]uint32{
		"%w = load i64, ptr addrspace(1) %out\n %r = trunc i64 %w to i32":                                                   0x04030201,
		"%p = inttoptr i32 1 to ptr addrspace(131077)\n %b = load i8, ptr addrspace(131077) %p\n %r = zext i8 %b to i32":    2,
		"%s = call {i32, i32} @llvm.genx.GenISA.add.pair(i32 -1, i32 4, i32 1, i32 0)\n %r = extractvalue {i32, i32} %s, 1": 5,
		`%h = inttoptr i32 %bindlessOffset3 to ptr addrspace(2490368)
		 %r = call i32 @llvm.genx.GenISA.ldraw.indexed.i32(ptr addrspace(2490368) %h, i32 0)`: 0x04030201,
		`%w = bitcast <4 x i32> <i32 undef, i32 undef, i32 9, i32 undef> to i128
		 %s = lshr i128 %w, 64
		 %r = trunc i128 %s to i32`: 9,
		`%l = inttoptr i32 268435460 to ptr addrspace(3)
		 %g = addrspacecast ptr addrspace(3) %l to ptr addrspace(4)
		 store i32 6, ptr addrspace(4) %g
		 %r = load i32, ptr addrspace(3) inttoptr (i32 4 to ptr addrspace(3))`: 6,
	} {
		for _, invert := range []bool{false, true} {
			if got, err := runBody(t, body, Options{Invert: invert}); got != want || err != nil {
				t.Errorf("%s\ngot %#x, %v; want %#x", body, got, err, want)
			}
		}
	}
}

func TestUndefinedBitsShow(t *testing.T) {
	for _, body := range []string{"%r = and i32 undef, 16", "%a = alloca i32\n %r = load i32, ptr %a", "%r = add nuw i32 -1, 2"} {
		first, err1 := runBody(t, body, Options{Strict: true})
		second, err2 := runBody(t, body, Options{Strict: true, Invert: true})
		if err := errors.Join(err1, err2); err != nil || first == second {
			t.Errorf("%s\ngives %#x both times, %v", body, first, err)
		}
	}
}

func TestOnlyAStrictRunMindsAFalseAssumption(t *testing.T) {
	for _, strict := range []bool{false, true} {
		_, err := runBody(t, "call void @llvm.assume(i1 false)\n %r = add i32 0, 0", Options{Strict: strict})
		if _, faulted := errors.AsType[*FaultError](err); faulted != strict {
			t.Errorf("with Strict %t, the run gives %v", strict, err)
		}
	}
}

func TestErrors(t *testing.T) {
	_, err := runBody(t, "store i64 0, ptr addrspace(1) %out\n %r = add i32 0, 0", Options{})
	if _, ok := errors.AsType[*FaultError](err); !ok {
		t.Errorf("a store past the end gives %v", err)
	}
	_, err = runBody(t, "%r = call i32 @mystery()", Options{})
	if _, ok := errors.AsType[*UnsupportedError](err); !ok {
		t.Errorf("an unknown function gives %v", err)
	}
	if _, err = runBody(t, "br label %a\na:\n br label %a\nb:\n %r = add i32 0, 0", Options{}); !errors.Is(err, ErrEndless) {
		t.Errorf("an endless loop gives %v", err)
	}
}
