package ops

import "math"

// unbounded is the ULP of a function whose bound is not one number, or is up to the device.
var unbounded = math.Inf(1)

// byLanes holds, for half, float and double, a bound's fixed part and its part for each lane.
type byLanes [3][2]float64

// Bound returns how many ULP out an inexact operation may be on vectors of floats of a width. It is 0
// if the bound is Absolute, and infinite if the OpenCL SPIR-V environment specification sets none.
func (r *Row) Bound(width, lanes int) float64 {
	switch parts := r.ByLanes[width/32]; {
	case parts != [2]float64{}:
		return parts[0] + parts[1]*float64(lanes)
	case width == 32 && r.Absolute != 0:
		return 0
	case width != 32 && r.HalfULP == 0:
		return unbounded
	case width == 16:
		return r.HalfULP
	default:
		return r.ULP
	}
}

// Named returns the row of the OpenCL C function with a name that only floats use.
func Named(function string) *Row { return bySpelling[function].Row }
