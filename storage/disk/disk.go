// Package disk keeps wftui from filling a disk, on which Badger would die with SIGBUS.
package disk

import (
	"fmt"
	"io"
	"math"

	"golang.org/x/sys/unix"

	"github.com/wftui/wftui/core/fault"
)

// How much must stay free, in bytes.
const (
	// Floor is where new work is refused. What lies below is the reserve for purging.
	Floor = 256 << 20
	// Bottom is where all writes are refused. The store needs the rest to flush and compact.
	Bottom = 128 << 20
)

// Free returns how many bytes can still be written to the disk that holds dir.
func Free(dir string) (int64, error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil {
		return 0, fmt.Errorf("check the free space in %s: %w", dir, err)
	}
	return int64(min(disk.Bavail*uint64(disk.Bsize), math.MaxInt64)), nil
}

// Need fails unless the disk that holds dir has so many bytes free.
func Need(dir string, bytes int64) error {
	free, err := Free(dir)
	if err != nil {
		return err
	}
	if free < bytes {
		return fault.Conflict.New("the disk is nearly full (%d MiB free, %d MiB needed); free some space", free>>20, bytes>>20)
	}
	return nil
}

// Guard passes on bytes that are being copied into dir, and fails once that has come down to the Floor.
func Guard(dir string, bytes io.Reader) io.Reader { return &guard{dir: dir, bytes: bytes} }

type guard struct {
	dir       string
	bytes     io.Reader
	unchecked int // how many more may pass before the next look
}

func (g *guard) Read(p []byte) (int, error) {
	const stride = 1 << 20
	if g.unchecked <= 0 {
		if err := Need(g.dir, Floor); err != nil {
			return 0, err
		}
		g.unchecked = stride
	}
	n, err := g.bytes.Read(p)
	g.unchecked -= n
	return n, err
}
