package toolchain

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

const (
	// minLLVM is the oldest release whose translator is at home with opaque pointers. No older one is ever used.
	minLLVM = 17
	// trustedLLVM is the release that the built-in bugs were recorded with. An older translator has
	// bugs that are long fixed, and each would be a new finding.
	trustedLLVM = 22
	// trustedSPIRVTools is the first year of the validator's releases that are trusted. An older one
	// refuses valid modules, and the translator would take the blame for them.
	trustedSPIRVTools = 2025
)

// doubt says why the tool is too old to trust, or is empty. One that does not run is doubted too.
func (t *Tool) doubt() string {
	t.vetted.Do(func() {
		if reason := t.shortfall(context.Background()); reason != "" {
			t.tooOld = fmt.Sprintf("%s is too old to trust (%s)", t.Path, reason)
		}
	})
	return t.tooOld
}

func (t *Tool) shortfall(ctx context.Context) string {
	switch {
	case t.Name == "iga64":
		// Every release calls itself 1.1.0, so its platforms must tell its age.
		if exit, _ := t.Run(ctx, process.Command{Args: []string{"-h=p"}}); !bytes.Contains(append(exit.Stdout, exit.Stderr...), []byte("xe3")) {
			return "it does not list the platform xe3, as that of a recent IGC 2 does"
		}
	case strings.HasPrefix(t.Name, "spirv-"):
		if version := t.Version(ctx); majorOf(version) < trustedSPIRVTools {
			return fmt.Sprintf("version %s, where %d.1 or later is needed", version, trustedSPIRVTools)
		}
	case t.major() < trustedLLVM:
		return fmt.Sprintf("version %s, where LLVM %d or later is needed", t.Version(ctx), trustedLLVM)
	}
	return ""
}
