package debian

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	"github.com/ProtonMail/go-crypto/openpgp"
	"pault.ag/go/debian/deb"
)

// pinnedFingerprints are those of the primary keys that sign Debian's archive. sid is signed by the
// automatic keys of two releases at a time, so the next release's must be added before trixie's retires.
var pinnedFingerprints = []string{
	"B8B80B5B623EAB6AD8775C45B7C5D7D6350947F8", // automatic, bookworm; expires in 2031
	"4D64FEC119C2029067D6E791F8D2585B8783D481", // stable release, bookworm; 2031
	"04B54C3CDCA79751B16BC6B5225629DF75B188BD", // automatic, trixie; 2035
}

const keyringPackage = "debian-archive-keyring"

// keyringFiles are where that package puts its keys: the second is the newer name.
var keyringFiles = []string{"/usr/share/keyrings/debian-archive-keyring.gpg", "/usr/share/keyrings/debian-archive-keyring.pgp"}

func readKeyrings(files []string) (openpgp.EntityList, error) {
	var all openpgp.EntityList
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		read := openpgp.ReadKeyRing
		if bytes.Contains(data, []byte("-----BEGIN PGP")) {
			read = openpgp.ReadArmoredKeyRing
		}
		keys, err := read(bytes.NewReader(data))
		if err != nil {
			return nil, fmt.Errorf("%s holds no OpenPGP keys: %w", file, err)
		}
		all = append(all, keys...)
	}
	return all, nil
}

// pinnedKeys returns those of the keys in the mirror's keyring package that are pinned. The library
// has checked that each subkey is bound to its primary key.
func (x *Index) pinnedKeys(ctx context.Context, dir string) (keys openpgp.EntityList, err error) {
	offered := x.byName[keyringPackage]
	if len(offered) == 0 || offered[0].Size > maxKeyring {
		return nil, errors.New("it has no package " + keyringPackage)
	}
	saved, err := x.Download(ctx, offered[:1], dir)
	if err != nil {
		return nil, err
	}
	err = withDeb(saved[0].File, func(archive *deb.Deb, _ os.FileInfo) error {
		for {
			header, err := archive.Data.Next()
			if err != nil {
				return fmt.Errorf("its package %s holds no keyring: %w", keyringPackage, err)
			}
			if header.FileInfo().Mode().IsRegular() && slices.Contains(keyringFiles, path.Join("/", header.Name)) {
				keys, err = openpgp.ReadKeyRing(io.LimitReader(archive.Data, maxKeyring))
				return err
			}
		}
	})
	return slices.DeleteFunc(keys, func(key *openpgp.Entity) bool {
		return !slices.Contains(pinnedFingerprints, fmt.Sprintf("%X", key.PrimaryKey.Fingerprint))
	}), err
}
