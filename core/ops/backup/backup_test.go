package backup_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/audit"
	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
	"github.com/wftui/wftui/storage/memory/memtest"
)

// files holds settings, which are secret, and a template, which is not.
type files map[string]string

func (f files) Holds(name string) bool { return name == "settings" || name == "template" }

func (f files) Each(secrets bool, visit func(string, int64, io.Reader) error) error {
	for name, text := range f {
		if name == "settings" && !secrets {
			continue
		}
		if err := visit(name, int64(len(text)), strings.NewReader(text)); err != nil {
			return err
		}
	}
	return nil
}

func (f files) Restore(name string, content io.Reader) error {
	text, err := io.ReadAll(content)
	f[name] = string(text)
	return err
}

func newWorkspace(t *testing.T, kept files) (backup.Workspace, memtest.DB) {
	db := memtest.Open(t)
	blobs, err := blob.Open(t.TempDir())
	db.Must(err)
	return backup.Workspace{DB: db.DB, Binaries: blobs, Files: kept}, db
}

func TestALoadReplacesEveryPortableRecordAndNoLocalOne(t *testing.T) {
	const entries = 3000 // of a kilobyte each, which takes several runs
	restored, taken := files{}, time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	source, from := newWorkspace(t, files{"settings": "secret", "template": "plain"})
	target, to := newWorkspace(t, restored)
	for db, count := range map[memtest.DB]int{from: entries, to: 2 * entries} {
		db.Write(func(tx *storage.Tx) {
			cluster.Servers.Put(tx, &cluster.Server{Name: fmt.Sprint("beside ", count)})
			for range count {
				audit.Record(tx, audit.Entry{Detail: strings.Repeat("x", 1000)})
			}
		})
	}
	var archive bytes.Buffer
	from.Must(source.Write(t.Context(), &archive, backup.Options{Taken: taken}))
	contents, err := target.Verify(t.Context(), bytes.NewReader(archive.Bytes()), "it")
	if err != nil || contents.Format != storage.Format || !contents.Taken.Equal(taken) || contents.Records < entries {
		t.Fatalf("the backup holds %+v: %v", contents, err)
	}
	to.Must(target.Load(t.Context(), &archive, taken))

	to.Write(func(tx *storage.Tx) { audit.Record(tx, audit.Entry{}) }) // it must get the backup's next number
	to.Read(func(r storage.Reader) {
		if count := audit.Count(r); count != entries+1 {
			t.Errorf("the audit log has %d entries", count)
		}
		if cluster.Servers.Get(r, fmt.Sprint("beside ", entries)) != nil || cluster.Servers.Get(r, fmt.Sprint("beside ", 2*entries)) == nil {
			t.Error("the list of servers came from the backup")
		}
	})
	if fmt.Sprint(restored) != "map[template:plain]" {
		t.Errorf("the files are %v", restored)
	}
}

func TestWhatIsNoWholeBackupIsNamedAsSuch(t *testing.T) {
	w, db := newWorkspace(t, files{})
	var archive bytes.Buffer
	db.Must(w.Write(t.Context(), &archive, backup.Options{}))
	other, err := os.ReadFile("backup_test.go")
	db.Must(err)
	for want, content := range map[string][]byte{"it ends too soon": archive.Bytes()[:archive.Len()-1], "is not a wftui backup": other} {
		if _, err := w.Verify(t.Context(), bytes.NewReader(content), "it"); fault.CodeOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
