// Package validate judges a pass that is meant to stand in for flatten.
package validate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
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

	// Exercised counts the cases with a multi-index insertvalue; with Then, those of them that
	// still have any insertvalue afterwards. Leftovers counts those that end with a multi-index one.
	Exercised int `json:"exercised"`
	Leftovers int `json:"leftovers"`
	Unjudged  int `json:"unjudged"` // rewritten into something that the oracle cannot run

	Answers []*Answer     `json:"answers"`
	Device  *DeviceReport `json:"device,omitempty"`
}

// ErrNotExercised means that a validation proved nothing.
var ErrNotExercised = errors.New("no case exercises the pass, so nothing was validated")

// A subject is one case, and what the pass has made of it.
type subject struct {
	corpus.Entry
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
	v := &validation{Config: config}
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

// gather takes the corpus and generated kernels, the smallest first. Three in four generated ones
// have work for the pass; the others show whether it leaves well alone.
func (v *validation) gather(context.Context) error {
	entries, err := corpus.All()
	if err != nil {
		return err
	}
	mask, err := recipe.Mask(v.Profile, "")
	if err != nil {
		return err
	}
	for seed, n := v.Seed, 0; n < v.Count; seed++ {
		entry, err := recipe.Entry(seed, mask)
		if err != nil {
			return err
		}
		if n%4 == 3 || longestInsert(entry.Case) > 1 {
			entries, n = append(entries, entry), n+1
		}
	}
	for _, entry := range entries {
		v.subjects = append(v.subjects, &subject{Entry: entry})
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

// shrinkTime bounds the search for one counter-example, since a pass may take a minute to start.
const shrinkTime = 3 * time.Minute

// A test returns what is wrong with each case, or "" for one that is fine.
type test func(context.Context, []*kernel.Case) ([]string, error)

// reject answers no, with a minimized counter-example.
func (v *validation) reject(ctx context.Context, question Question, s *subject, detail string, wrong test) error {
	answer := v.answer(question)
	answer.Answer, answer.Detail, answer.Case = No, detail, s.Name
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
