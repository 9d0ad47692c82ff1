package debian

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/clearsign"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
)

func edit(t *testing.T, file string, change func(string) string) {
	t.Helper()
	must.Write(t, file, change(must.Read(t, file)))
}

func newKey(t *testing.T) (key *openpgp.Entity, public []byte) {
	key, err := openpgp.NewEntity("test", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	must.Do(t, err)
	var b bytes.Buffer
	must.Do(t, key.Serialize(&b))
	return key, b.Bytes()
}

// buildDeb has dpkg make a package of one file.
func buildDeb(t *testing.T, compression, name, file string, content []byte) []byte {
	root, out := t.TempDir(), filepath.Join(t.TempDir(), "a.deb")
	must.Write(t, root+"/DEBIAN/control", "Package: "+name+"\nVersion: 1+b1\nArchitecture: amd64\nMaintainer: test\nDescription: a test\n")
	must.Write(t, root+file, content)
	must.Do(t, exec.Command("dpkg-deb", "-Z"+compression, "--build", root, out).Run())
	return must.Get(os.ReadFile(out))(t)
}

// A testMirror holds the package "tool", and a keyring package with a pinned key and another.
type testMirror struct {
	dir, index       string
	pinned, unpinned *openpgp.Entity
	unpinnedFile     string
}

func newTestMirror(t *testing.T) *testMirror {
	pinned, pinnedPublic := newKey(t)
	unpinned, unpinnedPublic := newKey(t)
	debians := pinnedFingerprints
	pinnedFingerprints = []string{fmt.Sprintf("%X", pinned.PrimaryKey.Fingerprint)}
	t.Cleanup(func() { pinnedFingerprints = debians })
	m := &testMirror{dir: t.TempDir(), pinned: pinned, unpinned: unpinned, unpinnedFile: filepath.Join(t.TempDir(), "key")}
	must.Write(t, m.unpinnedFile, unpinnedPublic)
	for name, data := range map[string][]byte{
		"tool":         buildDeb(t, "gzip", "tool", "/usr/bin/tool", []byte("the tool")),
		keyringPackage: buildDeb(t, "gzip", keyringPackage, keyringFiles[1], append(unpinnedPublic, pinnedPublic...)),
	} {
		must.Write(t, m.dir+"/pool/"+name+"_1+b1.deb", data)
		m.index += fmt.Sprintf("Package: %s\nVersion: 1+b1\nArchitecture: amd64\nFilename: pool/%[1]s_1+b1.deb\nSize: %d\nSHA256: %x\n\n", name, len(data), sha256.Sum256(data))
	}
	must.Write(t, m.dir+"/dists/sid/main/binary-amd64/Packages", m.index)
	m.sign(t, "sid", time.Hour, pinned)
	return m
}

func (m *testMirror) sign(t *testing.T, suite string, valid time.Duration, signers ...*openpgp.Entity) {
	var keys []*packet.PrivateKey
	for _, signer := range signers {
		keys = append(keys, signer.PrivateKey)
	}
	var signed bytes.Buffer
	w, err := clearsign.EncodeMulti(&signed, keys, nil)
	must.Do(t, err)
	fmt.Fprintf(w, "Codename: %s\nValid-Until: %s\nAcquire-By-Hash: yes\nSHA256:\n %x %d main/binary-amd64/Packages\n",
		suite, time.Now().UTC().Add(valid).Format(time.RFC1123), sha256.Sum256([]byte(m.index)), len(m.index))
	must.Do(t, w.Close())
	must.Write(t, m.dir+"/dists/sid/InRelease", signed.Bytes())
}

// fetchTool takes the package from the mirror to the disk, and checks its file.
func fetchTool(t *testing.T, address string, host Host) error {
	mirror, err := NewMirror(address, host)
	must.Do(t, err)
	dir := t.TempDir()
	index, err := mirror.Open(t.Context(), "sid", dir)
	if err != nil {
		return err
	}
	packages, err := index.Resolve("tool")
	must.Do(t, err)
	if packages, err = index.Download(t.Context(), packages, dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	must.Do(t, err)
	defer root.Close()
	must.Do(t, packages[0].Unpack(t.Context(), root))
	if data, err := root.ReadFile("usr/bin/tool"); string(data) != "the tool" {
		t.Errorf("unpacked %q, %v", data, err)
	}
	return nil
}

func TestWhatIsTrusted(t *testing.T) {
	replace := func(file, old, with string) func(*testMirror, *Host) {
		return func(m *testMirror, _ *Host) {
			edit(t, m.dir+file, func(text string) string { return strings.Replace(text, old, with, 1) })
		}
	}
	for name, test := range map[string]struct {
		change func(*testMirror, *Host)
		want   string
	}{
		"a pinned key, and none on the host": {func(*testMirror, *Host) {}, ""},
		"a host's keyring that is too old":   {func(m *testMirror, h *Host) { h.keyrings = []string{m.unpinnedFile} }, ""},
		"a second, unknown signer":           {func(m *testMirror, _ *Host) { m.sign(t, "sid", time.Hour, m.unpinned, m.pinned) }, ""},
		"a key that only the mirror offers":  {func(m *testMirror, _ *Host) { m.sign(t, "sid", time.Hour, m.unpinned) }, "no good signature"},
		"a key of the host": {func(m *testMirror, h *Host) {
			m.sign(t, "sid", time.Hour, m.unpinned)
			h.keyrings = []string{m.unpinnedFile}
		}, ""},
		"an expired list": {func(m *testMirror, _ *Host) { m.sign(t, "sid", -time.Hour, m.pinned) }, "--allow-expired"},
		"an expired list that apt is told to take": {func(m *testMirror, h *Host) {
			m.sign(t, "sid", -time.Hour, m.pinned)
			h.settings = map[string]string{"acquire::check-valid-until": "false"}
		}, ""},
		"another suite's list": {func(m *testMirror, _ *Host) { m.sign(t, "buster", time.Hour, m.pinned) }, `is that of "buster"`},
		"a changed release":    {replace("/dists/sid/InRelease", "Hash: yes", "Hash: no"), "no good signature"},
		"an unsigned release":  {replace("/dists/sid/InRelease", "-----BEGIN PGP SIGNED MESSAGE-----", ""), "is not signed"},
		"text before the signed part": {func(m *testMirror, _ *Host) {
			edit(t, m.dir+"/dists/sid/InRelease", func(text string) string { return "Codename: other\n\n" + text })
		}, ""},
		"a changed index":   {replace("/dists/sid/main/binary-amd64/Packages", "Version: 1", "Version: 2"), "SHA-256"},
		"a changed package": {replace("/pool/tool_1+b1.deb", "2.0", "2.1"), "SHA-256"},
		"a longer package":  {replace("/pool/tool_1+b1.deb", "2.0", "2.00"), "longer than"},
		"no keys at all":    {func(m *testMirror, _ *Host) { must.Do(t, os.RemoveAll(m.dir+"/pool")) }, "the host has no key"},
	} {
		t.Run(name, func(t *testing.T) {
			m, host := newTestMirror(t), Host{}
			test.change(m, &host)
			if err := fetchTool(t, "file:"+m.dir+"/", host); test.want == "" {
				must.Do(t, err)
			} else {
				processtest.WantPlainError(t, err, test.want)
			}
		})
	}
}

func TestAptsProxyIsUsedAndAFailureRetried(t *testing.T) {
	files := http.FileServer(http.Dir(newTestMirror(t).dir))
	direct := httptest.NewServer(http.NotFoundHandler())
	defer direct.Close()
	var requests atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			files.ServeHTTP(w, r)
		}
	}))
	defer proxy.Close()
	config := filepath.Join(t.TempDir(), "apt.conf")
	must.Write(t, config, `Dir::Etc::Parts "-"; Acquire::http::Proxy "`+proxy.URL+`";`)
	t.Setenv("APT_CONFIG", config)
	host := ThisHost(t.Context())
	must.Do(t, fetchTool(t, direct.URL, host))

	host.settings["acquire::http::proxy::127.0.0.1"] = "DIRECT"
	u, err := url.Parse(direct.URL)
	must.Do(t, err)
	u.User = url.UserPassword("me", "secret")
	processtest.WantPlainError(t, fetchTool(t, u.String(), host), "me:xxxxx@"+u.Host+" has no signed list")
}

func TestListOfMirrors(t *testing.T) {
	list := filepath.Join(t.TempDir(), "debian.list")
	must.Write(t, list, "# near\n\nfile:/first\tpriority:1\nfile:/second\n")
	if got := firstOfList("mirror+file:" + list + "/"); got != "file:/first" {
		t.Errorf("got %q", got)
	}
}

func TestPackageFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.deb")
	unpack := func(data []byte) error {
		must.Write(t, file, data)
		p, err := Read(file)
		if err != nil {
			return err
		}
		root, err := os.OpenRoot(t.TempDir())
		must.Do(t, err)
		defer root.Close()
		if err := p.Unpack(t.Context(), root); err != nil {
			return err
		}
		if content, _ := root.ReadFile("f"); string(content) != "content" || p.Name != "pkg" || p.Version != "1+b1" {
			t.Errorf("%+v holds %q", p, content)
		}
		return nil
	}
	for _, compression := range []string{"none", "gzip", "xz", "zstd"} {
		data := buildDeb(t, compression, "pkg", "/f", []byte("content"))
		must.Do(t, unpack(data))
		for _, size := range []int{0, 70, len(data) / 2, len(data) - 2} {
			processtest.WantPlainError(t, unpack(data[:size]), "a.deb")
		}
		if data[len(data)-3] ^= 1; compression != "none" {
			processtest.WantPlainError(t, unpack(data), "a.deb")
		}
	}
}

const sampleIndex = `Package: app
Version: 1
Pre-Depends: libc:any
Depends: absent | lib (>= 2), lib (<< 3), other | libc, abi (= 7)

Package: lib
Version: 2~rc1

Package: lib
Version: 2.1
Depends: app

Package: libc
Version: 1

Package: other
Version: 1
Provides: abi

Package: provider
Version: 1
Provides: abi (= 7)

Package: torn
Version: 1
Depends: lib (>= 2), lib (<< 2)
`

func sampleText() string {
	return strings.ReplaceAll(sampleIndex, "\nVersion:", "\nArchitecture: amd64\nSize: 1\nVersion:")
}

func TestResolve(t *testing.T) {
	x := &Index{mirror: &Mirror{url: &url.URL{}}}
	must.Do(t, x.parse(strings.NewReader(sampleText())))
	packages, err := x.Resolve("app")
	var got []string
	for _, p := range packages {
		got = append(got, p.Name+"="+p.Version)
	}
	if want := []string{"app=1", "libc=1", "lib=2.1", "provider=1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	_, err = x.Resolve("torn")
	processtest.WantPlainError(t, err, "torn needs lib (<< 2)")
	_, err = x.Resolve("absent")
	processtest.WantPlainError(t, err, "needs absent")
}

func FuzzIndex(f *testing.F) {
	f.Add(sampleText())
	f.Fuzz(func(t *testing.T, text string) {
		x := &Index{mirror: &Mirror{url: &url.URL{}}}
		if x.parse(strings.NewReader(text)) != nil {
			return
		}
		packages, _ := x.Resolve("app")
		seen := map[string]bool{}
		for _, p := range packages {
			if seen[p.Name] {
				t.Errorf("%s was chosen twice", p.Name)
			}
			seen[p.Name] = true
		}
	})
}
