package toolchain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// minLLVM is the oldest release whose translator is at home with opaque pointers.
const minLLVM = 17

// packageOf names the Debian and Ubuntu package of each tool; N stands for LLVM's major version.
var packageOf = map[string]string{
	"llvm-as": "llvm-N", "llvm-dis": "llvm-N", "opt": "llvm-N", "llc": "llvm-N", "llvm-reduce": "llvm-N", "lli": "llvm-N",
	"llvm-spirv": "llvm-spirv-N",
	"spirv-val":  "spirv-tools", "spirv-dis": "spirv-tools", "spirv-as": "spirv-tools",
	"iga64": "libigc2-tools (libigc-tools in older releases)",
}

// A MissingToolError says that a helper program is nowhere to be found. If installing the default
// toolchain would bring it, it wraps a *NotInstalledError.
type MissingToolError struct {
	Tool, Package string

	cure error
}

func (e *MissingToolError) Error() string {
	text := fmt.Sprintf("%s is not on PATH or in a toolchain: install the package %s", e.Tool, e.Package)
	if e.cure != nil {
		text += ", or run `igcfuzz toolchain install " + Default + "`"
	}
	return text
}

func (e *MissingToolError) Unwrap() error { return e.cure }

var foundTools = struct {
	sync.Mutex
	byKey map[[4]string]*Tool
}{byKey: map[[4]string]*Tool{}}

// FindTool returns a helper program. It looks in the directories of IGCFUZZ_TOOLS, the default
// toolchain, PATH and the other toolchains, in that order. All LLVM tools come from one release,
// since each reads the bitcode of the others.
func FindTool(name string) (*Tool, error) {
	cache, _ := CacheDir() // without one, PATH remains
	key := [4]string{name, cache, os.Getenv("PATH"), os.Getenv("IGCFUZZ_TOOLS")}
	foundTools.Lock()
	defer foundTools.Unlock()
	if tool := foundTools.byKey[key]; tool != nil {
		return tool, nil
	}
	tool, err := findTool(toolPlaces(), name)
	if err != nil {
		return nil, err
	}
	foundTools.byKey[key] = tool
	return tool, nil
}

// A place is a set of directories whose programs run with the same libraries.
type place struct {
	dirs      []string
	libraries libraries
}

func toolPlaces() []place {
	places := []place{{dirs: pathDirs(os.Getenv("IGCFUZZ_TOOLS"))}, {dirs: pathDirs(os.Getenv("PATH"))}}
	installed, _ := installedToolchains() // a broken cache is OpenIGC's to report
	for _, t := range installed {
		at := len(places)
		if t.Name == Default {
			at = 1
		}
		places = slices.Insert(places, at, place{prefix(t.Dir).binDirs(), prefix(t.Dir).libraries()})
	}
	return places
}

func findTool(places []place, name string) (*Tool, error) {
	missing := &MissingToolError{Tool: name, Package: packageOf[name]}
	if missing.Package == "" {
		return nil, fmt.Errorf("unknown tool %q", name)
	}
	if _, err := readManifest(Default); err != nil {
		missing.cure = &NotInstalledError{Name: Default}
	}
	stem, isLLVM := strings.CutSuffix(missing.Package, "N")
	if !isLLVM {
		for _, p := range places {
			if tools := p.tools(name); len(tools) > 0 {
				return tools[0].Tool, nil
			}
		}
		return nil, missing
	}
	major := chooseLLVM(places)
	if major == 0 {
		missing.Package += fmt.Sprintf(", where N is %d or more", minLLVM)
		return nil, missing
	}
	if tool := findLLVMTool(places, name, major); tool != nil {
		return tool, nil
	}
	missing.Package = stem + strconv.Itoa(major)
	return nil, missing
}

// chooseLLVM returns the release to use: the first found that has both an assembler and a
// translator, or else the first that has either. It returns 0 if none is recent enough.
func chooseLLVM(places []place) int {
	fallback := 0
	for _, pair := range [][2]string{{"llvm-as", "llvm-spirv"}, {"llvm-spirv", "llvm-as"}} {
		for _, p := range places {
			for _, tool := range p.tools(pair[0]) {
				major := tool.major()
				if major >= minLLVM && findLLVMTool(places, pair[1], major) != nil {
					return major
				}
				if major >= minLLVM && fallback == 0 {
					fallback = major
				}
			}
		}
	}
	return fallback
}

func findLLVMTool(places []place, name string, major int) *Tool {
	for _, p := range places {
		for _, tool := range p.tools(name) {
			if tool.major() == major {
				return tool.Tool
			}
		}
	}
	return nil
}

// A candidate is a program called NAME, or NAME-VERSION.
type candidate struct {
	*Tool
	suffix int // the version's first number, or 0
}

// tools returns the place's programs of a name: the highest suffix first, and those without last.
func (p place) tools(name string) []candidate {
	var found []candidate
	for _, dir := range p.dirs {
		for _, file := range dirNames(dir) {
			rest, ok := strings.CutPrefix(file, name)
			version, suffixed := strings.CutPrefix(rest, "-")
			if !ok || rest != "" && (!suffixed || strings.Trim(version, "0123456789.") != "") {
				continue
			}
			if path := filepath.Join(dir, file); isProgram(path) {
				found = append(found, candidate{&Tool{Name: name, Path: path, libraries: p.libraries}, majorOf(version)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return b.suffix - a.suffix })
	return found
}

func (c candidate) major() int {
	if c.suffix != 0 {
		return c.suffix
	}
	return majorOf(c.Version(context.Background()))
}

func majorOf(version string) int {
	first, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(first)
	return major
}
