// Package validate judges a pass: one that is meant to stand in for flatten, or any other workaround.
package validate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/input/outsidepass"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// Config says what to validate. An empty command line means the built-in flatten.
type Config struct {
	Pass, BasePass string
	PassTimeout    time.Duration
	Then           string // an opt pipeline to run after Pass

	Profile string // of the generator; empty for the default
	Seed    uint64
	Count   int // generated kernels, beside the corpus

	Kernels []casefile.Kernel // the user's own

	// Workaround leaves out the flatten question, and makes no pass at all the default base.
	Workaround bool
	Log        func(format string, args ...any)

	// OpenTester is called only once the questions that need no compiler are answered. If it is
	// nil, the device is left out.
	OpenTester func() (*difftest.Tester, error)
}

// A Question is one of the things that validation answers separately.
type Question string

// The questions, in the order they are asked.
const (
	Finishes     Question = "finishes"
	ValidIR      Question = "valid-ir"
	KeepsMeaning Question = "keeps-meaning"
	Flattens     Question = "flattens"
	NoRegression Question = "no-regression"
)

// An Answer is the answer to one question.
type Answer struct {
	Question Question `json:"question"`
	Answer   string   `json:"answer"` // yes, no or skipped

	// For no: what goes wrong, the case it was seen on, and that case minimized.
	Detail         string `json:"detail,omitempty"`
	Case           string `json:"case,omitempty"`
	CounterExample string `json:"counter_example,omitempty"`
}

// The values of Answer.Answer.
const (
	Yes     = "yes"
	No      = "no"
	Skipped = "skipped"
)

// A Report is the outcome of a validation.
type Report struct {
	Accepted bool `json:"accepted"`
	Cases    int  `json:"cases"`

	AsWorkaround bool           `json:"workaround,omitempty"`
	Sources      map[Source]int `json:"sources"` // how many of the cases come from each
	// SkippedSeeds counts the generated kernels that were passed over for having no multi-index insertvalue.
	SkippedSeeds int `json:"skipped_seeds"`

	// Exercised counts the cases with a multi-index insertvalue; with Then, those of them that
	// still have any insertvalue afterwards. Leftovers counts those that end with a multi-index one.
	// For a workaround, Exercised counts the cases that it changes.
	Exercised int `json:"exercised"`
	Leftovers int `json:"leftovers"`
	Unjudged  int `json:"unjudged"` // rewritten into something that the oracle cannot run

	Answers []*Answer     `json:"answers"`
	Device  *DeviceReport `json:"device,omitempty"`
}

// A Source is where a case comes from.
type Source string

// The sources.
const (
	User      Source = "user"
	Corpus    Source = "corpus"
	Generated Source = "generated"
)

// ErrNotExercised means that a validation proved nothing.
var ErrNotExercised = errors.New("no case exercises the pass, so nothing was validated")

// A subject is one case, and what the pass has made of it.
type subject struct {
	corpus.Entry
	source Source
	inputs []difftest.Input // for a user's kernel: all on which it must keep its meaning

	passed *kernel.Case // after the pass
	final  *kernel.Case // after Then as well
}

type validation struct {
	Config
	Report
	subjects []*subject
}

// Run validates a pass. With an error it returns the answers it has so far.
func Run(ctx context.Context, config Config) (*Report, error) {
	v := &validation{Config: config, Report: Report{AsWorkaround: config.Workaround, Sources: map[Source]int{}}}
	for _, question := range []Question{Finishes, ValidIR, KeepsMeaning, Flattens, NoRegression} {
		v.Answers = append(v.Answers, &Answer{Question: question, Answer: Skipped})
	}
	// Each step needs the one before it to have left some subjects.
	for _, step := range []func(context.Context) error{v.gather, v.runPass, v.checkMeaning, v.checkFlat, v.checkDevice} {
		if err := step(ctx); err != nil {
			return &v.Report, err
		}
		if len(v.subjects) == 0 {
			break
		}
	}
	if slices.ContainsFunc(v.Answers, func(a *Answer) bool { return a.Answer == No }) {
		return &v.Report, nil
	}
	if v.Exercised == 0 {
		return &v.Report, ErrNotExercised
	}
	v.Accepted = true
	return &v.Report, nil
}

func (v *validation) answer(question Question) *Answer {
	return v.Answers[slices.IndexFunc(v.Answers, func(a *Answer) bool { return a.Question == question })]
}

// gather takes the user's kernels, the corpus and generated kernels, the smallest first. For a flatten,
// three in four generated ones have work for it; the others show whether it leaves well alone.
func (v *validation) gather(context.Context) error {
	add := func(s *subject) {
		v.subjects = append(v.subjects, s)
		v.Sources[s.source]++
	}
	for _, k := range v.Kernels {
		add(&subject{Entry: corpus.Entry{Name: k.Name, Case: k.Inputs[0].Case}, source: User, inputs: k.Inputs})
	}
	entries, err := corpus.All()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		add(&subject{Entry: entry, source: Corpus})
	}
	mask, err := recipe.Mask(v.Profile, "")
	if err != nil {
		return err
	}
	for seed := v.Seed; v.Sources[Generated] < v.Count; seed++ {
		entry, err := recipe.Entry(seed, mask)
		if err != nil {
			return err
		}
		if v.Workaround || v.Sources[Generated]%4 == 3 || longestInsert(entry.Case) > 1 {
			add(&subject{Entry: entry, source: Generated})
		} else {
			v.SkippedSeeds++
		}
	}
	slices.SortStableFunc(v.subjects, func(a, b *subject) int {
		return cmp.Compare(minimize.Measure(a.Case).Instructions, minimize.Measure(b.Case).Instructions)
	})
	v.Cases = len(v.subjects)
	return nil
}

// longestInsert returns the most indices that any insertvalue has.
func longestInsert(c *kernel.Case) int {
	longest := 0
	for v := range c.Module.Instructions() {
		if v.Op == ir.OpInsertValue {
			longest = max(longest, len(v.Indices))
		}
	}
	return longest
}

func casesOf(subjects []*subject, which func(*subject) *kernel.Case) []*kernel.Case {
	cases := make([]*kernel.Case, len(subjects))
	for i, s := range subjects {
		cases[i] = which(s)
	}
	return cases
}

func original(s *subject) *kernel.Case { return s.Case }

// pass returns the pass that a command line stands for.
func (v *validation) pass(line string) difftest.Pass {
	if line == "" {
		return difftest.Flatten
	}
	return outsidepass.Command{Line: line, Timeout: v.PassTimeout}.Rewrite
}

// base returns the pass to compare with.
func (v *validation) base() difftest.Pass {
	if v.BasePass != "" || !v.Workaround {
		return v.pass(v.BasePass)
	}
	return func(_ context.Context, cases []*kernel.Case) (same []difftest.Rewritten, _ error) {
		for _, c := range cases {
			same = append(same, difftest.Rewritten{Case: c})
		}
		return same, nil
	}
}

// shrinkTime bounds the search for one counter-example, since a pass may take a minute to start.
const shrinkTime = 3 * time.Minute

// A test returns what is wrong with each case, or "" for one that is fine.
type test func(context.Context, []*kernel.Case) ([]string, error)

// reject answers no, with a minimized counter-example.
func (v *validation) reject(ctx context.Context, question Question, s *subject, detail string, wrong test) error {
	answer := v.answer(question)
	answer.Answer, answer.Detail, answer.Case = No, detail, s.Name
	v.Log("%s: no, on %s; minimizing that", question, s.Name)
	if !difftest.Judgeable(s.Case) { // the minimizer needs a defined case
		answer.CounterExample = string(s.Case.Marshal())
		return nil
	}
	shrinking, cancel := context.WithTimeout(ctx, shrinkTime)
	defer cancel()
	details := map[string]string{}
	best, _, err := minimize.Minimize(shrinking, s.Case, func(ctx context.Context, candidates []*kernel.Case) ([]bool, error) {
		found, err := wrong(ctx, candidates)
		holds := make([]bool, len(found))
		for i, detail := range found {
			if holds[i] = detail != ""; holds[i] {
				details[string(candidates[i].Marshal())] = detail
			}
		}
		return holds, err
	}, minimize.Options{})
	answer.CounterExample = string(best.Marshal())
	answer.Detail = cmp.Or(details[answer.CounterExample], detail)
	if shrinking.Err() != nil {
		return ctx.Err()
	}
	return err
}
