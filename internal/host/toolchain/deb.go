package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/internal/host/debian"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

var (
	igcPackageName  = regexp.MustCompile(`^(libigc\d*|intel-igc-core(-\d+)?)$`)
	upstreamVersion = regexp.MustCompile(`^(?:\d+:)?(\d+(?:\.\d+){0,2})`)
)

func holdsIGC(p debian.Package) bool { return igcPackageName.MatchString(p.Name) }

// igcVersion shortens a package's version, such as 1.0.12504.6-1+deb12u1, to IGC's three numbers.
func igcVersion(p debian.Package) string {
	if match := upstreamVersion.FindStringSubmatch(p.Version); match != nil {
		return match[1]
	}
	return unknown
}

func packager(p debian.Package) string {
	for _, known := range []string{"Ubuntu", "Debian", "Intel"} {
		if strings.Contains(strings.ToLower(p.Maintainer), strings.ToLower(known)) {
			return known
		}
	}
	name, _, _ := strings.Cut(p.Maintainer, "<")
	return cmp.Or(process.Tidy(name), unknown)
}

func packageList(packages []debian.Package) []string {
	var list []string
	for _, p := range packages {
		list = append(list, p.Name+"="+p.Version)
	}
	slices.Sort(list)
	return list
}

// readPackages describes the .deb files in a directory.
func readPackages(dir string) ([]debian.Package, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var packages []debian.Package
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".deb" {
			continue
		}
		p, err := debian.Read(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(packages, func(q debian.Package) bool { return q.Name == p.Name || holdsIGC(q) && holdsIGC(p) }); i >= 0 {
			return nil, fmt.Errorf("%s and %s are two versions of one thing; keep one", packages[i].File, p.File)
		}
		packages = append(packages, p)
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("there are no .deb files in %s", dir)
	}
	return packages, nil
}

// unpack extracts the packages' files into a new directory, the largest package first.
func unpack(ctx context.Context, packages []debian.Package, dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range slices.SortedFunc(slices.Values(packages), func(a, b debian.Package) int { return cmp.Compare(b.Size, a.Size) }) {
		group.Go(func() error { return p.Unpack(ctx, root) })
	}
	return group.Wait()
}
