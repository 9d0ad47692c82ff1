package difftest

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/version"
	"github.com/igcfuzz/igcfuzz/runner"
)

// Options says what to test with, in the words of the command line. Empty fields take the defaults.
type Options struct {
	Device, Toolchain, Driver     string
	Translator, TranslatorCommand string
	BuildTimeout                  time.Duration
}

// ForDevice returns the options that choose the device.
func (o Options) ForDevice() runner.Options {
	return runner.Options{Device: o.Device, Toolchain: o.Toolchain, Driver: o.Driver}
}

// Open returns a tester, which the caller must close.
func Open(ctx context.Context, options Options) (*Tester, error) {
	if options.Translator == "" {
		options.Translator = "khronos"
	}
	device, err := runner.Open(ctx, options.ForDevice())
	if err != nil {
		return nil, err
	}
	translator, err := spirv.NewTranslator(options.Translator, options.TranslatorCommand)
	if err != nil {
		_ = device.Close() // the first error is the one to tell
		return nil, err
	}
	tester := New(device, translator)
	tester.translatorCommand, tester.BuildTimeout = options.TranslatorCommand, options.BuildTimeout
	return tester, nil
}

// New returns a tester on a device that is open already.
func New(device runner.Device, translator *spirv.Translator) *Tester {
	return &Tester{Device: device, Translator: translator, compiled: new(atomic.Int64), recompiled: new(atomic.Int64)}
}

// Close closes the device.
func (t *Tester) Close() error { return t.Device.Close() }

// Environment returns what the tester's results depend on.
func (t *Tester) Environment(ctx context.Context) finding.Environment {
	return finding.Environment{
		Device:            t.Device.Info(),
		Translator:        t.Translator.Name(),
		TranslatorVersion: t.Translator.Version(ctx),
		TranslatorCommand: t.translatorCommand,
		Pass:              t.PassCommand,
		Igcfuzz:           version.String(),
	}
}

// WithDevice returns a tester like t that uses another device, and shares t's count of compiles.
func (t *Tester) WithDevice(device runner.Device) *Tester {
	clone := *t
	clone.Device = device
	return &clone
}
