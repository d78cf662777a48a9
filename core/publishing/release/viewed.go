package release

import (
	"cmp"
	"fmt"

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

var viewedMarks = storage.NewTable("release viewed mark", func(m *viewedMark) string { return storage.Fields(m.Release, m.User) + m.Path })

// contentOf differs between two entries for a path if a reader of one has not read the other.
func contentOf(entry manifest.Entry) string {
	return fmt.Sprint(entry.Action, entry.Revision, " ", entry.TakenBack)
}

// MarkViewed sets or clears a user's mark on an entry. A mark lapses when its entry changes.
func (r *Release) MarkViewed(tx *storage.Tx, user string, entry manifest.Entry, viewed bool) {
	mark := &viewedMark{Release: r.Name, User: user, Path: entry.Path}
	if viewed {
		mark.Seen = contentOf(entry)
	}
	viewedMarks.Put(tx, mark)
}

// Viewed returns a test of whether a user has read an entry: they have marked it, or it is as it was in the
// manifest that they last decided on, which may be nil.
func (r *Release) Viewed(from storage.Reader, user string, decided *manifest.Manifest) func(manifest.Entry) bool {
	marked, before := map[string]string{}, map[string]string{}
	for _, mark := range viewedMarks.Scan(from, storage.Range{Prefix: storage.Fields(r.Name, user)}) {
		marked[mark.Path] = mark.Seen
	}
	for _, entry := range cmp.Or(decided, new(manifest.Manifest)).Entries {
		before[entry.Path] = contentOf(entry)
	}
	return func(entry manifest.Entry) bool {
		seen, found := marked[entry.Path]
		cleared := found && seen == ""
		return !cleared && (seen == contentOf(entry) || before[entry.Path] == contentOf(entry))
	}
}
