package postgres_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/postgres/pgtest"
)

// beginOlderSession is how the first release joins a database, also when it comes back after a fault.
const beginOlderSession = `
	INSERT INTO session SELECT id, id, now() + interval '1 hour' FROM nextval('session_id') id
	RETURNING id, pg_advisory_lock('session'::regclass::oid::integer, id)`

func TestAnUpgradeAndAnOlderServerExcludeEachOther(t *testing.T) {
	url := pgtest.Start(t).NewURL()
	_, schema, _ := strings.Cut(url, "schema=")
	first, err := os.ReadFile("migrations/001_coordination.sql")
	must(t, err)
	run(t, url, `CREATE SCHEMA `+schema+`; CREATE TABLE migration (number integer); INSERT INTO migration VALUES (1);`+string(first))
	older, err := pgx.Connect(t.Context(), strings.Replace(url, "schema=", "search_path=", 1))
	must(t, err)
	defer older.Close(t.Context())
	_, err = older.Exec(t.Context(), beginOlderSession)
	must(t, err)

	if _, err := join(url); fault.CodeOf(err) != fault.Conflict || !strings.Contains(err.Error(), "an older wftui is using it") {
		t.Fatalf("joining beside an older server gave %v", err)
	}
	var version int
	must(t, older.QueryRow(t.Context(), `SELECT max(number) FROM migration`).Scan(&version))
	if version != 1 {
		t.Errorf("the refused upgrade left schema version %d", version)
	}

	// The older server hangs in the middle of a turn, until its lease runs out.
	run(t, url, `UPDATE session SET expires = now()`)
	_, err = older.Exec(t.Context(), `BEGIN; SELECT FROM session`)
	must(t, err)
	mustJoin(t, url)
	if _, err := older.Exec(t.Context(), `COMMIT`); err == nil {
		t.Error("the older server could still commit")
	}
	woken, err := pgx.Connect(t.Context(), strings.Replace(url, "schema=", "search_path=", 1))
	must(t, err)
	defer woken.Close(t.Context())
	if _, err := woken.Exec(t.Context(), beginOlderSession); err == nil || !strings.Contains(err.Error(), "a newer wftui has upgraded") {
		t.Errorf("the older server's return gave %v", err)
	}
}

func TestEachFormatHasASchemaVersionThatShutsOlderServersOut(t *testing.T) {
	if files, _ := filepath.Glob("migrations/*.sql"); len(files) < storage.Format {
		t.Errorf("format %d needs a file of its own in migrations/", storage.Format)
	}
}
