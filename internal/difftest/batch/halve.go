package batch

import "github.com/igcfuzz/igcfuzz/kernel"

// Halve finds the culprits among items that failed together. It gives try ever smaller parts, until
// try has settled each item or has had it alone.
func Halve[T any](failed []T, try func(part []T) (settled bool, err error)) error {
	if len(failed) < 2 {
		return nil
	}
	firstSettled := false
	for _, half := range [][]T{failed[:len(failed)/2], failed[len(failed)/2:]} {
		var settled bool
		var err error
		if !firstSettled || len(half) == 1 { // else the culprit is in this half, which need not fail whole to be split
			settled, err = try(half)
		}
		if err == nil && !settled {
			err = Halve(half, try)
		}
		if err != nil {
			return err
		}
		firstSettled = settled
	}
	return nil
}

// Apply gives try all the cases, halves them if that is not ok, and returns each case's last result.
func Apply[R any](cases []*kernel.Case, try func(part []*kernel.Case) (results []R, ok bool, err error)) ([]R, error) {
	all, done := make([]R, len(cases)), 0
	step := func(part []*kernel.Case) (bool, error) {
		results, ok, err := try(part)
		if ok || len(part) == 1 { // parts end in order
			copy(all[done:], results)
			done += len(part)
		}
		return ok, err
	}
	if len(cases) == 0 {
		return nil, nil
	}
	if ok, err := step(cases); ok || err != nil {
		return all, err
	}
	return all, Halve(cases, step)
}
