package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// A debianSet is some packages of one Debian suite.
type debianSet struct {
	suite    string
	igc      []string            // the compiler, which a driver must find in the same version
	packages []string            // the rest
	drivers  map[string][]string // by API, each with the API's loader
}

var debianToolchains = map[string]debianSet{
	Default: {
		suite: "sid", igc: []string{"libigc2", "libigdfcl2"},
		packages: []string{"intel-ocloc", "libigc2-tools", "llvm-spirv-22", "llvm-22", "spirv-tools"},
		drivers:  map[string][]string{OpenCL: {"intel-opencl-icd", "ocl-icd-libopencl1"}, LevelZero: {"libze-intel-gpu1", "libze1"}},
	},
	"legacy": {
		suite: "sid", igc: []string{"libigc1", "libigdfcl1"},
		packages: []string{"intel-ocloc-legacy", "libigc-tools"},
		drivers:  map[string][]string{OpenCL: {"intel-opencl-icd-legacy", "ocl-icd-libopencl1"}, LevelZero: {"libze-intel-gpu-legacy1-1", "libze1"}},
	},
	"bookworm": { // its ocloc and both its drivers come in one package
		suite: "bookworm", igc: []string{"libigc1", "libigdfcl1"},
		packages: []string{"intel-opencl-icd", "libigc-tools"},
		drivers:  map[string][]string{OpenCL: {"intel-opencl-icd", "ocl-icd-libopencl1"}, LevelZero: {"intel-opencl-icd", "libze1"}},
	},
}

// IsDebian reports whether a toolchain's name is one of those for Debian's own builds.
func IsDebian(name string) bool {
	_, ok := debianToolchains[name]
	return ok
}

// InstallOptions say where a toolchain's packages come from.
type InstallOptions struct {
	Mirror  string    // the URL of a Debian mirror; the host's own if empty
	From    string    // a directory of .deb files, to use instead of a mirror
	Drivers []string  // the APIs whose drivers to fetch as well: OpenCL or LevelZero
	Log     io.Writer // for progress; may be nil
}

func (o InstallOptions) logf(format string, args ...any) {
	if o.Log != nil {
		fmt.Fprintf(o.Log, format+"\n", args...)
	}
}

// Install unpacks a toolchain into the cache, without root. The toolchain appears whole or not at
// all, and one that is there already only gains the drivers that it lacks.
func Install(ctx context.Context, name string, options InstallOptions) error {
	if err := install(ctx, name, options); err != nil {
		return fmt.Errorf("cannot install toolchain %s: %w", name, err)
	}
	return nil
}

func install(ctx context.Context, name string, options InstallOptions) error {
	switch {
	case runtime.GOARCH != "amd64":
		return errors.New("IGC is packaged for x86-64 only")
	case name == System:
		return errors.New("that name stands for the host's own IGC")
	case !validName.MatchString(name):
		return errors.New("a name is up to 64 letters, digits and '._+-', and starts with a letter or digit")
	case options.From != "" && options.Mirror != "":
		return errors.New("--from and --mirror exclude each other")
	}
	for _, api := range options.Drivers {
		if err := checkAPI(api); err != nil {
			return err
		}
	}
	if err := installIGC(ctx, name, options); err != nil {
		return err
	}
	if missing, err := missingDrivers(ctx, name, options.Drivers); len(missing) == 0 {
		return err
	}
	root, err := toolchainsDir()
	if err != nil {
		return err
	}
	lock, err := lockToolchain(ctx, root, name, options)
	if err != nil {
		return err
	}
	defer lock.Close()
	missing, err := missingDrivers(ctx, name, options.Drivers)
	if err != nil {
		return err
	}
	staging := filepath.Join(root, "."+name+".partial")
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	for _, api := range missing {
		if err := addDriver(ctx, name, api, staging, options); err != nil {
			return err
		}
	}
	return nil
}

func installIGC(ctx context.Context, name string, options InstallOptions) error {
	var packages []debPackage
	if options.From != "" {
		var err error
		if packages, err = readPackages(ctx, options.From); err != nil {
			return err
		}
	}
	// The first look takes no lock, so that it works on a read-only cache.
	if done, err := alreadyInstalled(name, packages, options); done || err != nil {
		return err
	}
	if _, ok := debianToolchains[name]; !ok && options.From == "" {
		return errors.New("only current, legacy and bookworm can be fetched; any other needs --from DIR")
	}
	root, err := toolchainsDir()
	if err != nil {
		return err
	}
	lock, err := lockToolchain(ctx, root, name, options)
	if err != nil {
		return err
	}
	defer lock.Close()
	if done, err := alreadyInstalled(name, packages, options); done || err != nil {
		return err
	}
	return build(ctx, root, name, packages, options)
}

func alreadyInstalled(name string, packages []debPackage, options InstallOptions) (bool, error) {
	m, err := readManifest(name)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case packages != nil && !slices.Equal(m.Packages, packageList(packages)):
		return false, fmt.Errorf("it is already installed from other packages; choose another name, or remove %s", m.dir)
	}
	options.logf("toolchain %s is already installed: IGC %s", name, m.Version)
	return true, nil
}

func lockToolchain(ctx context.Context, root, name string, options InstallOptions) (*flock.Flock, error) {
	if err := os.MkdirAll(root, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(root, "."+name+".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		options.logf("waiting for another install of toolchain %s", name)
		_, err = lock.TryLockContext(ctx, 200*time.Millisecond)
	}
	return lock, err
}

// build prepares the toolchain in a hidden directory, tries it, and only then gives it its name.
func build(ctx context.Context, root, name string, packages []debPackage, options InstallOptions) error {
	staging := filepath.Join(root, "."+name+".partial")
	if err := os.RemoveAll(staging); err != nil { // left by an install that was killed
		return err
	}
	defer os.RemoveAll(staging)
	tree := filepath.Join(staging, "prefix")
	if err := os.MkdirAll(tree, 0o755); err != nil {
		return err
	}
	if packages == nil {
		debs, err := download(ctx, debianToolchains[name], filepath.Join(staging, "apt"), options)
		if err != nil {
			return err
		}
		if packages, err = readPackages(ctx, debs); err != nil {
			return err
		}
	}
	options.logf("unpacking %d packages", len(packages))
	if err := unpack(ctx, packages, tree); err != nil {
		return err
	}
	m, err := describe(ctx, tree, packages)
	if err != nil {
		return err
	}
	if err := publish(manifestFile, m, tree, filepath.Join(root, name)); err != nil {
		return err
	}
	options.logf("installed toolchain %s: IGC %s, packaged by %s, in %s", name, m.Version, m.Packager, filepath.Join(root, name))
	return nil
}

func describe(ctx context.Context, tree string, packages []debPackage) (manifest, error) {
	tree, err := filepath.EvalSymlinks(tree)
	if err != nil {
		return manifest{}, err
	}
	igc, err := openTree(ctx, tree)
	if err != nil {
		return manifest{}, err
	}
	m := manifest{Format: manifestFormat, Identity: igc.Identity, Packages: packageList(packages)}
	if i := slices.IndexFunc(packages, debPackage.holdsIGC); i >= 0 {
		m.Version, m.Packager = packages[i].igcVersion(), packages[i].packager()
	}
	m.Library, err = filepath.Rel(tree, igc.Library)
	return m, err
}

func publish(file string, m any, tree, dir string) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	f, err := os.Create(filepath.Join(tree, file))
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := f.Write(append(data, '\n')); err != nil {
		return err
	}
	// A compiler cut short by a power failure would crash on every kernel.
	if err := unix.Syncfs(int(f.Fd())); err != nil {
		return err
	}
	if err := os.Rename(tree, dir); errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s is in the way; remove it", dir)
	} else if err != nil {
		return err
	}
	return nil
}
