// Package formats holds a small workspace of each stored format, with work waiting at every kind of
// step, and the test that this wftui opens and finishes each.
//
// testdata/N has the workspace's directory, a backup of it, and the recipe that made both. Once format N
// is released, none of them may change: a failure here means that users' data would not open. To make
// those of the present format from their recipe:
//
//	go test ./cmd/wftui/internal/formats -run TestMake -make
//
// postgres.sql.gz is what that release made of the backup on PostgreSQL, in a schema named format_N:
// the output of pg_dump --inserts --no-owner, without the SSH host key.
package formats
