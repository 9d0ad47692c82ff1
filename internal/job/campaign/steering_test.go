package campaign

import (
	"math"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
)

func bugWith(symptom, cure string, hits int) *bug {
	f := &finding.Finding{Signature: finding.Signature{Symptom: symptom, Cure: cure}}
	return &bug{Finding: f, hits: hits, exposure: 100, sample: new(sample)}
}

func TestDearHitsLeaveFewerKernelsExposed(t *testing.T) {
	crash, hang := string(finding.CompilerCrash), string(finding.Timeout)
	for _, test := range []struct {
		*bug
		want float64
	}{
		{bugWith(finding.WrongCode, "flatten", 10), 0.01}, // a tenth of the kernels hit it, and a thousandth may
		{bugWith(finding.WrongCode, "", 10), 0.002},
		{bugWith(crash, "flatten", 10), 0.002},
		{bugWith(hang, "flatten", 10), 0.0002},
		{bugWith(crash, "flatten", 0), 1},
		{bugWith(hang, "flatten", 0), knownHangExposure},
	} {
		if got := test.exposedShare(); math.Abs(got-test.want) > 1e-9 {
			t.Errorf("%+v with %d hits: got %g, want %g", test.Signature, test.hits, got, test.want)
		}
	}
}

func TestOnlyAHangIsAuditedOnceTheShareIsSpent(t *testing.T) {
	common, hang := bugWith(finding.WrongCode, "flatten", 1000), bugWith(string(finding.Timeout), "flatten", 2)
	c := &catalog{bugs: []*bug{common, hang}, auditing: time.Minute}
	if next := c.nextAudit(time.Minute); next != nil {
		t.Errorf("got %+v", next)
	}
	hang.hits++
	if next, ok := c.nextAudit(time.Minute).(audit); !ok || next.bug != hang {
		t.Errorf("got %+v, want the hang", next)
	}
	hang.busy = false
	if next, ok := c.nextAudit(2 * time.Hour).(audit); !ok || next.bug != common {
		t.Errorf("got %+v, want the common bug", next)
	}
}
