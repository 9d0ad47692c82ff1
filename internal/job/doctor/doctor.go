// Package doctor checks that a host can run igcfuzz, and that its GPU and the emulator agree.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A Doctor examines one host.
type Doctor struct {
	difftest.Options
	Host  gpu.Host
	Cases []corpus.Entry
	// Unsteady names the cases in which IGC damages its own memory. What they do varies from run to run.
	Unsteady []string

	Open     func(context.Context, runner.Options) (runner.Device, error) // runner.Open, but for tests
	Progress func(line string)
}

// Examine makes every check that it can. It installs nothing. What is wrong with the host is in
// the report; the only error is the context's.
func (d *Doctor) Examine(ctx context.Context) (*Report, error) {
	r := &Report{Format: 1}
	d.checkTools(ctx, r)
	checkForkServer(ctx, r)
	checkToolchains(r)
	d.checkGPUs(r)
	translator, err := spirv.NewTranslator(d.Translator, d.TranslatorCommand)
	if err != nil {
		r.add("translator", Problem, err.Error())
	}
	device, err := d.Open(ctx, d.ForDevice())
	if err != nil {
		r.add("device", Problem, err.Error())
	} else {
		defer device.Close()
		r.Device = new(device.Info())
		r.add("device", OK, describe(r.Device))
		if r.Device.Note != "" {
			r.add("device", Note, r.Device.Note)
		}
		if translator != nil {
			d.checkCorpus(ctx, r, difftest.New(device, translator))
		}
	}
	return r, ctx.Err()
}

// A tool is a helper program, and what does not work without it; nothing does if that is empty.
type tool struct{ name, neededFor string }

var tools = []tool{
	{"llvm-as", ""},
	{"llvm-dis", ""},
	{"opt", ""},
	{"llvm-spirv", "--translator khronos and .spv input"},
	{"llc", "--translator llvm"},
	{"spirv-val", ""},
	{"spirv-dis", ""},
	{"iga64", "the emulator"},
}

// checkTools leaves it to the emulator to say whether it misses its disassembler.
func (d *Doctor) checkTools(ctx context.Context, r *Report) {
	translator := map[string]string{"": "llvm-spirv", spirv.Khronos: "llvm-spirv", spirv.LLVM: "llc"}[d.Translator]
	for _, t := range tools {
		switch found, err := toolchain.FindTool(t.name); {
		case err == nil:
			r.add(t.name, OK, fmt.Sprintf("%s, version %s", found.Path, found.Version(ctx)))
		case t.neededFor == "" || t.name == translator && d.TranslatorCommand == "":
			r.add(t.name, Problem, err.Error())
		default:
			r.add(t.name, Note, fmt.Sprintf("%v\nIt is needed only for %s.", err, t.neededFor))
		}
	}
}

func checkForkServer(ctx context.Context, r *Report) {
	assembler, err := toolchain.FindTool("llvm-as")
	if err != nil {
		return // checkTools has said so
	}
	if err := assembler.CheckForkServer(ctx); err != nil {
		r.add("fork server", Note, fmt.Sprintf("not in use: %v\nLLVM's tools start anew for each module, which is slower.", err))
		return
	}
	r.add("fork server", OK, "in use; IGCFUZZ_FORK_SERVER=off turns it off")
}

func checkToolchains(r *Report) {
	installed, err := toolchain.List()
	if err != nil {
		r.add("toolchain", Problem, err.Error())
	}
	for _, t := range installed {
		r.add("toolchain", OK, fmt.Sprintf("%s: IGC %s on LLVM %s, packaged by %s", t.Name, t.Version, t.LLVMVersion, t.Packager))
	}
	if err == nil && !slices.ContainsFunc(installed, func(t toolchain.Installed) bool { return t.Name == toolchain.Default }) {
		r.add("toolchain", Note, (&toolchain.NotInstalledError{Name: toolchain.Default}).Error())
	}
}

// checkGPUs reports every missing link at once, where opening the device stops at the first.
func (d *Doctor) checkGPUs(r *Report) {
	gpus := d.Host.IntelGPUs()
	if len(gpus) == 0 {
		r.add("gpu", Note, "the PCI bus has no Intel GPU")
	}
	// A GPU that is out of reach is no obstacle to a run that asks for another device.
	fault := Note
	if slices.Contains([]string{"", "auto", toolchain.OpenCL, toolchain.LevelZero}, d.Device) {
		fault = Problem
	}
	anyUsable := slices.ContainsFunc(gpus, func(g gpu.GPU) bool { return g.Check() == nil })
	for _, gpu := range gpus {
		switch problem := gpu.Check(); {
		case problem == nil:
			r.add("gpu", OK, fmt.Sprintf("%s, kernel driver %s, %s", gpu, gpu.KernelDriver, gpu.RenderNode))
		case anyUsable:
			r.add("gpu", Note, problem.Error())
		default:
			r.add("gpu", fault, problem.Error())
		}
	}
	if len(gpus) == 0 {
		fault = Note
	}
	d.checkDrivers(r, fault)
}

// checkDrivers counts a missing driver as a fault only if the device cannot do without it.
func (d *Doctor) checkDrivers(r *Report, fault Status) {
	apis := []string{toolchain.OpenCL, toolchain.LevelZero}
	usable := func(api string) bool {
		return d.Host.CheckIntelDriver(api) == nil && (d.Device == api || !slices.Contains(apis, d.Device))
	}
	if slices.ContainsFunc(apis, usable) || d.Toolchain != "" && d.Toolchain != toolchain.System { // it may bring its own
		fault = Note
	}
	for _, api := range apis {
		for _, driver := range d.Host.Drivers(api) {
			r.add("driver", OK, driver.String())
		}
		if problem := d.Host.CheckIntelDriver(api); problem != nil && d.Host.MayHaveGPU() {
			r.add("driver", fault, problem.Error())
		}
	}
}

// An emulable device is a GPU whose driver can build for the emulator.
type emulable interface {
	Emulator(context.Context) (runner.Device, error)
}

// openEmulator returns the emulator, fed by a GPU's own driver, or nil.
func openEmulator(ctx context.Context, r *Report, gpu emulable) runner.Device {
	emulator, err := gpu.Emulator(ctx)
	switch {
	case err == nil:
		r.Emulator = new(emulator.Info())
		r.add("emulator", OK, describe(r.Emulator))
		return emulator
	case r.Device.Target == "":
		r.add("emulator", Note, err.Error()+"; its targets are "+strings.Join(runner.Targets(), ", "))
	default:
		r.add("emulator", Problem, "the GPU cannot be compared with it: "+err.Error())
	}
	return nil
}

func describe(info *runner.Info) string {
	text := info.Spec + ": " + info.Name
	if info.Driver != "" {
		text += fmt.Sprintf(", %s driver %s", info.API, info.Driver)
	}
	if info.IGC != nil {
		text += fmt.Sprintf(", IGC %s (%s), target %s", info.IGC.Version, info.IGC.Toolchain, cmp.Or(info.Target, "unknown"))
	}
	return text
}
