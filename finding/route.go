package finding

import (
	"fmt"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Route is another way to a finding's fault: the same pass fails alike, on other constructs.
// It keeps its reproducer, so nothing is lost should it be a fault of its own after all.
type Route struct {
	Signature Signature `json:"signature"`
	Trigger   []string  `json:"trigger"`

	// Case is the reproducer, stored as RouteFile.
	Case *kernel.Case `json:"-"`
}

// RouteFile returns the name of the reproducer of a finding's Routes[index].
func RouteFile(index int) string { return fmt.Sprintf("route-%d.ll", index+1) }
