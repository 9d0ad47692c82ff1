package advise

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Cost compares the machine code of some kernels that a step changes, and that pass before and after it.
type Cost struct {
	Changed  int  `json:"changed"` // how many such runs there are
	Measured int  `json:"measured"`
	Before   Size `json:"before"`
	After    Size `json:"after"`
}

// A Size is summed over kernels, as IGC's listings give it.
type Size struct {
	Instructions int `json:"instructions"`
	SpillBytes   int `json:"spill_bytes"`
}

// costSample bounds the runs that are measured, each of which takes two builds with dumps.
const costSample = 24

// cost returns nil if the step changes no such kernel, or the device has no listings.
func cost(ctx context.Context, runs []*run, chain []string, before, after []finding.Side) (*Cost, error) {
	type pair struct {
		*run
		cases [2]*kernel.Case
		sizes [2]Size
	}
	var pairs []*pair
	for i, r := range runs {
		if before[i].Outcome != finding.OK || after[i].Outcome != finding.OK || r.tester.Device.Info().IGC == nil {
			continue
		}
		old := &run{c: r.after(chain[:len(chain)-1])}
		if changed := old.after(chain[len(chain)-1:]); changed != old.c {
			pairs = append(pairs, &pair{run: r, cases: [2]*kernel.Case{old.c, changed}})
		}
	}
	total := &Cost{Changed: len(pairs)}
	sample := make([]*pair, min(len(pairs), costSample))
	err := each(ctx, len(sample), func(ctx context.Context, i int) (err error) {
		p := pairs[i*len(pairs)/len(sample)]
		for j := 0; j < 2 && err == nil; j++ {
			p.sizes[j], err = sizeOf(ctx, p.tester, p.cases[j])
		}
		sample[i] = p
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, p := range sample {
		if p.sizes[0].Instructions > 0 && p.sizes[1].Instructions > 0 {
			total.Measured++
			total.Before.add(p.sizes[0])
			total.After.add(p.sizes[1])
		}
	}
	if total.Measured == 0 {
		return nil, nil
	}
	return total, nil
}

func (s *Size) add(other Size) {
	s.Instructions, s.SpillBytes = s.Instructions+other.Instructions, s.SpillBytes+other.SpillBytes
}

// sizeOf returns the zero Size for a kernel that fails to build alone or with dumps.
func sizeOf(ctx context.Context, tester *difftest.Tester, c *kernel.Case) (size Size, err error) {
	dir, err := os.MkdirTemp("", "igcfuzz-advise-")
	if err != nil {
		return size, err
	}
	defer os.RemoveAll(dir)
	program, err := tester.Program(ctx, c)
	if err == nil {
		err = tester.Device.Dump(ctx, program, dir, false)
	}
	if _, failed := difftest.BuildFailure(err); failed {
		return size, nil
	}
	// IGC may compile a kernel at several widths, and again to spill less. It keeps the last.
	var last fs.FileInfo
	err = errors.Join(err, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || !strings.HasSuffix(path, ".asm") {
			return err
		}
		listing, err := os.ReadFile(path)
		if strings.HasPrefix(string(listing), "//.kernel "+c.Kernel+"\n") && (last == nil || !info.ModTime().Before(last.ModTime())) {
			last, size = info, Size{statistic(listing, instructionCount), statistic(listing, spillSize)}
		}
		return err
	}))
	return size, err
}

var (
	instructionCount = regexp.MustCompile(`(?m)^//\.instCount (\d+)`)
	spillSize        = regexp.MustCompile(`(?m)^//\.spill size (\d+)`)
)

func statistic(listing []byte, line *regexp.Regexp) (n int) {
	if match := line.FindSubmatch(listing); match != nil {
		n, _ = strconv.Atoi(string(match[1])) // it is digits
	}
	return n
}
