package config

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
)

// principal is a user or a group, without its memberships, keys and grants.
type principal struct {
	name     string
	kind     access.Kind
	email    string
	disabled bool
}

func (p principal) id() itemID {
	if p.kind == access.Group {
		return itemID{groupKind, p.name}
	}
	return itemID{userKind, p.name}
}

func (p principal) text() string {
	return fmt.Sprintf("email: %s\nservice: %t\ndisabled: %t\n", p.email, p.kind == access.Service, p.disabled)
}

func (p principal) put(w *Workspace) error {
	existing := access.Get(w.Tx, p.name)
	if existing == nil {
		if err := access.Add(w.Tx, p.name, p.kind); err != nil {
			return err
		}
	} else if existing.Kind != p.kind {
		return fault.Conflict.New("it is a %s, and cannot become a %s", existing.Kind, p.kind)
	}
	if err := access.SetEmail(w.Tx, p.name, p.email); err != nil || p.kind == access.Group {
		return err
	}
	return access.SetDisabled(w.Tx, p.name, p.disabled)
}

func (p principal) remove(w *Workspace) error { return access.Remove(w.Tx, p.name) }

type membership struct{ member, group string }

func (m membership) id() itemID                { return itemID{membershipKind, m.member + " in " + m.group} }
func (m membership) text() string              { return "" }
func (m membership) put(w *Workspace) error    { return access.Join(w.Tx, m.member, m.group) }
func (m membership) remove(w *Workspace) error { return access.Leave(w.Tx, m.member, m.group) }

// key is known by its fingerprint, so another comment is no difference.
type key struct {
	user string
	access.Key
}

func (k key) id() itemID             { return itemID{keyKind, k.Fingerprint + " of " + k.user} }
func (k key) text() string           { return "" }
func (k key) put(w *Workspace) error { return access.AddKey(w.Tx, k.user, k.Key) }

func (k key) remove(w *Workspace) error {
	_, err := access.RemoveKey(w.Tx, k.user, k.Fingerprint)
	return err
}

type grant struct {
	holder string
	access.Grant
}

func (g grant) id() itemID             { return itemID{grantKind, g.String() + " to " + g.holder} }
func (g grant) text() string           { return "" }
func (g grant) put(w *Workspace) error { return access.Allow(w.Tx, g.holder, g.Grant) }

// remove also takes the grants that include this one. Apply then puts back those that are wanted.
func (g grant) remove(w *Workspace) error {
	if !slices.Contains(access.Get(w.Tx, g.holder).Grants, g.Grant) {
		return nil
	}
	_, err := access.Revoke(w.Tx, g.holder, g.Grant)
	return err
}

// isBuiltIn reports whether every workspace has an item, so that no file needs to.
func isBuiltIn(i item) bool {
	if p, isPrincipal := i.(principal); isPrincipal {
		return access.IsBuiltIn(p.name)
	}
	m, isMembership := i.(membership)
	return isMembership && m == membership{access.Admin, access.Administrators}
}
