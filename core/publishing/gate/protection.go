package gate

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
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

// MoveProtections follows a move that has been made. Each protection at or below from also holds at its new
// path; the old one keeps it, for what is live there. Only an administrator may do that, since the nearest
// protection counts: anyone else could carry a lenient one into a strict subtree, or block a take-down with it.
func MoveProtections(tx *storage.Tx, from, to string, byAdmin bool) error {
	all := Protections(tx)
	for _, protection := range all {
		if !content.Within(protection.Path, from) {
			continue
		}
		if !byAdmin {
			return fault.Denied.New("%s cannot be moved without an administrator, since %s is protected", from, protection.Path)
		}
		protection.Path = to + protection.Path[len(from):]
		if !slices.ContainsFunc(all, func(other Protection) bool { return other.Path == protection.Path }) {
			Protect(tx, protection)
		}
	}
	return nil
}

// checkOverride keeps an override to the places that it was given for. Otherwise an author could carry it, with
// its page, past another protection.
func (a Application) checkOverride(r storage.Reader) error {
	if a.Origin.Override == "" {
		return nil
	}
	all := Protections(r)
	for _, entry := range requested(a.Manifest) {
		protection, protected := nearest(all, entry.Path)
		if !protected || a.Origin.Uses(protection.Models) || DocumentAt(r, entry.Path) != entry.Document {
			continue
		}
		for _, mover := range moversSince(r, entry.Document, a.Started) {
			if identity := access.Identify(r, access.RightsHolder(mover.User, mover.Actor)); identity == nil || !identity.Admin {
				return fault.Denied.New("%s is protected, and %s has moved the page there since the override was given; an administrator can start this again",
					entry.Path, mover.User)
			}
		}
	}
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
