package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple sharedPlugin
//msgp:tuple release chunk
//msgp:ignore chunkReader

// sharedPlugin says what every server is to have of a plugin.
type sharedPlugin struct {
	Name     string
	Releases []release // the current one first; none once the plugin has been removed
}

type release struct {
	Checksum string
	Chunks   int
}

// chunk is a piece of a release's file. It is small, so that an upload holds up no other commit.
type chunk struct {
	Checksum string
	Number   int
	Bytes    []byte
}

const chunkBytes = 512 << 10

// A backup leaves these out, since it holds the plugins as files of the workspace.
var (
	sharedPlugins = storage.NewTable("shared plugin", func(p *sharedPlugin) string { return p.Name }).Local()
	chunks        = storage.NewTable("shared plugin chunk", func(c *chunk) string { return chunkKey(c.Checksum, c.Number) }).Local()
)

func chunkKey(checksum string, number int) string {
	return checksum + storage.Ascending(uint64(number))
}

func (p *sharedPlugin) checksums() (checksums []string) {
	for _, r := range p.Releases {
		checksums = append(checksums, r.Checksum)
	}
	return checksums
}

// find may be called on nil.
func (p *sharedPlugin) find(checksum string) (_ release, found bool) {
	if p == nil || !slices.Contains(p.checksums(), checksum) {
		return release{}, false
	}
	return p.Releases[slices.Index(p.checksums(), checksum)], true
}

// replace stores the plugin, and deletes the files that it no longer names.
func (p *sharedPlugin) replace(tx *storage.Tx) error {
	for _, r := range p.Releases {
		if chunks.Get(tx, chunkKey(r.Checksum, 0)) == nil {
			return fmt.Errorf("another server has changed the plugin %s meanwhile; try again", p.Name)
		}
	}
	if former := sharedPlugins.Get(tx, p.Name); former != nil {
		for _, r := range former.Releases {
			_, stays := p.find(r.Checksum)
			for number := 0; !stays && number < r.Chunks; number++ {
				chunks.Delete(tx, chunkKey(r.Checksum, number))
			}
		}
	}
	sharedPlugins.Put(tx, p)
	return nil
}

func upload(ctx context.Context, db *storage.DB, checksum string, file io.Reader) (release, error) {
	for number := 0; ; number++ {
		bytes, err := io.ReadAll(io.LimitReader(file, chunkBytes))
		if err == nil && len(bytes) > 0 {
			err = db.Update(ctx, func(tx *storage.Tx) error {
				chunks.Put(tx, &chunk{Checksum: checksum, Number: number, Bytes: bytes})
				return nil
			})
		}
		if err != nil || len(bytes) == 0 {
			return release{Checksum: checksum, Chunks: number}, err
		}
	}
}

// chunkReader reads a release's file out of the store.
type chunkReader struct {
	db      *storage.DB
	release release
	next    int
	rest    []byte
}

func (c *chunkReader) Read(into []byte) (int, error) {
	if len(c.rest) == 0 && c.next == c.release.Chunks {
		return 0, io.EOF
	}
	if len(c.rest) == 0 {
		if err := c.db.View(c.load); err != nil {
			return 0, err
		}
	}
	n := copy(into, c.rest)
	c.rest = c.rest[n:]
	return n, nil
}

func (c *chunkReader) load(r storage.Reader) error {
	piece := chunks.Get(r, chunkKey(c.release.Checksum, c.next))
	if piece == nil {
		return errors.New("it is no longer in the store")
	}
	c.rest = piece.Bytes
	c.next++
	return nil
}
