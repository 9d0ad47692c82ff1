package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A Status is how a check came out.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Note    Status = "note"    // worth knowing, and no obstacle
	Differs Status = "differs" // the device and its reference disagree
	Problem Status = "problem" // igcfuzz cannot do its job until this is fixed
)

// A Report is all that a Doctor found.
type Report struct {
	Format   int          `json:"format"`
	Status   Status       `json:"status"` // ok, differs or problem: the worst of the checks
	Checks   []Check      `json:"checks"`
	Device   *runner.Info `json:"device,omitempty"`
	Emulator *runner.Info `json:"emulator,omitempty"` // what a GPU was compared with
	Cases    []Row        `json:"cases,omitempty"`
}

// A Check is one thing that was looked at. If it is amiss, Detail says how to put it right.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
}

// A Row is what one case of the corpus did.
type Row struct {
	Name   string          `json:"name"`
	Device *finding.Result `json:"device,omitempty"` // nil if it was not run

	// Reference is the emulator's result if the device is a GPU, and the corpus's record if the
	// device is the emulator.
	Reference *finding.Result `json:"reference,omitempty"`
	Differs   bool            `json:"differs"`
	Unsteady  bool            `json:"unsteady,omitempty"` // its result varies, so it is not compared
	Withheld  bool            `json:"withheld,omitempty"` // kept off the GPU, where it would hang or fault
}

func (r *Report) add(name string, status Status, detail string) {
	r.Checks = append(r.Checks, Check{name, status, detail})
	rank := func(s Status) int { return slices.Index([]Status{OK, Differs, Problem}, s) }
	if r.Status == "" {
		r.Status = OK
	}
	if rank(status) > rank(r.Status) {
		r.Status = status
	}
}

// WriteText prints the report for people.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	if len(r.Cases) > 0 {
		r.writeCases(&text)
	}
	for _, check := range r.Checks {
		label := fmt.Sprintf("%-8s %-12s", check.Status, check.Name)
		fmt.Fprintln(&text, label+strings.ReplaceAll(check.Detail, "\n", "\n"+strings.Repeat(" ", len(label))))
	}
	fmt.Fprintln(&text, "\n"+r.conclusion())
	_, err := io.WriteString(w, text.String())
	return err
}

func (r *Report) writeCases(text *strings.Builder) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	hasReference := slices.ContainsFunc(r.Cases, func(row Row) bool { return row.Reference != nil })
	line := func(name, device, reference, remark string) {
		cells := []string{name, device}
		if hasReference {
			cells = append(cells, reference)
		}
		if remark != "" {
			cells[len(cells)-1] += "  " + remark
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	reference := "on record"
	if r.Emulator != nil {
		reference = r.Emulator.Spec
	}
	line("case (flatten off / on)", r.Device.Spec, reference, "")
	for _, row := range r.Cases {
		line(row.Name, outcomes(row.Device), outcomes(row.Reference), row.remark())
	}
	table.Flush()
	fmt.Fprintln(text)
}

func outcomes(result *finding.Result) string {
	if result == nil {
		return "-"
	}
	return fmt.Sprintf("%s / %s", result.Off.Outcome, result.On.Outcome)
}

func (row Row) remark() string {
	switch {
	case row.Differs:
		return "DIFFERS"
	case row.Unsteady:
		return "not compared: it varies from run to run"
	case row.Withheld:
		return "not run: it is known to hang or fault"
	case row.Device != nil && row.Device.Reason != "":
		return row.Device.Reason
	case row.Reference != nil:
		return row.Reference.Reason
	}
	return ""
}

func (r *Report) conclusion() string {
	switch {
	case r.Status == Problem:
		return "This host is not ready: fix each problem above."
	case r.Status == Differs:
		return "igcfuzz runs here, but some results differ. Please report them, with the output of `igcfuzz doctor --json`."
	case r.Device.Emulated:
		return "This host is ready. Kernels run in the emulator, so no GPU was tested."
	}
	return "This host is ready."
}
