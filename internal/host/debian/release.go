package debian

import (
	"bytes"
	"context"
	"crypto"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/clearsign"
	"pault.ag/go/debian/control"
)

// The limits on what is read before a signature vouches for it. Debian's files are a tenth as long, or less.
const (
	maxRelease   = 10 << 20
	maxIndex     = 128 << 20
	maxIndexText = 1 << 30
	maxKeyring   = 10 << 20
)

// A release is a suite's InRelease file: the signed list of its package lists.
type release struct {
	fields          map[string]string
	text, signature []byte
}

// Open returns the packages of a suite's main component, once it has checked the signature on
// their list. It keeps its downloads in dir.
func (m *Mirror) Open(ctx context.Context, suite, dir string) (*Index, error) {
	keys, err := readKeyrings(m.Keyrings)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "InRelease")
	if _, err := m.get(ctx, "dists/"+suite+"/InRelease", maxRelease, file); errors.Is(err, errAbsent) {
		return nil, fmt.Errorf("%s has no signed list of Debian %s (dists/%[2]s/InRelease): it is not a Debian mirror, or is not signed", m, suite)
	} else if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	r, err := parseRelease(data)
	if err == nil {
		err = r.checkCurrent(suite, m.AllowExpired)
	}
	if err != nil {
		return nil, fmt.Errorf("the list of Debian %s on %s %w", suite, m, err)
	}
	index, err := m.readIndex(ctx, suite, r, dir)
	if err != nil || r.verify(keys) == nil {
		return index, err
	}
	// The host's keys are missing or too old. The index is not trusted yet, and need not be: it only
	// leads to keys, which count by their fingerprints alone.
	pinned, err := index.pinnedKeys(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("the host has no key for the signature on Debian %s, and %s gives none: %w", suite, m, err)
	}
	if err := r.verify(append(pinned, keys...)); err != nil {
		return nil, fmt.Errorf("the list of Debian %s on %s has no good signature by a trusted key (%w); "+
			"for a mirror that signs for itself, or keys newer than this igcfuzz, pass --keyring FILE", suite, m, err)
	}
	return index, nil
}

// parseRelease reads only the text that the signature covers.
func parseRelease(data []byte) (*release, error) {
	block, _ := clearsign.Decode(data)
	if block == nil {
		return nil, errors.New("is not signed")
	}
	signature, err := io.ReadAll(block.ArmoredSignature.Body)
	if err != nil {
		return nil, fmt.Errorf("has a damaged signature: %w", err)
	}
	paragraphs, err := control.NewParagraphReader(bytes.NewReader(block.Plaintext), nil)
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	first, err := paragraphs.Next()
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	return &release{first.Values, block.Bytes, signature}, nil
}

func (r *release) verify(keys openpgp.EntityList) error {
	strong := []crypto.Hash{crypto.SHA256, crypto.SHA384, crypto.SHA512}
	_, _, err := openpgp.VerifyDetachedSignatureAndHash(keys, bytes.NewReader(r.text), bytes.NewReader(r.signature), strong, nil)
	return err
}

// checkCurrent refuses a list that Debian did sign, but for another suite or long ago.
func (r *release) checkCurrent(suite string, allowExpired bool) error {
	if r.fields["Codename"] != suite && r.fields["Suite"] != suite {
		return fmt.Errorf("is that of %q", r.fields["Codename"])
	}
	until, limited := r.fields["Valid-Until"]
	if !limited || allowExpired {
		return nil
	}
	for _, layout := range []string{"Mon, 2 Jan 2006 15:04:05 MST", "Mon, 2 Jan 2006 15:04:05 -0700"} {
		if end, err := time.Parse(layout, until); err == nil && time.Now().Before(end) {
			return nil
		} else if err == nil {
			return fmt.Errorf("expired on %s: check the clock, choose another mirror, or pass --allow-expired if this one is a snapshot", until)
		}
	}
	return fmt.Errorf("is valid until %q, which is no date", until)
}

// listed returns the size and SHA-256 of one of the suite's files.
func (r *release) listed(path string) (size int64, sum string, ok bool) {
	for line := range strings.Lines(r.fields["SHA256"]) {
		if words := strings.Fields(line); len(words) == 3 && words[2] == path {
			size, err := strconv.ParseInt(words[1], 10, 64)
			return size, words[0], err == nil && size >= 0
		}
	}
	return 0, "", false
}

func (m *Mirror) readIndex(ctx context.Context, suite string, r *release, dir string) (*Index, error) {
	const within = "main/binary-" + architecture + "/"
	for _, name := range []string{"Packages.xz", "Packages.gz", "Packages"} {
		size, sum, ok := r.listed(within + name)
		if !ok {
			continue
		}
		if size > maxIndex {
			return nil, fmt.Errorf("the package list on %s is longer than %d MiB", m, maxIndex>>20)
		}
		paths := []string{name}
		if r.fields["Acquire-By-Hash"] == "yes" { // that copy stays while the mirror is updated
			paths = []string{"by-hash/SHA256/" + sum, name}
		}
		for _, path := range paths {
			file := filepath.Join(dir, name)
			if err := m.getListed(ctx, "dists/"+suite+"/"+within+path, size, sum, file); err == nil {
				return m.loadIndex(suite, file)
			} else if !errors.Is(err, errAbsent) {
				return nil, err
			}
		}
	}
	return nil, fmt.Errorf("%s has no list of Debian %s's packages for %s", m, suite, architecture)
}
