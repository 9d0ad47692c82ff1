package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A debPackage is a .deb file, or a package installed on the host.
type debPackage struct {
	name, version, maintainer string

	file string
	size int64
}

const packageFormat = "--showformat=${Package}\t${Version}\t${Maintainer}"

func parsePackage(text string) (debPackage, bool) {
	fields := strings.SplitN(text, "\t", 3)
	if len(fields) != 3 {
		return debPackage{}, false
	}
	return debPackage{name: fields[0], version: fields[1], maintainer: fields[2]}, true
}

var (
	igcPackageName  = regexp.MustCompile(`^(libigc\d*|intel-igc-core(-\d+)?)$`)
	upstreamVersion = regexp.MustCompile(`^(?:\d+:)?(\d+(?:\.\d+){0,2})`)
)

func (p debPackage) holdsIGC() bool { return igcPackageName.MatchString(p.name) }

// igcVersion shortens a package's version, such as 1.0.12504.6-1+deb12u1, to IGC's three numbers.
func (p debPackage) igcVersion() string {
	if match := upstreamVersion.FindStringSubmatch(p.version); match != nil {
		return match[1]
	}
	return unknown
}

func (p debPackage) packager() string {
	for _, known := range []string{"Ubuntu", "Debian", "Intel"} {
		if strings.Contains(strings.ToLower(p.maintainer), strings.ToLower(known)) {
			return known
		}
	}
	name, _, _ := strings.Cut(p.maintainer, "<")
	return cmp.Or(tidy(name), unknown)
}

func packageList(packages []debPackage) []string {
	var list []string
	for _, p := range packages {
		list = append(list, p.name+"="+p.version)
	}
	slices.Sort(list)
	return list
}

// hostPackageOf returns the host's package that owns a file.
func hostPackageOf(ctx context.Context, file string) (debPackage, bool) {
	if !strings.HasPrefix(file, "/usr/") && !strings.HasPrefix(file, "/opt/") {
		return debPackage{}, false
	}
	owner, err := hostTool(ctx, "dpkg-query", "--search", file)
	name, _, found := strings.Cut(owner, ": ")
	if err != nil || !found {
		return debPackage{}, false
	}
	text, _ := hostTool(ctx, "dpkg-query", "--show", packageFormat, name) // without text there is no package
	return parsePackage(text)
}

// readPackages describes the .deb files in a directory, the largest first.
func readPackages(ctx context.Context, dir string) ([]debPackage, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath("dpkg-deb"); err != nil {
		return nil, errors.New("dpkg-deb is not on PATH: install the package dpkg")
	}
	var packages []debPackage
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".deb" {
			continue
		}
		p, err := readPackage(ctx, filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(packages, func(q debPackage) bool { return q.name == p.name || q.holdsIGC() && p.holdsIGC() }); i >= 0 {
			return nil, fmt.Errorf("%s and %s are two versions of one thing; keep one", packages[i].file, p.file)
		}
		packages = append(packages, p)
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("there are no .deb files in %s", dir)
	}
	slices.SortFunc(packages, func(a, b debPackage) int { return cmp.Compare(b.size, a.size) })
	return packages, nil
}

func readPackage(ctx context.Context, file string) (debPackage, error) {
	info, err := os.Stat(file)
	if err != nil {
		return debPackage{}, err
	}
	text, err := hostTool(ctx, "dpkg-deb", "--show", packageFormat, file)
	if err != nil {
		return debPackage{}, err
	}
	p, ok := parsePackage(text)
	if !ok {
		return p, fmt.Errorf("%s has no name and version", file)
	}
	p.file, p.size = file, info.Size()
	return p, nil
}

// unpack extracts the packages' files. It runs none of their scripts.
func unpack(ctx context.Context, packages []debPackage, dir string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range packages {
		group.Go(func() error {
			if _, err := hostTool(ctx, "dpkg-deb", "--extract", p.file, dir); err != nil {
				return fmt.Errorf("unpacking %s: %w", filepath.Base(p.file), err)
			}
			return nil
		})
	}
	return group.Wait()
}
