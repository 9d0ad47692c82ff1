package debian

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Mirror is a copy of Debian's archive. Nothing on it is believed without a signature.
type Mirror struct {
	Keyrings     []string // files of keys to trust, besides the pinned ones
	AllowExpired bool     // take a package list after its Valid-Until, as a snapshot's is

	url    *url.URL
	client *http.Client
}

// NewMirror returns the mirror at an http, https or file URL, reached as the host's apt would reach it.
func NewMirror(address string, host Host) (*Mirror, error) {
	u, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "file"}, u.Scheme) || u.Opaque != "" || (u.Host == "") != (u.Scheme == "file") {
		if err == nil && u.User != nil {
			address = u.Redacted()
		}
		return nil, fmt.Errorf("the mirror %q is not a URL that starts with http://, https:// or file:/", address)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy, transport.DisableCompression = host.proxy, true
	if u.Scheme == "file" {
		transport.RegisterProtocol("file", http.NewFileTransport(http.Dir("/")))
	}
	return &Mirror{Keyrings: host.keyrings, AllowExpired: host.allowsExpired(), url: u, client: &http.Client{Transport: transport}}, nil
}

// String returns the mirror's URL without its password.
func (m *Mirror) String() string { return m.url.Redacted() }

const (
	attempts   = 3
	stallLimit = time.Minute
)

var (
	errAbsent  = errors.New("not on the mirror")
	errStalled = errors.New("the mirror has stopped answering")
)

// A transientError is one that another attempt may not meet.
type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

// get saves one of the mirror's files, of at most limit bytes, and returns its SHA-256.
func (m *Mirror) get(ctx context.Context, path string, limit int64, file string) (sum string, err error) {
	if !filepath.IsLocal(path) {
		return "", fmt.Errorf("the mirror lists %q, which is outside it", path)
	}
	u := *m.url
	u.Path, u.RawPath = strings.TrimRight(u.Path, "/")+"/"+path, ""
	u.RawPath = strings.ReplaceAll(u.EscapedPath(), "+", "%2b") // object stores read + as a space
	for attempt := 1; ; attempt++ {
		if sum, err = m.getOnce(ctx, u.String(), limit, file); err == nil {
			return sum, nil
		}
		if _, transient := errors.AsType[transientError](err); !transient || attempt == attempts {
			return "", fmt.Errorf("%s: %w", u.Redacted(), err)
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(time.Duration(attempt*attempt) * 250 * time.Millisecond):
		}
	}
}

func (m *Mirror) getOnce(ctx context.Context, address string, limit int64, file string) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallLimit, func() { cancel(errStalled) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := m.client.Do(request)
	if err != nil {
		return "", transientError{errors.Unwrap(err)} // without the URL, which the caller adds
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusNotFound:
		return "", errAbsent
	case code >= 500 || code == http.StatusTooManyRequests:
		return "", transientError{errors.New(response.Status)}
	case code != http.StatusOK:
		return "", errors.New(response.Status)
	}
	f, err := os.Create(file)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(f, hash), io.LimitReader(watchedReader{response.Body, watchdog}, limit+1))
	if err := errors.Join(err, f.Close()); err != nil {
		return "", err
	}
	if size > limit {
		return "", fmt.Errorf("it is longer than the %d bytes expected", limit)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// A watchedReader holds off a timer for as long as data arrives.
type watchedReader struct {
	io.Reader
	watchdog *time.Timer
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.watchdog.Reset(stallLimit)
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = transientError{err}
	}
	return n, err
}

// getListed is get for a file whose size and SHA-256 are known.
func (m *Mirror) getListed(ctx context.Context, path string, size int64, want, file string) error {
	sum, err := m.get(ctx, path, size, file)
	if err == nil && sum != want {
		return fmt.Errorf("%s on %s does not have the SHA-256 that is listed for it; if the mirror is being updated, try again later", path, m)
	}
	return err
}

// Download saves packages of the index in dir, and returns them with their paths there.
func (x *Index) Download(ctx context.Context, packages []Package, dir string) ([]Package, error) {
	packages = slices.Clone(packages)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i, p := range packages {
		packages[i].File = filepath.Join(dir, filepath.Base(p.File))
		group.Go(func() error { return x.mirror.getListed(ctx, p.File, p.Size, p.sha256, packages[i].File) })
	}
	return packages, group.Wait()
}
