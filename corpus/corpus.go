// Package corpus holds the built-in regression cases and known bugs, as data.
//
// cases/NAME.ll is a regression case, and cases/observations.json says what each does on real
// compilers. The rest is a database of bugs: bugs/ID is an entry, stored like any finding, and marks
// holds their statuses and what is known of which are one fault.
package corpus

import (
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/kernel"
)

//go:embed cases bugs marks database.json
var files embed.FS

// An Entry is a case, and what it has been seen to do.
type Entry struct {
	Name         string
	Case         *kernel.Case
	Observations finding.Observations
}

// Cases returns the regression cases.
func Cases() ([]Entry, error) {
	var observations map[string]finding.Observations
	data, err := files.ReadFile("cases/observations.json")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &observations); err != nil {
		return nil, err
	}
	paths, err := fs.Glob(files, "cases/*.ll")
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, file := range paths {
		source, err := files.ReadFile(file)
		if err != nil {
			return nil, err
		}
		c, err := kernel.Parse(file, source)
		if err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(path.Base(file), ".ll")
		entries = append(entries, Entry{name, c, observations[name]})
	}
	return entries, nil
}

// Database returns the known bugs' files, as `igcfuzz bugs` reads them.
func Database() fs.FS { return files }

// Bugs returns the entries. Several may be witnesses of one fault.
func Bugs() ([]*finding.Finding, error) { return finding.LoadAll(files) }

// All returns the regression cases, then the reproducer of each known bug.
func All() ([]Entry, error) {
	entries, err := Cases()
	if err != nil {
		return nil, err
	}
	bugs, err := Bugs()
	for _, bug := range bugs {
		entries = append(entries, Entry{bug.ID, bug.Case, bug.Observations})
	}
	return entries, err
}
