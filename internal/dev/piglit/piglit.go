// Package piglit reads the OpenCL program tests of Debian's piglit package, where scripts/setup.sh has
// unpacked them, as kernels with inputs and expected values that we did not write.
package piglit

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

// A Program is one file: a source, and tests of its kernels.
type Program struct {
	Path, Source string // of the file, and of the OpenCL C
	Config       map[string]string
	Tests        []Test
}

// A Test is one launch. Its settings include the program's.
type Test struct {
	Settings map[string]string
	In, Out  []string // each an argument's index, type and values
}

// Programs returns the tests that run a kernel.
func Programs() ([]Program, error) {
	cache, err := toolchain.CacheDir()
	if err != nil {
		return nil, err
	}
	var programs []Program
	err = filepath.WalkDir(filepath.Join(cache, "piglit"), func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || ext != ".cl" && ext != ".program_test" || strings.Contains(path, "template_program") {
			return err
		}
		text, err := os.ReadFile(path)
		if p := Parse(path, string(text)); len(p.Tests) > 0 {
			programs = append(programs, p)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%w; `make setup` installs what the tests need", err)
	}
	return programs, nil
}

var (
	configComment = regexp.MustCompile(`(?s)/\*!(.*?)!\*/`)
	remark        = regexp.MustCompile(`#.*`)
	continuation  = regexp.MustCompile(`\\[ \t]*\n`)
)

// Parse reads a .program_test file, or the comment that holds one in a .cl file.
func Parse(path, text string) Program {
	p := Program{Path: path, Source: path, Config: map[string]string{}}
	if filepath.Ext(path) == ".cl" {
		match := configComment.FindStringSubmatch(text)
		if match == nil {
			return p
		}
		text = match[1]
	}
	settings := p.Config
	for line := range strings.Lines(continuation.ReplaceAllString(remark.ReplaceAllString(text, ""), " ")) {
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); {
		case key == "[test]":
			settings = maps.Clone(p.Config)
			p.Tests = append(p.Tests, Test{Settings: settings})
		case key == "arg_in" && p.Tests != nil:
			p.Tests[len(p.Tests)-1].In = append(p.Tests[len(p.Tests)-1].In, value)
		case key == "arg_out" && p.Tests != nil:
			p.Tests[len(p.Tests)-1].Out = append(p.Tests[len(p.Tests)-1].Out, value)
		case value != "":
			settings[key] = value
		}
	}
	if source := p.Config["program_source_file"]; source != "" {
		p.Source = filepath.Join(filepath.Dir(path), source)
	}
	return p
}

// Options returns the program's build options.
func (p Program) Options() string {
	if p.Config["clc_version_min"] == "20" {
		return strings.TrimSpace(p.Config["build_options"] + " -cl-std=CL2.0")
	}
	return p.Config["build_options"]
}

// NeedsDouble reports whether the program asks for cl_khr_fp64.
func (p Program) NeedsDouble() bool {
	return strings.Contains(p.Config["require_device_extensions"], "cl_khr_fp64")
}
