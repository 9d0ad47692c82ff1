package driver

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
)

func TestTarget(t *testing.T) {
	for _, test := range []struct {
		ip, id uint32
		want   string
	}{
		{0x03000000, 0x9a49, "tgllp"},
		{0x0300c000, 0x46a6, "tgllp"}, // Alder Lake
		{0x030dc008, 0x56a0, "dg2"},
		{0x030f0007, 0x0bd5, "pvc"},
		{0x0311c004, 0x7d55, "mtl"},
		{0x03128004, 0x7d51, "mtl"}, // Arrow Lake
		{0x05004000, 0xe20b, "bmg"},
		{0x05010004, 0x64a0, "lnl"},
		{0x07800004, 0xb080, "ptl"},
		{0x07810004, 0, "ptl"},        // Nova Lake S
		{0x07814004, 0, "ptl"},        // Nova Lake U
		{0x08c28004, 0, ""},           // Nova Lake P
		{0x02400009, 0x1912, ""},      // Skylake
		{0x000c0000, 0x9a49, "tgllp"}, // in the old format from here on
		{0x000c0701, 0x56a0, "dg2"},
		{0x000c0700, 0x7d55, "mtl"},
		{0x000c0801, 0x0bd5, "pvc"},
		{0, 0x46a6, "tgllp"}, // from a Level Zero driver that gives no version
		{0, 0x1912, ""},
	} {
		if got := (&Device{IPVersion: test.ip, DeviceID: test.id}).Target(); got != test.want {
			t.Errorf("IP version %#x, id %#x: got %q, want %q", test.ip, test.id, got, test.want)
		}
	}
}

func TestProbeIsValid(t *testing.T) {
	if err := spirv.Validate(t.Context(), probeModule(0)); err != nil {
		t.Error(err)
	}
}

func FuzzLacks(f *testing.F) {
	f.Add(probeModule(0))
	f.Add(probeModule(0)[:25])
	f.Fuzz(func(t *testing.T, module []byte) {
		everything := Device{MaxSPIRVVersion: "999.0", Half: true, Double: true, GenericPointers: true}
		if lacks := everything.Lacks(module); lacks != "" {
			t.Errorf("a device that has everything lacks %s", lacks)
		}
	})
}
