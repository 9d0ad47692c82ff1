package toolchain

import (
	"context"
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/internal/host/debian"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

const unknown = "unknown"

// identify tries an ocloc, which must load the libigc at want unless that is empty.
func identify(ctx context.Context, ocloc *process.Program, want string) (*IGC, error) {
	compiler, err := igc.Try(ctx, ocloc, want)
	if err != nil {
		return nil, err
	}
	id, err := IdentifyLibrary(ctx, compiler.Library)
	return &IGC{Identity: id, Compiler: compiler}, err
}

// IdentifyLibrary describes a libigc file. It keeps the answer in the cache, which saves reading a
// hundred megabytes each time.
func IdentifyLibrary(ctx context.Context, library string) (id Identity, err error) {
	if library, err = filepath.EvalSymlinks(library); err != nil {
		return id, err
	}
	info, err := os.Stat(library)
	if err != nil {
		return id, err
	}
	type entry struct {
		Format int    `json:"format"`
		Stamp  string `json:"stamp"`
		Identity
	}
	var cached entry
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	cache, noCache := CacheDir()
	file := filepath.Join(cache, "identities", fmt.Sprintf("%x.json", sha256.Sum256([]byte(library))))
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &cached) == nil && cached.Format == 1 && cached.Stamp == stamp {
		return cached.Identity, nil
	}
	if id, err = readIdentity(library); err != nil {
		return id, err
	}
	installed, _ := installedToolchains() // only a second source of the version and the packager
	if p, ok := debian.Owner(ctx, library); ok {
		id.Version, id.Packager = igcVersion(p), packager(p)
	} else if i := slices.IndexFunc(installed, func(t Installed) bool { return t.LibraryHash == id.LibraryHash }); i >= 0 {
		id = installed[i].Identity
	}
	if noCache == nil && ctx.Err() == nil && os.MkdirAll(filepath.Dir(file), 0o755) == nil {
		data, _ := json.Marshal(entry{1, stamp, id})
		_ = renameio.WriteFile(file, data, 0o644) // a read-only cache is only slower
	}
	return id, ctx.Err()
}

var (
	versionInName = regexp.MustCompile(`^libigc\.so\.(\d+\.\d+\.\d+)`)
	sharedLLVM    = regexp.MustCompile(`^libLLVM(?:-|\.so\.)(\d+)`)
	// bitcodeProducer is the string with which a statically linked LLVM signs its bitcode.
	bitcodeProducer = regexp.MustCompile(`LLVM(\d\d\.\d+\.\d+)(?:git)?\x00`)
)

func readIdentity(library string) (Identity, error) {
	id := Identity{Version: unknown, Packager: unknown, LLVMVersion: unknown}
	// Debian named the library of every 1.0 release 1.0.1.
	if match := versionInName.FindStringSubmatch(filepath.Base(library)); match != nil && match[1] != "1.0.1" {
		id.Version = match[1]
	}
	f, err := os.Open(library)
	if err != nil {
		return id, err
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, f); err != nil {
		return id, err
	}
	id.LibraryHash = hex.EncodeToString(hash.Sum(nil))
	object, err := elf.NewFile(f)
	if err != nil {
		return id, fmt.Errorf("%s: %w", library, err)
	}
	id.LLVMVersion = llvmInside(object)
	return id, nil
}

func llvmInside(object *elf.File) string {
	needed, _ := object.ImportedLibraries() // none, if they cannot be read
	for _, name := range needed {
		if match := sharedLLVM.FindStringSubmatch(name); match != nil {
			return match[1]
		}
	}
	if constants := object.Section(".rodata"); constants != nil && constants.ReaderAt != nil {
		const step, overlap = 1 << 20, 64
		window := make([]byte, step+overlap)
		for at := int64(0); at < int64(constants.Size); at += step {
			n, _ := constants.ReadAt(window, at) // the last read is short
			if match := bitcodeProducer.FindSubmatch(window[:n]); match != nil {
				return string(match[1])
			}
		}
	}
	return unknown
}
