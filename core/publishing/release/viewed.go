package release

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple viewedMark

// viewedMark says that a reviewer has read an entry, or with no Seen, that they want to read it again.
type viewedMark struct {
	Release, User, Path string
	Seen                string // see contentOf
}

func (m *viewedMark) key() string { return storage.Fields(m.Release, m.User) + m.Path }

var (
	viewedMarks = storage.NewTable("release viewed mark", (*viewedMark).key)
	// shownEntries has each entry as a user was last shown it by itself, until they mark it.
	shownEntries = storage.NewTable("release shown entry", (*viewedMark).key)
)

// contentOf differs between two entries for a path if a reader of one has not read the other.
func contentOf(entry manifest.Entry) string {
	return fmt.Sprint(entry.Action, entry.Revision, " ", entry.TakenBack, entry.Children)
}

func (r *Release) markOf(user string, entry manifest.Entry) *viewedMark {
	return &viewedMark{Release: r.Name, User: user, Path: entry.Path, Seen: contentOf(entry)}
}

// IsNewTo reports whether showing a user an entry changes what they can mark as viewed.
func (r *Release) IsNewTo(from storage.Reader, user string, entry manifest.Entry) bool {
	mark := r.markOf(user, entry)
	last := cmp.Or(shownEntries.Get(from, mark.key()), viewedMarks.Get(from, mark.key()))
	return r.IsOpen() && !r.IsFixed() && (last == nil || last.Seen != mark.Seen)
}

// NoteShown records that a user has been shown an entry by itself.
func (r *Release) NoteShown(tx *storage.Tx, user string, entry manifest.Entry) {
	shownEntries.Put(tx, r.markOf(user, entry))
}

// MarkViewed sets a user's mark on an entry, which lapses when that changes. A task does not repeat a viewed
// entry's changes, so it must be as they were last shown it: by itself, or else in the manifest that they have
// read in their task, which is nil if there is no task.
func (r *Release) MarkViewed(tx *storage.Tx, user string, entry manifest.Entry, read *manifest.Manifest) error {
	mark := r.markOf(user, entry)
	if !r.IsFixed() && !mark.wasShown(tx, read) {
		return fault.Conflict.New("%s has changed since you were shown it; read it again with `wftui release diff %q %[1]s`", entry.Path, r.Name)
	}
	shownEntries.Delete(tx, mark.key())
	viewedMarks.Put(tx, mark)
	return nil
}

func (m *viewedMark) wasShown(from storage.Reader, read *manifest.Manifest) bool {
	if shown := shownEntries.Get(from, m.key()); shown != nil {
		return shown.Seen == m.Seen
	}
	if earlier := viewedMarks.Get(from, m.key()); earlier != nil && earlier.Seen == m.Seen {
		return true
	}
	return read == nil || slices.ContainsFunc(read.Entries, func(e manifest.Entry) bool { return e.Path == m.Path && contentOf(e) == m.Seen })
}

// MarkUnread has an entry count as not viewed by a user, even if they have decided on it.
func (r *Release) MarkUnread(tx *storage.Tx, user, path string) {
	viewedMarks.Put(tx, &viewedMark{Release: r.Name, User: user, Path: path})
}

// Viewed returns a test of whether a user has read an entry: they have marked it, or it is as it was among
// those that they had been shown by their last decision.
func (r *Release) Viewed(from storage.Reader, user string, decided []manifest.Entry) func(manifest.Entry) bool {
	marked, before := map[string]string{}, map[string]string{}
	for _, mark := range viewedMarks.Scan(from, storage.Range{Prefix: storage.Fields(r.Name, user)}) {
		marked[mark.Path] = mark.Seen
	}
	for _, entry := range decided {
		before[entry.Path] = contentOf(entry)
	}
	return func(entry manifest.Entry) bool {
		seen, found := marked[entry.Path]
		cleared := found && seen == ""
		return !cleared && (seen == contentOf(entry) || before[entry.Path] == contentOf(entry))
	}
}
