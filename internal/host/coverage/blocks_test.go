package coverage

import (
	"bufio"
	"bytes"
	"flag"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

func TestAnyDoubtLeavesOnlyTheEntry(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		want []int
	}{
		"both sides of a branch":       {"\xf3\x0f\x1e\xfa\x74\x02\x31\xc0\xc3", []int{0, 6, 8}},
		"a call ends no block":         {"\xe8\x00\x01\x00\x00\xc3", []int{0}},
		"a case after padding":         {"\xff\xe0\x90\x90\x31\xc0\xc3", []int{0, 4}},
		"a jump into an instruction":   {"\x74\x01\x31\xc0\xc3", []int{0}},
		"an instruction past the end":  {"\x74\x01\xc3\xb8\x00", []int{0}},
		"data that the function reads": {"\x8b\x05\x01\x00\x00\x00\xc3\x31\xc0\x31\xc0", []int{0}},
		"AVX":                          {"\x74\x03\xc5\xf8\x77\xc3", []int{0}},
		"a breakpoint of its own":      {"\x74\x01\xc3\xcc", []int{0, 2}},
	} {
		if got := leaders([]byte(c.code)); !slices.Equal(got, c.want) {
			t.Errorf("%s: blocks at %v, want %v", name, got, c.want)
		}
	}
}

func FuzzLeaders(f *testing.F) {
	f.Add([]byte("\xf3\x0f\x1e\xfa\x74\x02\x31\xc0\xc3"))
	f.Fuzz(func(t *testing.T, code []byte) {
		for _, at := range leaders(code) {
			if code[at] == breakpoint {
				t.Errorf("the handler could not tell the breakpoint at %d from the library's own", at)
			}
		}
	})
}

func FuzzDamagedTableIsRefused(f *testing.F) {
	f.Add(uint8(5), uint8(1))
	f.Fuzz(func(t *testing.T, at, flip uint8) {
		blocks := []block{33, 40, 64}
		data := encodeTable(blocks)
		if !slices.Equal(decodeTable(data), blocks) || decodeTable(data[:int(at)%len(data)]) != nil {
			t.Error("a whole table is refused, or a short one taken")
		}
		if data[int(at)%len(data)] ^= flip; flip != 0 && decodeTable(data) != nil {
			t.Error("a damaged table is taken")
		}
	})
}

var library = flag.String("library", "", "check this library's blocks against objdump")

func TestObjdumpStartsAnInstructionAtEveryBlock(t *testing.T) {
	if *library == "" {
		t.Skip("needs -library")
	}
	blocks := must.Get(findBlocks(bytes.NewReader(must.Get(os.ReadFile(*library))(t))))(t)
	objdump := exec.CommandContext(t.Context(), "objdump", "-d", "-j", ".text", "--no-show-raw-insn", *library)
	lines := bufio.NewScanner(must.Get(objdump.StdoutPipe())(t))
	must.Do(t, objdump.Start())
	agreed := 0
	for lines.Scan() { // a shared library's code has its file offset for an address
		address, _, _ := strings.Cut(strings.TrimSpace(lines.Text()), ":\t")
		if at, err := strconv.ParseInt(address, 16, 64); err == nil && agreed < len(blocks) && int(at) == blocks[agreed].offset() {
			agreed++
		}
	}
	must.Do(t, objdump.Wait())
	if t.Logf("%d blocks", len(blocks)); agreed < len(blocks) {
		t.Errorf("objdump has no instruction at %#x", blocks[agreed].offset())
	}
}
