// Package debian fetches and unpacks Debian's packages on any host: it needs neither apt nor dpkg.
package debian

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"pault.ag/go/debian/deb"
	"pault.ag/go/debian/version"

	"github.com/igcfuzz/igcfuzz/internal/host/untar"
)

// A Package is a .deb file, on disk or on a mirror.
type Package struct {
	Name, Version, Maintainer string

	File string // its path on disk, or from the root of the mirror
	Size int64

	sha256, depends, provides string // as a mirror lists them
}

// NewerThan reports whether the package's version comes after another in Debian's order. Every
// version comes after "".
func (p Package) NewerThan(other string) bool {
	mine, _ := version.Parse(p.Version) // what is no version comes first
	theirs, _ := version.Parse(other)
	return version.Compare(mine, theirs) > 0
}

// withDeb calls use with the contents of a .deb file.
func withDeb(file string, use func(*deb.Deb, os.FileInfo) error) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	archive, err := deb.Load(f, file)
	if err != nil {
		return fmt.Errorf("%s is not a whole Debian package: %w", file, err)
	}
	defer archive.Close()
	// tar takes an end between two files for the proper one.
	for name, member := range archive.ArContent {
		if _, offset, size := member.Data.Outer(); offset+size > info.Size() {
			return fmt.Errorf("%s is not a whole Debian package: %s is cut short", file, name)
		}
	}
	return use(archive, info)
}

// Read describes a .deb file.
func Read(file string) (p Package, err error) {
	err = withDeb(file, func(archive *deb.Deb, info os.FileInfo) error {
		c := archive.Control
		if !suitsHost(c.Values["Architecture"]) {
			return fmt.Errorf("%s is for %s, not %s", file, c.Values["Architecture"], architecture)
		}
		p = Package{Name: c.Package, Version: c.Values["Version"], Maintainer: c.Maintainer, File: file, Size: info.Size()}
		return nil
	})
	return p, err
}

const architecture = "amd64"

func suitsHost(arch string) bool { return arch == architecture || arch == "all" }

// Unpack extracts the files of a package that is on disk. It runs none of its scripts.
func (p Package) Unpack(ctx context.Context, root *os.Root) error {
	return withDeb(p.File, func(archive *deb.Deb, _ os.FileInfo) error {
		if err := unpackData(ctx, archive, root); err != nil {
			return fmt.Errorf("unpacking %s: %w", filepath.Base(p.File), err)
		}
		return nil
	})
}

// unpackData does not use archive.Data, which stops before the checksum that ends the compressed stream.
func unpackData(ctx context.Context, archive *deb.Deb, root *os.Root) error {
	member := archive.ArContent["data."+archive.DataExt]
	stream, err := deb.DecompressorFor(filepath.Ext(member.Name))(io.NewSectionReader(member.Data.Outer()))
	if err != nil {
		return err
	}
	defer stream.Close()
	return untar.ExtractAll(ctx, stream, root)
}
