package emu

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/zebin"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// The listings here run as one SIMD8 thread of tgllp. They find each lane's number in r10 and the
// address of its dword of the buffer in r12, and what they leave in r20 is stored there.
const (
	prologue = `L0:
		mov (8|M0) r10.0<1>:d r1.0<8;8,1>:uw
		shl (8|M0) r11.0<1>:d r10.0<8;8,1>:d 2:w
		add (8|M0) r12.0<1>:uq r2.0<0;1,0>:uq r11.0<8;8,1>:d
		mov (8|M0) r20.0<1>:d 0:w
	`
	epilogue = `
	L9000:
		send.dc1 (8|M0) null r12 r20 0x40 0x040681FF
		(W) send.ts (1|M0) null r0 null 0x0 0x02000010 {EOT}`
)

func runListing(ctx context.Context, body string, maxSteps int) (*Result, error) {
	return runListingAs(ctx, Usual, body, maxSteps)
}

func runListingAs(ctx context.Context, reading Reading, body string, maxSteps int) (*Result, error) {
	target, _ := FindTarget("tgllp")
	k := Kernel{target: target, Reading: reading, Listings: []string{prologue + body + epilogue}, info: &zebin.Kernel{
		Env:       zebin.Environment{SIMD: 8, LocalMemory: 64},
		Payload:   []zebin.Argument{{Type: "arg_bypointer", Size: 8}, {Type: "private_base_stateless", Offset: 8, Size: 8}},
		PerThread: []zebin.Argument{{Type: "local_id", Size: 32}},
		Bindings:  []zebin.Binding{{}},
		Memory:    []zebin.ThreadMemory{{Type: "global", Size: 64}},
	}}
	return k.Run(ctx, &kernel.Launch{
		Dims: 1, Global: [3]int{8, 1, 1}, Local: [3]int{8, 1, 1},
		Args: []kernel.Arg{{}}, Buffers: []kernel.Buffer{{Data: make([]byte, 32)}},
	}, maxSteps)
}

var listings = []struct {
	name, body string
	want       [8]int32
}{
	{"sources are read before any lane is written", `
		mov (8|M0) r20.0<1>:d r10.0<8;8,1>:d
		mov (4|M0) r20.1<1>:d r20.0<4;4,1>:d`,
		[8]int32{0, 0, 1, 2, 3, 5, 6, 7}},
	{"a vector gives dwords every second nibble", `mov (4|M0) r20.0<1>:d 0x7F543210:v`, [8]int32{0, 2, 4, -1}},
	{"a float move keeps a signalling NaN", `mov (1|M0) r20.0<1>:f 0x7F800001:f`, [8]int32{0x7f800001}},
	{"denormals are flushed until cr0 says otherwise", `
		mov (1|M0) r21.0<1>:d 5:w
		add (1|M0) r20.0<1>:f r21.0<0;1,0>:f 0x0:f
		(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x80:uw
		add (1|M0) r20.1<1>:f r21.0<0;1,0>:f 0x0:f`,
		[8]int32{0, 5}},
	{"mach is the low half without AccWrEn", `
		mov (8|M0) r21.0<1>:d -3:w
		mul (1|M0) acc0.0<1>:d r21.0<0;1,0>:d 0x1:uw
		mach (1|M0) r20.0<1>:d r21.0<0;1,0>:d 0x40000001:d
		mach (1|M0) r22.0<1>:d r21.0<0;1,0>:d 0x40000001:d {AccWrEn}
		mov (1|M0) r20.1<1>:d r22.0<0;1,0>:d`,
		[8]int32{0x3ffffffd, -1}},
	{"each lane has its own indirect address", `
		mad (8|M0) a0.0<1>:uw 348:w r10.0<8;1>:d -4:w
		mov (8|M0) r20.0<1>:d r[a0.0]<1,0>:d`,
		[8]int32{7, 6, 5, 4, 3, 2, 1, 0}},
	{"any combines flag bits", `
		cmp (8|M0) (eq)f1.1 null<1>:d r10.0<8;8,1>:d 5:w
		(f1.1.any4h) mov (8|M0) r20.0<1>:d 1:w`,
		[8]int32{4: 1, 1, 1, 1}},
	{"if and else", `
		cmp (8|M0) (lt)f0.0 null<1>:d r10.0<8;8,1>:d 3:w
		(f0.0) if (8|M0) L1000 L2000
		mov (8|M0) r20.0<1>:d 1:w
		else (8|M0) L2000 L2000
	L1000:
		mov (8|M0) r20.0<1>:d 2:w
	L2000:
		endif (8|M0) L9000`,
		[8]int32{1, 1, 1, 2, 2, 2, 2, 2}},
	{"lanes break out one by one", `
	L1000:
		cmp (8|M0) (ge)f0.0 null<1>:d r20.0<8;8,1>:d r10.0<8;8,1>:d
		(f0.0) break (8|M0) L2000 L2000
		add (8|M0) r20.0<1>:d r20.0<8;8,1>:d 2:w
	L2000:
		while (8|M0) L1000`,
		[8]int32{0, 2, 2, 4, 4, 6, 6, 8}},
	{"lanes return one by one", `
		cmp (8|M0) (lt)f0.0 null<1>:d r10.0<8;8,1>:d 6:w
		(f0.0) call (8|M0) r30.0 L1000
		(W) jmpi L9000
	L1000:
		cmp (8|M0) (lt)f0.0 null<1>:d r10.0<8;8,1>:d 2:w
		(f0.0) ret (8|M0) r30.0
		mov (8|M0) r20.0<1>:d 9:w
		ret (8|M0) r30.0`,
		[8]int32{2: 9, 9, 9, 9}},
	{"a surface drops writes and reads zero past its end", `
		add (8|M0) r21.0<1>:d r11.0<8;8,1>:d 16:w
		send.dc1 (8|M0) null r21 r10 0x40 0x02026E00
		send.dc1 (8|M0) r20 r21 null 0x0 0x02106E00`,
		[8]int32{0, 1, 2, 3}},
	{"what is never executed need not be understood", `
		(W) jmpi L9000
		dpas.8x8 (8|M0) r20:f r21:f r22:bf r23.0:bf
		not even assembly`,
		[8]int32{}},
}

func TestListings(t *testing.T) {
	for _, test := range listings {
		t.Run(test.name, func(t *testing.T) {
			result := must.Get(runListing(t.Context(), test.body, DefaultMaxSteps))(t)
			var got [8]int32
			for i := range got {
				got[i] = int32(le.Uint32(result.Buffers[0][4*i:]))
			}
			if got != test.want || len(result.Strays) != 0 {
				t.Errorf("got %d and strays %v, want %d", got, result.Strays, test.want)
			}
		})
	}
}

var stops = []struct {
	body   string
	kind   ErrorKind
	reason string
}{
	{"dpas.8x8 (8|M0) r20:f r21:f r22:f r23.0:f", Unsupported, "the instruction dpas.8x8"},
	{"mov (8|M0) r20.0<1>:bf r10.0<8;8,1>:f", Unsupported, `type "bf"`},
	{"mov (1|M0) r20.0<1>:ud tm0.0<0;1,0>:ud", Unsupported, "the register tm0.0"},
	{"add (8|M0) (ov)f0.0 r20.0<1>:d r10.0<8;8,1>:d 1:w", Unsupported, "(ov)"},
	{"send.smpl (8|M0) r20 r10 null 0x0 0x02106E00", Unsupported, "send.smpl"},
	{"send.dc1 (8|M0) null r12 r10 0x40 0x04049FFF", Unsupported, "atomic operation 0xf"},
	{"send.dc1 (8|M0) r20 r10 null 0x0 0x02106E00", Fault, "misaligned"},
	{"send.dc1 (8|M0) r20 r11 null 0x0 0x02106E07", Unsupported, "binding table"},
	{"(W) mov (1|M0) r20.0<1>:ud 0x80000000:ud\n(W) asr (1|M0) r21.0<1>:d -r20.0<0;1,0>:d 31:w", Unsupported, "negation that overflows"},
	{"(W) mov (1|M0) r20.0<1>:ud 0x80000000:ud\n(W) cmp (1|M0) (lt)f0.0 null<1>:d -r20.0<0;1,0>:d 0:w", Unsupported, "negation that overflows"},
	{"(W) mov (1|M0) r20.0<1>:ud 0x80000000:ud\n(W) sel (1|M0) (lt)f0.0 r21.0<1>:d (abs)r20.0<0;1,0>:d 0:w", Unsupported, "negation that overflows"},
	{"(W) mov (1|M0) r20.0<1>:ud 0x80000000:ud\n(W) mov (1|M0) r21.0<1>:f -r20.0<0;1,0>:d", Unsupported, "negation that overflows"},
	{"(W) mov (1|M0) r20.0<1>:ud 0x80:ud\n(W) asr (1|M0) r21.0<1>:w -r20.0<0;1,0>:b 7:w", Unsupported, "negation that overflows"},
	{"sync.bar null", Unsupported, "without signalling"},
	{"ret (8|M0) r30.0", Unsupported, "holds no instruction"},
	{"goto (8|M0) L9000 L500\nL500:\nnop\nL600:\nnop", Unsupported, "lanes wait"},
	{"mov (8|M0) r12.1<2>:d 0:w", Fault, "a write outside every allocation"},
	{"mov (8|M0) r12.0<1>:uq r2.1<0;1,0>:uq", Fault, "outside the thread's private memory"},
	{"L1000:\n(W) jmpi L1000", Timeout, "still running"},
}

func TestStops(t *testing.T) {
	for _, test := range stops {
		_, err := runListing(t.Context(), test.body, stepsPerCheck)
		if got, ok := errors.AsType[*Error](err); !ok || got.Kind != test.kind || !strings.Contains(got.Reason, test.reason) {
			t.Errorf("%s: got %v, want an error of kind %d about %q", test.body, err, test.kind, test.reason)
		}
	}
}

func TestOnlyWritesBesideABufferAreReported(t *testing.T) {
	result, err := runListing(t.Context(), `
		add (8|M0) r14.0<1>:uq r12.0<8;8,1>:uq 4000:w
		send.dc1 (8|M0) r21 r14 null 0x0 0x041401FF
		add (8|M0) r12.0<1>:uq r12.0<8;8,1>:uq -4:w`, DefaultMaxSteps)
	must.Do(t, err)
	if want := []Stray{{Offset: -4}, {Offset: -3}, {Offset: -2}, {Offset: -1}}; !slices.Equal(result.Strays, want) {
		t.Errorf("got %v, want %v", result.Strays, want)
	}
}

func TestUnwrittenStateIsTheSameNoiseEachTime(t *testing.T) {
	for _, body := range []string{"mov (8|M0) r20.0<1>:d r99.0<8;8,1>:d", "send.dc1 (8|M0) r20 r11 null 0x0 0x02106EFE"} {
		var runs [2][]byte
		for i := range runs {
			result := must.Get(runListing(t.Context(), body, DefaultMaxSteps))(t)
			runs[i] = result.Buffers[0]
		}
		if slices.Contains(runs[0], 0) || !slices.Equal(runs[0], runs[1]) {
			t.Errorf("%s: read %x, then %x", body, runs[0], runs[1])
		}
	}
}

func TestCancellingEndsALoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := runListing(ctx, "L1000:\n(W) jmpi L1000", DefaultMaxSteps); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

// FuzzExecute checks that no listing makes the machine panic.
func FuzzExecute(f *testing.F) {
	for _, test := range listings {
		f.Add(test.body)
	}
	for _, test := range stops {
		f.Add(test.body)
	}
	f.Add("send.ugm (8|M0) r20 r12 null:0 0x8000:a0.2 0x04281580\nsend.slm (1|M0) null r[s0.8] 0x0 0x04009504")
	f.Add("send.dc0 (8|M0) null r0 r20 0x40 0x020E0001\nsend.dc0 (8|M0) r5 r0 null 0x0 0x022843FD")
	f.Fuzz(func(t *testing.T, body string) {
		result, err := runListing(t.Context(), body, stepsPerCheck)
		if _, stopped := errors.AsType[*Error](err); stopped == (result != nil) {
			t.Errorf("got the result %v and the error %v", result, err)
		}
	})
}

func BenchmarkInstructions(b *testing.B) {
	const rounds, perRound = 10000, 5
	for b.Loop() {
		if _, err := runListing(b.Context(), `
		L1000:
			add (8|M0) r20.0<1>:d r20.0<8;8,1>:d 1:w
			mad (8|M0) r21.0<1>:d r20.0<8;1>:d r10.0<8;1>:d 3:w
			send.dc1 (8|M0) null r12 r21 0x40 0x040681FF
			cmp (8|M0) (lt)f0.0 null<1>:d r20.0<8;8,1>:d 10000:w
			(f0.0) while (8|M0) L1000`, DefaultMaxSteps); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rounds*perRound), "ns/instruction")
}
