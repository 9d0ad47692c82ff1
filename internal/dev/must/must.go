// Package must holds the checks that the tests of every package need.
package must

import (
	"os"
	"path/filepath"
	"strings"
)

// T is what testing.TB and rapid.T have in common.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Do ends the test if there is an error.
func Do(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Get is Do for a call that also returns a value. The test comes last, as in Get(os.Open(name))(t),
// since Go spreads a call's results only over a whole list of arguments.
func Get[V any](value V, err error) func(T) V {
	return func(t T) V {
		t.Helper()
		Do(t, err)
		return value
	}
}

// Read returns the text of a file.
func Read(t T, path ...string) string {
	t.Helper()
	return string(Get(os.ReadFile(filepath.Join(path...)))(t))
}

// Write makes a file, and the directories above it.
func Write[Data string | []byte](t T, path string, data Data) {
	t.Helper()
	Do(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Do(t, os.WriteFile(path, []byte(data), 0o644))
}

// Contain reports each of the wanted pieces that a text lacks. The test goes on.
func Contain(t T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}
