package toolchain

// BuildLogError classifies the log of a build that failed in an OpenCL driver, as Compile would.
func BuildLogError(log string) error { return oclocError(Exit{Code: 1, Stderr: []byte(log)}) }
