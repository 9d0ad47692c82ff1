// Package version tells which igcfuzz is running.
package version

import "runtime/debug"

// String returns the module version that Go stamped into the program, or "devel".
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
