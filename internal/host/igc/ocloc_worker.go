package igc

import (
	"bytes"
	"encoding/gob"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// This file is the inside of an ocloc worker, which calls libocloc as the ocloc command does.

const oclocKind = "ocloc"

func init() { process.ServeIfWorker(oclocKind, new(libocloc).serve) }

type oclocRequest struct {
	LibOcloc, LibIGC string
	Args             []string
	SPIRV            []byte
	Ticket           *coverage.Ticket
}

// cannotAttach starts a reply that says why a worker cannot have breakpoints.
const cannotAttach = "no coverage: "

// A libocloc is the library's entry points, as compute-runtime's ocloc_api.h declares them.
type libocloc struct {
	invoke func(argc uint32, argv **byte,
		sources uint32, sourceData **byte, sourceSizes *uint64, sourceNames **byte,
		headers uint32, headerData, headerSizes, headerNames uintptr,
		outputs *uint32, outputData ***byte, outputSizes **uint64, outputNames ***byte) int32
	free func(outputs *uint32, outputData ***byte, outputSizes **uint64, outputNames ***byte) int32
}

// serve replies with the zebin, or with nothing: the command then finds out what went wrong.
func (l *libocloc) serve(message []byte) []byte {
	var request oclocRequest
	if err := gob.NewDecoder(bytes.NewReader(message)).Decode(&request); err != nil {
		return nil
	}
	if l.invoke == nil && l.load(request) != nil {
		return nil
	}
	if request.Ticket != nil {
		if err := coverage.Attach(*request.Ticket); err != nil {
			return []byte(cannotAttach + err.Error())
		}
	}
	return l.compile(request)
}

func (l *libocloc) load(request oclocRequest) error {
	// Loaded first, this libigc is the one that libocloc gets, and it stays between compiles.
	if _, err := purego.Dlopen(request.LibIGC, purego.RTLD_LAZY|purego.RTLD_LOCAL); err != nil {
		return err
	}
	handle, err := purego.Dlopen(request.LibOcloc, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return err
	}
	purego.RegisterLibFunc(&l.free, handle, "oclocFreeOutput")
	purego.RegisterLibFunc(&l.invoke, handle, "oclocInvoke")
	return nil
}

func (l *libocloc) compile(request oclocRequest) []byte {
	var pins runtime.Pinner
	defer pins.Unpin()
	terminated := func(text string) *byte {
		p := &append([]byte(text), 0)[0]
		pins.Pin(p)
		return p
	}
	argv := []*byte{terminated("ocloc")}
	for _, arg := range request.Args {
		argv = append(argv, terminated(arg))
	}
	source, size, name := terminated(string(request.SPIRV)), uint64(len(request.SPIRV)), terminated(inputFile)
	var count uint32
	var data, names **byte
	var sizes *uint64
	if l.invoke(uint32(len(argv)), &argv[0], 1, &source, &size, &name, 0, 0, 0, 0, &count, &data, &sizes, &names) != 0 {
		return nil
	}
	defer l.free(&count, &data, &sizes, &names)
	for i, name := range unsafe.Slice(names, count) {
		if strings.TrimSuffix(unix.BytePtrToString(name), ".bin") == outputStem {
			return bytes.Clone(unsafe.Slice(unsafe.Slice(data, count)[i], unsafe.Slice(sizes, count)[i]))
		}
	}
	return nil
}
