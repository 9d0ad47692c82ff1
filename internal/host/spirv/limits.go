package spirv

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

var illegalLanes = regexp.MustCompile(`Illegal number of components \((\d+)\)`)

// excuseLanes clears the translator of a vector that SPIR-V lacks, if its input had that vector.
// opt makes such vectors. llvm-spirv refuses them, and llc passes them on.
func excuseLanes(err error, llvmText []byte) error {
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		if m := illegalLanes.FindStringSubmatch(invalid.Message); m != nil && bytes.Contains(llvmText, []byte("<"+m[1]+" x ")) {
			return &process.Failure{Tool: "SPIR-V", Kind: process.Unsupported, Message: "a vector of " + m[1] + " lanes"}
		}
	}
	return err
}

// checkSaturation refuses an OpSatConvert that is also decorated as saturating, which llc writes.
// The specification forbids that, in its entry for SaturatedConversion. But spirv-val lets it pass, and
// the device's compiler would get the blame.
func checkSaturation(module []byte) error {
	const saturatedConversion, opSatConvertSToU, opSatConvertUToS = 28, 118, 119
	decorated := map[[4]byte]bool{}
	for op, operands := range instructions(module) {
		switch {
		case len(operands) < 8:
		case op == opDecorate && byteOrder(module).Uint32(operands[4:]) == saturatedConversion:
			decorated[[4]byte(operands)] = true
		case (op == opSatConvertSToU || op == opSatConvertUToS) && decorated[[4]byte(operands[4:])]:
			return &process.Failure{Tool: "the translator", Kind: process.Unsupported,
				Message: "a saturating conversion between signed and unsigned, where it decorates OpSatConvert with SaturatedConversion"}
		}
	}
	return nil
}
