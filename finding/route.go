package finding

import (
	"fmt"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Route is another witness of a finding's fault.
// It keeps its reproducer, so nothing is lost should it be a fault of its own after all.
type Route struct {
	Signature Signature `json:"signature"`
	Trigger   []string  `json:"trigger"`

	// Evidence is nil in a route that an early release stored.
	Evidence *Evidence `json:"evidence,omitempty"`

	// Case is the reproducer, stored as RouteFile.
	Case *kernel.Case `json:"-"`
}

// Evidence is what is known of a route, in the fields that a Finding has for its own reproducer.
type Evidence struct {
	Result
	Blame       Blame       `json:"blame"`
	Cures       []string    `json:"cures"`
	Switches    []string    `json:"switches,omitzero"`
	Environment Environment `json:"environment"`
	Origin      *Origin     `json:"origin,omitempty"`
	CutShort    bool        `json:"cut_short,omitempty"`
	ReducedFrom string      `json:"reduced_from,omitempty"`
}

// RouteFile returns the name of the reproducer of a finding's Routes[index].
func RouteFile(index int) string { return fmt.Sprintf("route-%d.ll", index+1) }
