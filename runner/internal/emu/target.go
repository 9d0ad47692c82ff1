package emu

import "slices"

// A Target is all that the model needs to know of one GPU.
type Target struct {
	Name     string // as ocloc knows it
	Product  string // for people
	Platform string // as iga64 knows it

	SIMDWidths   []int
	Double       bool // it computes with doubles
	MaxGroupSize int
	LocalMemory  int // bytes for one work-group

	registerSize int // bytes

	// preloadsPayload means that a thread starts with its local ids and arguments in registers.
	// Elsewhere the kernel's prologue loads them.
	preloadsPayload bool

	// flatScratch means that r0.5 holds the address of a thread's scratch memory, not a surface.
	flatScratch bool

	// machNeedsAccWrEn means that mach without {AccWrEn} is what later GPUs call macl.
	machNeedsAccWrEn bool
}

var targets = []Target{
	{
		Name: "bmg", Product: "Battlemage (Arc B-series, Xe2-HPG)", Platform: "2", registerSize: 64,
		SIMDWidths: []int{16, 32}, Double: true, MaxGroupSize: 1024, LocalMemory: 128 << 10,
	},
	{
		Name: "lnl", Product: "Lunar Lake (Xe2-LPG)", Platform: "2", registerSize: 64,
		SIMDWidths: []int{16, 32}, Double: true, MaxGroupSize: 1024, LocalMemory: 128 << 10,
	},
	{
		Name: "ptl", Product: "Panther Lake (Xe3-LPG)", Platform: "3", registerSize: 64,
		SIMDWidths: []int{16, 32}, Double: true, MaxGroupSize: 1024, LocalMemory: 128 << 10,
	},
	{
		Name: "pvc", Product: "Ponte Vecchio (Data Center GPU Max, Xe-HPC)", Platform: "12p72", registerSize: 64,
		SIMDWidths: []int{16, 32}, Double: true, MaxGroupSize: 1024, LocalMemory: 128 << 10,
	},
	{
		Name: "dg2", Product: "Alchemist (Arc A-series, Xe-HPG)", Platform: "12p71", registerSize: 32,
		SIMDWidths: []int{8, 16, 32}, MaxGroupSize: 1024, LocalMemory: 64 << 10,
		machNeedsAccWrEn: true,
	},
	{
		Name: "mtl", Product: "Meteor Lake (Xe-LPG)", Platform: "12p71", registerSize: 32,
		SIMDWidths: []int{8, 16, 32}, Double: true, MaxGroupSize: 1024, LocalMemory: 64 << 10,
		machNeedsAccWrEn: true,
	},
	{
		Name: "tgllp", Product: "Tiger Lake (Iris Xe, Xe-LP)", Platform: "12p1", registerSize: 32,
		SIMDWidths: []int{8, 16, 32}, MaxGroupSize: 512, LocalMemory: 64 << 10,
		machNeedsAccWrEn: true, preloadsPayload: true, flatScratch: true,
	},
}

// Targets returns every GPU that the model knows.
func Targets() []Target { return slices.Clone(targets) }

// FindTarget returns the GPU that ocloc knows by name.
func FindTarget(name string) (*Target, bool) {
	i := slices.IndexFunc(targets, func(t Target) bool { return t.Name == name })
	if i < 0 {
		return nil, false
	}
	return &targets[i], true
}
