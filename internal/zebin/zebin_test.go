package zebin

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

// testdata/table.zebin is what IGC 1.0.12504 makes of testdata/table.ll for dg2. That version
// reaches constants through relocations.
func readTable(t testing.TB) []byte {
	t.Helper()
	return must.Get(os.ReadFile("testdata/table.zebin"))(t)
}

func TestParseAndLink(t *testing.T) {
	b := must.Get(Parse(readTable(t)))(t)
	k, code := b.Kernel("k")
	if k == nil || k.Env.SIMD != 32 || len(k.Bindings) != 1 || len(code.Relocations) != 2 {
		t.Fatalf("got the kernel %+v with the code %+v", k, code)
	}
	if k, _ := b.Kernel("absent"); k != nil {
		t.Errorf("found %+v under a name that the binary lacks", k)
	}
	linked, err := code.Link(func(r Relocation) (uint64, error) {
		if r.Symbol != "table" || !bytes.HasPrefix(r.Target.Data, []byte{2, 3, 5, 7}) {
			t.Errorf("got a relocation of %s in %+v", r.Symbol, r.Target)
		}
		return 0x11112222_33334444, nil
	})
	must.Do(t, err)
	var got []uint32
	for _, r := range code.Relocations {
		got = append(got, binary.LittleEndian.Uint32(linked[r.Offset:]))
	}
	if want := []uint32{0x33334444, 0x11112222}; !slices.Equal(got, want) {
		t.Errorf("the relocations hold %#x, want %#x", got, want)
	}
}

func TestBadRelocationsAreNamed(t *testing.T) {
	for want, r := range map[string]Relocation{"type 9": {Type: 9}, "outside": {Type: relocateAddress, Offset: 4}} {
		s := Section{Data: make([]byte, 8), Relocations: []Relocation{r}}
		if _, err := s.Link(func(Relocation) (uint64, error) { return 0, nil }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error about %q", r, err, want)
		}
	}
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	data := readTable(t)
	for size := 0; size < len(data); size += 61 {
		if _, err := Parse(data[:size]); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", size, len(data))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(readTable(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Parse(data)
		if err != nil {
			return
		}
		for _, s := range b.Sections {
			linked, err := s.Link(func(Relocation) (uint64, error) { return 1 << 40, nil })
			if err == nil && len(linked) != len(s.Data) {
				t.Errorf("linking changed the size of %s from %d to %d", s.Name, len(s.Data), len(linked))
			}
		}
	})
}
