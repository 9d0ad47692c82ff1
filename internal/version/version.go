// Package version tells which igcfuzz is running.
package version

import "runtime/debug"

// release is set by the linker in `make release`.
var release string

// String returns the release, or else the module version that Go stamped into the program, or "devel".
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
