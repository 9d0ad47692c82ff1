package finding

// Coverage is how much of IGC's library the kernels of a run have reached.
type Coverage struct {
	Functions      int `json:"functions"`
	Blocks         int `json:"blocks"`
	TotalFunctions int `json:"total_functions"`
	TotalBlocks    int `json:"total_blocks"`

	// Points are in order of time, and the last is the run as it stands.
	Points []CoveragePoint `json:"points"`
}

// A CoveragePoint is what a run had reached at one moment.
type CoveragePoint struct {
	Seconds   float64 `json:"seconds"`
	Kernels   int     `json:"kernels"`
	Functions int     `json:"functions"`
	Blocks    int     `json:"blocks"`
}
