package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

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

// missingDrivers returns those of the APIs for which an installed toolchain has no driver yet.
func missingDrivers(ctx context.Context, name string, apis []string) ([]string, error) {
	var missing []string
	for _, api := range apis {
		_, err := FindDriver(ctx, name, api)
		if absent, ok := errors.AsType[*MissingDriverError](err); ok && absent.Fetchable() {
			missing = append(missing, api)
		} else if err != nil {
			return nil, err
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(missing))), nil
}

// addDriver fetches a driver for an installed toolchain, tries it, and only then moves it in.
func addDriver(ctx context.Context, name, api, staging string, options InstallOptions) error {
	m, err := readManifest(name)
	if err != nil {
		return err
	}
	set := debianToolchains[name]
	debs, err := download(ctx, debianSet{suite: set.suite, packages: slices.Concat(set.drivers[api], set.igc)}, filepath.Join(staging, "apt-"+api), options)
	if err != nil {
		return err
	}
	offered, err := readPackages(ctx, debs)
	if err != nil {
		return err
	}
	var packages []debPackage
	for _, p := range offered {
		have := m.versionOf(p.name)
		switch {
		case slices.Contains(set.igc, p.name) && have != p.version:
			return fmt.Errorf("the mirror's driver goes with %s %s, and the toolchain has %q; remove %s and install it again", p.name, p.version, have, m.dir)
		case have != p.version:
			packages = append(packages, p)
		}
	}
	tree := filepath.Join(staging, api)
	if err := unpack(ctx, packages, tree); err != nil {
		return err
	}
	igc, err := OpenIGC(ctx, name)
	if err != nil {
		return err
	}
	defer igc.Close()
	driver, err := igc.driver(api, prefix(tree))
	if err != nil {
		return err
	}
	if err := driver.checkLinks(ctx, igc.Library); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(m.dir, driversDir), 0o755); err != nil {
		return err
	}
	if err := publish(driverManifestFile, driverManifest{manifestFormat, packageList(packages)}, tree, filepath.Join(m.dir, driversDir, api)); err != nil {
		return err
	}
	options.logf("added the %s driver to toolchain %s", api, name)
	return nil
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
