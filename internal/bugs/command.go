package bugs

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// commandTimeout is how long a user's predicate may take. A candidate that makes it hang does not count.
const commandTimeout = 5 * time.Minute

// MinimizeByCommand shrinks c while a shell command, given the candidate's path as its last
// argument, exits 0. It returns no case if the command does not hold for c itself.
func MinimizeByCommand(ctx context.Context, c *kernel.Case, commandLine string, onImprove func(*kernel.Case)) (*kernel.Case, error) {
	dir, err := process.TempDir("candidate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "candidate.ll")
	command := process.Shell(commandLine + ` "$IGCFUZZ_CANDIDATE"`)
	command.Env, command.Timeout = append(command.Env, "IGCFUZZ_CANDIDATE="+path), commandTimeout
	try := func(ctx context.Context, candidate *kernel.Case) (exit process.Exit, holds bool, err error) {
		if err = os.WriteFile(path, candidate.Marshal(), 0o600); err == nil {
			exit, err = process.Run(ctx, command)
		}
		return exit, exit.Code == 0 && exit.Signal == "" && !exit.TimedOut && !exit.Overflowed, err
	}

	exit, holds, err := try(ctx, c)
	if err != nil {
		return nil, err
	}
	if !holds {
		return nil, fmt.Errorf("nothing to minimize: --test must exit 0 for the input itself, and its status is %d\n%s", exit.Code, bytes.TrimSpace(exit.Stderr))
	}
	onImprove(c)
	best, _, err := minimize.Minimize(ctx, c, func(ctx context.Context, candidates []*kernel.Case) (holds []bool, err error) {
		holds = make([]bool, len(candidates))
		for i, candidate := range candidates {
			if _, holds[i], err = try(ctx, candidate); err != nil {
				return nil, err
			}
		}
		return holds, nil
	}, minimize.Options{BatchSize: 1, OnImprove: onImprove})
	return best, err
}
