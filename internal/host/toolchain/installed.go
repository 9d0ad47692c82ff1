package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

const (
	manifestFile   = "toolchain.json"
	manifestFormat = 1
)

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._+-]{0,63}$`)

// A manifest describes an installed toolchain. Its paths are relative, so that the tree can move.
type manifest struct {
	Format int `json:"format"`
	Identity
	Library  string   `json:"library"`
	Packages []string `json:"packages"` // each as NAME=VERSION, sorted

	dir string
}

// Installed describes a toolchain that OpenIGC can open by name.
type Installed struct {
	Name string `json:"name"`
	Identity
	Dir string `json:"dir"` // its prefix; for system, the directory of libigc
}

// List returns the installed toolchains by name, and then system if the host has an IGC that works.
func List() ([]Installed, error) {
	all, err := installedToolchains()
	if igc, err := openSystem(context.Background()); err == nil {
		all = append(all, Installed{System, igc.Identity, filepath.Dir(igc.Library)})
	}
	return all, err
}

// installedToolchains returns those that can be read, even with an error about the others.
func installedToolchains() ([]Installed, error) {
	root, err := toolchainsDir()
	if err != nil {
		return nil, err
	}
	var all []Installed
	var problems []error
	for _, name := range slices.Sorted(slices.Values(process.DirNames(root))) {
		if !validName.MatchString(name) {
			continue
		}
		if m, err := readManifest(name); err == nil {
			all = append(all, Installed{name, m.Identity, m.dir})
		} else if !errors.Is(err, os.ErrNotExist) {
			problems = append(problems, err)
		}
	}
	return all, errors.Join(problems...)
}

func toolchainsDir() (string, error) {
	cache, err := CacheDir()
	return filepath.Join(cache, "toolchains"), err
}

func readManifest(name string) (manifest, error) {
	root, err := toolchainsDir()
	if err != nil {
		return manifest{}, err
	}
	m := manifest{dir: filepath.Join(root, name)}
	data, err := os.ReadFile(filepath.Join(m.dir, manifestFile))
	if err != nil {
		return m, err
	}
	if json.Unmarshal(data, &m) != nil || m.Format != manifestFormat {
		return m, fmt.Errorf("%s is damaged or from another version of igcfuzz; remove it and install it again", m.dir)
	}
	return m, nil
}

// CacheDir returns the directory that holds what igcfuzz installs. It may not exist yet.
func CacheDir() (string, error) {
	if dir := os.Getenv("IGCFUZZ_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache directory (%w); set IGCFUZZ_CACHE", err)
	}
	return filepath.Join(dir, "igcfuzz"), nil
}
