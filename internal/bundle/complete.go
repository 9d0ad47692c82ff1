package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// Consent names the programs that the user lets Complete run. A finding records its commands and
// its toolchain's path, but a directory may come from anyone, so those are never run on its word.
type Consent struct {
	Toolchain         string
	TranslatorCommand string
	PassCommand       string
	Pass              difftest.Pass
}

// Complete publishes the findings whose bundles are unfinished or stale, each with the device and
// the very IGC that it records. It logs those that it must leave as they are.
func Complete(ctx context.Context, out string, findings []*finding.Finding, consent Consent, log func(string, ...any)) error {
	publishers := map[difftest.Options]*Publisher{}
	defer func() {
		for _, p := range publishers {
			p.Close()
			_ = p.Tester.Close() // the bundles are on disk
		}
	}()
	for _, f := range findings {
		if manifest.Load(out, f) != nil {
			continue
		}
		options, err := consent.options(f.Environment)
		if err == nil && publishers[options] == nil {
			var tester *difftest.Tester
			if tester, err = difftest.Open(ctx, options); err == nil {
				publishers[options] = &Publisher{Tester: tester, Out: out}
			}
		}
		if err == nil {
			err = consent.prepare(publishers[options].Tester, f.Environment)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			log("%s stays unfinished: %s", f.ID, quote.Line(err.Error()))
			continue
		}
		if err := publishers[options].Publish(ctx, f); err != nil {
			return err
		}
		log("completed %s", f.ID)
	}
	return nil
}

func (c Consent) options(env finding.Environment) (difftest.Options, error) {
	options := difftest.Options{Device: env.Device.Spec, Driver: describe.DriverFlag(env), Translator: env.Translator}
	if env.TranslatorCommand != "" {
		if env.TranslatorCommand != c.TranslatorCommand {
			return options, needsFlag("--translator-command", env.TranslatorCommand)
		}
		options.Translator, options.TranslatorCommand = "", c.TranslatorCommand
	}
	if env.Pass != "" && env.Pass != c.PassCommand {
		return options, needsFlag("--pass", env.Pass)
	}
	if igc := env.Device.IGC; igc != nil {
		installed, _ := toolchain.List() // one that cannot be read cannot be used either
		if i := slices.IndexFunc(installed, func(t toolchain.Installed) bool { return t.LibraryHash == igc.LibraryHash }); i >= 0 {
			options.Toolchain = installed[i].Name
		}
		if options.Toolchain = cmp.Or(options.Toolchain, c.Toolchain); options.Toolchain == "" {
			return options, fmt.Errorf("its build of IGC %s (toolchain %s) is not installed: install it, or give its path with --toolchain",
				igc.Version, igc.Toolchain)
		}
	}
	return options, nil
}

func needsFlag(flag, command string) error {
	return fmt.Errorf("it needs a command that is run only if you give it: %s", quote.Shell(flag, command))
}

// prepare checks that tester is the one that env describes, and gives it env's pass.
func (c Consent) prepare(tester *difftest.Tester, env finding.Environment) error {
	have, want := tester.Device.Info(), env.Device
	if have.Target != want.Target || want.IntelGPU && want.Target == "" && have.Name != want.Name || (have.IGC == nil) != (want.IGC == nil) {
		return fmt.Errorf("%s is %s here, and not %s", want.Spec, have.Name, want.Name)
	}
	if want.IGC != nil && have.IGC.LibraryHash != want.IGC.LibraryHash {
		return errors.New("it was found with another build of IGC than toolchain " + have.IGC.Toolchain)
	}
	if tester.Pass, tester.PassCommand = nil, env.Pass; env.Pass != "" {
		tester.Pass = c.Pass
	}
	return nil
}

// TryLock takes the lock that a running campaign holds on its directory. It leaves no lock file in
// a directory that holds no campaign.
func TryLock(out string) (unlock func(), locked bool) {
	lock := flock.New(filepath.Join(out, finding.LockFile))
	if _, err := os.Stat(filepath.Join(out, finding.SummaryFile)); err == nil {
		locked, _ = lock.TryLock()
	}
	return func() { _ = lock.Close() }, locked // the lock ends with the process in any case
}
