package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/internal/toolchain/debian"
)

const unknown = "unknown"

var (
	loadedLibrary = regexp.MustCompile(`(?m)calling init: (.*/(libigc|libocloc)\w*\.so[^/\n]*)$`)
	soughtLibrary = regexp.MustCompile(`(?m)find library=(\S+) |trying file=|calling init: .*/([^/\n]+)$`)
	loaderLine    = regexp.MustCompile(`(?m)^ *\d+:\t.*\n`)
)

// identify has ocloc compile a kernel, and asks the dynamic loader which libigc did the work. If
// want is not empty, it must be that one.
func identify(ctx context.Context, ocloc *Tool, want string) (*IGC, error) {
	dir, err := TempDir("probe")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, inputFile), EmptyKernel(nil), 0o600); err != nil {
		return nil, err
	}
	var exit Exit
	loaded := map[string]string{}
	// ocloc loads IGC only for a target that it knows, and a legacy ocloc stops at Gen11.
	for _, target := range []string{"tgllp", "skl"} {
		if exit, err = ocloc.Run(ctx, Command{Args: Job{Target: target}.args(inputFile), Dir: dir, Env: []string{"LD_DEBUG=libs"}}); err != nil {
			return nil, err
		}
		for _, match := range loadedLibrary.FindAllSubmatch(exit.Stderr, -1) {
			loaded[string(match[2])] = string(match[1])
		}
		if !bytes.Contains(append(exit.Stdout, exit.Stderr...), []byte("Cannot get HW Info")) {
			break
		}
	}
	igc := &IGC{Library: loaded["libigc"], ocloc: ocloc, workers: newOclocWorkers(ocloc, loaded["libocloc"])}
	if igc.Library == "" {
		return nil, fmt.Errorf("%s cannot load IGC: %s", ocloc.Path, loadProblem(exit))
	}
	if want != "" && !sameFile(igc.Library, want) {
		return nil, fmt.Errorf("%s loads %s instead of %s", ocloc.Path, igc.Library, want)
	}
	exit.Stderr = loaderLine.ReplaceAll(exit.Stderr, nil)
	// A build may lack the target; any other failure would turn every kernel into a finding.
	if err := oclocError(exit); err != nil && !isKind(err, Unsupported) {
		return nil, fmt.Errorf("%s with %s cannot compile an empty kernel: %s", ocloc.Path, igc.Library, err.Error())
	}
	igc.Identity, err = IdentifyLibrary(ctx, igc.Library)
	return igc, err
}

func isKind(err error, kind FailureKind) bool {
	f, ok := errors.AsType[*Failure](err)
	return ok && f.Kind == kind
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// libraryPackages names the packages of libraries that a set of .deb files may lack.
var libraryPackages = map[string]string{
	"libigc":          igcPackage,
	"libigdfcl":       "libigdfcl2 (Intel's releases call it intel-igc-opencl-2)",
	"libopencl-clang": "libigdfcl2 or libopencl-clang (Intel's releases call it intel-igc-opencl-2)",
	"libocloc":        oclocPackage,
	"libstdc++":       "libstdc++6",
	"libz":            "zlib1g",
	"libzstd":         "libzstd1",
}

var (
	tooOldLibrary = regexp.MustCompile("([^/\\s]+): (?:error: version lookup error: )?version `(\\S+)' not found")
	absentLibrary = regexp.MustCompile(`([^/\s]+): cannot open shared object file`)
)

// loadProblem explains from the loader's trace why ocloc did not get as far as starting libigc.
func loadProblem(exit Exit) string {
	if match := tooOldLibrary.FindSubmatch(exit.Stderr); match != nil {
		return fmt.Sprintf("it needs %s, which the %s here is too old to have; add the packages libc6 and libstdc++6 of the release it was built for",
			match[2], match[1])
	}
	// The loader gives up at the first library that it cannot find.
	var sought string
	for _, match := range soughtLibrary.FindAllSubmatch(exit.Stderr, -1) {
		if len(match[1]) > 0 {
			sought = string(match[1])
		} else if string(match[2]) == sought {
			sought = ""
		}
	}
	if match := absentLibrary.FindSubmatch(exit.Stderr); match != nil {
		sought = string(match[1])
	}
	if sought == "" {
		return cmp.Or(summary(append(exit.Stdout, loaderLine.ReplaceAll(exit.Stderr, nil)...)), "it gives no reason")
	}
	stem, _, _ := strings.Cut(sought, ".so")
	return fmt.Sprintf("%s is missing; it comes in the package %s", sought,
		cmp.Or(libraryPackages[stem], "that `apt-file search "+sought+"` names"))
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
