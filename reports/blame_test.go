package reports

import (
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

func TestBlameShowsItsEvidence(t *testing.T) {
	var text strings.Builder
	blame := finding.Blame{
		Stage: finding.StageEmission, Guess: "bytes are wide",
		Stack: &finding.Stack{Library: "libigc.so.2", BuildID: "ab12", Frames: []string{"0x10", "0x20"}},
	}
	must.Do(t, WriteBlame(&text, "flatten off", blame))
	must.Do(t, WriteSwitches(&text, blame, []string{"FunctionControl=1", "VISAOptions=-nolvn"}, "-cl-opt-disable"))
	must.Do(t, WriteSwitches(&text, blame, []string{"EnableBfn=0"}, "-DX=$(id)"))
	must.Contain(t, text.String(), "rests on a guess: bytes are wide", "libigc.so.2, build ID ab12:\n    0x10 0x20\n",
		`--igc-options "-cl-opt-disable -igc_opts 'VISAOptions=-nolvn'"`, "may only hide the fault", "vISA pass: LVN\n", `--igc-options '-DX=$(id) `)
}
