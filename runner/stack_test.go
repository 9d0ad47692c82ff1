package runner

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

func TestStackOfACrash(t *testing.T) {
	dir := t.TempDir()
	library, program := filepath.Join(dir, "libigc.so.9"), filepath.Join(dir, "compiler")
	for _, args := range [][]string{
		{"-shared", "-fPIC", "-Wl,--build-id=0x0123abcd", "-o", library},
		{"-DMAIN", library, "-o", program},
	} {
		if output, err := exec.Command("cc", append([]string{"-O1", "-fomit-frame-pointer", "testdata/crashes.c"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	object := must.Get(elf.Open(library))(t)
	defer object.Close()
	symbols := must.Get(object.Symbols())(t)
	for how, want := range map[string]string{
		"divide": "divide realigned compile", "abort": "give_up compile", "null": "compile", "recurse": "ping pong", "succeed": "",
	} {
		exit := must.Get(process.Run(t.Context(), process.Command{Path: program, Args: []string{how}, Traced: true}))(t)
		var got []string
		if stack := stackOf(exit.Stack); stack != nil {
			if stack.Library != "libigc.so.9" || stack.BuildID != "0123abcd" {
				t.Errorf("%s: got %+v", how, stack)
			}
			for _, frame := range stack.Frames {
				offset := must.Get(strconv.ParseUint(frame, 0, 64))(t)
				got = append(got, symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return offset-1-s.Value < s.Size })].Name)
			}
		}
		if how == "recurse" { // it starts with whichever was linked first
			slices.Sort(got)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", how, got, want)
		}
	}
}
