package crash

import "testing"

func TestCause(t *testing.T) {
	const assertion = "Assertion `isa<X>(Val)' failed"
	for _, test := range []struct{ signal, message, want string }{
		{"SIGSEGV", "", ""},
		{"SIGSEGV", "SIGSEGV", ""},
		{"SIGSEGV", "IGC: Internal Compiler Error: Segmentation violation", ""},
		{"SIGABRT", "IGC: Internal Compiler Error: Abnormal termination", ""},
		{"SIGABRT", "free(): invalid next size (fast)", ""},
		{"SIGABRT", "corrupted size vs. prev_size", ""},
		{"SIGFPE", "", division},
		{"", "SIGFPE", division},
		{"", division, division},
		{"SIGABRT", assertion, assertion},
		{"SIGABRT", "LLVM ERROR: out of memory", "LLVM ERROR: out of memory"},
		{"", "exceeded the memory limit", "exceeded the memory limit"},
	} {
		if got := Cause(test.signal, test.message); got != test.want {
			t.Errorf("%s, %q: got %q, want %q", test.signal, test.message, got, test.want)
		}
	}
}
