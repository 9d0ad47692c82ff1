package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// packageOf names the Debian and Ubuntu package of each tool; N stands for LLVM's major version.
var packageOf = map[string]string{
	"llvm-as": "llvm-N", "llvm-dis": "llvm-N", "opt": "llvm-N", "llc": "llvm-N", "llvm-reduce": "llvm-N", "lli": "llvm-N",
	"llvm-spirv": "llvm-spirv-N",
	"spirv-val":  "spirv-tools", "spirv-dis": "spirv-tools", "spirv-as": "spirv-tools",
	"iga64": "libigc2-tools (libigc-tools in older releases)",
}

// A MissingToolError says that a helper program is nowhere to be found, or only too old. If installing the default
// toolchain would bring it, it wraps a *NotInstalledError.
type MissingToolError struct {
	Tool, Package string
	TooOld        string // why one that is there was passed over, if any was

	cure error
}

func (e *MissingToolError) Error() string {
	text := fmt.Sprintf("%s is not on PATH or in a toolchain: install the package %s", e.Tool, e.Package)
	if e.TooOld != "" {
		text = e.TooOld + ": install a newer " + e.Package
	}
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
// toolchain, the tools that came with an exported toolchain, PATH and the other toolchains, in that
// order. All LLVM tools come from one release, since each reads the bitcode of the others.
//
// A tool that is too old to trust is passed over, unless IGCFUZZ_TOOLS names it; then the first
// call prints a warning on standard error.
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
	if doubt := tool.doubt(); doubt != "" {
		fmt.Fprintf(os.Stderr, "igcfuzz: warning: %s; it is used because IGCFUZZ_TOOLS names it, and findings may be its fault\n", doubt)
	}
	foundTools.byKey[key] = tool
	return tool, nil
}

// A place is a set of directories whose programs run with the same libraries.
type place struct {
	dirs      []string
	libraries process.Libraries
	chosen    bool // by the user, who may know better than we do
}

func (p prefix) place() place { return place{dirs: p.binDirs(), libraries: p.libraries()} }

func toolPlaces() []place {
	first := []place{{dirs: pathDirs(os.Getenv("IGCFUZZ_TOOLS")), chosen: true}}
	last := []place{{dirs: pathDirs(os.Getenv("PATH"))}}
	installed, _ := installedToolchains() // a broken cache is OpenIGC's to report
	for _, t := range defaultFirst(installed) {
		if t.Name == Default {
			first = append(first, prefix(t.Dir).place())
		} else {
			last = append(last, prefix(t.Dir).place())
		}
		first = append(first, prefix(filepath.Join(t.Dir, helpersDir)).place())
	}
	return append(first, last...)
}

func defaultFirst(installed []Installed) []Installed {
	if i := slices.IndexFunc(installed, func(t Installed) bool { return t.Name == Default }); i >= 0 {
		return slices.Concat(installed[i:i+1], installed[:i], installed[i+1:])
	}
	return installed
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
	major := 0
	if isLLVM {
		if major = chooseLLVM(places); major == 0 {
			missing.Package += fmt.Sprintf(", where N is %d or more", trustedLLVM)
		} else {
			missing.Package = stem + strconv.Itoa(major)
		}
	}
	if tool := firstUsable(places, name, major); tool != nil && (major != 0 || !isLLVM) {
		return tool, nil
	}
	for _, p := range places {
		for _, c := range p.tools(name) {
			missing.TooOld = cmp.Or(missing.TooOld, c.doubt())
		}
	}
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
				if major < minLLVM || !p.allows(tool) {
					continue
				}
				if firstUsable(places, pair[1], major) != nil {
					return major
				}
				fallback = cmp.Or(fallback, major)
			}
		}
	}
	return fallback
}

// firstUsable returns the first tool of a name that may be used, and is of an LLVM release unless that is 0.
func firstUsable(places []place, name string, major int) *Tool {
	for _, p := range places {
		for _, tool := range p.tools(name) {
			if (major == 0 || tool.major() == major) && p.allows(tool) {
				return tool
			}
		}
	}
	return nil
}

func (p place) allows(tool *Tool) bool { return p.chosen || tool.doubt() == "" }

// tools returns the place's programs called NAME or NAME-VERSION: the highest suffix first, and
// those without last.
func (p place) tools(name string) []*Tool {
	var found []*Tool
	for _, dir := range p.dirs {
		for _, file := range process.DirNames(dir) {
			rest, ok := strings.CutPrefix(file, name)
			version, suffixed := strings.CutPrefix(rest, "-")
			if !ok || rest != "" && (!suffixed || strings.Trim(version, "0123456789.") != "") {
				continue
			}
			if path := filepath.Join(dir, file); isProgram(path) {
				found = append(found, &Tool{Program: process.Program{Name: name, Path: path, Libraries: p.libraries}, suffix: majorOf(version)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *Tool) int { return b.suffix - a.suffix })
	return found
}

func (t *Tool) major() int {
	if t.suffix != 0 {
		return t.suffix
	}
	return majorOf(t.Version(context.Background()))
}

func majorOf(version string) int {
	first, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(first)
	return major
}
