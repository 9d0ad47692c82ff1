package ops

import (
	"runtime"
	"strings"
	"testing"
	"unsafe"
	"weak"
)

func TestFindKeepsNoTextAlive(t *testing.T) {
	dump := strings.Repeat("not_a_builtin ", 1<<10)
	kept := weak.Make(unsafe.StringData(dump))
	Find(dump[:len("not_a_builtin")])
	if runtime.GC(); kept.Value() != nil {
		t.Error("a whole dump stays in memory for the sake of one name")
	}
}
