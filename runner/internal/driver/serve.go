package driver

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// This file is the inside of a worker process.

// A Session is one API's calls into a driver. A worker process has one, and opens one device with it.
type Session interface {
	// List loads the drivers through a loader, and returns their devices in a steady order.
	List(loader string) ([]Device, error)
	// Open prepares the device at an index of the list.
	Open(index int) error
	Build(spirv []byte, options string) (Program, error)
}

// A Program is a module that a Session has built.
type Program interface {
	Binary() ([]byte, error)
	// Launch runs one kernel on fresh buffers.
	Launch(*kernel.Launch) (Output, error)
	Release()
}

// A slot is a place where a worker keeps a built program.
type slot int

const (
	probeSlot slot = iota // for the kernel that shows whether the device works
	testSlot
	numSlots
)

type step int

const (
	stepList step = iota
	stepOpen
	stepBuild
	stepBinary
	stepLaunch
	stepFindIGCs
)

type request struct {
	Step        step
	Device      Device
	Loader, IGC string
	Slot        slot
	SPIRV       []byte
	Options     string
	Launch      kernel.Launch
}

type response struct {
	Devices []Device
	Binary  []byte
	Output  Output
	IGCs    []string

	// At most one of these is set.
	CallError   *CallError
	LimitError  *LimitError
	LoaderError *LoaderError
	OtherError  string
}

func (r *response) setError(err error) {
	if err != nil && !errors.As(err, &r.CallError) && !errors.As(err, &r.LimitError) && !errors.As(err, &r.LoaderError) {
		r.OtherError = err.Error()
	}
}

func (r *response) err() error {
	switch {
	case r.CallError != nil:
		return r.CallError
	case r.LimitError != nil:
		return r.LimitError
	case r.LoaderError != nil:
		return r.LoaderError
	case r.OtherError != "":
		return errors.New(r.OtherError)
	}
	return nil
}

func encode(message any) []byte {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(message); err != nil {
		panic(err) // both message types are plain data
	}
	return data.Bytes()
}

type server struct {
	Session
	programs [numSlots]Program
}

func (s *server) serve(message []byte) []byte {
	var in request
	var out response
	err := gob.NewDecoder(bytes.NewReader(message)).Decode(&in)
	if err == nil {
		err = s.do(&in, &out)
	}
	out.setError(err)
	return encode(&out)
}

func (s *server) do(in *request, out *response) (err error) {
	switch in.Step {
	case stepList:
		out.Devices, err = s.load(in)
	case stepOpen:
		err = s.open(in)
	case stepBuild:
		if old := s.programs[in.Slot]; old != nil {
			old.Release()
		}
		s.programs[in.Slot], err = s.Build(in.SPIRV, in.Options)
	case stepBinary:
		out.Binary, err = s.programs[in.Slot].Binary()
	case stepLaunch:
		out.Output, err = s.launch(in)
	case stepFindIGCs:
		out.IGCs, err = loadedIGCs()
	}
	return err
}

func (s *server) launch(in *request) (output Output, _ error) {
	printed, err := printedBy(func() (err error) {
		output, err = s.programs[in.Slot].Launch(&in.Launch)
		return err
	})
	output.Printed = printed
	return output, err
}

func (s *server) load(in *request) ([]Device, error) {
	if err := dieOfFatalSignals(); err != nil {
		return nil, err
	}
	if in.IGC != "" {
		if err := preloadIGC(in.IGC); err != nil {
			return nil, err
		}
	}
	return s.List(in.Loader)
}

// open opens the device that an earlier worker listed.
func (s *server) open(in *request) error {
	devices, err := s.load(in)
	if err != nil {
		return err
	}
	// A GPU that fails drops out of the list, and another device takes its index.
	want := &in.Device
	if want.Index >= len(devices) || devices[want.Index].String() != want.String() ||
		devices[want.Index].PCIAddress != want.PCIAddress {
		return fmt.Errorf("the driver no longer lists %s", want)
	}
	return s.Open(want.Index)
}
