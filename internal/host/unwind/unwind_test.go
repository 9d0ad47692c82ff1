package unwind

import (
	"slices"
	"strings"
	"testing"
)

const someMappings = `7f00a000-7f00b000 r--p 00000000 fe:00 12    /opt/my igc/libigc.so.2
7f00b000-7f00f000 r-xp 00001000 fe:00 12    /opt/my igc/libigc.so.2
7ffd0000-7ffd2000 r-xp 00000000 00:00 0     [vdso]
`

func TestParseMappings(t *testing.T) {
	want := []mapping{{0x7f00b000, 0x7f00f000, 0x1000, "/opt/my igc/libigc.so.2"}}
	if got := parseMappings(someMappings); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzParseMappings(f *testing.F) {
	f.Add(someMappings)
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range parseMappings(text) {
			if !strings.HasPrefix(m.path, "/") || !strings.Contains(text, m.path) {
				t.Errorf("the path %q", m.path)
			}
		}
	})
}
