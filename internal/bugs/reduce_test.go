package bugs

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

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
