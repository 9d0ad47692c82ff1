package opencl

import (
	"cmp"
	"fmt"

	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// A status is an OpenCL error code.
type status int32

const (
	success              status = 0
	compilerNotAvailable status = -3
	outOfResources       status = -5
	outOfHostMemory      status = -6
	invalidBuildOptions  status = -43
)

var statusNames = map[status]string{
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

var causes = map[status]driver.Cause{
	compilerNotAvailable: driver.HostTrouble,
	outOfHostMemory:      driver.HostTrouble,
	invalidBuildOptions:  driver.BadOptions,
	outOfResources:       driver.DeviceLost, // in Intel's driver, once a kernel has been submitted
}

// check turns the status of a call into an error.
func check(function string, code status) error {
	if code == success {
		return nil
	}
	return failure(function, code)
}

func failure(function string, code status) *driver.CallError {
	name := cmp.Or(statusNames[code], fmt.Sprintf("OpenCL error %d", code))
	return &driver.CallError{Function: function, Status: name, Cause: causes[code]}
}
