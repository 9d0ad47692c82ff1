// Package manifest names the files of a finding's directory, and reads and writes the record of how they were made.
package manifest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/device"
)

// ReportFile is the name of the text in a finding's directory.
const ReportFile = "report.md"

const manifestFormat = 1

// The other files.
const (
	File = "bundle.json"

	// Each side has a .ll, a .spv and a .spvasm file.
	OffStem = "repro"
	OnStem  = "flattened"

	// VisibleStem names the .ll and the .spv file of a variant whose output shows a fault that the reproducer's does not.
	VisibleStem = "visible"

	SourceFile    = "repro.cl"
	DumpsFile     = "dumps.zip"
	HostFile      = "host.c"
	PassTestFile  = "lit-test.ll"
	BuildTestFile = "lit-test.spvasm"
	ToolsDir      = "tools"
)

// Derived lists all that a bundle may hold beside its report and its manifest.
var Derived = []string{
	OffStem + ".spv", OffStem + ".spvasm", OnStem + ".ll", OnStem + ".spv", OnStem + ".spvasm",
	VisibleStem + ".ll", VisibleStem + ".spv", SourceFile, DumpsFile, HostFile, PassTestFile, BuildTestFile,
	ToolsDir + "/ocloc", ToolsDir + "/llvm-as", ToolsDir + "/llvm-spirv", ToolsDir + "/llc", ToolsDir + "/spirv-val",
}

// A Manifest records what the compilers said while a bundle was made, so that its report can be
// written again without them. It is written last: a bundle without one is unfinished.
type Manifest struct {
	Format int      `json:"format"`
	Key    string   `json:"key"` // of the reproducer and the evidence that the files were made from
	Files  []string `json:"files"`

	Translate  string      `json:"translate,omitempty"` // the command that makes the failing side's SPIR-V
	Validation *Validation `json:"validation,omitempty"`
	Ocloc      *Trial      `json:"ocloc,omitempty"` // the finding's own IGC without its driver
	Trials     []Trial     `json:"trials,omitempty"`
	NotTried   []string    `json:"not_tried,omitempty"`
	Missing    []string    `json:"missing,omitempty"` // parts that could not be made, and why

	Visible *finding.Side `json:"visible,omitempty"` // what the visible variant does; host.c and repro.cl are then for that

	SourceOptions string `json:"source_options,omitempty"` // the build options of repro.cl
	NoSource      string `json:"no_source,omitempty"`      // why there is none
}

// A Validation is a run of spirv-val on the failing side.
type Validation struct {
	Version      string `json:"version"` // of SPIRV-Tools
	SPIRVVersion string `json:"spirv_version"`
	Complaint    string `json:"complaint,omitempty"`
}

// A Trial is what the failing side did with another compiler.
type Trial struct {
	Compiler string          `json:"compiler"`
	Device   string          `json:"device,omitempty"` // empty where it was only translated
	Outcome  finding.Outcome `json:"outcome"`
	Detail   string          `json:"detail,omitempty"`
	Setup    *finding.Setup  `json:"setup,omitempty"`
}

// Has reports whether the bundle holds a file.
func (m *Manifest) Has(name string) bool { return slices.Contains(m.Files, name) }

func key(f *finding.Finding, repro []byte) string {
	info := f.Environment.Device
	library := ""
	if info.IGC != nil {
		library = info.IGC.LibraryHash
	}
	facts := fmt.Appendf(nil, "%q", []string{
		string(repro), DeviceWords(info), library, f.Environment.Translator, string(f.Off.Outcome), string(f.On.Outcome),
		f.Blame.Pass, f.Blame.Before, f.Blame.After,
	})
	return fmt.Sprintf("%x", sha256.Sum256(facts))
}

// Load returns the manifest of f's bundle in the campaign directory out, or nil if the bundle is
// unfinished, has lost a file, or was made from another reproducer.
func Load(out string, f *finding.Finding) *Manifest {
	m := Read(f.Dir(out), f)
	if m == nil || slices.ContainsFunc(m.Files, func(name string) bool {
		_, err := os.Stat(filepath.Join(f.Dir(out), name))
		return err != nil
	}) {
		return nil
	}
	return m
}

// Read is Load for a bundle that may have lost files.
func Read(dir string, f *finding.Finding) *Manifest {
	m := new(Manifest)
	if json.Unmarshal([]byte(ReadText(dir, File)), m) != nil || m.Format != manifestFormat {
		return nil
	}
	m.Files = slices.DeleteFunc(m.Files, func(name string) bool { return !slices.Contains(Derived, name) })
	// Another release may print the same case differently, so the stored text counts too.
	if m.Key != key(f, f.Case.Marshal()) && m.Key != key(f, []byte(ReadText(dir, finding.ReproFile))) {
		return nil
	}
	return m
}

// WriteFile replaces a file atomically, unless it holds data already.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == string(data) {
		return nil
	}
	return renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path)))
}

// ReadText returns nothing for a file that cannot be read.
func ReadText(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return string(data)
}

// DeviceWords returns a device as the command line names it.
func DeviceWords(info device.Info) string {
	if info.Emulated && info.API != "" {
		return info.Spec + " --driver " + info.API
	}
	return info.Spec
}

// Write records that dir holds these files, made from f.
func (m *Manifest) Write(dir string, f *finding.Finding) error {
	m.Format, m.Key = manifestFormat, key(f, f.Case.Marshal())
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return WriteFile(filepath.Join(dir, File), append(data, '\n'), 0o666)
}
