package gate

import (
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Breakage

// Breakage is a page that a rollback leaves live without something that it uses.
type Breakage struct{ Page, Missing string }

// Breaks returns what a rollback's entries would break, so that whoever asks for it can be told.
func Breaks(r storage.Reader, entries []manifest.Entry) []Breakage {
	return breaks(r, entries, usesOf(r, entries))
}

// usesOf returns what each publication shows or links to, by its path.
func usesOf(r storage.Reader, entries []manifest.Entry) map[string][]string {
	uses := map[string][]string{}
	for _, entry := range entries {
		if entry.Action == manifest.Publish {
			uses[entry.Path] = append(live.UsesOf(r, history.ReadLazily(r, RefOf(entry))), namedFiles(r, entry.Path, RefOf(entry))...)
		}
	}
	return uses
}

func namedFiles(r storage.Reader, path string, page history.Ref) []string {
	return repository.NamedFiles(path, history.ReadOutline(r, page))
}

func breaks(r storage.Reader, entries []manifest.Entry, uses map[string][]string) (found []Breakage) {
	actions := make(map[string]manifest.Action, len(entries))
	for _, entry := range entries {
		actions[entry.Path] = entry.Action
	}
	for _, entry := range entries {
		if entry.Action == manifest.Withdraw {
			for _, user := range slices.DeleteFunc(live.UsersOf(r, entry.Path), func(user string) bool { return actions[user] != "" }) {
				found = append(found, Breakage{Page: user, Missing: entry.Path})
			}
		}
		for _, used := range uses[entry.Path] {
			if actions[used] == manifest.Withdraw || actions[used] == "" && isWithdrawn(r, used) {
				found = append(found, Breakage{Page: entry.Path, Missing: used})
			}
		}
	}
	return found
}

func isWithdrawn(r storage.Reader, path string) bool {
	if live.Publications.Get(r, path) != nil {
		return false
	}
	for _, row := range live.RowsAt(r, path) {
		if !row.Idle {
			return true
		}
	}
	return false
}
