package bugs

import (
	"context"
	"encoding/binary"
	"strings"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A slowDevice never finishes a module with both divisions, and takes 300 ms for one with a udiv alone.
type slowDevice struct {
	runner.Device
	cutShort int // builds that would have finished
}

func (d *slowDevice) Run(ctx context.Context, p runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	const header, opUDiv, opSDiv = 20, 134, 135
	has := map[uint32]bool{}
	for rest := p.SPIRV[header:]; len(rest) > 0; {
		word := binary.LittleEndian.Uint32(rest)
		has[word&0xffff], rest = true, rest[word>>16*4:]
	}
	switch {
	case has[opUDiv] && has[opSDiv]:
	case has[opUDiv] && p.BuildTimeout < 300*time.Millisecond:
		d.cutShort++
	default:
		return d.Device.Run(ctx, p, launches)
	}
	return nil, &runner.Failure{Kind: runner.Timeout}
}

func TestHangIsNotReducedToABuildThatIsOnlySlow(t *testing.T) {
	tester := testers.Open(t, difftest.Options{Device: "emu:tgllp"})
	device := &slowDevice{Device: tester.Device}
	c := testers.Parse(t, `define spir_kernel void @k(ptr addrspace(1) %out, i32 %a) {
  %x = mul i32 %a, %a
  %y = udiv i32 %x, 3
  %z = sdiv i32 %y, 5
  store i32 %z, ptr addrspace(1) %out
  ret void
}`)
	tester = tester.WithDevice(device)
	small := must.Get(Reducer{Tester: tester}.Minimize(t.Context(), c, testers.Check(t, tester, c)))(t)
	text := small.Module.String()
	if device.cutShort == 0 || !strings.Contains(text, " udiv ") || !strings.Contains(text, " sdiv ") || strings.Contains(text, " mul ") {
		t.Errorf("after %d slow builds, got\n%s", device.cutShort, text)
	}
}

func TestHistoryIsBoundedAndKeepsItsEnds(t *testing.T) {
	const size = 5000
	m := ir.NewModule()
	b := ir.AtEnd(m.NewFunc("k", ir.SPIRKernel, ir.Void).NewBlock(""))
	for range size {
		b.Binary(ir.OpAdd, ir.Zero(ir.I32), ir.Zero(ir.I32))
	}
	first := &kernel.Case{Module: m}
	red := &reduction{history: []*kernel.Case{first}}
	for range 40 {
		last := &kernel.Case{Module: m}
		if red.improve(last); red.history[0] != first || red.best() != last || len(red.history) > maxHistory/size+1 {
			t.Fatalf("the history has %d cases, or has lost an end", len(red.history))
		}
	}
}
