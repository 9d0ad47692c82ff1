package finding

import "github.com/igcfuzz/igcfuzz/internal/crash"

// migrate brings a finding that an earlier release stored up to date. Its ID stays.
func (f *Finding) migrate() {
	f.Signature.migrate(f.FailingSide().Signal)
	for i := range f.Routes {
		f.Routes[i].Signature.migrate("")
	}
}

// migrate drops the words that a crash had from the driver or from ocloc, which once were part of its signature.
func (s *Signature) migrate(signal string) {
	if s.Symptom == string(CompilerCrash) {
		s.Message = crash.Cause(signal, s.Message)
	}
}
