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
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, file string, data []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	must(t, os.WriteFile(file, data, 0o644))
}

func edit(t *testing.T, file string, change func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	write(t, file, change(data))
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func newKey(t *testing.T) (key *openpgp.Entity, public []byte) {
	key, err := openpgp.NewEntity("test", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	must(t, err)
	var b bytes.Buffer
	must(t, key.Serialize(&b))
	return key, b.Bytes()
}

// buildDeb has dpkg make a package of one file.
func buildDeb(t *testing.T, compression, name, file string, content []byte) []byte {
	root, out := t.TempDir(), filepath.Join(t.TempDir(), "a.deb")
	write(t, root+"/DEBIAN/control", []byte("Package: "+name+"\nVersion: 1+b1\nArchitecture: amd64\nMaintainer: test\nDescription: a test\n"))
	write(t, root+file, content)
	must(t, exec.Command("dpkg-deb", "-Z"+compression, "--build", root, out).Run())
	data, err := os.ReadFile(out)
	must(t, err)
	return data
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
	write(t, m.unpinnedFile, unpinnedPublic)
	for name, data := range map[string][]byte{
		"tool":         buildDeb(t, "gzip", "tool", "/usr/bin/tool", []byte("the tool")),
		keyringPackage: buildDeb(t, "gzip", keyringPackage, keyringFiles[1], append(unpinnedPublic, pinnedPublic...)),
	} {
		write(t, m.dir+"/pool/"+name+"_1+b1.deb", data)
		m.index += fmt.Sprintf("Package: %s\nVersion: 1+b1\nArchitecture: amd64\nFilename: pool/%[1]s_1+b1.deb\nSize: %d\nSHA256: %x\n\n", name, len(data), sha256.Sum256(data))
	}
	write(t, m.dir+"/dists/sid/main/binary-amd64/Packages", []byte(m.index))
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
	must(t, err)
	fmt.Fprintf(w, "Codename: %s\nValid-Until: %s\nAcquire-By-Hash: yes\nSHA256:\n %x %d main/binary-amd64/Packages\n",
		suite, time.Now().UTC().Add(valid).Format(time.RFC1123), sha256.Sum256([]byte(m.index)), len(m.index))
	must(t, w.Close())
	write(t, m.dir+"/dists/sid/InRelease", signed.Bytes())
}

// fetchTool takes the package from the mirror to the disk, and checks its file.
func fetchTool(t *testing.T, address string, host Host) error {
	mirror, err := NewMirror(address, host)
	must(t, err)
	dir := t.TempDir()
	index, err := mirror.Open(t.Context(), "sid", dir)
	if err != nil {
		return err
	}
	packages, err := index.Resolve("tool")
	must(t, err)
	if packages, err = index.Download(t.Context(), packages, dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	must(t, packages[0].Unpack(t.Context(), root))
	if data, err := root.ReadFile("usr/bin/tool"); string(data) != "the tool" {
		t.Errorf("unpacked %q, %v", data, err)
	}
	return nil
}

func TestWhatIsTrusted(t *testing.T) {
	replace := func(file, old, with string) func(*testMirror, *Host) {
		return func(m *testMirror, _ *Host) {
			edit(t, m.dir+file, func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(with), 1) })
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
			edit(t, m.dir+"/dists/sid/InRelease", func(data []byte) []byte { return append([]byte("Codename: other\n\n"), data...) })
		}, ""},
		"a changed index":   {replace("/dists/sid/main/binary-amd64/Packages", "Version: 1", "Version: 2"), "SHA-256"},
		"a changed package": {replace("/pool/tool_1+b1.deb", "2.0", "2.1"), "SHA-256"},
		"a longer package":  {replace("/pool/tool_1+b1.deb", "2.0", "2.00"), "longer than"},
		"no keys at all":    {func(m *testMirror, _ *Host) { must(t, os.RemoveAll(m.dir+"/pool")) }, "the host has no key"},
	} {
		t.Run(name, func(t *testing.T) {
			m, host := newTestMirror(t), Host{}
			test.change(m, &host)
			if err := fetchTool(t, "file:"+m.dir+"/", host); test.want == "" {
				must(t, err)
			} else {
				wantError(t, err, test.want)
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
	write(t, config, []byte(`Dir::Etc::Parts "-"; Acquire::http::Proxy "`+proxy.URL+`";`))
	t.Setenv("APT_CONFIG", config)
	host := ThisHost(t.Context())
	must(t, fetchTool(t, direct.URL, host))

	host.settings["acquire::http::proxy::127.0.0.1"] = "DIRECT"
	u, err := url.Parse(direct.URL)
	must(t, err)
	u.User = url.UserPassword("me", "secret")
	wantError(t, fetchTool(t, u.String(), host), "me:xxxxx@"+u.Host+" has no signed list")
}

func TestListOfMirrors(t *testing.T) {
	list := filepath.Join(t.TempDir(), "debian.list")
	write(t, list, []byte("# near\n\nfile:/first\tpriority:1\nfile:/second\n"))
	if got := firstOfList("mirror+file:" + list + "/"); got != "file:/first" {
		t.Errorf("got %q", got)
	}
}

func TestPackageFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.deb")
	unpack := func(data []byte) error {
		write(t, file, data)
		p, err := Read(file)
		if err != nil {
			return err
		}
		root, err := os.OpenRoot(t.TempDir())
		must(t, err)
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
		must(t, unpack(data))
		for _, size := range []int{0, 70, len(data) / 2, len(data) - 2} {
			wantError(t, unpack(data[:size]), "a.deb")
		}
		if data[len(data)-3] ^= 1; compression != "none" {
			wantError(t, unpack(data), "a.deb")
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
	must(t, x.parse(strings.NewReader(sampleText())))
	packages, err := x.Resolve("app")
	var got []string
	for _, p := range packages {
		got = append(got, p.Name+"="+p.Version)
	}
	if want := []string{"app=1", "libc=1", "lib=2.1", "provider=1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	_, err = x.Resolve("torn")
	wantError(t, err, "torn needs lib (<< 2)")
	_, err = x.Resolve("absent")
	wantError(t, err, "needs absent")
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
