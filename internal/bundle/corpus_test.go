package bundle

import (
	"flag"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
)

var (
	corpusOut  = flag.String("corpus", "", "publish the built-in bugs of IGC into this directory, and count what they get")
	corpusOnly = flag.String("only", "", "a regular expression for the IDs of those to publish")
)

// seenAgain returns a built-in bug with the tester that it was found on, and with the dumps that the corpus does not keep.
func seenAgain(t *testing.T, f *finding.Finding) (*difftest.Tester, *finding.Finding) {
	t.Helper()
	env := f.Environment
	tester := testers.Open(t, difftest.Options{Device: env.Device.Spec, Toolchain: env.Device.IGC.Toolchain, Translator: env.Translator})
	if tester.Device.Info().IGC.Version != env.Device.IGC.Version {
		t.Skipf("%s is on record for IGC %s", f.ID, env.Device.IGC.Version)
	}
	failing := must.Get(tester.FailingCase(t.Context(), f.Case, f.Result))(t)
	f.Blame = must.Get(blame.Find(t.Context(), tester, failing, f.FailingSide()))(t)
	return tester, f
}

func TestPublishCorpus(t *testing.T) {
	if *corpusOut == "" {
		t.Skip("needs -corpus DIR")
	}
	out, counts := must.Get(filepath.Abs(*corpusOut))(t), map[string]int{}
	for _, f := range must.Get(corpus.Bugs())(t) {
		if !describe.InIGC(f) || !regexp.MustCompile(*corpusOnly).MatchString(f.ID) {
			continue
		}
		t.Run(f.ID, func(t *testing.T) {
			tester, f := seenAgain(t, f)
			p := &Publisher{Tester: tester, Out: out}
			defer p.Close()
			must.Do(t, f.Save(out))
			must.Do(t, p.Publish(t.Context(), f))
			m := manifest.Load(out, f)
			if len(m.Missing) > 0 {
				t.Error(m.Missing)
			}
			counts["bugs"]++
			for _, name := range []string{manifest.SourceFile, manifest.PassTestFile, manifest.BuildTestFile, manifest.VisibleStem + ".ll"} {
				if m.Has(name) {
					counts[name]++
				}
			}
			t.Log(m.NoSource)
		})
	}
	t.Log(counts)
}
