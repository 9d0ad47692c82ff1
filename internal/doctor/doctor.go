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
	"github.com/igcfuzz/igcfuzz/internal/gpuhost"
	"github.com/igcfuzz/igcfuzz/internal/spirv"
	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A Doctor examines one host.
type Doctor struct {
	difftest.Options
	Host  gpuhost.Host
	Cases []corpus.Entry

	Open     func(context.Context, runner.Options) (runner.Device, error) // runner.Open, but for tests
	Progress func(line string)
}

// Examine makes every check that it can. It installs nothing. What is wrong with the host is in
// the report; the only error is the context's.
func (d *Doctor) Examine(ctx context.Context) (*Report, error) {
	r := &Report{Format: 1}
	d.checkTools(ctx, r)
	checkToolchains(r)
	d.checkGPUs(r)
	translator, err := spirv.NewTranslator(d.Translator, d.TranslatorCommand)
	if err != nil {
		r.add("translator", Problem, err.Error())
	}
	device, err := d.Open(ctx, runner.Options{Device: d.Device, Toolchain: d.Toolchain})
	if err != nil {
		r.add("device", Problem, err.Error())
	} else {
		defer device.Close()
		r.Device = new(device.Info())
		r.add("device", OK, describe(r.Device))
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
	if slices.Contains([]string{"", "auto", "opencl"}, d.Device) {
		fault = Problem
	}
	anyUsable := slices.ContainsFunc(gpus, func(g gpuhost.GPU) bool { return g.Check() == nil })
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
	for _, driver := range d.Host.Drivers() {
		r.add("driver", OK, fmt.Sprintf("%s registers %s", driver.File, driver.Library))
	}
	if problem := d.Host.CheckIntelDriver(); problem != nil && len(gpus) > 0 {
		r.add("driver", fault, problem.Error())
	}
}

// openEmulator returns the emulator for a GPU's target, with the GPU's own IGC if ocloc can load
// it, or nil.
func (d *Doctor) openEmulator(ctx context.Context, r *Report) runner.Device {
	if r.Device.Target == "" {
		r.add("emulator", Note, "it does not model this GPU; its targets are "+strings.Join(runner.Targets(), ", "))
		return nil
	}
	for _, spec := range slices.Compact([]string{r.Device.IGC.Toolchain, toolchain.Default}) {
		emulator, err := d.Open(ctx, runner.Options{Device: "emu:" + r.Device.Target, Toolchain: spec})
		if err == nil {
			r.Emulator = new(emulator.Info())
			r.add("emulator", OK, describe(r.Emulator))
			return emulator
		}
		r.add("emulator", Note, err.Error())
	}
	r.add("emulator", Problem, "it runs with no toolchain, so the GPU cannot be compared with it")
	return nil
}

func describe(info *runner.Info) string {
	text := info.Spec + ": " + info.Name
	if info.Driver != "" {
		text += ", driver " + info.Driver
	}
	if info.IGC != nil {
		text += fmt.Sprintf(", IGC %s (%s), target %s", info.IGC.Version, info.IGC.Toolchain, cmp.Or(info.Target, "unknown"))
	}
	return text
}
