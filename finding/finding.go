package finding

import (
	"time"

	"github.com/igcfuzz/igcfuzz/internal/device"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Format is the version of finding.json and summary.json that this release writes.
const Format = 1

// A Finding is one bug: its minimal case, and all that is known of it.
type Finding struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Result

	Known   bool     `json:"known"`
	KnownAs string   `json:"known_as,omitempty"` // the known bug's ID
	Aliases []string `json:"aliases,omitempty"`  // the IDs of findings that were merged into this one
	Links   []string `json:"links,omitempty"`    // upstream threads
	Remark  string   `json:"remark,omitempty"`   // what a reader should know before filing it

	// Status is a known bug's, from its database: unfiled, filed, fixed, ignored or duplicate.
	Status string `json:"status,omitempty"`
	// FirstSeen is the night on which its database first saw a known bug.
	FirstSeen time.Time `json:"first_seen,omitzero"`
	// Returned marks a bug that was fixed and is back. It counts as new.
	Returned bool `json:"returned,omitempty"`

	// CutShort is set if a campaign stopped reducing the case. ReducedFrom is the key of such a case, in one made from it.
	CutShort    bool   `json:"cut_short,omitempty"`
	ReducedFrom string `json:"reduced_from,omitempty"`

	Hits      int       `json:"hits"` // how many kernels ran into it
	Blame     Blame     `json:"blame"`
	Component Component `json:"component"`
	Cures     []string  `json:"cures"` // the rewrites that make it go away
	Signature Signature `json:"signature"`

	// Switches lists the IGC switches, each of which makes the case pass. It is nil until they have been tried.
	Switches []string `json:"switches,omitzero"`

	// Trigger is the part of the signature's shape that every kernel seen to hit the bug had.
	Trigger []string `json:"trigger"`

	// Fallbacks are wider cures, written like the signature's, that kernels needed before they were reduced to the bug.
	Fallbacks []string `json:"fallbacks,omitempty"`

	// Routes are other minimal cases that seem to reach the same fault.
	Routes []Route `json:"routes,omitempty"`

	// Observations holds the reproducer's result with each compiler that it was tried on.
	Observations Observations `json:"observations,omitempty"`

	Environment Environment `json:"environment"`
	Origin      *Origin     `json:"origin,omitempty"`

	// Case is the reproducer, stored as repro.ll.
	Case *kernel.Case `json:"-"`
}

// Environment records what a finding was seen with.
type Environment struct {
	Device            device.Info `json:"device"`
	Translator        string      `json:"translator"`
	TranslatorVersion string      `json:"translator_version,omitempty"`
	TranslatorCommand string      `json:"translator_command,omitempty"`
	Pass              string      `json:"pass,omitempty"` // the command that stood in for flatten
	Igcfuzz           string      `json:"igcfuzz"`        // this program's version
}

// Origin is how to make the kernel that first ran into a bug again, with the same release:
// generate it from the seed and features, then apply the rewrites in order.
type Origin struct {
	Seed     uint64   `json:"seed,string"`
	Features string   `json:"features"`
	Rewrites []string `json:"rewrites,omitempty"`

	// Mutant, if set, is the text of a case that stands in for the generated one. Seed then only names it.
	Mutant string `json:"mutant,omitempty"`

	// Before and After are its neighbours in the module, if it failed only beside them.
	Before []Origin `json:"before,omitempty"`
	After  []Origin `json:"after,omitempty"`
}
