package host

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage/durable"
)

const (
	manifestFile = "manifest.json"
	binariesDir  = "bin"
	homesDir     = "home"
)

// manifest lists each installed plugin's releases: the current one, then the earlier ones.
type manifest map[string][]release

// release is one installed binary, and what it said of itself.
type release struct {
	Name      string      `json:"name"`
	Version   string      `json:"version"`
	Checksum  string      `json:"sha256"`
	Installed time.Time   `json:"installed"`
	Parts     []step.Info `json:"parts"`
}

func (r release) path(dir string) string {
	return filepath.Join(dir, binariesDir, fmt.Sprintf("%s-%.16s", r.Name, r.Checksum))
}

func readManifest(dir string) (manifest, error) {
	installed, path := manifest{}, filepath.Join(dir, manifestFile)
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return installed, nil
	}
	if err == nil {
		err = json.Unmarshal(encoded, &installed)
	}
	for name, releases := range installed {
		if len(releases) == 0 || releases[0].Name != name {
			err = fmt.Errorf("the entry %q is damaged", name)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; restore it, or delete it and install the plugins again", path, err)
	}
	return installed, nil
}

// save replaces the manifest atomically, and then deletes the binaries that it no longer names.
// A process that still runs one of them is not disturbed by that.
func (m manifest) save(dir string) error {
	encoded, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, manifestFile+".new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(encoded); err != nil {
		return err
	}
	if err := durable.Rename(file, filepath.Join(dir, manifestFile), 0o700); err != nil {
		return err
	}
	named := map[string]bool{}
	for _, releases := range m {
		for _, release := range releases {
			named[release.path(dir)] = true
		}
	}
	binaries, _ := os.ReadDir(filepath.Join(dir, binariesDir)) // what is missed now goes with the next change
	for _, binary := range binaries {
		if path := filepath.Join(dir, binariesDir, binary.Name()); !named[path] {
			_ = os.Remove(path)
		}
	}
	return nil
}

func checksum(binary io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, binary)
	return hex.EncodeToString(hash.Sum(nil)), err
}
