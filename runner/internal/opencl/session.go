// Package opencl calls an OpenCL driver through the ICD loader, in a worker of package driver.
package opencl

import (
	"runtime"
	"unsafe"

	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// API describes OpenCL.
var API = &driver.API{
	Name: "opencl", Title: "OpenCL", Loader: "libOpenCL.so.1", LoaderVariable: "IGCFUZZ_OPENCL_LOADER",
	LoaderPackage: "ocl-icd-libopencl1", DriverPackage: "intel-opencl-icd",
	// ocl-icd reads the first, and Khronos's loader the second.
	Only: func(library string) []string {
		return []string{"OCL_ICD_VENDORS=" + library, "OCL_ICD_FILENAMES=" + library}
	},
}

func init() { API.ServeIfWorker(new(session)) }

// A session is a device and its queue.
type session struct {
	*api
	found []foundDevice
	foundDevice
	context, queue handle
	shared         *sharedMemory // nil if the device has neither USM nor SVM
}

func (s *session) List(loader string) (devices []driver.Device, err error) {
	if s.api, err = loadAPI(loader); err != nil {
		return nil, err
	}
	s.found = s.findDevices()
	for _, f := range s.found {
		devices = append(devices, f.Device)
	}
	return devices, nil
}

func (s *session) Open(index int) (err error) {
	s.foundDevice = s.found[index]
	var code status
	id := s.id
	if s.context = s.createContext(0, 1, &id, 0, 0, &code); code != success {
		return check("clCreateContext", code)
	}
	if s.queue = s.createQueue(s.context, s.id, 0, &code); code != success {
		return check("clCreateCommandQueue", code)
	}
	switch {
	case s.usm:
		s.shared, err = s.bindUSM()
	case s.svm:
		s.shared, err = s.bindSVM()
	}
	return err
}

type program struct {
	*session
	handle handle
}

func (s *session) Build(spirv []byte, options string) (driver.Program, error) {
	var code status
	p := &program{s, s.createProgram(s.context, spirv, uintptr(len(spirv)), &code)}
	if code != success {
		return nil, check("clCreateProgramWithIL", code)
	}
	id := s.id
	if code = s.buildProgram(p.handle, 1, &id, options, 0, 0); code == success {
		return p, nil
	}
	defer p.Release()
	err := failure("clBuildProgram", code)
	err.Log = infoText(func(name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status {
		return s.getBuildInfo(p.handle, s.id, name, size, value, sizeOut)
	}, programBuildLog)
	return nil, err
}

func (p *program) Binary() ([]byte, error) {
	size := infoValue[int](objectInfo(p.getProgramInfo, p.handle), programBinarySizes)
	binary := make([]byte, size+1)
	var pinner runtime.Pinner
	pinner.Pin(&binary[0])
	defer pinner.Unpin()
	into := &binary[0]
	return binary[:size], check("clGetProgramInfo", p.getProgramInfo(p.handle, programBinaries, unsafe.Sizeof(into), unsafe.Pointer(&into), nil))
}

func (p *program) Release() { p.releaseProgram(p.handle) }
