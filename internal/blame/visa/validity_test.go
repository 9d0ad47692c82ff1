package visa

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

func TestViolation(t *testing.T) {
	const head = ".kernel \"k\"\n.decl A v_type=G type=w num_elts=4\n.decl B v_type=G type=w num_elts=2 alias=<A, 4>\n"
	const use = "\nmov (M1_NM, 1) C(0,0)<1> 0x9:d"
	for text, want := range map[string]string{
		".decl C v_type=G type=d num_elts=1 alias=<B, 0>" + use:    "",
		".decl C v_type=G type=d num_elts=1 alias=<B, 2>" + use:    aliasTooLarge,
		".decl C v_type=G type=q num_elts=0 alias=<B, 0>" + use:    aliasTooLarge,
		".decl C v_type=G type=d num_elts=32 alias=<%r0, 0>" + use: "",
		".decl C v_type=G type=d num_elts=0" + use:                 emptyVariable,
		".decl C v_type=G type=d num_elts=0":                       "",
		"lsc_load.ugm (M1, 1) B:<<0?>> flat[A]:a64":                noDataSize,
	} {
		var got string
		if v := must.Get(Parse(head + text))(t).Violation(); v != nil {
			got = v.Rule
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
