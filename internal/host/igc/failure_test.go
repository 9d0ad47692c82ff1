package igc_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// Each file holds what a real tool printed, under a header that says how it ended and what that means.
func TestRealOutputs(t *testing.T) {
	for _, file := range outputFiles(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive := must.Get(txtar.ParseFile(file))(t)
			header := map[string]string{}
			for line := range strings.Lines(string(archive.Comment)) {
				key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
				header[key] = value
			}
			exit := process.Exit{Stdout: archive.Files[0].Data, Stderr: archive.Files[1].Data}
			var err error
			if exit.Code, err = strconv.Atoi(header["status"]); err != nil {
				exit.Code, exit.Signal = -1, header["status"]
			}
			if err = exit.Err(header["tool"]); header["tool"] == "ocloc" {
				err = igc.OclocError(exit)
			}
			if got := processtest.Verdict(err); got != header["want"] {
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

func FuzzOclocError(f *testing.F) {
	for _, file := range outputFiles(f) {
		data := must.Get(os.ReadFile(file))(f)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		err := igc.OclocError(process.Exit{Code: 245, Stdout: output})
		if err == nil {
			t.Fatal("a failed run counts as a success")
		}
		if f, ok := errors.AsType[*process.Failure](err); ok && (strings.Contains(f.Message, "\n") || !utf8.ValidString(f.Message) || len(f.Message) > 2000) {
			t.Fatalf("the message is not one short line: %q", f.Message)
		}
		if module := igc.EmptyKernel(output); len(module)%4 != 0 {
			t.Fatalf("the empty kernel has %d bytes", len(module))
		}
	})
}
