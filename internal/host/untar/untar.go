// Package untar unpacks tar streams that are not trusted to stay in their directory.
package untar

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The limits on one stream. The largest toolchain is a twentieth of either.
const (
	MaxBytes   = 16 << 30
	MaxEntries = 200_000
)

// Extract writes the rest of a stream's directories, files and links under root. It never writes
// outside, even through a link, but it keeps links that point there. Of the modes it keeps only
// whether a file is a program.
func Extract(ctx context.Context, stream *tar.Reader, root *os.Root) error {
	room := int64(MaxBytes)
	for range MaxEntries {
		header, err := stream.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if header.Size > room {
			return fmt.Errorf("it unpacks to more than %d GiB", MaxBytes>>30)
		}
		room -= max(header.Size, 0)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := extractEntry(header, stream, root); err != nil {
			return fmt.Errorf("%q: %w", header.Name, err)
		}
	}
	return fmt.Errorf("it holds more than %d files", MaxEntries)
}

func extractEntry(header *tar.Header, content io.Reader, root *os.Root) error {
	name := filepath.Clean(header.Name)
	if !filepath.IsLocal(name) {
		return errors.New("the path leads out of the directory")
	}
	if header.Typeflag == tar.TypeDir {
		return root.MkdirAll(name, 0o755)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	// One package may replace another's file. A directory stays, as it does under dpkg.
	if info, err := root.Lstat(name); err == nil && info.IsDir() && header.Typeflag == tar.TypeSymlink {
		return nil
	}
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch header.Typeflag {
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, name)
	case tar.TypeLink:
		return root.Link(header.Linkname, name)
	case tar.TypeReg:
		f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, Mode(header.FileInfo().Mode()))
		if err != nil {
			return err
		}
		_, err = io.Copy(f, content)
		return errors.Join(err, f.Close())
	default:
		return errors.New("not a file, a directory or a link")
	}
}

// Mode returns the permissions that Extract gives a file.
func Mode(mode fs.FileMode) fs.FileMode {
	if mode&0o111 != 0 {
		return 0o755
	}
	return 0o644
}

// ExtractAll is Extract for a whole stream. It reads on past the end of the archive, to where a
// decompressor compares its checksum.
func ExtractAll(ctx context.Context, stream io.Reader, root *os.Root) error {
	if err := Extract(ctx, tar.NewReader(stream), root); err != nil {
		return err
	}
	return Finish(stream)
}

// Finish reads the padding after an archive's last entry.
func Finish(stream io.Reader) error {
	const maxPadding = 1 << 20
	_, err := io.CopyN(io.Discard, stream, maxPadding)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return cmp.Or(err, errors.New("there is more after the archive's end"))
}
