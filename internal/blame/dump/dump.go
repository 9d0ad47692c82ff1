// Package dump reads the shader dumps that IGC writes: which file holds what, the part of a
// dumped module that a kernel uses, and IGC's metadata about that kernel.
package dump

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Step is the dump written just before or just after one pass.
type Step struct {
	Number int    // its place in the pipeline; a second attempt counts on from the first
	Phase  string // Unify, OPT, CG, or one of the short phases between them
	Pass   string // as PassName spells it
	Path   string
}

// An Attempt is one trip through the pipeline. IGC makes a second, with other settings, when the
// first one spills, and keeps the code that it likes better.
type Attempt struct {
	// The paths of the IR as it was read, and as each phase left it; empty if not reached.
	Read, Unified, Optimized, Final string

	VISA []string // the paths of the vISA of each kernel, function and SIMD width
}

// A Set is the dumps of one build.
type Set struct {
	Attempts      []Attempt
	Before, After []Step // in the order they ran
	Binary        string // the path of the finished program, if there is one
	Started       bool   // IGC was given the SPIR-V
}

var (
	stepName = regexp.MustCompile(`_(\d{4,})_([A-Za-z]+)_(before|after)_(.*)\.ll$`)
	// Versions differ in whether the attempt's number comes before the stage or after it.
	stageName = regexp.MustCompile(`_asm[0-9a-f]+(?:_(\d))?_(beforeUnification|afterUnification|optimized|codegen)(?:_(\d))?\.ll$`)
	visaName  = regexp.MustCompile(`_asm[0-9a-f]+(?:_(\d))?_simd\d+_.*\.visaasm$`)
)

// Open lists the dumps in a directory.
func Open(dir string) (*Set, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	s := &Set{}
	for _, entry := range entries {
		s.add(entry.Name(), filepath.Join(dir, entry.Name()))
	}
	byNumber := func(a, b Step) int { return cmp.Compare(a.Number, b.Number) }
	slices.SortFunc(s.Before, byNumber)
	slices.SortFunc(s.After, byNumber)
	return s, nil
}

func (s *Set) add(name, path string) {
	if m := stepName.FindStringSubmatch(name); m != nil {
		number, _ := strconv.Atoi(m[1]) // digits only
		step := Step{Number: number, Phase: m[2], Pass: PassName(m[4]), Path: path}
		if m[3] == "before" {
			s.Before = append(s.Before, step)
		} else {
			s.After = append(s.After, step)
		}
	} else if m := stageName.FindStringSubmatch(name); m != nil {
		a := s.attempt(m[1] + m[3])
		*map[string]*string{
			"beforeUnification": &a.Read, "afterUnification": &a.Unified, "optimized": &a.Optimized, "codegen": &a.Final,
		}[m[2]] = path
	} else if m := visaName.FindStringSubmatch(name); m != nil {
		attempt := s.attempt(m[1])
		attempt.VISA = append(attempt.VISA, path)
	} else if strings.HasSuffix(name, ".progbin") {
		s.Binary = path
	} else if strings.HasSuffix(name, ".spv") {
		s.Started = true
	}
}

func (s *Set) attempt(digit string) *Attempt {
	n := 0
	if digit != "" {
		n = int(digit[0] - '0')
	}
	for len(s.Attempts) <= n {
		s.Attempts = append(s.Attempts, Attempt{})
	}
	return &s.Attempts[n]
}

// SplitAttempts divides steps where the pipeline starts over.
func SplitAttempts(steps []Step) [][]Step {
	var attempts [][]Step
	start, emitting := 0, false
	for i, step := range steps {
		if emitting && (step.Phase == "Unify" || step.Phase == "OPTPre" || step.Phase == "OPT") {
			attempts, start, emitting = append(attempts, steps[start:i]), i, false
		}
		emitting = emitting || step.Phase == "CG"
	}
	return append(attempts, steps[start:])
}
