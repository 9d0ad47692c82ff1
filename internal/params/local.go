package params

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// LocalAlign is the alignment of a local-memory argument with no align attribute: the oracle assumes it, and a launch gives it.
const LocalAlign = 16

// WithAlignedLocals pads local-memory arguments to LocalAlign. A driver packs those whose parameters ask for no alignment.
func WithAlignedLocals(launch kernel.Launch) kernel.Launch {
	launch.Args = slices.Clone(launch.Args)
	for i, arg := range launch.Args {
		if arg.Kind == kernel.ArgLocal {
			launch.Args[i].Size = (arg.Size + LocalAlign - 1) &^ (LocalAlign - 1)
		}
	}
	return launch
}
