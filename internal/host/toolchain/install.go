package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/host/debian"
)

// InstallOptions say where a toolchain's packages come from.
type InstallOptions struct {
	Mirror       string   // the URL of a Debian mirror; if empty, IGCFUZZ_MIRROR or else the host's own
	Keyrings     []string // files of OpenPGP keys that may sign the mirror, besides Debian's
	AllowExpired bool     // take a mirror whose package list is past its date

	From    string    // what Export wrote, or a directory of .deb files, to use instead of a mirror
	Drivers []string  // the APIs whose drivers to install as well: OpenCL or LevelZero
	Log     io.Writer // for progress; may be nil
}

func (o InstallOptions) logf(format string, args ...any) {
	if o.Log != nil {
		fmt.Fprintf(o.Log, format+"\n", args...)
	}
}

// Install unpacks a toolchain into the cache, without root. The toolchain appears whole or not at
// all, and so does each driver. One that is there already only gains the parts that it lacks.
func Install(ctx context.Context, name string, options InstallOptions) error {
	in := &installation{InstallOptions: options, name: name}
	defer in.close()
	if err := in.run(ctx); err != nil {
		return fmt.Errorf("cannot install toolchain %s: %w", name, err)
	}
	return nil
}

// An installation is one call of Install.
type installation struct {
	InstallOptions
	name, dir string

	lock    *flock.Flock
	staging string        // a hidden directory, where each part is tried before it gets its name
	suite   *debian.Index // once it has been read
}

func (in *installation) run(ctx context.Context) error {
	switch {
	case runtime.GOARCH != "amd64":
		return errors.New("IGC is packaged for x86-64 only")
	case in.name == System:
		return errors.New("that name stands for the host's own IGC")
	case !validName.MatchString(in.name):
		return errors.New("a name is up to 64 letters, digits and '._+-', and starts with a letter or digit")
	case in.From != "" && in.Mirror != "":
		return errors.New("--from and --mirror exclude each other")
	}
	for _, api := range in.Drivers {
		if err := checkAPI(api); err != nil {
			return err
		}
	}
	root, err := toolchainsDir()
	if err != nil {
		return err
	}
	in.dir = filepath.Join(root, in.name)
	if err := in.installIGC(ctx); err != nil {
		return err
	}
	for _, api := range in.Drivers {
		err := in.unlessDone(ctx, func() (bool, error) {
			_, err := FindDriver(ctx, in.name, api)
			if missing, ok := errors.AsType[*MissingDriverError](err); ok && missing.Fetchable() && in.From == "" {
				return false, nil
			}
			return true, err
		}, func() error { return in.fetchDriver(ctx, api) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *installation) installIGC(ctx context.Context) error {
	if in.From == "" {
		return in.unlessDone(ctx, func() (bool, error) {
			done, err := in.alreadyInstalled(nil)
			if !done && err == nil && !IsDebian(in.name) {
				err = errors.New("only current, legacy and bookworm can be fetched; any other needs --from")
			}
			return done, err
		}, func() error { return in.fetchIGC(ctx) })
	}
	if info, err := os.Stat(in.From); err != nil {
		return err
	} else if !info.IsDir() {
		return in.importArchive(ctx)
	}
	packages, err := readPackages(in.From)
	if err != nil {
		return err
	}
	return in.unlessDone(ctx, func() (bool, error) { return in.alreadyInstalled(packageList(packages)) },
		func() error { return in.build(ctx, packages) })
}

// unlessDone does some work under the toolchain's lock. Its first look takes no lock, so that it
// works on a read-only cache.
func (in *installation) unlessDone(ctx context.Context, done func() (bool, error), work func() error) error {
	if done, err := done(); done || err != nil {
		return err
	}
	if in.lock == nil {
		if err := in.begin(ctx); err != nil {
			return err
		}
		if done, err := done(); done || err != nil {
			return err
		}
	}
	return work()
}

// alreadyInstalled refuses a toolchain of the same name made of other packages, unless those are nil.
func (in *installation) alreadyInstalled(packages []string) (bool, error) {
	m, err := readManifest(in.name)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case packages != nil && !slices.Equal(m.Packages, packages):
		return false, fmt.Errorf("it is already installed from other packages; choose another name, or remove %s", m.dir)
	}
	in.logf("toolchain %s is already installed: IGC %s", in.name, m.Version)
	return true, nil
}

func (in *installation) begin(ctx context.Context) error {
	root := filepath.Dir(in.dir)
	if err := os.MkdirAll(root, 0o755); err != nil {
		return err
	}
	in.lock = flock.New(filepath.Join(root, "."+in.name+".lock"))
	locked, err := in.lock.TryLock()
	if err == nil && !locked {
		in.logf("waiting for another install of toolchain %s", in.name)
		_, err = in.lock.TryLockContext(ctx, 200*time.Millisecond)
	}
	if err != nil {
		return err
	}
	in.staging = filepath.Join(root, "."+in.name+".partial")
	if err := os.RemoveAll(in.staging); err != nil { // left by an install that was killed
		return err
	}
	return os.Mkdir(in.staging, 0o755)
}

func (in *installation) close() {
	if in.staging != "" {
		os.RemoveAll(in.staging)
	}
	if in.lock != nil {
		in.lock.Close()
	}
}

// build makes the toolchain of packages that are on disk.
func (in *installation) build(ctx context.Context, packages []debian.Package) error {
	in.logf("unpacking %d packages", len(packages))
	tree := filepath.Join(in.staging, "prefix")
	if err := unpack(ctx, packages, tree); err != nil {
		return err
	}
	tree, err := filepath.EvalSymlinks(tree)
	if err != nil {
		return err
	}
	igc, err := openTree(ctx, tree)
	if err != nil {
		return err
	}
	m := manifest{Format: manifestFormat, Identity: igc.Identity, Packages: packageList(packages)}
	if i := slices.IndexFunc(packages, holdsIGC); i >= 0 {
		m.Version, m.Packager = igcVersion(packages[i]), packager(packages[i])
	}
	if m.Library, err = filepath.Rel(tree, igc.Library); err != nil {
		return err
	}
	return in.publishIGC(m, tree)
}

func (in *installation) publishIGC(m manifest, tree string) error {
	if err := writeManifest(filepath.Join(tree, manifestFile), m); err != nil {
		return err
	}
	if err := publish(tree, in.dir); err != nil {
		return err
	}
	in.logf("installed toolchain %s: IGC %s, packaged by %s, in %s", in.name, m.Version, m.Packager, in.dir)
	return nil
}

// writeManifest does not follow a link that a package may have put in the file's place.
func writeManifest(file string, m any) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	if err := os.RemoveAll(file); err != nil {
		return err
	}
	return os.WriteFile(file, append(data, '\n'), 0o644)
}

// publish moves a finished tree into place.
func publish(tree, dir string) error {
	f, err := os.Open(tree)
	if err != nil {
		return err
	}
	defer f.Close()
	// A compiler cut short by a power failure would crash on every kernel.
	if err := unix.Syncfs(int(f.Fd())); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	if err = os.Rename(tree, dir); errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s is in the way; remove it", dir)
	}
	return err
}
