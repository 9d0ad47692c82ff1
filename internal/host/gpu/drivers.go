package gpu

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const levelZero = "level-zero"

// A Driver is a library that an API's loader will try.
type Driver struct {
	File    string // the .icd file that registers it; for Level Zero, the library itself
	Library string
}

func (d Driver) String() string {
	if d.File == d.Library {
		return d.File
	}
	return d.File + " registers " + d.Library
}

// Drivers returns the host's drivers for opencl or level-zero. It obeys the loaders' variables.
func (h Host) Drivers(api string) []Driver {
	if api == levelZero {
		return h.levelZeroDrivers()
	}
	vendors := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), h.path("etc/OpenCL/vendors"))
	files := filesIn(vendors, "*.icd")
	if strings.HasSuffix(vendors, ".icd") {
		files = append(files, vendors)
	}
	var drivers []Driver
	for _, file := range files {
		if text, err := os.ReadFile(file); err == nil {
			drivers = append(drivers, Driver{File: file, Library: strings.TrimSpace(string(text))})
		}
	}
	return drivers
}

// levelZeroDrivers looks along the library path, since Level Zero has no registry.
func (h Host) levelZeroDrivers() []Driver {
	libraries := strings.FieldsFunc(os.Getenv("ZE_ENABLE_ALT_DRIVERS"), func(r rune) bool { return r == ',' })
	if len(libraries) == 0 {
		dirs := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
		for _, dir := range []string{"usr/local/lib", "usr/lib/x86_64-linux-gnu", "usr/lib64", "usr/lib"} {
			dirs = append(dirs, h.path(dir))
		}
		for _, dir := range dirs {
			libraries = append(libraries, filesIn(dir, "libze_intel_gpu*.so.1")...)
		}
	}
	var drivers []Driver
	for _, library := range libraries {
		drivers = append(drivers, Driver{library, library})
	}
	return drivers
}

// CheckIntelDriver returns why Intel's GPU driver for an API is not installed, or nil if it is.
func (h Host) CheckIntelDriver(api string) *Problem {
	stem, problem := "igdrcl", &Problem{"Intel's OpenCL GPU driver is not registered with the ICD loader", "run `sudo apt install intel-opencl-icd`"}
	if api == levelZero {
		stem, problem = "ze_intel_gpu", &Problem{"Intel's Level Zero GPU driver is not on the library path", "run `sudo apt install libze-intel-gpu1`"}
	}
	for _, driver := range h.Drivers(api) {
		if !strings.Contains(filepath.Base(driver.Library), stem) {
			continue
		}
		if _, err := os.Stat(driver.Library); err == nil || !filepath.IsAbs(driver.Library) {
			return nil
		}
		problem.Cause = fmt.Sprintf("%s names %s, which does not exist", driver.File, driver.Library)
	}
	return problem
}
