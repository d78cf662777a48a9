package release

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Member memberList

// MaxMembers bounds a release, whose manifest is one record.
const MaxMembers = 50_000

// Member is a page, an asset or another payload that an author has put into a release.
type Member struct {
	Path     string // as it was when it was added
	Document uint64 // 0 for the withdrawal of what is deleted
	Withdraw bool
}

// PathIn returns where a member is now. A publication follows its page, and a withdrawal stays with the address.
func (m Member) PathIn(r storage.Reader) string {
	if m.Withdraw || gate.DocumentAt(r, m.Path) == m.Document {
		return m.Path
	}
	return cmp.Or(repository.PathOf(r, m.Document), m.Path)
}

type memberList struct {
	Release string
	Members []Member // in order of path
}

var memberLists = storage.NewTable("release members", func(l *memberList) string { return l.Release })

// Members returns them in order of path.
func (r *Release) Members(from storage.Reader) []Member {
	if list := memberLists.Get(from, r.Name); list != nil {
		return list.Members
	}
	return nil
}

// Choose returns the members that a path stands for. With tree, those are the pages, assets and files at
// and below it, or for a withdrawal all that is live there.
func Choose(r storage.Reader, path string, tree, withdraw bool) (chosen []Member, err error) {
	exists := repository.Exists(r, path)
	path, _ = content.Split(path)
	own := Member{Path: path, Document: gate.DocumentAt(r, path), Withdraw: withdraw}
	switch {
	case withdraw && (tree || !exists):
		for _, published := range live.PublishedWithin(r, path) {
			chosen = append(chosen, Member{Path: published, Document: gate.DocumentAt(r, published), Withdraw: true})
		}
	case tree && exists:
		if standsAlone(repository.Stat(r, path)) {
			chosen = append(chosen, own)
		}
		for below, info := range repository.Below(r, path) {
			if len(chosen) > MaxMembers {
				return nil, errTooMany
			}
			if standsAlone(info) {
				chosen = append(chosen, Member{Path: below, Document: info.Number()})
			}
		}
	}
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case exists || withdraw && live.WasRestored(r):
		return []Member{own}, nil
	default:
		return nil, repository.NotFound(path)
	}
}

func standsAlone(info *repository.Info) bool {
	return info.IsPage() || info.Type == content.AssetType || info.Type == content.FileType
}

var errTooMany = fault.Invalid.New("a release can hold at most %s pages and assets", text.Number(MaxMembers))

// CheckEditable says why the members cannot be changed.
func (r *Release) CheckEditable() error {
	if r.IsFixed() && r.IsOpen() {
		return fault.Conflict.New("the release %s has been approved as it is; cancel it and begin another to change it", r.Name)
	} else if r.IsFixed() {
		return r.wrongState("changed")
	}
	return nil
}

// Add puts members in, in place of any with the same path or document. It returns what the owners of
// releases that now share a page are to be told.
func (r *Release) Add(tx *storage.Tx, added []Member, by review.Person) ([]Notice, error) {
	if err := r.CheckEditable(); err != nil {
		return nil, err
	}
	documents := map[uint64]bool{}
	for _, member := range added {
		documents[member.Document] = member.Document != 0
	}
	kept := slices.DeleteFunc(slices.Clone(r.Members(tx)), func(m Member) bool { return documents[m.Document] })
	members := slices.Concat(added, kept)
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(a.Path, b.Path) })
	members = slices.CompactFunc(members, func(a, b Member) bool { return a.Path == b.Path })
	if len(members) > MaxMembers {
		return nil, errTooMany
	}
	if len(added) > 0 && !slices.Contains(r.Editors, by) {
		r.Editors = append(slices.Clip(r.Editors), by)
	}
	r.setMembers(tx, members)
	return r.noteOverlaps(tx), nil
}

// Remove takes out the members at some paths, or with tree also below them. Each path must have one.
func (r *Release) Remove(tx *storage.Tx, paths []string, tree bool) error {
	if err := r.CheckEditable(); err != nil {
		return err
	}
	members := slices.Clone(r.Members(tx))
	for _, path := range paths {
		path, _ = content.Split(path)
		before, document := len(members), gate.DocumentAt(tx, path)
		members = slices.DeleteFunc(members, func(m Member) bool {
			return m.Path == path || document != 0 && m.Document == document || tree && content.Within(m.Path, path)
		})
		if len(members) == before {
			return fault.NotFound.New("%s was not added to the release %s; what only goes along leaves with the page that needs it", path, r.Name)
		}
	}
	r.setMembers(tx, members)
	return nil
}

func (r *Release) setMembers(tx *storage.Tx, members []Member) {
	memberLists.Put(tx, &memberList{Release: r.Name, Members: members})
	r.Edition++
	r.Scope, r.TakesDown = "", false
	for _, member := range members {
		r.Scope = widened(r.Scope, member.Path)
		r.TakesDown = r.TakesDown || member.Withdraw
	}
	r.extend(tx, nil)
	r.save(tx)
}

// Need says why a user lacks a right on one of the members, where it was added or where it is now.
func (r *Release) Need(from storage.Reader, user *access.Identity, right access.Right) error {
	if user.Admin {
		return nil
	}
	for _, member := range r.Members(from) {
		if !user.Can(access.Read, member.Path) {
			return fault.Denied.New("the release %s holds something that %s may not read", r.Name, user.Name)
		}
		if err := user.Need(right, member.Path); err != nil {
			return err
		}
		if !user.Can(right, member.PathIn(from)) {
			return fault.Denied.New("%s has been moved to where %s has no %s grant", member.Path, user.Name, right)
		}
	}
	return nil
}

// claim tells the gate which pages the release holds, and how.
func (r *Release) claim(tx *storage.Tx) {
	if !r.IsOpen() {
		gate.DropClaim(tx, r.Name)
		return
	}
	pages := func(withdrawn bool) gate.PageSet {
		return gate.NewPageSet(func(yield func(string, uint64) bool) {
			for _, member := range r.Members(tx) {
				if (member.Withdraw || r.WithdrawsAll) == withdrawn && !yield(member.Path, member.Document) {
					return
				}
			}
		})
	}
	claim := gate.Claim{
		Release: r.Name, Request: r.Origin.Request, Model: r.Model(), By: cmp.Or(r.Origin.Requester.User, r.Owner), Submitted: r.Submitted,
		Reviewing: r.State == InReview && !r.IsFixed(), Publishes: pages(false), Withdraws: pages(true),
	}
	if r.IsFixed() {
		claim.Needs = gate.NewPageSet(func(yield func(string, uint64) bool) {
			for _, path := range r.Drawing(tx).Needs {
				if !yield(path, 0) {
					return
				}
			}
		})
	}
	if r.State == Scheduled {
		claim.Due = r.Time()
	}
	gate.SetClaim(tx, claim)
}
