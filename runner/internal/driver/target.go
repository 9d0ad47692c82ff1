package driver

import "fmt"

// An ipRange is a run of hardware releases that share an instruction set.
type ipRange struct {
	architecture, firstRelease, lastRelease uint32
	target                                  string
}

// ipRanges follows third_party/aot_config_headers/platforms.h of intel/compute-runtime.
var ipRanges = []ipRange{
	{12, 0, 10, "tgllp"}, // Tiger, Rocket, Alder and Raptor Lake, DG1
	{12, 55, 57, "dg2"},
	{12, 60, 61, "pvc"},
	{12, 70, 74, "mtl"}, // Meteor and Arrow Lake
	{20, 1, 2, "bmg"},
	{20, 4, 4, "lnl"},
	{30, 0, 5, "ptl"}, // Panther, Wildcat, and Nova Lake S and U
}

// oldIPRanges holds the numbers that drivers gave until 2023, in another format. Those drivers
// call Meteor Lake 12.7 too, and only its device id tells it from DG2.
var oldIPRanges = []ipRange{{12, 0, 0, "tgllp"}, {12, 7, 7, "dg2"}, {12, 8, 8, "pvc"}}

const meteorLakeIDs = 0x7d00

// idFamilies serves Level Zero drivers before 2023, which give no IP version, by a device id's high byte.
var idFamilies = map[uint32]string{
	0x9a00: "tgllp", 0x4c00: "tgllp", 0x4600: "tgllp", 0xa700: "tgllp", 0x4900: "tgllp", 0x4f00: "dg2", 0x5600: "dg2", 0x0b00: "pvc",
}

// Target returns the name by which ocloc knows the GPU's instruction set, or "" if it is none
// that we know.
func (d *Device) Target() string {
	if d.IPVersion == 0 {
		return idFamilies[d.DeviceID&0xff00]
	}
	architecture, release, ranges := d.ipVersion()
	for _, r := range ranges {
		if architecture != r.architecture || release < r.firstRelease || release > r.lastRelease {
			continue
		}
		if r.target == "dg2" && d.DeviceID&0xff00 == meteorLakeIDs {
			return "mtl"
		}
		return r.target
	}
	return ""
}

// Architecture names the GPU's generation, for one that has no Target.
func (d *Device) Architecture() string {
	switch architecture, release, _ := d.ipVersion(); {
	case architecture == 0:
		return "its driver gives no IP version"
	case architecture < 12:
		return fmt.Sprintf("Gen%d", architecture)
	case architecture == 35: // Nova Lake P and Crescent Island
		return fmt.Sprintf("Xe3P, IP version 35.%d", release)
	default:
		return fmt.Sprintf("IP version %d.%d", architecture, release)
	}
}

// IsLegacy reports whether the GPU is older than Xe, so that only IGC 1.x compiles for it.
func (d *Device) IsLegacy() bool {
	architecture, _, _ := d.ipVersion()
	return architecture < 12
}

func (d *Device) ipVersion() (architecture, release uint32, ranges []ipRange) {
	if architecture = d.IPVersion >> 22; architecture != 0 {
		return architecture, d.IPVersion >> 14 & 0xff, ipRanges
	}
	return d.IPVersion >> 16, d.IPVersion >> 8 & 0xff, oldIPRanges
}
