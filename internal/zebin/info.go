package zebin

// A Kernel is one entry of the binary's .ze_info section: what a runtime must set up to launch it.
// The format is specified in IGC's IGC/ZEBinWriter/zebin/spec/zeinfo.md.
type Kernel struct {
	Name      string         `yaml:"name"`
	Env       Environment    `yaml:"execution_env"`
	Payload   []Argument     `yaml:"payload_arguments"`
	PerThread []Argument     `yaml:"per_thread_payload_arguments"`
	Bindings  []Binding      `yaml:"binding_table_indices"`
	Memory    []ThreadMemory `yaml:"per_thread_memory_buffers"`
}

// Environment is how a kernel's threads are dispatched.
type Environment struct {
	SIMD          int   `yaml:"simd_size"`
	InlineData    int   `yaml:"inline_data_payload_size"` // bytes of the payload that arrive in r1
	LocalMemory   int   `yaml:"slm_size"`
	LocalMode     int   `yaml:"slm_alloc_mode"` // 1 if local arguments must be placed after the static part
	StackCalls    bool  `yaml:"has_stack_calls"`
	WalkOrder     []int `yaml:"work_group_walk_order_dimensions"`
	RequiredGroup []int `yaml:"required_work_group_size"`
}

// An Argument is one field of a kernel's payload.
type Argument struct {
	Type         string `yaml:"arg_type"`
	Offset       int    `yaml:"offset"`
	Size         int    `yaml:"size"`
	Index        int    `yaml:"arg_index"` // the kernel parameter that it describes
	Mode         string `yaml:"addrmode"`
	SourceOffset int    `yaml:"source_offset"` // where it starts in a by-value struct
	LocalAlign   int    `yaml:"slm_alignment"`
	Binding      *int   `yaml:"bti_value"`
}

// A Binding puts a kernel parameter's buffer in the binding table.
type Binding struct {
	Slot  int `yaml:"bti_value"`
	Index int `yaml:"arg_index"`
}

// ThreadMemory is memory that each hardware thread has to itself.
type ThreadMemory struct {
	Type    string `yaml:"type"` // global or scratch
	Size    int    `yaml:"size"`
	Slot    int    `yaml:"slot"`
	PerLane bool   `yaml:"is_simt_thread"` // Size counts for each work-item
}
