package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/inorder"
)

// checkCorpus runs the corpus on the device. IGC has known bugs, so a failing verdict is no fault
// of the host's: what counts is whether the emulator, or else the corpus's record, says the same.
func (d *Doctor) checkCorpus(ctx context.Context, r *Report, tester *difftest.Tester) {
	r.Cases = make([]Row, len(d.Cases))
	for i, entry := range d.Cases {
		r.Cases[i].Name, r.Cases[i].Unsteady = entry.Name, slices.Contains(d.Unsteady, entry.Name)
	}
	var err error
	if r.Device.Emulated {
		d.readRecords(r, tester.Environment(ctx).Setup())
	} else if gpu, ok := tester.Device.(emulable); ok && r.Device.IGC != nil {
		if emulator := openEmulator(ctx, r, gpu); emulator != nil {
			defer emulator.Close()
			err = d.run(ctx, r, tester.WithDevice(emulator), func(row *Row, result *finding.Result) { row.Reference = result })
		}
	}
	if err == nil {
		err = d.run(ctx, r, tester, func(row *Row, result *finding.Result) {
			row.Device, row.Differs = result, !row.Unsteady && differ(result, row.Reference)
		})
	}
	if err != nil {
		r.add("corpus", Problem, err.Error())
		return
	}
	status, detail := sumUp(r)
	r.add("corpus", status, detail)
}

func (d *Doctor) readRecords(r *Report, setup finding.Setup) {
	for i, entry := range d.Cases {
		if seen, ok := entry.Observations.In(setup); ok {
			r.Cases[i].Reference = new(finding.Judge(finding.Side{Outcome: seen.Off}, finding.Side{Outcome: seen.On}))
		}
	}
}

// run checks each case alone and passes its result to keep. A case that is known to hang or to fault
// stays off a GPU, since a GPU's reset can take the whole host with it.
func (d *Doctor) run(ctx context.Context, r *Report, tester *difftest.Tester, keep func(*Row, *finding.Result)) error {
	info := tester.Device.Info()
	var indices []int
	for i := range r.Cases {
		row := &r.Cases[i]
		if row.Withheld = info.IntelGPU && (row.Unsteady || endangers(row.Reference, d.Cases[i].Observations)); !row.Withheld {
			indices = append(indices, i)
		}
	}
	d.Progress(fmt.Sprintf("running %d cases on %s", len(indices), info.Spec))
	return inorder.Map(ctx, indices, func(ctx context.Context, i int) error {
		result, err := tester.Check(ctx, d.Cases[i].Case)
		if err != nil {
			return fmt.Errorf("%s on %s: %w", d.Cases[i].Name, info.Spec, err)
		}
		keep(&r.Cases[i], &result)
		return nil
	}, func(err error) error { return err })
}

// endangers reports whether a case hung or faulted in the emulator or, if that could not judge it,
// with any compiler on record.
func endangers(emulated *finding.Result, records finding.Observations) bool {
	stopped := func(outcome finding.Outcome) bool {
		return outcome == finding.Timeout || outcome == finding.DeviceFault
	}
	if emulated != nil && (emulated.Off.Built && stopped(emulated.Off.Outcome) || emulated.On.Built && stopped(emulated.On.Outcome)) {
		return true
	}
	return !conclusive(emulated) && slices.ContainsFunc(records, func(o finding.Observation) bool { return stopped(o.Off) || stopped(o.On) })
}

func conclusive(result *finding.Result) bool {
	return result != nil && result.Verdict != finding.Inconclusive
}

// differ takes all the ways in which IGC can fail to build for one. A compiler that has damaged its own
// memory crashes in one process and hangs in the next.
func differ(a, b *finding.Result) bool {
	broken := func(s finding.Side) bool {
		return s.Outcome == finding.CompilerCrash || s.Outcome == finding.CompilerError || s.Outcome == finding.Timeout && !s.Built
	}
	same := func(x, y finding.Side) bool { return x.Outcome == y.Outcome || broken(x) && broken(y) }
	return conclusive(a) && conclusive(b) && (!same(a.Off, b.Off) || !same(a.On, b.On))
}

func sumUp(r *Report) (Status, string) {
	var judged, failing, compared, differing int
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	for _, row := range r.Cases {
		count(&judged, conclusive(row.Device))
		count(&failing, conclusive(row.Device) && row.Device.Verdict.Fails())
		count(&compared, conclusive(row.Device) && conclusive(row.Reference) && !row.Unsteady)
		count(&differing, row.Differs)
	}
	text := fmt.Sprintf("%d of %d cases got a verdict, and %d of those show a compiler's bug", judged, len(r.Cases), failing)
	reference := "the corpus's record for this IGC"
	if r.Emulator != nil {
		reference = "the emulator"
	}
	switch {
	case judged == 0:
		return Problem, "no case got a verdict"
	case compared == 0 && r.Device.IGC != nil:
		return Note, text + "\nNone could be compared with " + reference + "."
	case compared == 0:
		return OK, text
	case differing == 0:
		return OK, text + fmt.Sprintf("\nAll %d that could be compared agree with %s.", compared, reference)
	}
	text += fmt.Sprintf("\n%d of the %d that could be compared differ from %s.", differing, compared, reference)
	return Differs, text
}
