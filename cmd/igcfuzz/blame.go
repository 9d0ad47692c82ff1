package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/reports"
)

// A blameLine is what `blame --json` prints.
type blameLine struct {
	checkLine
	Blame *blameWithIR `json:"blame,omitempty"`
	// BlameOn is set where flatten turns one failure into another.
	BlameOn *blameWithIR `json:"blame_on,omitempty"`
}

type blameWithIR struct {
	blame.Side
	Switches   []string `json:"switches,omitzero"`
	VISAPasses []string `json:"visa_passes,omitempty"`
	Before     string   `json:"before,omitempty"`
	After      string   `json:"after,omitempty"`
}

type blameFlags struct {
	device testerFlags
	input  caseFlags
	known  knownFlags
	out    string
}

func newBlameCommand() *cobra.Command {
	var f blameFlags
	cmd := &cobra.Command{
		Use:   "blame FILE",
		Short: "Name the compiler pass that breaks a kernel",
		Long: `Name the compiler pass that breaks a kernel, and show the IR before and after it.

For wrong code, IGC's dumps are run one by one and compared with the oracle. For a crash, the last
dump names the pass that was running. IGC's switches are tried too: one that makes the kernel pass
is a workaround, and can name a pass of the vISA finalizer.`,
		Example: `  igcfuzz blame repro.ll
  igcfuzz blame --device emu:tgllp --out evidence repro.ll`,
		Args: cobra.ExactArgs(1),
	}
	f.device.register(cmd)
	f.input.register(cmd)
	f.known.register(cmd)
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "a `directory` for the whole code before and after the guilty pass")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		line, sides, err := f.run(cmd, args[0])
		if err != nil {
			return err
		}
		if err := errors.Join(printBlame(cmd, line, sides, *asJSON), f.save(sides)); err != nil {
			return err
		}
		if line.status() == exitUnable && len(sides) == 0 {
			return exitUnable
		}
		return nil
	}
	return cmd
}

func (f *blameFlags) run(cmd *cobra.Command, path string) (line checkLine, blames []*blameWithIR, err error) {
	if err := f.known.open(); err != nil {
		return line, nil, err
	}
	tester, err := f.device.open(cmd)
	if err != nil {
		return line, nil, err
	}
	defer tester.Close()
	file, err := f.input.judge(cmd.Context(), cmd, tester, path)
	if err != nil {
		return line, nil, err
	}
	var sides []blame.Side
	switch v := file.worst(); {
	case v.Err != nil:
		err = v.Err
	case file.Opaque != nil:
		sides, err = blame.Opaque(cmd.Context(), file.tester, file.Opaque, v.Off)
	default:
		sides, err = blame.Sides(cmd.Context(), file.tester, v.Case, file.SPIRV, v.Result)
	}
	for _, side := range sides {
		b := &blameWithIR{Side: side, Before: side.Before, After: side.After}
		if err == nil && side.Case != nil && side.Component == finding.IGC {
			b.Switches, err = bugs.SweepSwitches(cmd.Context(), file.tester, side.Case, side.Failure)
			b.VISAPasses = bugs.VISAPasses(side.Blame, b.Switches)
		}
		blames = append(blames, b)
	}
	line = newCheckLine(path, file, file.worst())
	line.knownBug = f.known.name(cmd.Context(), cmd, file, file.worst())
	return line, blames, err
}

func printBlame(cmd *cobra.Command, line checkLine, sides []*blameWithIR, asJSON bool) error {
	if asJSON {
		var blames [2]*blameWithIR
		copy(blames[:], sides)
		return printJSON(cmd, blameLine{line, blames[0], blames[1]})
	}
	err := line.print(cmd, false)
	for _, side := range sides {
		err = errors.Join(err, reports.WriteBlame(cmd.OutOrStdout(), "flatten "+side.Flatten, side.Blame))
		if side.Switches != nil {
			err = errors.Join(err, reports.WriteSwitches(cmd.OutOrStdout(), side.Blame, side.Switches, side.Case.Build.Options))
		}
	}
	return err
}

// save writes the code around the first blame.
func (f *blameFlags) save(sides []*blameWithIR) error {
	if f.out == "" || len(sides) == 0 {
		return nil
	}
	err := os.MkdirAll(f.out, 0o777)
	for name, text := range sides[0].Files() {
		if err == nil {
			err = os.WriteFile(filepath.Join(f.out, name), []byte(text), 0o666)
		}
	}
	return err
}
