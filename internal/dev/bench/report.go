package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
)

// The project's targets.
const (
	minSpeedUp     = 8.0 // over the loop
	maxOverIGC     = 1.5
	minScaling     = 1.8 // two jobs over one
	maxMegabytes   = 300.0
	maxMemoryRatio = 1.2  // of the live heap, with ten times the kernels
	maxCheckGrowth = 15.0 // with a kernel ten times the size
)

func per(amount, kernels int) float64 { return float64(amount) / float64(kernels) }

func millisecondsPer(cpu time.Duration, kernels int) float64 {
	return cpu.Seconds() * 1000 / float64(kernels)
}

func (m *measurement) megabytes() float64 { return float64(m.PeakMemory) / 1e6 }

func atLeast(got, target float64) string { return judge(got, got >= target, "at least", target) }
func atMost(got, target float64) string  { return judge(got, got <= target, "at most", target) }

func judge(got float64, met bool, bound string, target float64) string {
	outcome := "met"
	if !met {
		outcome = "NOT MET"
	}
	return fmt.Sprintf("%.2f (target: %s %g, %s)", got, bound, target, outcome)
}

func newTable(out io.Writer, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "\n%s\n", heading)
	return table
}

func printCampaign(out io.Writer, t timedCampaign, m *measurement) {
	fmt.Fprintf(out, "\n%s, %d cores; IGC %s, emu:%s; profile %s, seed %d\n",
		procField("/proc/cpuinfo", "model name"), runtime.NumCPU(), m.IGC, t.Target, t.Profile, t.Seed)
	fmt.Fprintf(out, "%d kernels: %d pass, %d inconclusive, %d steered; %d known bugs loaded; %d findings, %d new\n",
		m.Kernels, m.Verdicts[finding.Pass], m.Verdicts[finding.Inconclusive], m.Steered, m.Known, m.Findings, m.New)

	table := newTable(out, "Campaign, one job\tCPU s\tms per kernel\tcompiles\tof which recompiles")
	row := func(name string, p phase) {
		fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%d\t%d\n", name, p.CPU.Seconds(), millisecondsPer(p.CPU, m.Kernels), p.Compiles, p.Recompiles)
	}
	row("start-up", m.StartUp)
	row("testing", m.Testing)
	row("triage", m.Triage)
	table.Flush()

	table = newTable(out, "Program\tCPU s\tms per kernel")
	for _, name := range slices.SortedFunc(maps.Keys(m.CPU), func(a, b string) int { return cmp.Compare(m.CPU[b], m.CPU[a]) }) {
		fmt.Fprintf(table, "%s\t%.1f\t%.1f\n", name, m.CPU[name].Seconds(), millisecondsPer(m.CPU[name], m.Kernels))
	}
	table.Flush()

	hours := total(m.CPU).Hours()
	fmt.Fprintf(out, "\nNew bugs per CPU hour: %.0f\n", float64(m.New)/hours)
	if m.Blocks > 0 {
		fmt.Fprintf(out, "Blocks of IGC that the first tenth of the kernels did not reach, per CPU hour: %.0f\n", float64(m.Blocks)/hours)
	}
}

func printBaselines(out io.Writer, m *measurement, loop, alone cost) {
	table := newTable(out, "\tkernels\tinstructions each\tcompiles each\tCPU ms each\tkernels per CPU s")
	row := func(name string, c cost) float64 {
		each := millisecondsPer(c.cpu, c.kernels)
		fmt.Fprintf(table, "%s\t%d\t%.1f\t%.2f\t%.1f\t%.1f\n", name, c.kernels, per(c.instructions, c.kernels), per(c.sides, c.kernels), each, 1000/each)
		return each
	}
	whole := row("campaign", cost{kernels: m.Kernels, instructions: m.Instructions, sides: m.Compiles, cpu: total(m.CPU)})
	testing := row("its testing alone", cost{kernels: m.Kernels, instructions: m.Instructions, sides: m.Testing.Compiles, cpu: m.Testing.CPU})
	looped, igc := row("loop", loop), row("IGC alone", alone)
	table.Flush()

	fmt.Fprintf(out, "\nThe loop is not charged for %d sides that hang. Were it to skip the sides that flatten leaves unchanged, it would take %.1f ms.\n",
		loop.leftOut, millisecondsPer(loop.cpu-loop.needless, loop.kernels))
	fmt.Fprintf(out, "IGC alone built %d batches, and is not charged for %d sides that do not build.\n\n", alone.builds, alone.leftOut)
	fmt.Fprintf(out, "Kernels per CPU second over the loop's: %s; testing alone %.2f\n", atLeast(looped/whole, minSpeedUp), looped/testing)
	fmt.Fprintf(out, "CPU time over IGC alone: %s; testing alone %.2f\n", atMost(whole/igc, maxOverIGC), testing/igc)
}

func printScaling(out io.Writer, one, two *measurement) {
	table := newTable(out, "Jobs\twall s\tCPU s\tof which ocloc\tand igcfuzz\tcores busy\tcompiles\tfindings\tpeak MB")
	for i, m := range []*measurement{one, two} {
		wall, cpu := m.Wall.Seconds(), total(m.CPU).Seconds()
		fmt.Fprintf(table, "%d\t%.1f\t%.1f\t%.1f\t%.1f\t%.2f\t%d\t%d\t%.0f\n",
			i+1, wall, cpu, m.CPU["ocloc"].Seconds(), m.CPU[harness].Seconds(), cpu/wall, m.Compiles, m.Findings, m.megabytes())
	}
	table.Flush()
	fmt.Fprintf(out, "\nSpeed of two jobs over one: %s\n", atLeast(one.Wall.Seconds()/two.Wall.Seconds(), minScaling))
}

func printMemory(out io.Writer, m *measurement) {
	fmt.Fprintf(out, "\nPeak memory of the harness, MB: %s\n", atMost(m.megabytes(), maxMegabytes))
	early, late := float64(m.Early.Bytes)/1e6, float64(m.Late.Bytes)/1e6
	fmt.Fprintf(out, "Live heap, %.1f MB after %d kernels over %.1f MB after %d: %s\n",
		late, m.Late.Kernels, early, m.Early.Kernels, atMost(late/early, maxMemoryRatio))
}
