package gate

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Protection protectionList

// Protection limits the models that may publish and withdraw at and below a path. The nearest counts.
type Protection struct {
	Path   string
	Models []string
}

// NewProtection cleans a path, and names each model once.
func NewProtection(path string, models []string) (Protection, error) {
	path, err := content.CleanPath(path)
	if err != nil {
		return Protection{}, err
	}
	if document, inner := content.Split(path); inner != "" {
		return Protection{}, fault.Invalid.New("%s is published whole, so protect that", document)
	}
	if len(models) == 0 {
		return Protection{}, fault.Invalid.New("name at least one model that may publish %s", path)
	}
	protection := Protection{Path: path}
	for _, id := range models {
		if !slices.Contains(protection.Models, id) {
			protection.Models = append(protection.Models, id)
		}
	}
	return protection, nil
}

// protectionList is one record, since it is short and every publication reads all of it.
type protectionList struct{ Protections []Protection }

const protectionsKey = "all"

var protectionLists = storage.NewTable("protections", func(*protectionList) string { return protectionsKey })

// Protections returns them all, in order of path.
func Protections(r storage.Reader) []Protection {
	if list := protectionLists.Get(r, protectionsKey); list != nil {
		return list.Protections
	}
	return nil
}

// Protect adds a protection, in place of any that its path has.
func Protect(tx *storage.Tx, protection Protection) {
	live.SpoilStage(tx)
	all := append(protectionsBut(tx, protection.Path), protection)
	slices.SortFunc(all, func(a, b Protection) int { return strings.Compare(a.Path, b.Path) })
	protectionLists.Put(tx, &protectionList{Protections: all})
}

// Unprotect removes a path's own protection.
func Unprotect(tx *storage.Tx, path string) error {
	rest := protectionsBut(tx, path)
	if len(rest) == len(Protections(tx)) {
		return fault.NotFound.New("%s has no protection of its own; `wftui protect` lists them", path)
	}
	protectionLists.Put(tx, &protectionList{Protections: rest})
	return nil
}

func protectionsBut(r storage.Reader, path string) []Protection {
	return slices.DeleteFunc(slices.Clone(Protections(r)), func(p Protection) bool { return p.Path == path })
}

func nearest(all []Protection, path string) (Protection, bool) {
	for _, protection := range slices.Backward(all) { // a path sorts after those above it
		if content.Within(path, protection.Path) {
			return protection, true
		}
	}
	return Protection{}, false
}
