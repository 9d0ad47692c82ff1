package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/chost"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A Publisher makes the bundles of one campaign directory, one at a time.
type Publisher struct {
	Tester *difftest.Tester // the one that the findings were made with
	Out    string

	mu     sync.Mutex // for what the first finding that needs it sets up
	rivals *rivals
	tools  map[string][]byte

	igcMu sync.Mutex
	igc   *toolchain.IGC
}

// Close closes the other toolchains that the publisher opened. The tester stays the caller's.
func (p *Publisher) Close() {
	p.rivals.close()
	if p.igc != nil {
		p.igc.Close()
	}
}

// An assembly is a bundle being gathered in memory.
type assembly struct {
	*Publisher
	manifest.Manifest
	f       *finding.Finding
	failing *kernel.Case
	files   map[string][]byte

	// The case that host.c and repro.cl are written for, and what it does: the failing one, or its visible variant.
	shown     *kernel.Case
	shownSide finding.Side
}

// Publish completes the directory of a saved finding. A part that cannot be made is named in the
// report; only cancellation, a full disk or a directory that cannot be written is an error.
// Different findings may be published at the same time.
func (p *Publisher) Publish(ctx context.Context, f *finding.Finding) error {
	d := &assembly{Publisher: p, f: f, files: map[string][]byte{}}
	for _, part := range []struct {
		name string
		add  func(context.Context) error
	}{
		{"SPIR-V", d.addReproducer},
		{"flattened reproducer", d.addFlattened},
		{"spirv-val run", d.addValidation},
		{"variant that shows the fault in its output", d.addVisible},
		{"C host", d.addHost},
		{"OpenCL C reproducer", d.addSource},
		{"shader dumps", d.addDumps},
		{"run with ocloc alone", d.addOclocTrial},
		{"lit test", d.addLitTest},
		{"runs with other compilers", d.addTrials},
		{"tool wrappers", d.addTools},
	} {
		err := part.add(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if diskFull(err) {
			return err
		}
		if err != nil {
			d.Missing = append(d.Missing, part.name+": "+err.Error())
		}
	}
	return store(f.Dir(p.Out), f, &d.Manifest, d.files)
}

func diskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func (d *assembly) addReproducer(ctx context.Context) error {
	return d.addSide(ctx, manifest.OffStem, d.f.Case, d.f.Off)
}

func (d *assembly) addFlattened(ctx context.Context) error {
	flattened, err := d.Tester.Flattened(ctx, d.f.Case)
	if err != nil {
		return err
	}
	if flattened[0].Err != nil {
		return flattened[0].Err
	}
	d.files[manifest.OnStem+".ll"] = flattened[0].Case.Marshal()
	return d.addSide(ctx, manifest.OnStem, flattened[0].Case, d.f.On)
}

// addSide adds whatever the translator makes of one side, valid or not.
func (d *assembly) addSide(ctx context.Context, stem string, c *kernel.Case, side finding.Side) error {
	if stem == failingStem(d.f) {
		d.failing, d.Translate = c, d.Tester.Translator.CommandLine(c.Build, stem+".ll", stem+".spv")
		d.shown, d.shownSide = c, side
	}
	if side.Outcome == finding.TranslatorCrash || side.Outcome == finding.TranslatorError {
		return nil
	}
	module, err := d.Tester.Translator.Translate(ctx, []byte(c.Module.String()), c.Build)
	if invalid, ok := errors.AsType[*spirv.InvalidError](err); ok {
		module, err = invalid.SPIRV, nil
	}
	if err != nil {
		return err
	}
	d.files[stem+".spv"] = module
	text, err := spirv.Disassemble(ctx, module)
	if err == nil {
		d.files[stem+".spvasm"] = []byte(text)
	}
	return err
}

// module returns the failing side's SPIR-V, or nil.
func (d *assembly) module() []byte { return d.files[failingStem(d.f)+".spv"] }

func (d *assembly) addValidation(ctx context.Context) error {
	if d.module() == nil {
		return nil
	}
	validator, err := toolchain.FindTool("spirv-val")
	if err != nil {
		return err
	}
	v := &manifest.Validation{Version: validator.Version(ctx), SPIRVVersion: spirv.Version(d.module())}
	err = spirv.Validate(ctx, d.module())
	if invalid, ok := errors.AsType[*spirv.InvalidError](err); ok {
		v.Complaint, err = invalid.Message, nil
	}
	if err == nil {
		d.Validation = v
	}
	return err
}

func (d *assembly) addHost(context.Context) error {
	if d.module() == nil || d.f.FailingSide().Outcome.InTranslation() {
		return nil
	}
	c := d.f.Case
	if d.Visible != nil {
		c = d.shown
	}
	want, err := oracle.Run(c, oracle.Options{SubGroupSize: cmp.Or(d.shownSide.SubGroupSize, oracle.AnySubGroupSize)})
	if err == nil {
		d.files[manifest.HostFile] = chost.Render(c, want, d.f.Environment.Device.API)
	}
	return err
}

const (
	// A build that never ends has written all that it will after hangTime.
	hangTime, buildTime = 700 * time.Millisecond, 20 * time.Second
	sourceBuildTime     = 3 * time.Second // a reproducer builds in a tenth of that
	maxDumpBytes        = 64 << 20
)

func (d *assembly) addDumps(ctx context.Context) error {
	if d.module() == nil || !describe.InIGC(d.f) {
		return nil
	}
	dir, err := process.TempDir("bundle")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program := difftest.ProgramFor(d.module(), d.failing.Build)
	program.BuildTimeout, program.Fresh = buildTime, true
	if side := d.f.FailingSide(); side.Outcome == finding.Timeout && !side.Built {
		program.BuildTimeout = hangTime
	}
	err = d.Tester.Device.Dump(ctx, program, dir, false)
	if _, failed := errors.AsType[*runner.Failure](err); err != nil && !failed {
		return err
	}
	archive, err := zipDumps(dir)
	if err == nil {
		d.files[manifest.DumpsFile] = archive
	}
	return err
}

// zipDumps packs a directory in the archive format that GitHub takes as an attachment.
func zipDumps(dir string) ([]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var size int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	if size == 0 {
		return nil, errors.New("IGC wrote none")
	}
	if size > maxDumpBytes {
		return nil, fmt.Errorf("they are over %d MB", maxDumpBytes>>20)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err = errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
	return packed.Bytes(), err
}

// addTools makes the report's commands work on this host, where a tool may have a version suffix
// or live in a private prefix with libraries of its own.
func (d *assembly) addTools(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	var err error
	if d.tools == nil {
		var tools map[string][]byte
		if tools, err = d.wrappers(ctx); ctx.Err() == nil {
			d.tools = tools
		}
	}
	for name, script := range d.tools {
		d.files[manifest.ToolsDir+"/"+name] = script
	}
	return err
}

func (p *Publisher) wrappers(ctx context.Context) (map[string][]byte, error) {
	scripts, tester := map[string][]byte{}, p.Tester
	translator := map[string]string{spirv.LLVM: "llc"}[tester.Translator.Name()]
	for _, name := range []string{"llvm-as", cmp.Or(translator, "llvm-spirv"), "spirv-val"} {
		if tool, err := toolchain.FindTool(name); err == nil {
			scripts[name] = wrapper(&tool.Program)
		}
	}
	if tester.Device.Info().IGC == nil {
		return scripts, nil
	}
	igc, err := p.openIGC(ctx)
	if err == nil {
		scripts["ocloc"] = wrapper(igc.Ocloc)
	}
	return scripts, err
}

func wrapper(tool *process.Program) []byte {
	command := tool.Command(process.Command{})
	var script strings.Builder
	script.WriteString("#!/bin/sh\n")
	for _, setting := range command.Env {
		fmt.Fprintf(&script, "export %s\n", quote.Shell(setting))
	}
	fmt.Fprintf(&script, "exec %s \"$@\"\n", quote.Shell(append([]string{command.Path}, command.Args...)...))
	return []byte(script.String())
}
