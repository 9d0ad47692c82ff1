package toolchain

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/klauspost/compress/zstd"

	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/untar"
)

// An archiveReader stands just after the header of what Export wrote.
type archiveReader struct {
	archiveHeader
	stream  *zstd.Decoder
	entries *tar.Reader
}

func readArchive(file io.Reader) (_ *archiveReader, err error) {
	const maxHeader, maxWindow = 1 << 20, 128 << 20
	a := &archiveReader{}
	if a.stream, err = zstd.NewReader(file, zstd.WithDecoderMaxWindow(maxWindow)); err != nil {
		return nil, err
	}
	a.entries = tar.NewReader(a.stream)
	first, err := a.entries.Next()
	switch {
	case err != nil || first.Name != archiveHeaderFile:
		err = errors.New("it is damaged, or not from `igcfuzz toolchain export`; for .deb files, name their directory")
	case json.NewDecoder(io.LimitReader(a.entries, maxHeader)).Decode(&a.archiveHeader) != nil && a.Format <= archiveFormat:
		err = errors.New("its header is damaged")
	case a.Format != archiveFormat || a.Toolchain.Format != manifestFormat:
		err = fmt.Errorf("it has format %d, and this igcfuzz reads format %d; use the igcfuzz that exported it", a.Format, archiveFormat)
	case !filepath.IsLocal(a.Toolchain.Library) || len(a.Toolchain.Packages) == 0 ||
		slices.ContainsFunc(a.Parts, func(part string) bool { return !slices.Contains(optionalParts, part) }):
		err = errors.New("its header is damaged")
	default:
		return a, nil
	}
	a.stream.Close()
	return nil, err
}

// extract unpacks the rest into a new directory, and checks that every link stays in it.
func (a *archiveReader) extract(ctx context.Context, dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err = untar.Extract(ctx, a.entries, root); err == nil {
		err = untar.Finish(a.stream)
	}
	if _, hostsFault := errors.AsType[syscall.Errno](err); hostsFault || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	} else if err != nil {
		return fmt.Errorf("it is damaged or cut short: %w", err)
	}
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink {
			return err
		}
		if _, err := root.Stat(name); err != nil || name == driversDir || slices.Contains(optionalParts, name) {
			return fmt.Errorf("the link %q leads to nothing, or out of the toolchain", name)
		}
		return nil
	})
}

func (in *installation) importArchive(ctx context.Context) error {
	file, err := os.Open(in.From)
	if err != nil {
		return err
	}
	defer file.Close()
	a, err := readArchive(file)
	if err != nil {
		return fmt.Errorf("%s: %w", in.From, err)
	}
	defer a.stream.Close()
	installed := false
	lacks := func(part string) bool { return !exists(filepath.Join(in.dir, part)) }
	return in.unlessDone(ctx, func() (_ bool, err error) {
		if !installed {
			installed, err = in.alreadyInstalled(a.Toolchain.Packages)
		}
		return installed && !slices.ContainsFunc(a.Parts, lacks), err
	}, func() error {
		in.logf("unpacking %s", in.From)
		tree := filepath.Join(in.staging, "prefix")
		if err := a.extract(ctx, tree); err != nil {
			return fmt.Errorf("%s: %w", in.From, err)
		}
		if err := a.try(ctx, in.name, tree); err != nil {
			return err
		}
		if !installed {
			return in.publishIGC(a.Toolchain, tree)
		}
		for _, part := range a.Parts {
			if lacks(part) {
				if err := publish(filepath.Join(tree, part), filepath.Join(in.dir, part)); err != nil {
					return err
				}
				in.logf("added %s to toolchain %s", part, in.name)
			}
		}
		return nil
	})
}

// try runs the unpacked toolchain on this host, and checks that it is the one that the header describes.
func (a *archiveReader) try(ctx context.Context, name, tree string) error {
	opened, err := openTree(ctx, tree)
	if err != nil {
		return err
	}
	opened.Name = name
	if opened.LibraryHash != a.Toolchain.LibraryHash || !igc.SameFile(opened.Library, filepath.Join(tree, a.Toolchain.Library)) {
		return errors.New("the archive's libigc is not the one that was installed where it was exported")
	}
	for _, part := range a.Parts {
		dir := filepath.Join(tree, part)
		if part != helpersDir {
			err = opened.tryDriver(ctx, filepath.Base(part), prefix(dir))
		} else if !hasHelpers(dir) {
			err = errors.New("the archive's helper tools do not run here")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
