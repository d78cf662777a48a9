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
	"slices"
	"time"

	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage/durable"
)

const (
	manifestFile = "manifest.json"
	binariesDir  = "bin"
	homesDir     = "home"
	unpackedDir  = "unpacked" // the files of script plugins
	stagingDir   = "staging"  // uploads that are not installed yet
	statusDir    = "status"
)

// manifest lists each installed plugin's releases: the current one, then the earlier ones.
type manifest map[string][]release

// release is one installed binary or zip, and what it said of itself.
type release struct {
	Name      string      `json:"name"`
	Version   string      `json:"version"`
	Checksum  string      `json:"sha256"`
	Installed time.Time   `json:"installed"`
	Parts     []step.Info `json:"parts"`
	Script    bool        `json:"script,omitempty"` // its file is the zip of a script plugin
}

func (r release) path(dir string) string {
	return filepath.Join(dir, binariesDir, fmt.Sprintf("%s-%.16s", r.Name, r.Checksum))
}

func (r release) program(dir string) program {
	return program{release: r, path: r.path(dir), unpacked: filepath.Join(dir, unpackedDir, filepath.Base(r.path(dir)))}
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

// save replaces the former manifest atomically, and then deletes the files that it no longer names.
// That does not disturb a binary that still runs. A script needs its files, so they go one change later.
func (m manifest) save(dir string, former manifest) error {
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
	prune(filepath.Join(dir, binariesDir), m.fileNames())
	prune(filepath.Join(dir, unpackedDir), append(m.fileNames(), former.fileNames()...))
	return nil
}

func (m manifest) fileNames() (names []string) {
	for _, releases := range m {
		for _, release := range releases {
			names = append(names, filepath.Base(release.path("")))
		}
	}
	return names
}

// prune ignores errors: what is missed now goes with the next change.
func prune(dir string, kept []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !slices.Contains(kept, entry.Name()) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

func checksum(binary io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, binary)
	return hex.EncodeToString(hash.Sum(nil)), err
}
