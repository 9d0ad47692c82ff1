package finding

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/crash"
)

// migrate brings a finding that an earlier release stored up to date. Its ID stays.
func (f *Finding) migrate() {
	f.Signature.migrate(f.FailingSide().Signal)
	for i := range f.Routes {
		f.Routes[i].Signature.migrate("")
	}
	f.CutShort = f.CutShort || strings.HasPrefix(f.Remark, "The campaign cut this reduction short")
	own := f.Environment.Setup()
	if seen, ok := f.Observations.In(own); ok && f.Environment.predatesAPIs() {
		f.Observations[slices.Index(f.Observations, seen)].Setup = own
	}
}

// predatesAPIs reports whether e was stored when every real device was OpenCL's, and so names no API.
func (e Environment) predatesAPIs() bool {
	return e.Device.API == "" && strings.HasPrefix(e.Device.Spec, "opencl")
}

// migrate drops the words that a crash or a hang had from the driver or from ocloc, which once were part of its signature.
func (s *Signature) migrate(signal string) {
	switch {
	case s.Symptom == string(Timeout):
		s.Message = ""
	case s.Symptom != string(CompilerCrash):
	case crash.IsExit(s.Message):
		s.Symptom = string(CompilerError)
	default:
		s.Message = crash.Cause(signal, s.Message)
	}
}
