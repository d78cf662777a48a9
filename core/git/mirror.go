package git

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// A mirror is not synced to disk, and never repaired or repacked. One that is in doubt is deleted and fetched again.

const (
	// inUseFile is still there if the last process to use the mirror has died.
	inUseFile = "in-use"
	// maxPacks keeps a mirror quick, since each look-up may try every pack.
	maxPacks = 50
	// looseObjects is Git's own bound, below which what is fetched is not kept as a pack.
	looseObjects = 100
)

func (r *remote) openMirror(b *Branch) error {
	packs, _ := filepath.Glob(filepath.Join(r.dir, "objects/pack/*.pack")) // at worst it finds none
	if _, err := os.Stat(filepath.Join(r.dir, inUseFile)); err == nil || len(packs) > maxPacks {
		if err := os.RemoveAll(r.dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(r.dir, inUseFile), nil, 0o600); err != nil {
		return err
	}
	b.store = newStore(osfs.New(r.dir))
	return nil
}

func (r *remote) close(b *Branch) error {
	if b.store == nil || b.damaged {
		return nil
	}
	return os.Remove(filepath.Join(r.dir, inUseFile))
}

func storePack(b *Branch, pack io.Reader) error {
	buffered := bufio.NewReader(pack)
	header, err := buffered.Peek(12) // a signature, a version and the number of objects
	if err != nil {
		return err
	}
	if binary.BigEndian.Uint32(header[8:]) >= looseObjects {
		return packfile.WritePackfileToObjectStorage(b.store, buffered)
	}
	parser, err := packfile.NewParserWithStorage(packfile.NewScanner(buffered), b.store)
	if err == nil {
		_, err = parser.Parse()
	}
	return err
}
