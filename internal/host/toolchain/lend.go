package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// lender is the toolchain whose ocloc knows the Xe GPUs and loads IGC 1.x.
const lender = "bookworm"

// OpenIGCForXe is OpenIGC for the emulator's targets. A legacy ocloc stops at Gen11 though its IGC
// does not, so that IGC goes under a borrowed ocloc.
func OpenIGCForXe(ctx context.Context, spec string) (*IGC, error) {
	igc, err := OpenIGC(ctx, spec)
	if err != nil {
		return nil, err
	}
	needed, _ := process.NeededLibraries(igc.Ocloc.Path)
	if igc.root == "" || !slices.ContainsFunc(needed, func(name string) bool { return strings.HasPrefix(name, "libocloc_legacy") }) {
		return igc, nil
	}
	defer igc.Close()
	other, err := OpenIGC(ctx, lender)
	if err != nil {
		return nil, fmt.Errorf("the ocloc of toolchain %s stops at Gen11, so the emulator needs that of %s: %w", igc.Name, lender, err)
	}
	defer other.Close()
	ocloc, own, lent := other.Ocloc, igc.Ocloc.Libraries, other.Ocloc.Libraries
	// The first glibc on the search path decides the loader.
	ocloc.Libraries = process.Libraries{Loader: cmp.Or(own.Loader, lent.Loader), Dirs: slices.Concat(own.Dirs, lent.Dirs)}
	joined, err := identify(ctx, ocloc, igc.Library)
	if err != nil {
		return nil, fmt.Errorf("toolchain %s, under the ocloc of %s: %w", igc.Name, lender, err)
	}
	joined.Name, joined.Identity, joined.root = igc.Name, igc.Identity, igc.root
	return joined, nil
}
