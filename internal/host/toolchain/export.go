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
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/igcfuzz/igcfuzz/internal/host/untar"
)

// An archive is a tar file in one checksummed zstd frame. Its first entry is the header, and the
// rest are a toolchain's directory. The same toolchain always gives the same bytes.
const (
	archiveHeaderFile = "igcfuzz-toolchain.json"
	archiveFormat     = 1
)

type archiveHeader struct {
	Format    int      `json:"format"`
	Toolchain manifest `json:"toolchain"`
	Parts     []string `json:"parts"` // those of optionalParts that it holds
}

// helpersDir, in a toolchain that has no helper tools of its own, is a prefix with those that were
// exported with it.
const helpersDir = "helpers"

// optionalParts are the directories that an installed toolchain can gain.
var optionalParts = []string{helpersDir, driversDir + "/" + OpenCL, driversDir + "/" + LevelZero}

// compilerFile matches what is left out when a toolchain lends its helper tools.
var compilerFile = regexp.MustCompile(`^(drivers|toolchain\.json)$|(^|/)(ocloc[^/]*|lib(igc|igdfcl|ocloc|opencl-clang)[^/]*\.so[^/]*)$`)

// Export writes an installed toolchain, with its drivers and the helper tools, as one file that
// Install takes on any x86-64 Linux host. The file appears whole or not at all.
func Export(ctx context.Context, name, file string) error {
	if err := export(ctx, name, file); err != nil {
		return fmt.Errorf("cannot export toolchain %s: %w", name, err)
	}
	return nil
}

func export(ctx context.Context, name, file string) error {
	m, err := readManifest(name)
	switch absent := !validName.MatchString(name) || errors.Is(err, os.ErrNotExist); {
	case absent && IsDebian(name):
		return &NotInstalledError{Name: name}
	case absent:
		return errors.New("only a toolchain that `igcfuzz toolchain install` made can be exported")
	case err != nil:
		return err
	}
	lender, err := helpersFor(m)
	if err != nil {
		return err
	}
	header := archiveHeader{Format: archiveFormat, Toolchain: m}
	for _, part := range optionalParts {
		if exists(filepath.Join(m.dir, part)) || part == helpersDir && lender != "" {
			header.Parts = append(header.Parts, part)
		}
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", file)
	}
	out, err := renameio.NewPendingFile(file, renameio.WithTempDir(filepath.Dir(file)), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer out.Cleanup() //nolint:errcheck // there is nothing to remove after a success
	if err := writeArchive(ctx, out, header, lender); err != nil {
		return err
	}
	return out.CloseAtomicallyReplace()
}

// helpersFor returns the prefix whose helper tools go with a toolchain, or "" if it has its own.
func helpersFor(m manifest) (string, error) {
	if hasHelpers(m.dir) || hasHelpers(filepath.Join(m.dir, helpersDir)) {
		return "", nil
	}
	installed, _ := installedToolchains() // a broken toolchain lends nothing
	for _, t := range defaultFirst(installed) {
		for _, dir := range []string{filepath.Join(t.Dir, helpersDir), t.Dir} {
			if hasHelpers(dir) {
				return dir, nil
			}
		}
	}
	if _, err := readManifest(Default); err == nil {
		return "", fmt.Errorf("no toolchain has all the helper tools: remove toolchain %s, and fetch it from a mirror", Default)
	}
	return "", fmt.Errorf("its helper tools come from another: %w", &NotInstalledError{Name: Default})
}

func hasHelpers(dir string) bool {
	places := []place{prefix(dir).place()}
	return !slices.ContainsFunc([]string{"llvm-as", "llvm-spirv", "spirv-val", "iga64"}, func(name string) bool {
		_, err := findTool(places, name)
		return err != nil
	})
}

func writeArchive(ctx context.Context, out io.Writer, header archiveHeader, lender string) error {
	text, err := json.MarshalIndent(header, "", "  ")
	if err != nil {
		return err
	}
	compressed, err := zstd.NewWriter(out)
	if err != nil {
		return err
	}
	defer compressed.Close()
	w := tar.NewWriter(compressed)
	if err := w.WriteHeader(&tar.Header{Name: archiveHeaderFile, Mode: 0o644, Size: int64(len(text))}); err != nil {
		return err
	}
	if _, err := w.Write(text); err != nil {
		return err
	}
	err = addTree(ctx, w, header.Toolchain.dir, "", func(name string) bool { return name == helpersDir && lender != "" })
	if err == nil && lender != "" {
		err = addTree(ctx, w, lender, helpersDir, compilerFile.MatchString)
	}
	return errors.Join(err, w.Close(), compressed.Close())
}

// addTree adds the files of dir under a name. It leaves out links that lead to nothing, or out of
// dir: packages have such links to the host's files.
func addTree(ctx context.Context, w *tar.Writer, dir, under string, omit func(name string) bool) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch err = errors.Join(err, ctx.Err()); {
		case err != nil || name == ".":
			return err
		case omit(name) && entry.IsDir():
			return fs.SkipDir
		case omit(name):
			return nil
		}
		header := &tar.Header{Name: path.Join(under, name), Mode: 0o755}
		info, err := root.Stat(name)
		switch {
		case entry.Type() == fs.ModeSymlink:
			if target, _ := filepath.EvalSymlinks(filepath.Join(dir, name)); err != nil || omit(filepath.Base(target)) {
				return nil
			}
			header.Typeflag = tar.TypeSymlink
			header.Linkname, err = root.Readlink(name)
			return errors.Join(err, w.WriteHeader(header))
		case err != nil:
			return err
		case entry.IsDir():
			header.Typeflag = tar.TypeDir
			return w.WriteHeader(header)
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is not a file, a directory or a link", filepath.Join(dir, name))
		}
		f, err := root.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		header.Size, header.Mode = info.Size(), int64(untar.Mode(info.Mode()))
		if err := w.WriteHeader(header); err != nil {
			return err
		}
		_, err = io.Copy(w, f)
		return err
	})
}
