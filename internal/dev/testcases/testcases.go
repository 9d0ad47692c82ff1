// Package testcases holds plain kernels whose results on real compilers are known, for tests.
package testcases

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed cases
var files embed.FS

// Any stands for every IGC version or device in a Row.
const Any = "any"

// A Row is what one kernel does with one translator, IGC version and target.
type Row struct {
	Name, Translator, IGCVersion, Target string
	Off, On                              string // outcomes
	GuiltyPass, Evidence                 string
}

// Names returns the name of every kernel.
func Names() []string {
	paths, _ := fs.Glob(files, "cases/*.ll") // the pattern is well-formed
	for i, p := range paths {
		paths[i] = strings.TrimSuffix(path.Base(p), ".ll")
	}
	return paths
}

// Source returns the text of a kernel, named without ".ll". It panics if there is none.
func Source(name string) []byte { return read(name + ".ll") }

// Expected returns the known results.
func Expected() []Row {
	var rows []Row
	for _, line := range strings.Split(strings.TrimSpace(string(read("expected.tsv"))), "\n")[1:] {
		f := strings.Split(line, "\t")
		rows = append(rows, Row{f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]})
	}
	return rows
}

// OnRecord reports whether there are known results for a version of IGC.
func OnRecord(igcVersion string) bool {
	return slices.ContainsFunc(Expected(), func(row Row) bool { return row.IGCVersion == igcVersion })
}

func read(name string) []byte {
	data, err := files.ReadFile("cases/" + name)
	if err != nil {
		panic(err)
	}
	return data
}
