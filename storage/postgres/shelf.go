package postgres

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wftui/wftui/storage/blob"
)

const chunkBytes = 1 << 20

// Shelf is a blob.Shelf in the database. Binaries pass in chunks, each a statement of its own, so a
// slow reader holds no connection.
type Shelf struct{ store *Store }

// Shelf returns the store's binaries.
func (s *Store) Shelf() Shelf { return Shelf{s} }

func (s Shelf) exec(statement string, arguments ...any) error {
	return s.store.ask(func(ctx context.Context) error {
		_, err := s.store.errands.Exec(ctx, statement, arguments...)
		return err
	})
}

// lookUp reads one column of a row, and fails with fs.ErrNotExist if there is none.
func lookUp[T any](s Shelf, query string, arguments ...any) (value T, err error) {
	var found []T
	err = s.store.ask(func(ctx context.Context) (err error) {
		rows, _ := s.store.errands.Query(ctx, query, arguments...)
		found, err = pgx.CollectRows(rows, pgx.RowTo[T])
		return err
	})
	if err != nil {
		return value, err
	} else if len(found) == 0 {
		return value, fs.ErrNotExist
	}
	return found[0], nil
}

// Put implements blob.Shelf.
func (s Shelf) Put(entry blob.Entry, size int64, file *os.File) error {
	hash := entry.Hash
	known, err := lookUp[int64](s, `INSERT INTO blob VALUES ($1, -1, $2) ON CONFLICT (hash) DO UPDATE SET stored = $2 RETURNING size`,
		hash, entry.Stored.UnixNano())
	if err != nil || known >= 0 {
		return err
	}
	buffer := make([]byte, min(size, chunkBytes))
	for start := int64(0); start < size; start += chunkBytes {
		chunk := buffer[:min(size-start, chunkBytes)]
		if _, err := file.ReadAt(chunk, start); err != nil {
			return err
		}
		if err := s.exec(`INSERT INTO blob_chunk VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, hash, start, chunk); err != nil {
			return err
		}
	}
	_, err = lookUp[int64](s, `UPDATE blob SET size = $2 WHERE hash = $1 RETURNING size`, hash, size)
	return err
}

// List implements blob.Shelf.
func (s Shelf) List(visit func(blob.Entry) error) error {
	type row struct {
		Hash   string
		Stored int64
	}
	for after := ""; ; {
		var found []row
		err := s.store.ask(func(ctx context.Context) (err error) {
			rows, _ := s.store.errands.Query(ctx, `SELECT hash, stored FROM blob WHERE hash > $1 ORDER BY hash LIMIT 4096`, after)
			found, err = pgx.CollectRows(rows, pgx.RowToStructByPos[row])
			return err
		})
		if err != nil || len(found) == 0 {
			return err
		}
		for _, next := range found {
			if err := visit(blob.Entry{Hash: next.Hash, Stored: time.Unix(0, next.Stored)}); err != nil {
				return err
			}
			after = next.Hash
		}
	}
}

// Delete implements blob.Shelf. A Put of the same bytes waits for the row, and then writes them all again.
func (s Shelf) Delete(entry blob.Entry) error {
	return s.exec(`
		WITH gone AS (DELETE FROM blob WHERE hash = $1 AND stored = $2 RETURNING hash)
		DELETE FROM blob_chunk WHERE hash IN (SELECT hash FROM gone)`, entry.Hash, entry.Stored.UnixNano())
}

// Get implements blob.Shelf.
func (s Shelf) Get(hash string) (io.ReadCloser, error) {
	size, err := lookUp[int64](s, `SELECT size FROM blob WHERE hash = $1 AND size >= 0`, hash)
	return io.NopCloser(&chunks{shelf: s, hash: hash, size: size}), err
}

type chunks struct {
	shelf         Shelf
	hash          string
	size, fetched int64
	unread        []byte
}

func (c *chunks) Read(into []byte) (n int, err error) {
	if len(c.unread) == 0 {
		if c.fetched >= c.size {
			return 0, io.EOF
		}
		c.unread, err = lookUp[[]byte](c.shelf, `SELECT bytes FROM blob_chunk WHERE hash = $1 AND start = $2 AND length(bytes) > 0`, c.hash, c.fetched)
		if err != nil {
			return 0, fmt.Errorf("read the binary %s at byte %d: %w", c.hash, c.fetched, err)
		}
		c.fetched += int64(len(c.unread))
	}
	n = copy(into, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}
