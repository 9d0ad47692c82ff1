package visa

import "strings"

// A Violation is a line that is wrong whatever the kernel computes.
type Violation struct{ Rule, Line string }

// The rules, as a blame words them.
const (
	aliasTooLarge = "a vISA alias is larger than its variable"
	emptyVariable = "a vISA variable has size zero"
	noDataSize    = "a vISA message has no valid data size"
)

// Violation returns the first in the unit's variables or else in its code, or nil. A variable that
// the code does not name does no harm.
func (u *Unit) Violation() *Violation {
	for _, in := range u.code {
		for _, name := range strings.FieldsFunc(strings.Join(in.words, " "), endsName) {
			if v := u.variables[name]; v != nil && v.brokenRule() != "" {
				return &Violation{v.brokenRule(), v.declaration}
			}
		}
	}
	for _, in := range u.code {
		if strings.HasPrefix(in.opcode, "lsc_") && strings.Contains(in.text, "?>>") { // how IGC prints a value outside its enum
			return &Violation{noDataSize, in.text}
		}
	}
	return nil
}

func endsName(r rune) bool { return strings.ContainsRune(" ()[]<>,.:;&*+-", r) }

func (v *variable) brokenRule() string {
	root := v
	for root.base != nil {
		root = root.base
	}
	switch {
	case v.class != 'G' || root.shared:
	case root.size == 0:
		return emptyVariable
	case v.offset-root.offset+max(v.size, v.typ.size) > root.size: // IGC rounds an alias's length down, even to none
		return aliasTooLarge
	}
	return ""
}
