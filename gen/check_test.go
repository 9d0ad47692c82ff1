package gen

import (
	"errors"
	"fmt"

	"github.com/igcfuzz/igcfuzz/oracle"
)

// check holds a kernel to everything that the generator promises.
func check(k Kernel, allowed Features) error {
	if err := k.Case.Validate(); err != nil {
		return err
	}
	if !allowed.covers(k.Used) {
		return fmt.Errorf("uses masked features %v", k.Used.minus(allowed).Names())
	}
	result, err := oracle.Run(k.Case, oracle.Options{SubGroupSize: oracle.AnySubGroupSize})
	if err != nil {
		return err
	}
	if result.DefinedBytes() == 0 {
		return errors.New("writes nothing that is defined")
	}
	if allowed.has(fPartial) || allowed.has(fMemcpy) || allowed.has(fMemmove) {
		return nil // gaps are left, or padding is copied, on purpose
	}
	if allowed.has(fFloatMath) && (allowed.hasAny(tableFeatures) || allowed.has(fHalfAccess)) {
		return nil // some outputs are loose
	}
	for i, buffer := range result.Buffers {
		for offset, state := range buffer.State {
			if state != oracle.Unspecified {
				continue
			}
			if field, ok := buffer.FieldAt(offset); ok {
				return fmt.Errorf("leaves %s%s unspecified", k.Case.Buffers[i].Name, field.Path)
			}
		}
	}
	return nil
}
