package survival

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

// holdsOr is a shell command that succeeds if the SPIR-V file named after it has an OpBitwiseOr.
const holdsOr = `LC_ALL=C grep -qaP '\xc5\x00\x05\x00' `

// withOcloc returns the real IGC behind an ocloc that misbehaves on every module with an `or`.
func (h *host) withOcloc(misbehave string) setup {
	igc := tooltest.IGC(h.T, toolchain.Default)
	h.write("igc/bin/ocloc", "#!/bin/sh\nif "+holdsOr+"module.spv; then\n"+misbehave+"\nexit\nfi\nexec "+tooltest.ShellWords(igc.Ocloc)+` "$@"`)
	must.Do(h, os.Symlink(igc.Library, filepath.Join(h.dir, "igc", "libigc.so")))
	return plain.with("--toolchain", filepath.Join(h.dir, "igc"))
}

// withTranslator is the same for llvm-spirv.
func (h *host) withTranslator(misbehave string) setup {
	translate := tooltest.ShellWords(&tooltest.Tool(h.T, "llvm-spirv").Program)
	return plain.with("--translator-command", translate+" {in} -o {out} || exit; if "+holdsOr+"{out}; then "+misbehave+"; fi")
}

func TestMisbehavingCompiler(t *testing.T) {
	t.Parallel()
	const count = 5
	for _, test := range []struct {
		name      string
		wrap      func(*host, string) setup
		misbehave string
		outcome   finding.Outcome
		message   string
	}{
		{"hang", (*host).withOcloc, "sleep 1000 & wait", finding.Timeout, ""},
		{"crash", (*host).withOcloc, "sleep 1000 & kill -SEGV $$", finding.CompilerCrash, ""},
		{"garbage", (*host).withOcloc, `printf '\177ELF\377' | tee module.bin`, finding.CompilerCrash, "no valid binary"},
		{"huge output", (*host).withOcloc, "truncate -s 1G module.bin", finding.CompilerCrash, "output limit"},
		{"translator crash", (*host).withTranslator, "sleep 1000 & kill -ABRT $$", finding.TranslatorCrash, ""},
		{"translator garbage", (*host).withTranslator, "echo garbage >{out}", finding.InvalidSPIRV, "not a SPIR-V module"},
		{"translator huge output", (*host).withTranslator, "truncate -s 1G {out}", finding.TranslatorCrash, "output limit"},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newHost(t)
			s := test.wrap(h, test.misbehave)
			h.fuzz(s, count).wantExit(1, "NEW finding")
			result := h.wantFinished(s, count)
			if len(result.Findings) != 1 || result.Verdicts[finding.Pass] == 0 || result.Verdicts[finding.Inconclusive] > 0 {
				t.Fatalf("want one finding, and the other kernels to pass; got %d findings and %v", len(result.Findings), result.Verdicts)
			}
			f := result.Findings[0]
			if f.Off.Outcome != test.outcome || !strings.Contains(f.Off.Message, test.message) || !strings.Contains(f.Case.Module.String(), " = or ") {
				t.Errorf("got %s for\n%s", f.Result, f.Case.Module)
			}
		})
	}
}
