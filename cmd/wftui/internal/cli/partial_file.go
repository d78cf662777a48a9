package cli

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	partialPrefix = ".wftui-partial-"
	// abandonedAfter is far longer than any writer pauses.
	abandonedAfter = time.Hour
)

// partialFile is a file that is being written, and takes its target's place once it is whole. Where the
// system allows, it has no name until then, so that a process that is killed leaves nothing behind.
type partialFile struct {
	*os.File
	name  string // beside the target
	named bool
}

func createPartial(dir string, mode fs.FileMode) (*partialFile, error) {
	removeAbandoned(dir)
	name := filepath.Join(dir, partialPrefix+rand.Text())
	if file, err := createUnnamed(dir, mode); err == nil {
		return &partialFile{File: file, name: name}, nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return &partialFile{File: file, name: name, named: true}, err
}

// removeAbandoned clears away what killed processes have left in a folder, as far as it may.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), partialPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// replace puts the file in the place of target, whose permissions it takes if that exists.
func (p *partialFile) replace(target string) error {
	if info, err := os.Stat(target); err == nil {
		if err := p.Chmod(info.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := p.Sync(); err != nil {
		return err
	}
	if !p.named {
		if err := giveName(p.File, p.name); err != nil {
			return err
		}
	}
	return errors.Join(os.Rename(p.name, target), p.Close())
}

// discard does nothing after replace.
func (p *partialFile) discard() {
	_ = p.Close()
	_ = os.Remove(p.name)
}
