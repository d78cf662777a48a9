package service

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// amendment is a series of changes to one user or group. After the first that fails it does nothing
// more, and the failure takes back the whole transaction.
type amendment struct {
	tx   *storage.Tx
	name string
	done []string // in words, for the audit log
	err  error
}

// amend makes a request's changes to a principal, audits them as one entry, and presents the result.
func amend[Result any](c *call, name string, present func(*view, *access.Principal) Result, changes func(*amendment)) (Result, error) {
	return write(c, func(change *engine.Change) (result Result, err error) {
		a := &amendment{tx: change.Tx, name: name}
		if changes(a); a.err != nil {
			return result, a.err
		}
		c.audit(change, name, strings.Join(a.done, "; "))
		return present(c.over(change.Tx), access.Get(change.Tx, name)), nil
	})
}

// do takes one step, which words describe unless they are empty.
func (a *amendment) do(words string, step func() error) {
	if a.err == nil {
		a.err = step()
	}
	if words != "" {
		a.done = append(a.done, words)
	}
}

// expect requires that the principal exists, as a group or else as a user.
func (a *amendment) expect(group bool) {
	a.do("", func() error {
		_, err := findPrincipal(a.tx, a.name, group)
		return err
	})
}

func (a *amendment) create(name string, kind access.Kind) {
	a.do(fmt.Sprintf("new %s %s", kind, name), func() error { return access.Add(a.tx, name, kind) })
}

func (a *amendment) setEmail(email string) {
	if email != "" || a.err == nil && access.Get(a.tx, a.name).Email != "" {
		a.do(fmt.Sprintf("email %q", email), func() error { return access.SetEmail(a.tx, a.name, email) })
	}
}

// joinGroups creates those that are missing.
func (a *amendment) joinGroups(groups []string) {
	for _, group := range groups {
		if group = strings.TrimSpace(group); access.Get(a.tx, group) == nil {
			a.create(group, access.Group)
		}
		a.join(a.name, group)
	}
}

func (a *amendment) join(member, group string) {
	a.do(member+" joins "+group, func() error { return access.Join(a.tx, member, group) })
}

func (a *amendment) leave(member, group string) {
	a.do(member+" leaves "+group, func() error { return access.Leave(a.tx, member, group) })
}

// findPrincipal returns a group, or else a user or service user. Its errors are for administrators.
func findPrincipal(r storage.Reader, name string, group bool) (*access.Principal, error) {
	p, err := access.Find(r, name)
	switch {
	case err != nil:
		return nil, err
	case group && p.Kind != access.Group:
		return nil, fault.Invalid.New("%s is a %s, not a group", name, p.Kind)
	case !group && p.Kind == access.Group:
		return nil, fault.Invalid.New("%s is a group, not a user", name)
	}
	return p, nil
}

// principalsOfKind lists the groups, or else the users and service users.
func (in *view) principalsOfKind(groups bool) listing[*access.Principal] {
	return where(listingOf(in.r, access.All), func(p *access.Principal) bool { return (p.Kind == access.Group) == groups })
}

func (c *call) removePrincipal(name string, group bool) (api.Departure, error) {
	return write(c, func(change *engine.Change) (api.Departure, error) {
		gone := api.Departure{Name: name, Warnings: []string{}}
		if _, err := findPrincipal(change.Tx, name, group); err != nil {
			return gone, err
		}
		for assignee, open := range engine.Assignees(change.Tx) {
			if assignee == name {
				gone.Warnings = append(gone.Warnings, fmt.Sprintf("%s had %s, which administrators now find in their inbox; see 'wftui task reassign'",
					name, text.Count(open, "open task")))
			}
		}
		c.audit(change, name, "")
		return gone, access.Remove(change.Tx, name)
	})
}

func namesOf(principals []*access.Principal) []string {
	names := make([]string, len(principals))
	for i, p := range principals {
		names[i] = p.Name
	}
	return names
}
