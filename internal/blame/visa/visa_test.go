package visa

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/zebin"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// program is a kernel of four work-items, each of which stores the low byte of its lane of R.
func program(body string) string {
	return `.kernel "k"
.decl ID v_type=G type=uw num_elts=8
.decl BASE v_type=G type=uq num_elts=1
.decl AT v_type=G type=uq num_elts=8
.decl R v_type=G type=d num_elts=8
.decl X v_type=G type=d num_elts=8
.decl F v_type=G type=f num_elts=8
.decl P1 v_type=P num_elts=8
.decl A0 v_type=A num_elts=1
.input ID offset=32 size=16
.input BASE offset=64 size=8
.kernel_attr SimdSize=8
    add (M1, 8) AT(0,0)<1> BASE(0,0)<0;1,0> ID(0,0)<1;1,0>
    mov (M1, 8) R(0,0)<1> ID(0,0)<1;1,0>
` + strings.ReplaceAll(body, "; ", "\n") + `
    lsc_store.ugm (M1, 8) flat[AT]:a64 R:d8c32   /// $9
    ret (M1, 1)
twice:
    shl (M1, 8) R(0,0)<1> R(0,0)<1;1,0> 0x1:d
    ret (M1, 8)
`
}

func launchText(text string) (*Result, error) {
	unit, err := Parse(text)
	if err != nil {
		return nil, err
	}
	launch := &kernel.Launch{
		Dims: 1, Global: [3]int{4, 1, 1}, Local: [3]int{4, 1, 1},
		Args: []kernel.Arg{{}}, Buffers: []kernel.Buffer{{Data: make([]byte, 4)}},
	}
	info := zebin.Kernel{PerThread: []zebin.Argument{{Type: "local_id", Size: 32}}, Payload: []zebin.Argument{{Type: "arg_bypointer", Size: 8}}}
	return Run(unit, nil, &Binary{info: info}, launch)
}

func runText(text string) ([]Byte, error) {
	result, err := launchText(text)
	if err != nil {
		return nil, err
	}
	return result.Buffers[0], nil
}

var results = map[string][]byte{
	"mov (M1, 8) R(0,1)<-1> 0x7:d":                                                                                                                  {0, 7, 2, 3},
	"mad (M1, 8) R(0,0)<1> (-)R(0,0)<1;1,0> 0x2:w 0x9:d":                                                                                            {9, 7, 5, 3},
	"bfn.x96 (M1, 8) R(0,0)<1> R(0,0)<1;1,0> 0x1:d 0x4:d":                                                                                           {5, 4, 7, 6},
	"addc (M1, 8) X(0,0)<1> R(0,0)<1> R(0,0)<1;1,0> 0xfffffffe:ud":                                                                                  {0, 0, 1, 1},
	"cmp.lt (M1, 8) P1 R(0,0)<1;1,0> 0x2:d; (P1) goto (M1, 8) skip; call (M1, 8) twice; skip:":                                                      {0, 1, 4, 6},
	"top:; add (M1, 8) R(0,0)<1> R(0,0)<1;1,0> 0x3:d; cmp.ge (M1, 8) P1 R(0,0)<1;1,0> 0x5:d; (!P1) goto (M1, 8) top":                                {6, 7, 5, 6},
	"addr_add (M1_NM, 1) A0(0)<1> &R 0x8:uw; mov (M1, 8) R(0,0)<1> r[A0(0),4]<0;1,0>:d":                                                             {3, 3, 3, 3},
	"mov (M1, 8) F(0,0)<1> R(0,0)<1;1,0>; mul (M1, 8) F(0,0)<1> F(0,0)<1;1,0> 0x40200000:f; mov (M1, 8) R(0,0)<1> F(0,0)<1;1,0>":                    {0, 2, 5, 7},
	"scatter_scaled.1 (M1, 8) %slm 0x0:ud R.0 R.0; barrier; xor (M1, 8) X(0,0)<1> R(0,0)<1;1,0> 0x1:d; gather_scaled.1 (M1, 8) %slm 0x0:ud X.0 R.0": {1, 0, 3, 2},
}

func TestResults(t *testing.T) {
	for body, want := range results {
		got, err := runText(program(body))
		if err != nil || !slices.EqualFunc(got, want, func(b Byte, w byte) bool { return b.Value == w && b.Unwritten == "" }) {
			t.Errorf("%s\ngot %v, %v; want %v", body, got, err, want)
		}
	}
}

func TestUnwrittenBytesAreTraced(t *testing.T) {
	got, err := runText(program("mov (M1, 2) X(0,0)<1> 0x0:d; add (M1, 8) R(0,0)<1> R(0,0)<1;1,0> X(0,0)<1;1,0>"))
	if err != nil || got[1].Unwritten != "" || got[2].Unwritten != "X" || !strings.HasPrefix(got[2].Store, "lsc_store") {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestUnpredictableInstructions(t *testing.T) {
	unpredictable := map[string]string{
		"mov (M1, 8) X(1,0)<1> 0x0:d":                 "reaches past the end of X",
		"mov (M1, 8) R(0,0)<1> X(0,5)<1;1,0>":         "reaches past the end of X",
		"lsc_load.ugm (M1, 8) X:d32x2 flat[AT]:a64":   "reaches past the end of X",
		"gather_scaled.1 (M1, 8) %slm 0x0:ud X.0 R.0": "takes its address from bytes of X that nothing has written",
		"(P1) mov (M1, 8) R(0,0)<1> 0x0:d":            "takes its predicate from bytes of P1 that nothing has written",
	}
	for body, want := range unpredictable {
		if got, err := launchText(program(body)); err != nil || got.Unpredictable != "`"+body+"` "+want {
			t.Errorf("%s\ngot %+v, %v; want a note that it %s", body, got, err, want)
		}
	}
	for body := range results {
		if got, err := launchText(program(body)); err != nil || got.Unpredictable != "" {
			t.Errorf("%s\ngot %+v, %v; want it predictable", body, got, err)
		}
	}
}

func TestErrors(t *testing.T) {
	_, err := runText(program("add (M1, 8) AT(0,0)<1> AT(0,0)<1;1,0> 0x1:d"))
	if _, ok := errors.AsType[*FaultError](err); !ok {
		t.Errorf("a store past the end gives %v", err)
	}
	_, err = runText(program("lrp (M1, 8) R(0,0)<1> R(0,0)<1;1,0> 0x1:d 0x1:d"))
	if _, ok := errors.AsType[*UnsupportedError](err); !ok {
		t.Errorf("an unknown instruction gives %v", err)
	}
	if _, err = runText(program("top:; goto (M1, 1) top")); !errors.Is(err, ErrEndless) {
		t.Errorf("an endless loop gives %v", err)
	}
}

func FuzzRun(f *testing.F) {
	for body := range results {
		f.Add(program(body))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := runText(text); err == nil && len(got) != 4 {
			t.Errorf("a buffer of %d bytes", len(got))
		}
	})
}
