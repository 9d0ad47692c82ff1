package emu

import (
	"math"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

// Each listing comes out differently under just the readings that bear on it.
func TestReadings(t *testing.T) {
	for body, want := range map[string][]Reading{
		"mov (1|M0) r21.0<1>:d -128:w\n mov (1|M0) r20.0<1>:d -r21.0<0;1,0>:b":                   {narrowNegationWraps},
		"mov (1|M0) r21.0<1>:d -127:w\n mov (1|M0) r20.0<1>:d -r21.0<0;1,0>:b":                   nil,
		"mov (1|M0) r21.0<1>:d 5:w\n cmp (1|M0) (lt)f0.0 r20.0<1>:d -r21.0<0;1,0>:ud 0:w":        {unsignedNegationWraps},
		"mov (1|M0) r21.0<1>:f 0x40400000:f\n math.inv (1|M0) r20.0<1>:f r21.0<0;1,0>:f":         {mathFallsShort},
		"mov (1|M0) r21.0<1>:f 0x40000000:f\n math.sqt (1|M0) r20.0<1>:f r21.0<0;1,0>:f":         {mathOvershoots},
		"mov (1|M0) r21.0<1>:f 0x40400000:f\n add (1|M0) r20.0<1>:f r21.0<0;1,0>:f 0x3DCCCCCD:f": nil,
	} {
		usual := must.Get(runListing(t.Context(), body, DefaultMaxSteps))(t)
		got := slices.DeleteFunc(OtherReadings(), func(r Reading) bool {
			return slices.Equal(must.Get(runListingAs(t.Context(), r, body, DefaultMaxSteps))(t).Buffers[0], usual.Buffers[0])
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s: differs under %v, want %v", body, got, want)
		}
	}
}

func TestReadingsOfAtomics(t *testing.T) {
	one, nearlyAnULP := uint64(math.Float32bits(1)), uint64(math.Float32bits(1e-7))
	for reading, want := range map[Reading][2]uint64{Usual: {3, one + 1}, atomicsFlush: {0, one + 1}, atomicsTruncate: {3, one}} {
		f := dataTypes["f"]
		if got := [2]uint64{reading.atomic(atomicFAdd, f, 1, 2, 0), reading.atomic(atomicFAdd, f, one, nearlyAnULP, 0)}; got != want {
			t.Errorf("reading %d: got %x, want %x", reading, got, want)
		}
	}
}
