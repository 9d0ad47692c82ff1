package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var mirrorURL = regexp.MustCompile(`^[a-z][a-z+]*:/[^\s#\[\]"]+$`)

// download fetches a set with all that it depends on, down to glibc, and returns the directory of
// .deb files. apt does the work, with its state kept in the given directory: it checks signatures,
// and knows the host's proxy.
func download(ctx context.Context, set debianSet, state string, options InstallOptions) (string, error) {
	const otherwise = ", or install from local .deb files with --from DIR"
	if _, err := exec.LookPath("apt-get"); err != nil {
		return "", errors.New("apt-get is not on PATH: install the package apt" + otherwise)
	}
	mirror := options.Mirror
	if mirror == "" {
		if mirror = hostMirror(ctx); mirror == "" {
			return "", errors.New("this host uses no Debian mirror: name one with --mirror URL" + otherwise)
		}
	}
	if !mirrorURL.MatchString(mirror) {
		return "", fmt.Errorf("the mirror %q is not a URL", mirror)
	}
	keyrings := prefix("/usr/share/keyrings").existing("debian-archive-keyring.gpg", "debian-archive-keyring.pgp")
	if len(keyrings) == 0 {
		return "", errors.New("there are no keys to check Debian's signatures: install the package debian-archive-keyring" + otherwise)
	}
	flags, err := prepareApt(state, fmt.Sprintf("deb [arch=amd64 signed-by=%s] %s %s main\n", keyrings[0], mirror, set.suite))
	if err != nil {
		return "", err
	}
	options.logf("reading the package list of Debian %s", set.suite)
	if _, err := hostTool(ctx, "apt-get", append(flags, "update")...); err != nil {
		return "", err
	}
	options.logf("downloading %s, with dependencies", strings.Join(set.packages, ", "))
	_, err = hostTool(ctx, "apt-get", slices.Concat(flags, []string{"install", "--yes", "--download-only", "--no-install-recommends"}, set.packages, set.igc)...)
	return filepath.Join(state, "cache", "archives"), err
}

// aptSettings undo what a host may have set for its own packages. Its hooks, above all, would act
// on the host's state.
const aptSettings = `#clear APT::Update;
#clear DPkg;
#clear APT::Default-Release;
#clear APT::Architectures;
#clear Acquire::IndexTargets::deb::DEP-11;
#clear Acquire::IndexTargets::deb::DEP-11-icons-small;
#clear Acquire::IndexTargets::deb::DEP-11-icons;
#clear Acquire::IndexTargets::deb::Contents-deb;
#clear Acquire::IndexTargets::deb::CNF;
APT::Update::Error-Mode "any";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Languages "none";
Acquire::GzipIndexes "false";
Acquire::Retries "3";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Cache::archives "archives";
`

// prepareApt returns the flags that make apt-get see one source and an empty system.
func prepareApt(state, source string) ([]string, error) {
	for _, dir := range []string{"lists/partial", "cache/archives/partial", "none"} {
		if err := os.MkdirAll(filepath.Join(state, dir), 0o755); err != nil {
			return nil, err
		}
	}
	for name, text := range map[string]string{"status": "", "preferences": "", "sources.list": source, "apt.conf": aptSettings} {
		if err := os.WriteFile(filepath.Join(state, name), []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	flags := []string{"-qq", "-c", filepath.Join(state, "apt.conf")}
	for setting, name := range map[string]string{
		"Etc::sourcelist": "sources.list", "Etc::sourceparts": "none", "Etc::preferences": "preferences", "Etc::preferencesparts": "none",
		"State": "", "State::lists": "lists", "State::status": "status", "Cache": "cache", "Log": "",
	} {
		flags = append(flags, "-o", "Dir::"+setting+"="+filepath.Join(state, name))
	}
	return slices.Clip(flags), nil
}

// hostMirror returns the Debian mirror in the host's apt sources, or "".
func hostMirror(ctx context.Context) string {
	query := []string{"indextargets", "--format", "$(REPO_URI)", "Component: main", "Identifier: Packages"}
	// Before a host's first `apt-get update`, only the address tells Debian from other repositories.
	known, _ := hostTool(ctx, "apt-get", append(query, "Origin: Debian", "Label: Debian")...)
	if mirrors := strings.Fields(known); len(mirrors) > 0 {
		return mirrors[0]
	}
	all, _ := hostTool(ctx, "apt-get", append(query, "--no-release-info")...)
	for _, mirror := range strings.Fields(all) {
		if last := filepath.Base(mirror); last == "debian" || last == "debian.list" {
			return mirror
		}
	}
	return ""
}

// hostTool runs one of the host's packaging tools. Its failures are plain errors, in its own words.
func hostTool(ctx context.Context, name string, args ...string) (string, error) {
	exit, err := Run(ctx, Command{Path: name, Args: args, Env: []string{"LC_ALL=C"}, Timeout: 2 * time.Hour})
	if err != nil {
		return "", err
	}
	if exit.Code != 0 {
		return "", fmt.Errorf("%s failed:\n%s", name, strings.TrimSpace(string(exit.Stderr)))
	}
	return string(exit.Stdout), nil
}
