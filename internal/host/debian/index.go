package debian

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pault.ag/go/debian/control"
	"pault.ag/go/debian/deb"
	"pault.ag/go/debian/dependency"
	"pault.ag/go/debian/version"
)

// An Index is the packages of one suite on a mirror.
type Index struct {
	mirror    *Mirror
	suite     string
	byName    map[string][]Package // the newest first
	providers map[string][]Package // by the name of a virtual package
}

func (m *Mirror) loadIndex(suite, file string) (*Index, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	x := &Index{mirror: m, suite: suite}
	text, err := deb.DecompressorFor(filepath.Ext(file))(bufio.NewReader(f))
	if err == nil {
		defer text.Close()
		err = x.parse(io.LimitReader(text, maxIndexText))
	}
	if err != nil {
		return nil, fmt.Errorf("the package list on %s is damaged: %w", m, err)
	}
	return x, nil
}

func (x *Index) parse(text io.Reader) error {
	x.byName, x.providers = map[string][]Package{}, map[string][]Package{}
	paragraphs, err := control.NewParagraphReader(text, nil)
	if err != nil {
		return err
	}
	for {
		paragraph, err := paragraphs.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		field := paragraph.Values
		if !suitsHost(field["Architecture"]) {
			continue
		}
		p := Package{
			Name: field["Package"], Version: field["Version"], Maintainer: field["Maintainer"], File: field["Filename"],
			sha256: field["SHA256"], depends: strings.Trim(field["Pre-Depends"]+","+field["Depends"], ","), provides: field["Provides"],
		}
		if p.Size, err = strconv.ParseInt(field["Size"], 10, 64); err != nil || p.Size < 0 {
			return fmt.Errorf("%q has no size", p.Name)
		}
		versions := x.byName[p.Name]
		at := 0
		for at < len(versions) && !p.NewerThan(versions[at].Version) {
			at++
		}
		x.byName[p.Name] = slices.Insert(versions, at, p)
		for _, virtual := range p.provided() {
			x.providers[virtual.Name] = append(x.providers[virtual.Name], p)
		}
	}
}

func (p Package) provided() []dependency.Possibility {
	if p.provides == "" {
		return nil
	}
	list, err := dependency.Parse(p.provides)
	if err != nil { // then it provides nothing, which Resolve reports if it matters
		return nil
	}
	return list.GetAllPossibilities()
}

// meets reports whether a package is, or provides, the one that is wanted.
func (p Package) meets(wanted dependency.Possibility) bool {
	suits := func(text string) bool {
		if wanted.Version == nil {
			return true
		}
		v, err := version.Parse(text)
		return err == nil && wanted.Version.SatisfiedBy(v)
	}
	return p.Name == wanted.Name && suits(p.Version) || slices.ContainsFunc(p.provided(), func(virtual dependency.Possibility) bool {
		return virtual.Name == wanted.Name && (wanted.Version == nil || virtual.Version != nil && suits(virtual.Version.Number))
	})
}

// Resolve returns the named packages with all that they depend on, down to glibc. Of alternatives it
// takes one that it has already, or else the first that the suite has, in its newest version.
func (x *Index) Resolve(names ...string) ([]Package, error) {
	chosen := []Package{{Name: "igcfuzz", depends: strings.Join(names, ",")}}
	for i := 0; i < len(chosen); i++ {
		if chosen[i].depends == "" {
			continue
		}
		needs, err := dependency.Parse(chosen[i].depends)
		if err != nil {
			return nil, fmt.Errorf("the dependencies of %s: %w", chosen[i].Name, err)
		}
		for _, need := range needs.Relations {
			if slices.ContainsFunc(chosen[1:], func(p Package) bool { return slices.ContainsFunc(need.Possibilities, p.meets) }) {
				continue
			}
			p, ok := x.choose(need, chosen[1:])
			if !ok {
				return nil, fmt.Errorf("%s needs %s, which Debian %s on %s cannot supply at present", chosen[i].Name, need, x.suite, x.mirror)
			}
			chosen = append(chosen, p)
		}
	}
	return chosen[1:], nil
}

// choose never returns a second version of a package that has been chosen.
func (x *Index) choose(need dependency.Relation, chosen []Package) (Package, bool) {
	for _, wanted := range need.Possibilities {
		for _, p := range slices.Concat(x.byName[wanted.Name], x.providers[wanted.Name]) {
			if p.meets(wanted) && !slices.ContainsFunc(chosen, func(q Package) bool { return q.Name == p.Name }) {
				return p, true
			}
		}
	}
	return Package{}, false
}
