package blame

import (
	"context"
	"maps"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Side is the blame for one side of a test.
type Side struct {
	Flatten string `json:"flatten"` // off or on
	finding.Blame
}

// Check tests a case and blames each side that fails, flatten off first. A second side with the
// same guilty pass is left out. If module is not nil, it is the SPIR-V of the side with flatten off.
func Check(ctx context.Context, tester *difftest.Tester, c *kernel.Case, module []byte) (finding.Result, []Side, error) {
	result, err := tester.CheckSPIRV(ctx, c, module)
	if err != nil {
		return result, nil, err
	}
	var sides []Side
	if result.Off.Outcome.Fails() {
		blame, err := find(ctx, tester, c, module, result.Off)
		if err != nil {
			return result, nil, err
		}
		sides = append(sides, Side{"off", blame})
	}
	if !result.On.Outcome.Fails() {
		return result, sides, nil
	}
	flattened, err := tester.Flattened(ctx, c)
	if err != nil || flattened[0].Case == c || flattened[0].Err != nil {
		return result, sides, err
	}
	blame, err := Find(ctx, tester, flattened[0].Case, result.On)
	if err == nil && (sides == nil || blame.Pass != sides[0].Pass) {
		sides = append(sides, Side{"on", blame})
	}
	return result, sides, err
}

// Files returns the code before and after the fault, under names that say what language it is in.
func (s Side) Files() map[string]string {
	files := map[string]string{finding.BeforeFile: s.Before, s.AfterName(): s.After}
	maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
	return files
}
