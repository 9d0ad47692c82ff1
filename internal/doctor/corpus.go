package doctor

import (
	"context"
	"fmt"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/inorder"
)

// checkCorpus runs the corpus on the device. IGC has known bugs, so a failing verdict is no fault
// of the host's: what counts is whether the emulator, or else the corpus's record, says the same.
func (d *Doctor) checkCorpus(ctx context.Context, r *Report, tester *difftest.Tester) {
	r.Cases = make([]Row, len(d.Cases))
	for i, entry := range d.Cases {
		r.Cases[i].Name = entry.Name
	}
	var err error
	if r.Device.Emulated {
		d.readRecords(r, tester.Environment(ctx).Setup())
	} else if r.Device.IGC != nil {
		if emulator := d.openEmulator(ctx, r); emulator != nil {
			defer emulator.Close()
			err = d.run(ctx, r, tester.WithDevice(emulator), func(row *Row, result *finding.Result) { row.Reference = result })
		}
	}
	if err == nil {
		err = d.run(ctx, r, tester, func(row *Row, result *finding.Result) {
			row.Device, row.Differs = result, differ(result, row.Reference)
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

// run checks each case alone and passes its result to keep. A case that hangs in the emulator stays
// off the GPU, since a GPU's reset can take the whole host with it.
func (d *Doctor) run(ctx context.Context, r *Report, tester *difftest.Tester, keep func(*Row, *finding.Result)) error {
	info := tester.Device.Info()
	var indices []int
	for i, row := range r.Cases {
		if info.Emulated || !hangs(row.Reference) {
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

func hangs(result *finding.Result) bool {
	hung := func(side finding.Side) bool { return side.Outcome == finding.Timeout && side.Built }
	return result != nil && (hung(result.Off) || hung(result.On))
}

func conclusive(result *finding.Result) bool {
	return result != nil && result.Verdict != finding.Inconclusive
}

func differ(a, b *finding.Result) bool {
	return conclusive(a) && conclusive(b) && (a.Off.Outcome != b.Off.Outcome || a.On.Outcome != b.On.Outcome)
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
		count(&compared, conclusive(row.Device) && conclusive(row.Reference))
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
	if r.Emulator != nil && r.Emulator.IGC.LibraryHash != r.Device.IGC.LibraryHash {
		return Note, text + " The two use different builds of IGC, which may be why."
	}
	return Differs, text
}
