package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/debian"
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

const noMirror = `this host uses no Debian mirror, and igcfuzz takes its compilers from Debian's packages. Do one of these:
  - pick a mirror near you from https://www.debian.org/mirror/list, and run
      igcfuzz toolchain install %[1]s --mirror URL
    (or set IGCFUZZ_MIRROR). That needs no root, and changes neither apt nor the host's packages;
  - or, on a host that has the toolchain, run
      igcfuzz toolchain export %[1]s -o %[1]s.tar.zst
    and here
      igcfuzz toolchain install %[1]s --from %[1]s.tar.zst`

// index returns the packages of the toolchain's suite. One list serves the toolchain and its drivers.
func (in *installation) index(ctx context.Context) (*debian.Index, error) {
	if in.suite != nil {
		return in.suite, nil
	}
	address := cmp.Or(in.Mirror, os.Getenv("IGCFUZZ_MIRROR"))
	if address == "" {
		if address = debian.HostMirror(ctx); address == "" {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf(noMirror, in.name))
		}
	}
	mirror, err := debian.NewMirror(address, debian.ThisHost(ctx))
	if err != nil {
		return nil, err
	}
	mirror.AllowExpired = mirror.AllowExpired || in.AllowExpired
	mirror.Keyrings = slices.Concat(in.Keyrings, mirror.Keyrings)
	suite := debianToolchains[in.name].suite
	in.logf("reading the package list of Debian %s from %s", suite, mirror)
	in.suite, err = mirror.Open(ctx, suite, in.staging)
	return in.suite, err
}

func (in *installation) resolve(ctx context.Context, names []string) ([]debian.Package, error) {
	index, err := in.index(ctx)
	if err != nil {
		return nil, err
	}
	return index.Resolve(slices.Concat(debianToolchains[in.name].igc, names)...)
}

func (in *installation) download(ctx context.Context, packages []debian.Package) ([]debian.Package, error) {
	var size int64
	for _, p := range packages {
		size += p.Size
	}
	in.logf("downloading %d packages, %.1f MB", len(packages), float64(size)/1e6)
	return in.suite.Download(ctx, packages, in.staging)
}

// fetchIGC builds the toolchain from a mirror.
func (in *installation) fetchIGC(ctx context.Context) error {
	packages, err := in.resolve(ctx, debianToolchains[in.name].packages)
	if err != nil {
		return err
	}
	if packages, err = in.download(ctx, packages); err != nil {
		return err
	}
	return in.build(ctx, packages)
}

// driversDir, in an installed toolchain, has a prefix for each API. It holds only the packages that
// the toolchain lacks or has in an older version, and goes first on the library path. So adding a
// driver changes no file that a running campaign uses.
const (
	driversDir         = "drivers"
	driverManifestFile = "driver.json"
)

type driverManifest struct {
	Format   int      `json:"format"`
	Packages []string `json:"packages"` // each as NAME=VERSION, sorted
}

// fetchDriver fetches a driver for the installed toolchain, tries it, and only then moves it in.
func (in *installation) fetchDriver(ctx context.Context, api string) error {
	m, err := readManifest(in.name)
	if err != nil {
		return err
	}
	set := debianToolchains[in.name]
	packages, err := in.resolve(ctx, set.drivers[api])
	if err != nil {
		return err
	}
	if packages, err = m.lacks(packages, set.igc); err != nil {
		return err
	}
	if packages, err = in.download(ctx, packages); err != nil {
		return err
	}
	tree := filepath.Join(in.staging, api)
	if err := unpack(ctx, packages, tree); err != nil {
		return err
	}
	igc, err := OpenIGC(ctx, in.name)
	if err != nil {
		return err
	}
	defer igc.Close()
	if err := igc.tryDriver(ctx, api, prefix(tree)); err != nil {
		return err
	}
	if err := writeManifest(filepath.Join(tree, driverManifestFile), driverManifest{manifestFormat, packageList(packages)}); err != nil {
		return err
	}
	if err := publish(tree, filepath.Join(m.dir, driversDir, api)); err != nil {
		return err
	}
	in.logf("added the %s driver to toolchain %s", api, in.name)
	return nil
}

// lacks returns those of a driver's packages that the toolchain does not have, or has in an older
// version: a newer library serves what was built for an older one. That is not so of IGC, which the
// driver must find in the release that it was built for, and which is never replaced.
func (m manifest) lacks(packages []debian.Package, igc []string) ([]debian.Package, error) {
	var lacking []debian.Package
	for _, p := range packages {
		have := m.versionOf(p.Name)
		switch isIGC := slices.Contains(igc, p.Name); {
		case isIGC && withoutRevision(have) != withoutRevision(p.Version):
			return nil, fmt.Errorf("the mirror's driver goes with %s %s, and the toolchain has %s; "+
				"to take the mirror's IGC too, remove %s and install it again", p.Name, p.Version, cmp.Or(have, "no such package"), m.dir)
		case !isIGC && p.NewerThan(have):
			lacking = append(lacking, p)
		}
	}
	return lacking, nil
}

func withoutRevision(version string) string {
	if at := strings.LastIndex(version, "-"); at >= 0 {
		return version[:at]
	}
	return version
}

// versionOf returns the version of one of the toolchain's packages, or "".
func (m manifest) versionOf(name string) string {
	for _, p := range m.Packages {
		if version, ok := strings.CutPrefix(p, name+"="); ok {
			return version
		}
	}
	return ""
}
