package access

import (
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Identity is a user with all that their groups give them, as of one moment.
type Identity struct {
	Name    string
	Groups  []string // nested ones and Everyone too, sorted
	Admin   bool
	Service bool

	grants []Grant
}

// Identify returns the identity of a user or service user: nil if the name is unknown, disabled or a
// group's. It reads one record for each of the user's groups, and scans nothing.
func Identify(r storage.Reader, name string) *Identity {
	p := Get(r, name)
	if p == nil || p.Kind == Group {
		return nil
	}
	return identityOf(r, p)
}

// IdentifyAny is Identify that also takes a group, whose identity is what all its members have in common.
func IdentifyAny(r storage.Reader, name string) *Identity { return identityOf(r, Get(r, name)) }

func identityOf(r storage.Reader, p *Principal) *Identity {
	if p == nil || p.Disabled {
		return nil
	}
	id := &Identity{Name: p.Name, Service: p.Kind == Service, grants: slices.Clip(p.Grants)}
	for _, group := range Above(r, p) {
		id.Groups = append(id.Groups, group.Name)
		id.grants = append(id.grants, group.Grants...)
	}
	slices.Sort(id.Groups)
	id.Admin = id.Is(Administrators)
	return id
}

// Is reports whether principal names this user or one of their groups.
func (id *Identity) Is(principal string) bool {
	_, member := slices.BinarySearch(id.Groups, principal)
	return member || principal == id.Name
}

// Can reports whether the user has a right on a clean path. Administrators have every right.
func (id *Identity) Can(right Right, path string) bool {
	return id.Admin || slices.ContainsFunc(id.grants, func(g Grant) bool { return g.Gives(right, path) })
}

// Oversees reports whether the user may see all the work at a clean path, with its history: as an
// administrator, a lead or an auditor. It gives no right to change anything.
func (id *Identity) Oversees(path string) bool { return id.Can(Manage, path) || id.Can(Audit, path) }

// CanAnywhere reports whether the user has a right on some subtree.
func (id *Identity) CanAnywhere(right Right) bool {
	return id.Admin || slices.ContainsFunc(id.grants, func(g Grant) bool { return g.Right.Includes(right) })
}

// NeedForBulk says why the user's bulk runs may not change a clean path. They reach what the user both manages and writes.
func (id *Identity) NeedForBulk(path string) error {
	if !id.Can(Manage, path) || !id.Can(Write, path) {
		return fault.Denied.New("a bulk run of %s reaches only where they have both manage and write, and %s is outside that", id.Name, path)
	}
	return nil
}

// Need is Can as a refusal.
func (id *Identity) Need(right Right, path string) error {
	if !id.Can(right, path) {
		return fault.Denied.New("%s has no %s grant on %s", id.Name, right, path)
	}
	return nil
}

// LeadsTo reports whether something at or below path was granted, so that the user must be able to
// pass through path to reach it.
func (id *Identity) LeadsTo(path string) bool {
	return id.Admin || slices.ContainsFunc(id.grants, func(g Grant) bool { return content.Within(g.Path, path) })
}

// Roots returns the subtrees on which the user has any of some rights, sorted. None is inside another.
func (id *Identity) Roots(rights ...Right) []string {
	if id.Admin {
		return []string{"/"}
	}
	granted := map[string]bool{}
	for _, g := range id.grants {
		if slices.ContainsFunc(rights, g.Right.Includes) {
			granted[g.Path] = true
		}
	}
	var roots []string
	for path := range granted {
		above := path
		for covered := false; !covered; covered = granted[above] {
			if above == "/" {
				roots = append(roots, path)
				break
			}
			above = content.Parent(above)
		}
	}
	slices.Sort(roots)
	return roots
}
