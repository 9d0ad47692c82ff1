package igc

import "strings"

// WithSetting adds one of IGC's debug variables, as NAME=VALUE, to build options, which reach IGC in the
// same way through every driver. IGC reads only the first list of them, and a name's first value in it.
func WithSetting(options, setting string) string {
	const list, finalizer = "-igc_opts '", "VISAOptions="
	switch {
	case setting == "":
		return options
	case !strings.Contains(options, list):
		return strings.TrimSpace(options + " " + list + setting + "'")
	case strings.HasPrefix(setting, finalizer) && strings.Contains(options, finalizer):
		return strings.Replace(options, finalizer, setting+" ", 1)
	}
	return strings.Replace(options, list, list+setting+",", 1)
}
