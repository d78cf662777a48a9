package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

const (
	// journalLength is how many commits a process may fall behind before it misses some.
	journalLength = 256
	// statementBytes cuts a large commit into statements that are far below PostgreSQL's limit.
	statementBytes = 8 << 20
)

// turn is a transaction of the session's writer that holds the lock on commits. PostgreSQL grants
// that in the order of asking, and takes it back with the connection.
type turn struct {
	reader
	*session
	alone bool
}

// Begin implements storage.Shared.
func (s *Store) Begin() (storage.Turn, storage.News, error) {
	lock := []string{`BEGIN`, `SELECT pg_advisory_xact_lock('journal'::regclass::oid::integer, 0)`}
	session := s.session.Load()
	news, err := session.catchUp(lock)
	if err != nil {
		if session, err = s.join(); err == nil {
			news, err = session.catchUp(lock)
		}
	}
	if err != nil {
		return nil, news, err
	}
	return &turn{reader{s, session.send}, session, len(news.Processes) == 1}, news, nil
}

// News implements storage.Shared.
func (s *Store) News() (storage.News, error) {
	if session := s.session.Load(); session.heard && session.alive.Err() == nil {
		return session.catchUp(nil)
	}
	turn, news, err := s.Begin() // only a turn can say where a new session's journal begins
	if err == nil {
		turn.Close()
	}
	return news, err
}

type journalRow struct {
	Position int64
	Entry    []byte
}

// catchUp runs some statements, and then reads the news.
func (s *session) catchUp(first []string) (news storage.News, err error) {
	var batch pgx.Batch
	for _, statement := range first {
		batch.Queue(statement)
	}
	var rows []journalRow
	if s.heard {
		batch.Queue(`SELECT position, entry FROM journal WHERE position > $1 ORDER BY position`, s.position).
			Query(collect(&rows, pgx.RowToStructByPos[journalRow]))
	} else {
		batch.Queue(`SELECT coalesce(max(position), 0) FROM journal`).QueryRow(func(row pgx.Row) error { return row.Scan(&s.position) })
	}
	batch.Queue(`SELECT process FROM session WHERE EXISTS (SELECT FROM session WHERE id = $1) ORDER BY process`, s.id).
		Query(collect(&news.Processes, pgx.RowTo[storage.Process]))
	if err := s.send(&batch); err != nil {
		return news, err
	}
	if len(news.Processes) == 0 {
		return news, s.check(storage.ErrLeaseLost)
	}
	for _, row := range rows {
		news.Missed = news.Missed || row.Entry == nil || row.Position != s.position+1
		news.Entries, s.position = append(news.Entries, row.Entry), row.Position
	}
	news.NewSession, s.heard = !s.heard, true
	return news, nil
}

// changes are one table's part of a commit.
type changes struct{ removed, keys, rests, values [][]byte }

func (t *turn) Commit(writes []storage.Write, entry []byte) error {
	byTable, size := map[*table]*changes{}, 0
	for _, w := range writes {
		if size += len(w.Key) + len(w.Value); size > statementBytes {
			if err := t.session.send(statements(byTable)); err != nil {
				return err
			}
			clear(byTable)
			size = 0
		}
		table, key, err := t.store.tableOf(w.Key)
		if err != nil {
			return err
		}
		if byTable[table] == nil {
			byTable[table] = new(changes)
		}
		c := byTable[table]
		if stored, rest := splitKey(key); w.Delete {
			c.removed = append(c.removed, stored)
		} else {
			c.keys, c.rests, c.values = append(c.keys, stored), append(c.rests, rest), append(c.values, w.Value)
		}
	}
	batch := statements(byTable)
	if !t.alone {
		t.position++
		batch.Queue(`INSERT INTO journal VALUES ($1, nullif($2::bytea, ''))`, t.position, entry)
		batch.Queue(`DELETE FROM journal WHERE position = $1`, t.position-journalLength)
		batch.Queue(notify, t.committed())
	}
	batch.Queue(`COMMIT`)
	if err := t.session.send(batch); err != nil {
		return fault.Unavailable.New("%v; the change may or may not have been made", err)
	}
	return nil
}

func statements(byTable map[*table]*changes) *pgx.Batch {
	batch := new(pgx.Batch)
	for table, c := range byTable {
		if len(c.removed) > 0 {
			batch.Queue(table.remove, c.removed)
		}
		if len(c.keys) > 0 {
			batch.Queue(table.put, c.keys, c.rests, c.values)
		}
	}
	return batch
}

// Drop keeps the table of a declared space, empty.
func (t *turn) Drop(spaces []storage.Space) error {
	var batch pgx.Batch
	for _, space := range spaces {
		name := tableName(space)
		statement := `DROP TABLE IF EXISTS `
		if declared := t.store.tables[space.Prefix]; declared != nil && declared.name == name {
			statement = `TRUNCATE `
		}
		batch.Queue(statement + pgx.Identifier{name}.Sanitize())
	}
	return t.session.send(&batch)
}

func (t *turn) Close() {
	const idle = 'I'
	if t.writer.PgConn().TxStatus() != idle {
		_, err := t.writer.Exec(context.Background(), `ROLLBACK`)
		_ = t.check(err) // which ends the session, and so the turn
	}
}
