package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// The APIs for which Intel has a driver.
const (
	OpenCL    = "opencl"
	LevelZero = "level-zero"
)

// A driverKind names the files of one API's driver, and the packages that a host gets them from.
type driverKind struct {
	file                   *regexp.Regexp
	loader                 string
	hostDriver, hostLoader string
}

var driverKinds = map[string]driverKind{
	OpenCL: {regexp.MustCompile(`^libigdrcl(_legacy\d*)?\.so$`), "libOpenCL.so.1", "intel-opencl-icd", "ocl-icd-libopencl1"},
	LevelZero: {regexp.MustCompile(`^libze_intel_gpu(_legacy\d*)?\.so\.1$`), "libze_loader.so.1",
		"libze-intel-gpu1 (intel-level-zero-gpu in older releases)", "libze1"},
}

func checkAPI(api string) error {
	if _, ok := driverKinds[api]; !ok {
		return fmt.Errorf("there is no driver called %q: choose %s or %s", api, OpenCL, LevelZero)
	}
	return nil
}

// A Driver is Intel's driver for one API, set up to build with the IGC of one toolchain.
type Driver struct {
	Toolchain string // as given to FindDriver
	Library   string // the path of libigdrcl.so or libze_intel_gpu.so.1
	Loader    string // the path of libOpenCL.so.1 or libze_loader.so.1

	libraries process.Libraries // what a process that loads them must run under
}

// A MissingDriverError says that a toolchain has no driver for an API.
type MissingDriverError struct{ Toolchain, API string }

// Fetchable reports whether Install, given the API in InstallOptions.Drivers, would provide the driver.
func (e *MissingDriverError) Fetchable() bool { return IsDebian(e.Toolchain) }

func (e *MissingDriverError) Error() string {
	text := fmt.Sprintf("toolchain %s has no %s driver: ", e.Toolchain, e.API)
	switch packages := driverKinds[e.API].hostDriver; {
	case e.Fetchable():
		return text + fmt.Sprintf("run `igcfuzz toolchain install %s --driver %s`", e.Toolchain, e.API)
	case e.Toolchain == System:
		return text + "install the package " + packages
	default:
		return text + "put the package " + packages + " with its others, and run `igcfuzz toolchain install NAME --from DIR`"
	}
}

// FindDriver returns a toolchain's driver for an API. The toolchain is named as for OpenIGC. The
// error is a *NotInstalledError if the toolchain is missing, and a *MissingDriverError if the driver is.
func FindDriver(ctx context.Context, toolchainSpec, api string) (*Driver, error) {
	if err := checkAPI(api); err != nil {
		return nil, err
	}
	igc, err := OpenIGC(ctx, toolchainSpec)
	if err != nil {
		return nil, err
	}
	defer igc.Close()
	return igc.driver(api, prefix(filepath.Join(igc.root, driversDir, api)))
}

// driver looks in addition, which holds the packages that were added for the driver, and then in
// the toolchain itself.
func (igc *IGC) driver(api string, addition prefix) (*Driver, error) {
	kind := driverKinds[api]
	d := &Driver{Toolchain: igc.Name, libraries: igc.Ocloc.Libraries}
	var files []string
	if igc.root == "" {
		files = hostDrivers(api)
	} else {
		added := addition.libraries()
		d.libraries = process.Libraries{Loader: cmp.Or(added.Loader, d.libraries.Loader), Dirs: slices.Concat(added.Dirs, d.libraries.Dirs)}
		files = kind.filesIn(slices.Concat(added.Dirs, prefix(igc.root).libraries().Dirs, []string{filepath.Dir(igc.Library)}))
	}
	if len(files) == 0 {
		return nil, &MissingDriverError{igc.Name, api}
	}
	var err error
	if d.Library, err = driverFor(igc.Library, files); err != nil {
		return nil, fmt.Errorf("toolchain %s: %w", igc.Name, err)
	}
	// Debian's toolchains take nothing from the host, whose loader may need a newer glibc than theirs.
	dirs, complete := d.libraries.Dirs, IsDebian(igc.Name) && d.libraries.Loader != ""
	if !complete {
		dirs = slices.Concat(dirs, hostLibraryDirs())
	}
	for _, dir := range dirs {
		if d.Loader = filepath.Join(dir, kind.loader); exists(d.Loader) {
			return d, nil
		}
	}
	if complete {
		return nil, &MissingDriverError{igc.Name, api}
	}
	return nil, fmt.Errorf("%s is neither in toolchain %s nor on this host: install the package %s", kind.loader, igc.Name, kind.hostLoader)
}

func (k driverKind) filesIn(libraryDirs []string) []string {
	var files []string
	for _, dir := range libraryDirs {
		for _, dir := range []string{dir, filepath.Join(dir, "intel-opencl")} {
			for _, name := range slices.Sorted(slices.Values(process.DirNames(dir))) {
				if path := filepath.Join(dir, name); k.file.MatchString(name) && exists(path) {
					files = append(files, path)
				}
			}
		}
	}
	return files
}

func hostLibraryDirs() []string {
	return append(pathDirs(os.Getenv("LD_LIBRARY_PATH")), prefix("/").libraries().Dirs...)
}

// hostDrivers returns the host's drivers: those that its ICD files name, then those on its library path.
func hostDrivers(api string) []string {
	kind := driverKinds[api]
	var files []string
	vendors := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors")
	for _, name := range slices.Sorted(slices.Values(process.DirNames(vendors))) {
		text, _ := os.ReadFile(filepath.Join(vendors, name)) // a loader skips what it cannot read, too
		if path := strings.TrimSpace(string(text)); filepath.Ext(name) == ".icd" && filepath.IsAbs(path) &&
			kind.file.MatchString(filepath.Base(path)) && exists(path) {
			files = append(files, path)
		}
	}
	return append(files, kind.filesIn(hostLibraryDirs())...)
}

// driverFor returns the first of the drivers that will load the given libigc. A driver opens IGC by
// its soname, so one made for the other line of releases would quietly take the host's.
func driverFor(libigc string, drivers []string) (string, error) {
	object, err := elf.Open(libigc)
	if err != nil {
		return "", fmt.Errorf("%s: %w", libigc, err)
	}
	defer object.Close()
	sonames, err := object.DynString(elf.DT_SONAME)
	if err != nil || len(sonames) == 0 {
		return "", fmt.Errorf("%s has no soname", libigc)
	}
	for _, driver := range drivers {
		code, err := os.ReadFile(driver)
		if err != nil {
			return "", err
		}
		if bytes.Contains(code, []byte(sonames[0]+"\x00")) {
			return driver, nil
		}
	}
	return "", fmt.Errorf("%s was built for another IGC: it does not load %s", drivers[0], sonames[0])
}

func (igc *IGC) tryDriver(ctx context.Context, api string, addition prefix) error {
	driver, err := igc.driver(api, addition)
	if err != nil {
		return err
	}
	return driver.checkLinks(ctx, igc.Library)
}

// checkLinks has the dynamic loader resolve the driver, its API's loader and IGC, which it may only
// open much later.
func (d *Driver) checkLinks(ctx context.Context, libigc string) error {
	l := d.libraries
	l.Loader = cmp.Or(l.Loader, "/lib64/ld-linux-x86-64.so.2")
	for _, library := range []string{d.Library, d.Loader, libigc} {
		c := l.Command(library, process.Command{})
		c.Args = slices.Insert(c.Args, 0, "--list")
		exit, err := process.Run(ctx, c)
		if err != nil {
			return err
		}
		if output := slices.Concat(exit.Stderr, exit.Stdout); exit.Code != 0 || bytes.Contains(output, []byte("not found")) {
			return fmt.Errorf("%s does not fit the toolchain's libraries: %s", filepath.Base(library), process.Summary(output))
		}
	}
	return nil
}

// WorkerOptions returns the options for a worker that is to load the driver.
func (d *Driver) WorkerOptions(env []string, dir string) process.WorkerOptions {
	return process.WorkerOptions{Env: env, Dir: dir, Libraries: d.libraries}
}
