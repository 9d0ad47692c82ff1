package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/input/outsidepass"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/runner"
)

// testerFlags choose the device, the compiler and the translator.
type testerFlags struct {
	difftest.Options
	pass outsidepass.Command
}

func (f *testerFlags) register(cmd *cobra.Command) {
	f.registerDevice(cmd)
	cmd.Flags().StringVar(&f.Toolchain, "toolchain", "", "which IGC: current, bookworm, legacy, system, an installed name or a path (default: current when emulating, else system)")
}

func (f *testerFlags) registerPass(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.pass.Line, "pass", "", "your own pass in place of flatten, a shell `command`: a module in, a module out")
	cmd.Flags().DurationVar(&f.pass.Timeout, "pass-timeout", outsidepass.DefaultTimeout, "how long one run of a pass may take")
}

func (f *testerFlags) registerDevice(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Device, "device", "auto", "where kernels run: auto, opencl[:TEXT], level-zero[:TEXT] or emu:TARGET")
	devices := []string{"auto", "opencl", "level-zero"}
	for _, target := range runner.Targets() {
		devices = append(devices, "emu:"+target)
	}
	complete(cmd, "device", devices...)
	f.registerBuild(cmd)
}

func (f *testerFlags) registerBuild(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Driver, "driver", "", "who builds for emu:TARGET: ocloc (the default), or Intel's opencl or level-zero driver")
	flags.StringVar(&f.Translator, "translator", "khronos", "LLVM to SPIR-V translator: khronos or llvm")
	flags.StringVar(&f.TranslatorCommand, "translator-command", "", "your own translator, a shell `command`: bitcode in, SPIR-V out")
	flags.DurationVar(&f.BuildTimeout, "build-timeout", 0, "how long a build may take before it counts as a hang (default: by the work that the kernel implies)")
	complete(cmd, "driver", "ocloc", "opencl", "level-zero")
	complete(cmd, "translator", "khronos", "llvm")
}

// open returns a tester, and says which device it took. It fetches a Debian toolchain or driver that is missing.
func (f *testerFlags) open(cmd *cobra.Command) (*difftest.Tester, error) {
	if f.BuildTimeout < 0 {
		return nil, errors.New("--build-timeout must not be negative")
	}
	warnOfDroppedSettings(cmd)
	tester, err := difftest.Open(cmd.Context(), f.Options)
	if name := fetchable(err); name != "" {
		logf(cmd, "%v; doing that now", err)
		options := toolchain.InstallOptions{Log: cmd.ErrOrStderr()}
		if f.Driver != "" && f.Driver != "ocloc" {
			options.Drivers = []string{f.Driver}
		}
		if err := toolchain.Install(cmd.Context(), name, options); err != nil {
			return nil, fmt.Errorf("`igcfuzz toolchain install %s` failed: %w", name, err)
		}
		tester, err = difftest.Open(cmd.Context(), f.Options)
	}
	if err != nil {
		return nil, err
	}
	if f.pass.Line != "" {
		tester.Pass, tester.PassCommand = f.pass.Rewrite, f.pass.Line
	}
	info := tester.Device.Info()
	compiler := ""
	if info.Emulated && info.API != "" {
		compiler = fmt.Sprintf(", %s driver %s", info.API, info.Driver)
	}
	if info.IGC != nil {
		compiler += fmt.Sprintf(", IGC %s (%s)", info.IGC.Version, info.IGC.Toolchain)
	}
	logf(cmd, "device %s: %s%s", info.Spec, info.Name, compiler)
	if info.Note != "" {
		logf(cmd, "note: %s", info.Note)
	}
	return tester, nil
}

// warnOfDroppedSettings names the variables that no compiler will see, since a result would not record them.
func warnOfDroppedSettings(cmd *cobra.Command) {
	for _, variable := range os.Environ() {
		if setting, ok := strings.CutPrefix(variable, "IGC_"); ok {
			name, _, _ := strings.Cut(variable, "=")
			flag := map[string]string{"IGC_EnableDPEmulation": "--fp64-emulation", "IGC_ForceOCLSIMDWidth": "--simd"}[name]
			logf(cmd, "warning: %s is not passed to IGC; use %s", name, cmp.Or(flag, quote.Shell("--igc-options", "-igc_opts '"+setting+"'")))
		}
	}
}

// fetchable returns the Debian toolchain whose install would mend an error, or "".
func fetchable(err error) string {
	if missing, ok := errors.AsType[*toolchain.NotInstalledError](err); ok && toolchain.IsDebian(missing.Name) {
		return missing.Name
	}
	if missing, ok := errors.AsType[*toolchain.MissingDriverError](err); ok && missing.Fetchable() {
		return missing.Toolchain
	}
	return ""
}

func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

func require(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag))
	}
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON")
}

// printJSON prints one line of results.
func printJSON(cmd *cobra.Command, value any) error {
	return json.NewEncoder(cmd.OutOrStdout()).Encode(value)
}

// printReport prints a command's one result, as JSON or for people.
func printReport(cmd *cobra.Command, report fmt.Stringer, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, report)
	}
	return quote.WritePrintable(cmd.OutOrStdout(), report.String())
}

// logf prints one line of progress.
func logf(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.ErrOrStderr(), format+"\n", args...)
}
