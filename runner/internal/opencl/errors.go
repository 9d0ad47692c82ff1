package opencl

import "fmt"

// A Status is an OpenCL error code.
type Status int32

// The codes that callers tell apart.
const (
	success              Status = 0
	CompilerNotAvailable Status = -3
	OutOfResources       Status = -5
	OutOfHostMemory      Status = -6
	InvalidBuildOptions  Status = -43
)

var statusNames = map[Status]string{
	-2: "CL_DEVICE_NOT_AVAILABLE", -3: "CL_COMPILER_NOT_AVAILABLE", -4: "CL_MEM_OBJECT_ALLOCATION_FAILURE",
	-5: "CL_OUT_OF_RESOURCES", -6: "CL_OUT_OF_HOST_MEMORY", -11: "CL_BUILD_PROGRAM_FAILURE",
	-14: "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", -15: "CL_COMPILE_PROGRAM_FAILURE",
	-17: "CL_LINK_PROGRAM_FAILURE", -30: "CL_INVALID_VALUE", -33: "CL_INVALID_DEVICE", -34: "CL_INVALID_CONTEXT",
	-36: "CL_INVALID_COMMAND_QUEUE", -38: "CL_INVALID_MEM_OBJECT", -42: "CL_INVALID_BINARY",
	-43: "CL_INVALID_BUILD_OPTIONS", -44: "CL_INVALID_PROGRAM", -45: "CL_INVALID_PROGRAM_EXECUTABLE",
	-46: "CL_INVALID_KERNEL_NAME", -48: "CL_INVALID_KERNEL", -49: "CL_INVALID_ARG_INDEX", -50: "CL_INVALID_ARG_VALUE",
	-51: "CL_INVALID_ARG_SIZE", -52: "CL_INVALID_KERNEL_ARGS", -53: "CL_INVALID_WORK_DIMENSION",
	-54: "CL_INVALID_WORK_GROUP_SIZE", -55: "CL_INVALID_WORK_ITEM_SIZE", -59: "CL_INVALID_OPERATION",
	-61: "CL_INVALID_BUFFER_SIZE", -63: "CL_INVALID_GLOBAL_WORK_SIZE",
}

func (s Status) String() string {
	if name, ok := statusNames[s]; ok {
		return name
	}
	return fmt.Sprintf("OpenCL error %d", int32(s))
}

// A CallError is an OpenCL call that failed.
type CallError struct {
	Function string
	Status   Status
	Log      string // the build log, if the call was to build
	Ran      bool   // the device had accepted the kernel, so the kernel may be the cause
}

func (e *CallError) Error() string { return e.Function + ": " + e.Status.String() }

// check turns the status of a call into an error.
func check(function string, status Status) error {
	if status == success {
		return nil
	}
	return &CallError{Function: function, Status: status}
}

// A LimitError is a launch that needs more than the device has.
type LimitError struct{ Message string }

func (e *LimitError) Error() string { return e.Message }

// A LoaderError means that there is no usable ICD loader.
type LoaderError struct{ Message string }

func (e *LoaderError) Error() string { return e.Message }
