package service_test

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/storage"
)

// workspaceInUse has a file, a finished bulk run and an open task.
func workspaceInUse(t *testing.T, options servicetest.Options) *servicetest.Workspace {
	w := servicetest.NewWith(t, options)
	_, err := api.AddNode.Upload(t.Context(), w.Admin, api.AddRequest{Path: "/content/terms.txt", File: true}, strings.NewReader("the terms"))
	w.Must(err)
	page := w.Page("/content/site/news", "News")
	servicetest.Call(w, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: w.Sync("id: publish\nsteps: [{process: activate}]")}, Paths: []string{page}})
	w.Start(w.Admin, w.Sync("id: review\nsteps: [{participant: administrators}]"), page)
	return w
}

func backUp(w *servicetest.Workspace) []byte {
	var archive bytes.Buffer
	w.Must(api.Backup.Download(w.T.Context(), w.Admin, api.BackupRequest{}, &archive))
	return archive.Bytes()
}

// restore takes the archive as from a pipe, which can be read only once.
func restore(w *servicetest.Workspace, archive []byte) error {
	_, err := api.Restore.Upload(w.T.Context(), w.Admin, api.RestoreRequest{Name: "it"}, bytes.NewBuffer(archive))
	return err
}

// recordsOf returns each table's records.
func recordsOf(w *servicetest.Workspace) map[string]string {
	records := map[string]string{}
	w.Must(w.DB.View(func(r storage.Reader) error {
		for _, table := range storage.Portable(storage.Format) {
			for record := range table.Encoded(r) {
				records[table.Name()] += string(record)
			}
		}
		return nil
	}))
	return records
}

func wantSound(w *servicetest.Workspace) {
	w.T.Helper()
	if check := servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{}); check.Flawed > 0 {
		w.T.Fatalf("the check found %+v", check.Flaws)
	}
}

// meddler changes the workspace each time that it is written to.
type meddler struct {
	bytes.Buffer
	meddle func()
}

func (m *meddler) Write(p []byte) (int, error) {
	m.meddle()
	return m.Buffer.Write(p)
}

func TestABackupHoldsEveryRecordOfOneMoment(t *testing.T) {
	original, copied := workspaceInUse(t, servicetest.Options{}), servicetest.New(t)
	original.Edit(original.Admin, "/content/site/news", "text", strings.Repeat("long enough for several writes ", 50_000))
	before, edits := recordsOf(original), 0
	archive := &meddler{meddle: func() {
		edits++
		original.Start(original.Admin, "review", original.Page(fmt.Sprintf("/content/later-%d", edits), "Later"))
	}}
	original.Must(api.Backup.Download(t.Context(), original.Admin, api.BackupRequest{}, archive))
	copied.Must(restore(copied, archive.Bytes()))

	after := recordsOf(copied)
	for table, records := range before {
		// The backup and the restore are audited, and the restore queues deliveries. Maps are encoded in any order.
		if len(after[table]) != len(records) && !slices.Contains([]string{"audit entry", "number"}, table) {
			t.Errorf("the table %s had %d bytes, and has %d after %d later edits", table, len(records), len(after[table]), edits)
		}
	}
	wantSound(copied)
	servicetest.Call(copied, copied.Admin, api.ShowTask, api.TaskRequest{ID: copied.Inbox(copied.Admin)[0].ID})
	if finished := copied.Complete(copied.Admin, ""); finished.State != api.Completed {
		t.Errorf("the restored instance is %s", finished.State)
	}
}

type member struct{ name, content string }

// pack makes an archive whose checksums are those of listed.
func pack(w *servicetest.Workspace, members, listed []member) []byte {
	var archive bytes.Buffer
	sums := member{name: "SHA256SUMS"}
	for _, m := range listed {
		sums.content += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(m.content)), m.name)
	}
	compressor, err := zstd.NewWriter(&archive)
	w.Must(err)
	writer := tar.NewWriter(compressor)
	for _, m := range append(slices.Clip(members), sums) {
		w.Must(writer.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.content))}))
		_, err := io.WriteString(writer, m.content)
		w.Must(err)
	}
	w.Must(errors.Join(writer.Close(), compressor.Close()))
	return archive.Bytes()
}

func TestABadBackupChangesNothing(t *testing.T) {
	good, w := backUp(workspaceInUse(t, servicetest.Options{})), servicetest.New(t)
	before := recordsOf(w)
	refuses := func(archive []byte, wanted string) {
		t.Helper()
		if err := restore(w, archive); err == nil || fault.CodeOf(err) == fault.Internal || !strings.Contains(err.Error(), wanted) {
			t.Fatalf("the restore gave %v, want %q", err, wanted)
		}
	}
	decompressor, err := zstd.NewReader(nil)
	w.Must(err)
	defer decompressor.Close()
	whole, err := decompressor.DecodeAll(good, nil)
	w.Must(err)
	for at := 0; at < len(good); at += 97 {
		flipped := slices.Clone(good)
		flipped[at] ^= 0x10
		// A flip that points a match at an equal text damages nothing.
		if unpacked, err := decompressor.DecodeAll(flipped, nil); err != nil || !bytes.Equal(unpacked, whole) {
			refuses(flipped, "it ")
		}
		refuses(good[:len(good)-1-at], "it is not a w")
	}
	header, binary := member{"backup.json", `{"format": 1}`}, member{"binaries/a", "bytes"}
	signed := func(members ...member) []byte { return pack(w, members, members) }
	refuses(signed(member{"backup.json", `{"format": 99}`}), fmt.Sprint("has format 99, and this wftui reads up to ", storage.Format))
	refuses(signed(binary), "not a wftui backup")
	refuses(signed(header, member{"records/future/000001.msgpack", ""}), "does not know")
	refuses(signed(header, member{"files/../outside", ""}), "does not know")
	refuses(signed(header, member{"records/instance/000001.msgpack", "\xdd\xff\xff\xff\xff"}), "damaged")
	refuses(signed(header, member{"records/number/000001.msgpack", "\x92\xa1n\x01\x92\xa1n\x02"}), "out of order")
	refuses(pack(w, []member{header, {"binaries/a", "other"}}, []member{header, binary}), "binaries/a does not match")
	refuses(pack(w, []member{header}, []member{header, binary}), "lacks a member")
	if fmt.Sprint(recordsOf(w)) != fmt.Sprint(before) {
		t.Error("the records have changed")
	}
}

// dyingStore fails every commit once it has made a number of them.
type dyingStore struct {
	storage.Store
	left *atomic.Int64
}

func (s dyingStore) Commit(writes []storage.Write) error {
	if s.left.Add(-1) < 0 {
		return errors.New("the power is off")
	}
	return s.Store.Commit(writes)
}

func TestAnInterruptedRestoreIsGoodOnlyForAnother(t *testing.T) {
	archive := backUp(workspaceInUse(t, servicetest.Options{}))
	var left atomic.Int64
	left.Store(1 << 30)
	w := servicetest.NewWith(t, servicetest.Options{Store: func(s storage.Store) storage.Store { return dyingStore{s, &left} }})
	for commits := int64(1); ; commits += 3 {
		left.Store(commits)
		err := restore(w, archive)
		left.Store(1 << 30)
		if w.Restart(); err == nil {
			break
		}
		_, statusErr := api.GetStatus.Call(t.Context(), w.Admin, api.None{})
		if _, err := w.Resting(); fault.CodeOf(err) != fault.Conflict || fault.CodeOf(statusErr) != fault.Conflict {
			t.Fatalf("after %d commits of a restore, serving gives %v and the status %v", commits, err, statusErr)
		}
	}
	wantSound(w)
	if resting, err := w.Resting(); !resting || len(w.Inbox(w.Admin)) != 1 {
		t.Errorf("the workspace rests: %v, %v; its inbox is %v", resting, err, w.Inbox(w.Admin))
	}
}
