package database

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// A Status is where a bug is in its life.
type Status string

// The statuses.
const (
	Unfiled   Status = "unfiled"
	Filed     Status = "filed"
	Fixed     Status = "fixed"
	Ignored   Status = "ignored"
	Duplicate Status = "duplicate"
)

// Statuses returns every status.
func Statuses() []Status { return []Status{Unfiled, Filed, Fixed, Ignored, Duplicate} }

// Check returns an error unless s is one of them.
func (s Status) Check() error {
	if !slices.Contains(Statuses(), s) {
		return fmt.Errorf("%q is no status: want unfiled, filed, fixed, ignored or duplicate", s)
	}
	return nil
}

// A Mark is a person's word on a bug. It names witnesses by ID, so it outlives any regrouping.
type Mark struct {
	Time time.Time `json:"time,omitzero"`
	Bug  string    `json:"bug"`

	Status Status `json:"status,omitempty"`
	URL    string `json:"url,omitempty"`
	Note   string `json:"note,omitempty"`

	// Merge lists bugs that are this one, and take its ID.
	Merge []string `json:"merge,omitempty"`
	// Split sets the witnesses with this one's signature apart, as a bug of their own.
	Split bool `json:"split,omitempty"`

	builtIn bool
}

type markFile struct {
	header
	Marks []Mark `json:"marks"`
}

func (f *markFile) check() error {
	var errs []error
	for _, m := range f.Marks {
		if m.Status != "" {
			errs = append(errs, m.Status.Check())
		}
		if m.URL != "" && !quote.IsWebAddress(m.URL) {
			errs = append(errs, fmt.Errorf("%q is not an http or https URL", m.URL))
		}
	}
	return errors.Join(errs...)
}

// Mark stores a mark, made now, and returns the bug as it then stands.
func (d *Database) Mark(m Mark) (*Bug, error) {
	m.Time = time.Now().UTC()
	file := markFile{header{Format}, []Mark{m}}
	if err := file.check(); err != nil {
		return nil, err
	}
	before := d.Bugs()
	for _, id := range append([]string{m.Bug}, m.Merge...) {
		if _, err := Find(before, id); err != nil {
			return nil, err
		}
	}
	marked := *d
	marked.marks = append(slices.Clone(d.marks), m)
	after := marked.Bugs()
	if m.Split && len(after) <= len(before) {
		return nil, fmt.Errorf("%s has the only signature in its bug, so there is nothing to split it from", m.Bug)
	}
	if err := d.writeMark(m); err != nil {
		return nil, err
	}
	*d = marked
	return Find(after, m.Bug)
}

func (d *Database) writeMark(m Mark) error {
	return writeJSON(filepath.Join(d.Dir, marksDir, m.Time.Format(fileTime)+"-"+digest(m)+".json"), markFile{header{Format}, []Mark{m}})
}

// fileTime starts the names of runs and marks, so that a listing is in order.
const fileTime = "2006-01-02T150405"
