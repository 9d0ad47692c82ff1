// Package device describes where kernels run, for those who record that and run nothing.
package device

// Info describes a device and the compiler behind it.
type Info struct {
	Spec     string `json:"spec"`             // a --device value that selects it, such as emu:bmg
	Name     string `json:"name"`             // for people
	Emulated bool   `json:"emulated"`         // the code runs in the emulator
	IntelGPU bool   `json:"intel_gpu"`        // the code runs on Intel graphics hardware
	Target   string `json:"target,omitempty"` // the name that ocloc and emu: know it by, such as bmg
	API      string `json:"api,omitempty"`    // the driver that builds: opencl or level-zero; empty for ocloc
	Driver   string `json:"driver,omitempty"` // that driver's version
	Note     string `json:"note,omitempty"`   // what its user may not expect of it, for people

	// IGC is nil where another compiler builds the code, as on a CPU runtime.
	IGC *Compiler `json:"igc,omitempty"`

	Capabilities Capabilities `json:"capabilities"`
}

// A Compiler identifies one build of IGC.
type Compiler struct {
	Toolchain   string `json:"toolchain"` // a --toolchain value that selects it
	Version     string `json:"version"`   // such as 2.40.14
	Packager    string `json:"packager,omitempty"`
	LLVMVersion string `json:"llvm_version,omitempty"`
	LibraryHash string `json:"library_hash,omitempty"` // SHA-256 of libigc
}

// Capabilities lists what differs between devices in the kernels they can run.
type Capabilities struct {
	Half             bool   `json:"half"`
	Double           bool   `json:"double"`
	GenericPointers  bool   `json:"generic_pointers"`
	IndirectPointers bool   `json:"indirect_pointers"` // buffer addresses inside by-value arguments
	MaxSPIRVVersion  string `json:"max_spirv_version"` // such as 1.4
	MaxGroupSize     int    `json:"max_group_size"`
	LocalMemory      int    `json:"local_memory"` // bytes per work-group
	SIMDWidths       []int  `json:"simd_widths,omitempty"`
}
