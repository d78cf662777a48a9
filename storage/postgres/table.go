package postgres

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wftui/wftui/storage"
)

// table is one storage.Space, with its statements.
type table struct {
	name                                          string
	create, get, getAll, page, group, put, remove string
	mostRows                                      int // in a page
}

func declaredTables() map[[storage.SpaceBytes]byte]*table {
	tables := map[[storage.SpaceBytes]byte]*table{}
	for _, space := range storage.Spaces() {
		tables[space.Prefix] = newTable(space)
	}
	return tables
}

func tableName(space storage.Space) string { return strings.ReplaceAll(space.Name, " ", "_") }

func newTable(space storage.Space) *table {
	t := &table{name: tableName(space), mostRows: 256}
	// Room in each page lets a record be replaced in place, which leaves the primary key alone.
	onConflict, fill := "DO UPDATE SET value = excluded.value", 70
	if space.Kind == storage.IndexEntries { // which are never replaced, and may come twice in a commit
		onConflict, fill, t.mostRows = "DO NOTHING", 100, 4096
	}
	name := pgx.Identifier{t.name}.Sanitize()
	t.create = fmt.Sprintf(`CREATE TABLE %s (key bytea PRIMARY KEY, key_rest bytea, value bytea NOT NULL) WITH (fillfactor = %d);`, name, fill)
	t.get = `SELECT value FROM ` + name + ` WHERE key = $1`
	t.getAll = `SELECT key, key_rest, value FROM ` + name + ` WHERE key = ANY ($1)`
	t.group = `SELECT key, key_rest, value FROM ` + name + ` WHERE key >= $1 AND key < $2 ORDER BY key`
	t.page = t.group + ` LIMIT $3`
	t.put = `INSERT INTO ` + name + ` SELECT unnest($1::bytea[]), unnest($2::bytea[]), unnest($3::bytea[]) ON CONFLICT (key) ` + onConflict
	t.remove = `DELETE FROM ` + name + ` WHERE key = ANY ($1)`
	return t
}

func (s *Store) tableOf(key []byte) (t *table, withinTable []byte, err error) {
	if len(key) >= storage.SpaceBytes {
		t = s.tables[[storage.SpaceBytes]byte(key)]
	}
	if t == nil {
		return nil, nil, fmt.Errorf("the key %.20q belongs to no table", key)
	}
	return t, key[storage.SpaceBytes:], nil
}

// headBytes is as much of a key as is sure to fit a B-tree entry. A longer one is stored as its head
// and a hash, with the rest beside it. So keys that share a head lie together, but in no order.
const headBytes = 2000

func head(key []byte) []byte { return key[:min(len(key), headBytes)] }

func splitKey(key []byte) (stored, rest []byte) {
	if len(key) <= headBytes {
		return key, nil
	}
	hash := sha256.Sum256(key[headBytes:])
	return slices.Concat(head(key), hash[:]), key[headBytes:]
}

// beyond returns a stored key that follows all those with a prefix, and precedes all later ones.
func beyond(prefix []byte) []byte {
	for i, b := range slices.Backward(head(prefix)) {
		if b < 0xff {
			return append(slices.Clip(prefix[:i]), b+1)
		}
	}
	return slices.Repeat([]byte{0xff}, headBytes+sha256.Size+1)
}
