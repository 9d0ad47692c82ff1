package blame

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// inTranslator is a blame on the translator as a whole.
func inTranslator(translator *spirv.Translator, c *kernel.Case, evidence string) finding.Blame {
	blame := finding.Blame{
		Component: finding.Translator, Stage: finding.StageTranslator, Pass: Translation,
		Confirmed: true, Evidence: evidence, Before: c.Module.String(),
	}
	if translator.Name() == spirv.LLVM {
		blame.Component = finding.LLVM
	}
	return blame
}

var runningPass = regexp.MustCompile(`in pass '([^']+)'`)

// blameTranslation is for a case that never reached the device's compiler.
func blameTranslation(ctx context.Context, translator *spirv.Translator, c *kernel.Case, side finding.Side) finding.Blame {
	blame := inTranslator(translator, c, cmp.Or(side.Message, string(side.Outcome)))
	blame.Signal = side.Signal
	if side.Outcome == finding.InvalidSPIRV {
		blame.Evidence = "spirv-val rejects the translator's output: " + side.Message
		_, err := translator.Translate(ctx, []byte(blame.Before), c.Build)
		if invalid, ok := errors.AsType[*spirv.InvalidError](err); ok {
			blame.After, _ = spirv.Disassemble(ctx, invalid.SPIRV) // it may be too broken for that
		}
	} else if m := runningPass.FindStringSubmatch(side.Message); m != nil {
		blame.Pass = className(m[1])
		if blame.Pass == "ModuleVerifier" && blame.Component == finding.LLVM {
			blameBrokenIR(ctx, &blame, c.Build)
		}
	}
	return blame
}

// className turns an LLVM pass's description into the way its class is spelled.
func className(description string) string {
	words := strings.Fields(description)
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

var (
	llcDump           = regexp.MustCompile(`(?m)^(?:; )?\*\*\* IR Dump After (.*) \([^()]*\) \*\*\*$`)
	quotedInstruction = regexp.MustCompile(`(?m)  (?:%\S+ = |store |call |ret ).*$`)
)

// blameBrokenIR moves the blame from LLVM's verifier to the pass that wrote what it complains of:
// the first whose output holds all the instructions that the complaint quotes.
func blameBrokenIR(ctx context.Context, blame *finding.Blame, build kernel.Build) {
	llc, err := toolchain.FindTool("llc")
	if err != nil {
		return
	}
	args := []string{"-O" + strconv.Itoa(build.LLCOptLevel), "-mtriple=spirv64-unknown-unknown", "-filetype=null", "-print-after-all", "-"}
	exit, err := llc.Run(ctx, process.Command{Args: args, Stdin: []byte(blame.Before)})
	log, _, broken := strings.Cut(string(exit.Stderr), "LLVM ERROR: Broken")
	end := strings.LastIndex(log, "\n}\n")
	if err != nil || !broken || end < 0 {
		return
	}
	quoted := quotedInstruction.FindAllString(log[end:], -1)
	passes, dumps := llcDump.FindAllStringSubmatch(log[:end], -1), llcDump.Split(log[:end+3], -1)[1:]
	for i, text := range dumps {
		if len(quoted) > 0 && !slices.ContainsFunc(quoted, func(q string) bool { return !strings.Contains(text, q) }) {
			blame.Pass, blame.After = className(passes[i][1]), strings.TrimSpace(text)+"\n"
			blame.Evidence += "; what the verifier quotes first appears after " + blame.Pass
			return
		}
	}
}
