package casefile

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
)

// A Kernel is one kernel of a user's file, with the inputs to try it on.
type Kernel struct {
	Name   string
	Inputs []difftest.Input // never empty
}

// Collect returns every kernel of the given files, and of those under the given directories. A module
// that igcfuzz cannot rewrite or launch is named through skip; a file that is not well-formed is an error.
func Collect(ctx context.Context, paths []string, skip func(format string, args ...any)) ([]Kernel, error) {
	var kernels []Kernel
	add := func(path string) error {
		file, err := Open(ctx, path, os.Stdin, Options{})
		if err == nil && file.Opaque != nil {
			err = &UnjudgeableError{path, file.Opaque.Why}
		}
		if _, unjudgeable := errors.AsType[*UnjudgeableError](err); unjudgeable {
			skip("warning: skipping %v", err)
			return nil
		} else if err != nil {
			return err
		}
		names := file.Kernels(Options{})
		for _, name := range names {
			k := Kernel{Name: path}
			if len(names) > 1 {
				k.Name += ", kernel " + name
			}
			if k.Inputs, err = file.Inputs(name, Options{}); err != nil {
				skip("warning: skipping %s: %v", k.Name, err)
				continue
			}
			kernels = append(kernels, k)
		}
		return nil
	}
	for _, path := range paths {
		var err error
		if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
			err = walk(path, add, add)
		} else {
			err = add(path)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(paths) > 0 && len(kernels) == 0 {
		return nil, fmt.Errorf("no kernel that can be used is in %q", paths)
	}
	return kernels, nil
}
