package driver

// A Cause is what the supervisor needs to know of a status code, in either API.
type Cause int

// The causes that callers tell apart.
const (
	OtherCause  Cause = iota
	HostTrouble       // no memory or no compiler, whatever the program
	BadOptions        // the driver does not take the build options
	DeviceLost        // the kernel driver ended the context, after a hang or a fault
)

// A CallError is a call into the driver that failed.
type CallError struct {
	Function string
	Status   string // as the API's header names it
	Cause    Cause
	Log      string // the build log, if the call was to build
	Ran      bool   // the device had accepted the kernel, so the kernel may be the cause
}

func (e *CallError) Error() string { return e.Function + ": " + e.Status }

// A LimitError is a launch that needs more than the device has.
type LimitError struct{ Message string }

func (e *LimitError) Error() string { return e.Message }

// A LoaderError means that the API's loader is missing or unusable.
type LoaderError struct{ Message string }

func (e *LoaderError) Error() string { return e.Message }
