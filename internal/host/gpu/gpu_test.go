package gpu

import (
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

// Root opens any file, so the errors that a user would get are passed in.
func TestNodeProblemNamesTheFix(t *testing.T) {
	for errno, want := range map[syscall.Errno]string{
		syscall.ENOENT: "--device /dev/dri",
		syscall.EACCES: "usermod -aG render",
		syscall.EPERM:  "--gres",
		syscall.ENODEV: "dmesg",
	} {
		node := filepath.Join(t.TempDir(), "renderD128")
		got := nodeProblem(node, &fs.PathError{Op: "open", Path: node, Err: errno}).Error()
		if !strings.Contains(got, want) || !strings.Contains(got, node) {
			t.Errorf("%v: got %q, want it to name the node and %q", errno, got, want)
		}
	}
}

func TestDriversObeyTheLoadersVariable(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd [name]")
	file := filepath.Join(dir, "a.icd")
	must.Write(t, file, "libigdrcl.so\n")
	for _, vendors := range []string{dir, file} {
		t.Setenv("OCL_ICD_VENDORS", vendors)
		if got := (Host{}).Drivers("opencl"); len(got) != 1 || got[0] != (Driver{file, "libigdrcl.so"}) {
			t.Errorf("with %s: got %v", vendors, got)
		}
		if problem := (Host{}).CheckIntelDriver("opencl"); problem != nil {
			t.Errorf("with %s: %v", vendors, problem)
		}
	}
}
