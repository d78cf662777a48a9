package access

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// MaxGrants is the most grants that one principal holds directly.
const MaxGrants = 1000

var rightNames = [...]string{Read: "read", Write: "write", Publish: "publish", Manage: "manage", Audit: "audit"}

func (r Right) String() string { return rightNames[r] }

// ParseGrant reads a right's name and a path. The path need not exist.
func ParseGrant(right, path string) (Grant, error) {
	i := slices.Index(rightNames[:], strings.ToLower(right))
	if i < int(Read) {
		return Grant{}, fault.Invalid.New("%.40q is not a right; use read, write, publish, manage or audit", right)
	}
	path, err := content.CleanPath(path)
	if err != nil {
		return Grant{}, err
	}
	if strings.Contains(path, "*") {
		return Grant{}, fault.Invalid.New("a grant takes no wildcard as in %q; it covers all that is below its path", path)
	}
	if document, inner := content.Split(path); inner != "" {
		return Grant{}, fault.Invalid.New("a grant covers a whole page or asset; name %s", document)
	}
	return Grant{Right(i), path}, nil
}

func (g Grant) String() string { return g.Right.String() + " on " + g.Path }

// Gives reports whether g includes a right on a clean path.
func (g Grant) Gives(right Right, path string) bool {
	return g.Right.Includes(right) && content.Within(path, g.Path)
}

// Allow gives a principal a grant, unless it holds that very grant.
func Allow(tx *storage.Tx, name string, grant Grant) error {
	return update(tx, name, func(p *Principal) error {
		i, held := slices.BinarySearchFunc(p.Grants, grant, func(a, b Grant) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Right, b.Right))
		})
		if held {
			return nil
		}
		if len(p.Grants) >= MaxGrants {
			return fault.Invalid.New("%s has %d grants, which is the limit; grant a larger subtree instead", name, MaxGrants)
		}
		p.Grants = slices.Insert(slices.Clone(p.Grants), i, grant)
		return nil
	})
}

// Revoke takes away the principal's own grants that give this right on exactly this path, and returns
// them. There are no exceptions to a grant, so it cannot cut a hole into a larger one.
func Revoke(tx *storage.Tx, name string, grant Grant) (revoked []Grant, err error) {
	err = update(tx, name, func(p *Principal) error {
		var kept []Grant
		for _, g := range p.Grants {
			if g.Path == grant.Path && g.Right.Includes(grant.Right) {
				revoked = append(revoked, g)
			} else {
				kept = append(kept, g)
			}
		}
		if p.Grants = kept; len(revoked) > 0 {
			return nil
		}
		if source := Source(tx, p, grant); source != "" {
			return fault.Conflict.New("%s has no grant of %s to revoke; the right comes from %s", name, grant, source)
		}
		return fault.NotFound.New("%s has no grant of %s", name, grant)
	})
	return revoked, err
}

// Holding is a grant with the principal that it was given to.
type Holding struct {
	Holder string
	Grant
}

// HoldingsOf returns a principal's own grants, and then those of its groups.
func HoldingsOf(r storage.Reader, p *Principal) (held []Holding) {
	for _, holder := range append([]*Principal{p}, Above(r, p)...) {
		for _, grant := range holder.Grants {
			held = append(held, Holding{holder.Name, grant})
		}
	}
	return held
}

// Holdings visits every grant by holder and path, each with the binary cursor that continues after it.
func Holdings(r storage.Reader, after string) iter.Seq2[string, Holding] {
	return func(yield func(string, Holding) bool) {
		from, _, _ := strings.Cut(after, storage.Fields(""))
		for key, p := range Principals.Scan(r, storage.Range{From: from}) {
			for _, g := range p.Grants {
				cursor := storage.Fields(key, g.Path) + storage.Ascending(uint64(g.Right))
				if cursor > after && !yield(cursor, Holding{p.Name, g}) {
					return
				}
			}
		}
	}
}

// Source says in words where a principal gets what grant would give, or "" if it does not have it.
func Source(r storage.Reader, p *Principal, grant Grant) string {
	for _, held := range HoldingsOf(r, p) {
		if held.Gives(grant.Right, grant.Path) {
			return "the grant to " + held.Holder + " of " + held.String()
		}
	}
	if p.Name == Administrators || inside(r, p, Administrators) {
		return "the group " + Administrators
	}
	return ""
}
