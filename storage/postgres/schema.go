package postgres

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// migrations run in the order of their names, and the table migration counts those that have. Each
// storage.Format adds one, even an empty one, since that is what shuts older processes out.
//
//go:embed migrations/*.sql
var migrations embed.FS

var migrationFiles, _ = fs.Glob(migrations, "migrations/*.sql") // only a malformed pattern fails

// migrate applies the migrations that the schema lacks, and creates the tables that have been
// declared since. Processes that start together do so one after another.
func (s *Store) migrate(ctx context.Context, tx pgx.Tx) error {
	var schemaExists bool
	err := tx.QueryRow(ctx, `SELECT pg_advisory_xact_lock(hashtext('wftui ' || $1))`, s.schema).Scan(nil)
	if err == nil {
		err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1)`, s.schema).Scan(&schemaExists)
	}
	if err == nil && !schemaExists { // IF NOT EXISTS would need the right to create one
		_, err = tx.Exec(ctx, `CREATE SCHEMA `+pgx.Identifier{s.schema}.Sanitize())
	}
	if err != nil {
		return err
	}
	rows, _ := tx.Query(ctx, `SELECT tablename FROM pg_tables WHERE schemaname = $1`, s.schema)
	present, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	script, err := pendingMigrations(ctx, tx, slices.Contains(present, "migration"))
	for _, t := range s.tables {
		if !slices.Contains(present, t.name) {
			script += t.create
		}
	}
	if err == nil && script != "" {
		_, err = tx.Exec(ctx, script)
	}
	return err
}

func pendingMigrations(ctx context.Context, tx pgx.Tx, counted bool) (script string, err error) {
	applied := 0
	if counted {
		err = tx.QueryRow(ctx, `SELECT max(number) FROM migration`).Scan(&applied)
	} else {
		script = `CREATE TABLE migration (number integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now());`
	}
	if err != nil {
		return "", err
	}
	if applied > len(migrationFiles) {
		return "", fault.Conflict.New("the database has schema version %d, and this wftui knows up to %d; use a newer wftui", applied, len(migrationFiles))
	}
	if counted && applied < len(migrationFiles) {
		if err := requireNoSessions(ctx, tx); err != nil {
			return "", err
		}
	}
	for i := applied; i < len(migrationFiles); i++ {
		migration, err := migrations.ReadFile(migrationFiles[i])
		if err != nil {
			return "", err
		}
		script += fmt.Sprintf("%s\nINSERT INTO migration VALUES (%d);", migration, i+1)
	}
	return script, nil
}

// requireNoSessions refuses to change the schema under a running older wftui. Sessions that have lapsed
// are ended, and no new one begins until the transaction does.
func requireNoSessions(ctx context.Context, tx pgx.Tx) error {
	const nobody = 0
	if _, err := tx.Exec(ctx, `LOCK TABLE session IN EXCLUSIVE MODE`); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, evict, nobody, nobody); err != nil {
		return err
	}
	var running int
	if err := tx.QueryRow(ctx, `SELECT count(*) FROM session`).Scan(&running); err != nil || running == 0 {
		return err
	}
	return fault.Conflict.New("the database needs an upgrade, but an older wftui is using it (%s); stop every older server and console, then try again",
		text.Count(running, "session"))
}
