// Package bundle makes a finding's directory ready to file upstream: SPIR-V, shader dumps, a C host,
// a lit test, and the report that ties them together.
package bundle

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/finding"
)

// ReportFile is the name of the text in a finding's directory.
const ReportFile = "report.md"

const (
	manifestFile   = "bundle.json"
	manifestFormat = 1

	// Each side has a .ll, a .spv and a .spvasm file.
	offStem, onStem = "repro", "flattened"

	dumpsFile     = "dumps.zip"
	hostFile      = "host.c"
	passTestFile  = "lit-test.ll"
	buildTestFile = "lit-test.spvasm"
	toolsDir      = "tools"
)

// derived lists all that a bundle may hold beside its report and its manifest.
var derived = []string{
	offStem + ".spv", offStem + ".spvasm", onStem + ".ll", onStem + ".spv", onStem + ".spvasm",
	dumpsFile, hostFile, passTestFile, buildTestFile,
	toolsDir + "/ocloc", toolsDir + "/llvm-as", toolsDir + "/llvm-spirv", toolsDir + "/llc", toolsDir + "/spirv-val",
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
}

// A Validation is a run of spirv-val on the failing side.
type Validation struct {
	Version      string `json:"version"` // of SPIRV-Tools
	SPIRVVersion string `json:"spirv_version"`
	Complaint    string `json:"complaint,omitempty"`
}

// Has reports whether the bundle holds a file.
func (m *Manifest) Has(name string) bool { return slices.Contains(m.Files, name) }

func key(f *finding.Finding, repro []byte) string {
	device := f.Environment.Device
	library := ""
	if device.IGC != nil {
		library = device.IGC.LibraryHash
	}
	facts := fmt.Appendf(nil, "%q", []string{
		string(repro), deviceWords(device), library, f.Environment.Translator, string(f.Off.Outcome), string(f.On.Outcome),
		f.Blame.Pass, f.Blame.Before, f.Blame.After,
	})
	return fmt.Sprintf("%x", sha256.Sum256(facts))
}

// Load returns the manifest of f's bundle in the campaign directory out, or nil if the bundle is
// unfinished, has lost a file, or was made from another reproducer.
func Load(out string, f *finding.Finding) *Manifest {
	m := readManifest(f.Dir(out), f)
	if m == nil || slices.ContainsFunc(m.Files, func(name string) bool {
		_, err := os.Stat(filepath.Join(f.Dir(out), name))
		return err != nil
	}) {
		return nil
	}
	return m
}

func readManifest(dir string, f *finding.Finding) *Manifest {
	m := new(Manifest)
	if json.Unmarshal([]byte(readText(dir, manifestFile)), m) != nil || m.Format != manifestFormat {
		return nil
	}
	m.Files = slices.DeleteFunc(m.Files, func(name string) bool { return !slices.Contains(derived, name) })
	// Another release may print the same case differently, so the stored text counts too.
	if m.Key != key(f, f.Case.Marshal()) && m.Key != key(f, []byte(readText(dir, finding.ReproFile))) {
		return nil
	}
	return m
}

// Refresh writes each finding's report as the finding stands now, and removes the files that
// belong to a reproducer since replaced. It runs no compiler.
func Refresh(out string, findings []*finding.Finding) error {
	var errs []error
	for _, f := range findings {
		if readManifest(f.Dir(out), f) == nil {
			errs = append(errs, replaceFiles(f.Dir(out), nil))
		}
		errs = append(errs, writeReport(f.Dir(out), f, Load(out, f)))
	}
	return errors.Join(errs...)
}

func store(dir string, f *finding.Finding, m *Manifest, files map[string][]byte) error {
	m.Format, m.Key, m.Files = manifestFormat, key(f, f.Case.Marshal()), slices.Sorted(maps.Keys(files))
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	if err := replaceFiles(dir, files); err != nil {
		return err
	}
	if err := writeReport(dir, f, m); err != nil {
		return err
	}
	return WriteFile(filepath.Join(dir, manifestFile), append(data, '\n'), 0o666)
}

// replaceFiles leaves dir with no manifest, and with no derived files but these.
func replaceFiles(dir string, files map[string][]byte) error {
	for _, name := range slices.Concat([]string{manifestFile}, derived) {
		path, mode := filepath.Join(dir, name), fs.FileMode(0o666)
		data, wanted := files[name]
		if !wanted {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			continue
		}
		if filepath.Dir(name) == toolsDir {
			mode = 0o777
			if err := os.MkdirAll(filepath.Dir(path), mode); err != nil {
				return err
			}
		}
		if err := WriteFile(path, data, mode); err != nil {
			return err
		}
	}
	return nil
}

// WriteFile replaces a file atomically, unless it holds data already.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == string(data) {
		return nil
	}
	return renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path)))
}

// readText returns nothing for a file that cannot be read.
func readText(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return string(data)
}

// failingStem names the files of the side that shows the bug.
func failingStem(f *finding.Finding) string {
	if f.FailsOnlyWithFlatten() {
		return onStem
	}
	return offStem
}

// inIGC reports whether the fault lies in a compiler that is IGC.
func inIGC(f *finding.Finding) bool {
	return f.Component == finding.IGC && f.Environment.Device.IGC != nil
}
