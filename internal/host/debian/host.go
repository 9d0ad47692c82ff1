package debian

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// A Host is how this machine's apt reaches Debian. The zero value is a machine without apt.
type Host struct {
	settings map[string]string // apt's, by their names in lower case
	keyrings []string
}

// query returns what one of the host's packaging tools prints, or "" if it is missing or fails.
func query(ctx context.Context, program string, args ...string) string {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	output, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(output)
}

// ThisHost reads apt's settings, and looks for Debian's keyring.
func ThisHost(ctx context.Context) Host {
	h := Host{settings: map[string]string{}}
	for line := range strings.Lines(query(ctx, "apt-config", "dump", "--format", "%f=%v%n", "Acquire")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		h.settings[strings.ToLower(name)] = value
	}
	for _, file := range keyringFiles {
		if _, err := readKeyrings([]string{file}); err == nil {
			h.keyrings = []string{file}
		}
	}
	return h
}

func (h Host) allowsExpired() bool {
	return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(h.settings["acquire::check-valid-until"]))
}

// proxy chooses as apt does: the setting for the server, what a detection script prints, the
// setting for the scheme, and then the environment. https falls back on the settings for http.
func (h Host) proxy(request *http.Request) (*url.URL, error) {
	for _, scheme := range slices.Compact([]string{request.URL.Scheme, "http"}) {
		section := "acquire::" + scheme + "::"
		proxy := h.settings[section+"proxy::"+strings.ToLower(request.URL.Hostname())]
		for _, name := range []string{"proxy-auto-detect", "proxyautodetect"} {
			if script := h.settings[section+name]; proxy == "" && script != "" {
				proxy = strings.TrimSpace(query(request.Context(), script, request.URL.Redacted()))
			}
		}
		if proxy == "" {
			proxy = h.settings[section+"proxy"]
		}
		if proxy == "DIRECT" {
			return nil, nil
		} else if proxy != "" {
			return url.Parse(proxy)
		}
	}
	return http.ProxyFromEnvironment(request)
}

// HostMirror returns the URL of the Debian mirror in the host's apt sources, or "".
func HostMirror(ctx context.Context) string {
	targets := []string{"indextargets", "--format", "$(REPO_URI)", "Component: main", "Identifier: Packages"}
	if known := strings.Fields(query(ctx, "apt-get", append(targets, "Origin: Debian", "Label: Debian")...)); len(known) > 0 {
		return firstOfList(known[0])
	}
	// Before a host's first `apt-get update`, only the address tells Debian from other repositories.
	for mirror := range strings.FieldsSeq(query(ctx, "apt-get", append(targets, "--no-release-info")...)) {
		if last := path.Base(mirror); last == "debian" || last == "debian.list" {
			return firstOfList(mirror)
		}
	}
	return ""
}

// firstOfList follows the address of a file of mirrors, which Debian's cloud images use.
func firstOfList(mirror string) string {
	file, isList := strings.CutPrefix(mirror, "mirror+file:")
	if !isList {
		return mirror
	}
	text, _ := os.ReadFile(path.Clean(file)) // a list that cannot be read names no mirror
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 0 && !strings.HasPrefix(words[0], "#") {
			return words[0]
		}
	}
	return ""
}

// Owner returns the host's package that owns a file.
func Owner(ctx context.Context, file string) (Package, bool) {
	if !strings.HasPrefix(file, "/usr/") && !strings.HasPrefix(file, "/opt/") {
		return Package{}, false
	}
	name, _, found := strings.Cut(query(ctx, "dpkg-query", "--search", file), ": ")
	if !found {
		return Package{}, false
	}
	fields := strings.SplitN(query(ctx, "dpkg-query", "--show", "--showformat=${Package}\t${Version}\t${Maintainer}", name), "\t", 3)
	if len(fields) != 3 {
		return Package{}, false
	}
	return Package{Name: fields[0], Version: fields[1], Maintainer: fields[2]}, true
}
