package blame

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

var (
	kernels   = flag.Int("kernels", 1, "generated kernels for each device in a sweep")
	firstSeed = flag.Uint64("seed", 1, "the first seed of a sweep")
	features  = flag.String("features", "default", "the features of a sweep's kernels")
	everyPass = flag.Bool("every-pass", true, "judge the dump after every pass, and not just after every phase")
	devices   = flag.String("devices", "current/bmg,bookworm/tgllp", "the TOOLCHAIN/TARGET pairs of a sweep")
)

// sweep builds and runs generated kernels on each device, and visits those whose outcome is wanted.
func sweep(t *testing.T, wanted func(finding.Outcome) bool, visit func(t *testing.T, name string, in *inquiry)) {
	t.Helper()
	allowed := must.Get(gen.ParseFeatures(*features, gen.DefaultFeatures()))(t)
	seed := *firstSeed
	for device := range strings.SplitSeq(*devices, ",") {
		toolchain, target, _ := strings.Cut(device, "/")
		tester := testers.Open(t, difftest.Options{Device: "emu:" + target, Toolchain: toolchain})
		for found, limit := 0, seed+uint64(100**kernels); found < *kernels && seed < limit; seed++ {
			generated := must.Get(gen.Generate(seed, allowed))(t)
			side := runAlone(t, tester, generated.Case)
			if !wanted(side.Outcome) {
				continue
			}
			found++
			in, err := newInquiry(t.Context(), tester, generated.Case, nil, side)
			must.Do(t, err)
			visit(t, fmt.Sprintf("%s seed %d", device, seed), in)
			in.close()
		}
	}
}

// A tally counts verdicts, and the reasons why dumps could not be run.
type tally struct {
	states  [wrong + 1]int
	reasons map[string]int
	first   map[string]string
}

var particulars = regexp.MustCompile("`.*`|[0-9]+")

func (c *tally) add(v verdict, where string) {
	if c.states[v.state]++; v.state != unrunnable {
		return
	}
	if c.reasons == nil {
		c.reasons, c.first = map[string]int{}, map[string]string{}
	}
	reason := particulars.ReplaceAllString(v.reason, "")
	c.reasons[reason]++
	c.first[reason] = cmp.Or(c.first[reason], where+": "+v.reason)
}

func (c *tally) check(t *testing.T, what string) {
	t.Helper()
	t.Logf("%s: %d right, %d wrong, %d cannot be run", what, c.states[right], c.states[wrong], c.states[unrunnable])
	for _, reason := range slices.Sorted(maps.Keys(c.reasons)) {
		t.Logf("  %d like %s", c.reasons[reason], c.first[reason])
	}
	if c.states[right] == 0 || c.states[unrunnable] > c.states[right]/10 {
		t.Errorf("too few %s can be run", what)
	}
}

// judgeAll runs the dumps and the vISA of a kernel that passes, and fails the test if any is wrong.
func judgeAll(t *testing.T, name string, in *inquiry, everyPass bool, dumps, programs *tally) {
	t.Helper()
	set, failure, err := in.build(t.Context(), everyPass, "")
	if err == nil {
		in.judge, err = in.newJudge(t.Context())
	}
	if err != nil || failure != nil {
		t.Fatalf("%s: %v %v", name, err, failure)
	}
	previous := right
	for _, step := range everyDump(set) {
		if step.Path == "" || errors.Is(in.judge.load(step.Path).err, dump.ErrFragment) {
			continue
		}
		v, where := in.judge.file(step.Path), fmt.Sprintf("%s, after %d %s", name, step.Number, step.Pass)
		if dumps.add(v, where); v.state == wrong && previous != wrong {
			t.Errorf("%s: %s", where, v.reason)
		}
		previous = v.state
	}
	for _, attempt := range set.Attempts {
		if v := cmp.Or(illegalInteger(in.text(attempt.Final)), nestedIndex(in.text(attempt.Final))); v != nil {
			t.Errorf("%s: %v", name, *v)
		}
	}
	for _, run := range runVISA(set, &in.c.Launch) {
		if run.violation != nil {
			t.Errorf("%s: %v", name, *run.violation)
		}
		v := in.judgeVISA(run, runner.Result{})
		if v.state == wrong || strings.HasPrefix(v.reason, "it goes wrong") {
			v.state = wrong
			t.Errorf("%s, vISA: %s", name, v.reason)
		}
		programs.add(v, name)
	}
}

func TestLoweredMemoryAndCalls(t *testing.T) {
	source := must.Get(os.ReadFile("testdata/lowered.ll"))(t)
	var dumps, programs tally
	for _, setup := range [][3]string{
		{"current", "bmg"}, {"current", "dg2"}, {"current", "tgllp"}, {"bookworm", "tgllp"},
		{"current", "bmg", "-cl-opt-disable"}, {"current", "dg2", "-cl-opt-disable"}, {"bookworm", "tgllp", "-cl-opt-disable"},
	} {
		c := testers.Launch(t, source, oracle.Plan{Global: []int{40}, Local: []int{10}})
		c.Build.Options = setup[2]
		tester := testers.Open(t, difftest.Options{Toolchain: setup[0], Device: "emu:" + setup[1]})
		in := must.Get(newInquiry(t.Context(), tester, c, nil, finding.Side{Outcome: finding.OK}))(t)
		judgeAll(t, fmt.Sprint(setup), in, *everyPass && *kernels > 1, &dumps, &programs)
		in.close()
	}
	dumps.check(t, "IR dumps")
	programs.check(t, "vISA programs")
}

// TestSweepPassing is the measure of false blame: where the device is right, so is every dump.
func TestSweepPassing(t *testing.T) {
	var dumps, programs tally
	passes := func(o finding.Outcome) bool { return o == finding.OK }
	sweep(t, passes, func(t *testing.T, name string, in *inquiry) {
		judgeAll(t, name, in, *everyPass, &dumps, &programs)
	})
	dumps.check(t, "IR dumps")
	programs.check(t, "vISA programs")
}

// TestSweepFailing is the measure of reach: nearly every failure is placed.
func TestSweepFailing(t *testing.T) {
	placed, all := 0, 0
	fails := func(o finding.Outcome) bool { return o.Fails() && !o.InTranslation() }
	sweep(t, fails, func(t *testing.T, name string, in *inquiry) {
		blame, err := Find(t.Context(), in.tester, in.c, in.side)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		t.Logf("%s: %s: %s, confirmed %v: %s", name, in.side.Outcome, blame.Pass, blame.Confirmed, blame.Evidence)
		if all++; blame.Confirmed {
			placed++
		}
	})
	if t.Logf("%d of %d failures placed and confirmed", placed, all); all == 0 || all-placed > all/10+1 {
		t.Error("too few")
	}
}

func TestDotProductsRun(t *testing.T) {
	mask := must.Get(gen.ParseFeatures("i8,vector,vector-math,dot-product", gen.Features{}))(t)
	tester := testers.Open(t, difftest.Options{Toolchain: "current", Device: "emu:bmg"})
	for seed := range uint64(200) {
		generated := must.Get(gen.Generate(seed, mask))(t)
		if !generated.Used.Has("dot-product") || !generated.Used.Has("vector") {
			continue
		}
		in := must.Get(newInquiry(t.Context(), tester, generated.Case, nil, finding.Side{Outcome: finding.OK}))(t)
		t.Cleanup(in.close)
		set, _, err := in.build(t.Context(), false, "")
		if must.Do(t, err); !strings.Contains(in.text(set.Attempts[0].Final), "dp4a") {
			continue
		}
		var dumps, programs tally
		judgeAll(t, fmt.Sprint("seed ", seed), in, false, &dumps, &programs)
		dumps.check(t, "IR dumps")
		programs.check(t, "vISA programs")
		return
	}
	t.Error("IGC matches no sum of products")
}
