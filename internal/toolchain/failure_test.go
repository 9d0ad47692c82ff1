package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each file holds what a real tool printed, under a header that says how it ended and what that means.
func TestRealOutputs(t *testing.T) {
	for _, file := range outputFiles(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			header := map[string]string{}
			for line := range strings.Lines(string(archive.Comment)) {
				key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
				header[key] = value
			}
			exit := Exit{Stdout: archive.Files[0].Data, Stderr: archive.Files[1].Data}
			if exit.Code, err = strconv.Atoi(header["status"]); err != nil {
				exit.Code, exit.Signal = -1, header["status"]
			}
			if err = exit.Err(header["tool"]); header["tool"] == "ocloc" {
				err = oclocError(exit)
			}
			if got := verdict(err); got != header["want"] {
				t.Errorf("got  %s\nwant %s", got, header["want"])
			}
		})
	}
}

func outputFiles(t testing.TB) []string {
	files, _ := filepath.Glob("testdata/output/*.txt")
	if len(files) == 0 {
		t.Fatal("no outputs")
	}
	return files
}

// verdict spells an error so that a Failure and a plain one differ.
func verdict(err error) string {
	if err == nil {
		return "ok"
	}
	if _, ok := errors.AsType[*Failure](err); !ok {
		return "no finding: " + err.Error()
	}
	return err.Error()
}

func TestSummaryIsStable(t *testing.T) {
	for output, want := range map[string]string{
		"warning: x\nllc: /build/a/b/C.cpp:12: void f(): Assertion `n > 0' failed.\n": "Assertion `n > 0' failed",
		"note\nerror: cannot use '/tmp/igcfuzz-tmp-1/m.spv' at 0x7ffe12345678\n":      "error: cannot use 'm.spv' at ADDRESS",
		"bad phi\nUNREACHABLE executed at ../lib/IR/Value.cpp:7!\n":                   "UNREACHABLE executed at Value.cpp:7!",
		"Error: needs an extension:\n  SPV_KHR_x\n":                                   "Error: needs an extension: SPV_KHR_x",
		"\x1b[31mred\x00": "[31mred",
	} {
		if got := summary([]byte(output)); got != want {
			t.Errorf("summary(%q) = %q, want %q", output, got, want)
		}
	}
}

func FuzzOclocError(f *testing.F) {
	for _, file := range outputFiles(f) {
		data, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		err := oclocError(Exit{Code: 245, Stdout: output})
		if err == nil {
			t.Fatal("a failed run counts as a success")
		}
		if f, ok := errors.AsType[*Failure](err); ok && (strings.Contains(f.Message, "\n") || !utf8.ValidString(f.Message) || len(f.Message) > 2000) {
			t.Fatalf("the message is not one short line: %q", f.Message)
		}
		if module := EmptyKernel(output); len(module)%4 != 0 {
			t.Fatalf("the empty kernel has %d bytes", len(module))
		}
	})
}
