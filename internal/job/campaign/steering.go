package campaign

import (
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// The share of kernels that may go on hitting one bug: enough to see that it is still there, and
// to come upon the bugs that its cure hides. The dearer a hit, the smaller the share.
const (
	cheapShare = 0.001   // one more compile recognises it
	dearShare  = 0.0002  // it breaks a batch, or takes a blame to recognise
	hangShare  = 0.00002 // it takes several timeouts
)

// knownHangExposure is the chance of leaving a kernel exposed to a known hang that has not struck yet.
const knownHangExposure = 0.005

// A hazard is a bug to steer round, and the chance of leaving a kernel exposed to it all the same.
type hazard struct {
	bug     *bug
	routes  []*finding.Finding
	exposed float64
}

// steering works out, from how often each bug has struck, how seldom kernels may meet it.
func (c *catalog) steering() []hazard {
	hazards := make([]hazard, len(c.bugs))
	for i, b := range c.bugs {
		hazards[i] = hazard{b, bugs.EachRemedy(b.Finding), b.exposedShare()}
	}
	return hazards
}

func (b *bug) exposedShare() float64 {
	hangs, share := b.Signature.Symptom == string(finding.Timeout), dearShare
	switch {
	case b.hits == 0 && hangs:
		return knownHangExposure
	case b.hits == 0:
		return 1
	case hangs:
		share = hangShare
	case b.Signature.Symptom == finding.WrongCode && b.Signature.Cure != "":
		share = cheapShare
	}
	return min(1, share*max(b.exposure, 1)/float64(b.hits))
}
