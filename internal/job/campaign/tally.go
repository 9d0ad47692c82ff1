package campaign

import (
	"regexp"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// A testedKernel is what the counts need to know of a kernel.
type testedKernel struct {
	instructions int
	used         gen.Features
	mutant       bool
	steered      bool
	flattened    bool
	reached      bool // it got past the translator
	verdict      finding.Verdict
	reason       string
}

func newTestedKernel(d *drawnKernel, result finding.Result) testedKernel {
	return testedKernel{
		instructions: minimize.Measure(d.c).Instructions, used: d.used, steered: d.steered, mutant: d.origin.Mutant != "",
		reached: result.Off.Built || result.Off.Outcome.Fails() && !result.Off.Outcome.InTranslation(),
		verdict: result.Verdict, reason: result.Reason, flattened: flattenChanges(d.c),
	}
}

func flattenChanges(c *kernel.Case) bool {
	for v := range c.Module.Instructions() {
		if v.Op == ir.OpInsertValue && len(v.Indices) > 1 {
			return true
		}
	}
	return false
}

// maxReasons bounds the table of reasons for inconclusive verdicts.
const maxReasons = 50

// particulars are the parts of a reason that differ from kernel to kernel: numbers, and the instruction that the emulator quotes.
var particulars = regexp.MustCompile(`\b(0x[0-9a-fA-F]+|\d+)\b|\bL\d+: .*`)

func (k testedKernel) tally(counts *finding.Counts) {
	counts.Kernels++
	counts.Instructions += k.instructions
	counts.Verdicts[k.verdict]++
	if k.steered {
		counts.Steered++
	}
	if k.flattened {
		counts.Flattened++
	}
	if k.verdict == finding.Inconclusive {
		reason := particulars.ReplaceAllString(k.reason, "N")
		if _, listed := counts.Inconclusive[reason]; !listed && len(counts.Inconclusive) >= maxReasons {
			reason = "other reasons"
		}
		counts.Inconclusive[reason]++
	}
	for _, name := range k.used.Names() {
		n := counts.Features[name]
		n.Generated++
		if k.reached {
			n.Reached++
		}
		counts.Features[name] = n
	}
}
