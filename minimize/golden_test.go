package minimize_test

import (
	"bytes"
	"encoding/hex"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var update = flag.Bool("update", false, "rewrite want.ll in testdata")

// Each file in testdata holds a kernel (in.ll), what it shrinks to (want.ll), and before them these lines:
//
//	work-items N   the launch
//	case NAME      a kernel of package testcases, in place of in.ll
//	match REGEXP   a candidate's file must match this
//	output HEX     a candidate must compute these bytes
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test data: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := must.Get(txtar.ParseFile(path))(t)
			c, holds := readGolden(t, archive)
			small, stats := shrink(t, c, holds, minimize.Options{})
			t.Logf("%+v", stats)
			want := &archive.Files[len(archive.Files)-1]
			if *update {
				want.Data = small.Marshal()
				must.Do(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			if diff := cmp.Diff(string(want.Data), string(small.Marshal())); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func readGolden(t *testing.T, archive *txtar.Archive) (*kernel.Case, func(*kernel.Case) bool) {
	t.Helper()
	source, workItems := archive.Files[0].Data, 1
	var conditions []func(*kernel.Case) bool
	for line := range strings.Lines(string(archive.Comment)) {
		var err error
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "work-items":
			workItems, err = strconv.Atoi(rest)
		case "case":
			source = testcases.Source(rest)
		case "match":
			pattern := regexp.MustCompile(rest)
			conditions = append(conditions, func(c *kernel.Case) bool { return pattern.Match(c.Marshal()) })
		case "output":
			var want []byte
			want, err = hex.DecodeString(rest)
			conditions = append(conditions, func(c *kernel.Case) bool { return computes(c, want) })
		default:
			t.Fatalf("unknown line %q", line)
		}
		must.Do(t, err)
	}
	return load(t, string(source), workItems), func(c *kernel.Case) bool {
		return !slices.ContainsFunc(conditions, func(holds func(*kernel.Case) bool) bool { return !holds(c) })
	}
}

func computes(c *kernel.Case, want []byte) bool {
	result, err := oracle.Run(c, oracle.Options{})
	return err == nil && slices.ContainsFunc(result.Buffers, func(b oracle.Buffer) bool {
		at := bytes.Index(b.Data, want)
		return at >= 0 && b.State[at] == oracle.Defined
	})
}
