package opencl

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
	{30, 0, 3, "ptl"}, // Panther and Wildcat Lake
}

// oldIPRanges holds the numbers that drivers gave until 2023, in another format. Those drivers
// call Meteor Lake 12.7 too, and only its device id tells it from DG2.
var oldIPRanges = []ipRange{{12, 0, 0, "tgllp"}, {12, 7, 7, "dg2"}, {12, 8, 8, "pvc"}}

const meteorLakeIDs = 0x7d00

// Target returns the name by which ocloc knows the GPU's instruction set, or "" if it is none
// that we know.
func (d *Device) Target() string {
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
