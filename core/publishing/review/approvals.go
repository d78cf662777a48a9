package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
)

// Outdated says that an approval does not cover the manifest, so its reviewers must decide again.
type Outdated struct {
	Revision string // that they approved
	Present  string // that of the manifest now
	Path     string // the first that they have not seen
}

func (o *Outdated) Error() string { return o.Path + " has changed since it was approved" }

// Refusal says that a reviewer has turned the request down, and its model has gone on all the same.
type Refusal struct {
	By     Person
	Failed bool // see Decision
}

func (r *Refusal) Error() string {
	if r.Failed {
		return "a step failed and no approval has taken its place, so nothing changes in public"
	}
	return cmp.Or(r.By.User, "a timeout") + " refused the request, so nothing changes in public"
}

// checkRefusals lets a refused publication take its page down, which is a usual answer to it.
func (c Case) checkRefusals() error {
	publishes := func(m *manifest.Manifest) bool {
		return m != nil && slices.ContainsFunc(m.Entries, func(e manifest.Entry) bool { return e.Action == manifest.Publish })
	}
	for _, decision := range c.Decisions {
		if decision.Refuses && (publishes(c.Manifest) || !publishes(decision.Shown)) {
			return &Refusal{By: decision.By, Failed: decision.Failed}
		}
	}
	return nil
}

// checkApprovals requires that every approver has seen every entry.
func (c Case) checkApprovals() (Grounds, error) {
	grounds := Grounds{Origin: c.Origin, Cause: ByRight}
	for _, decision := range c.Decisions {
		if decision.Refuses {
			continue
		}
		unshown := cmp.Or(decision.Shown, new(manifest.Manifest)).Unshown(c.Manifest)
		ownPath := c.pathWrittenBy(decision)
		switch {
		case decision.OwnChange:
			return Grounds{}, fault.Denied.New("four eyes: %s approved their own change when its model changed nothing in public; "+
				"restart the instance, so that someone else decides", decision.By.User)
		case len(unshown) > 0 && c.Aside:
			return Grounds{Origin: c.Origin, Cause: ByRight}, c.checkAside(unshown)
		case len(unshown) > 0:
			return Grounds{}, &Outdated{Revision: decision.Revision, Present: c.Manifest.Revision(), Path: unshown[0].Path}
		case ownPath != "":
			return Grounds{}, &Outdated{Revision: decision.Revision, Present: c.Manifest.Revision(), Path: ownPath}
		case decision.By.User == "" && grounds.Cause == ByRight:
			grounds.Cause = ByTimeout
		case decision.By.User != "" && !slices.Contains(grounds.Approvers, decision.By):
			grounds.Cause, grounds.Approvers = ByReview, append(grounds.Approvers, decision.By)
		}
	}
	return grounds, nil
}

// pathWrittenBy returns a path at which an approver has become an author since, and may not be one, or "".
func (c Case) pathWrittenBy(decision Decision) string {
	if !decision.BarsAuthor || c.Aside {
		return ""
	}
	for _, entry := range c.Manifest.Entries {
		isApprover := func(author Person) bool { return author.User == decision.By.User }
		if entry.Action == manifest.Publish && (slices.ContainsFunc(c.Authors[entry.Path].People, isApprover) || slices.ContainsFunc(c.AuthorsOfAll, isApprover)) {
			return entry.Path
		}
	}
	return ""
}

// wasShown reports whether every approver has seen an entry.
func (c Case) wasShown(entry manifest.Entry) bool {
	return !slices.ContainsFunc(c.Decisions, func(d Decision) bool {
		return !d.Refuses && (d.Shown == nil || !d.Shown.Withdraws(entry.Path))
	})
}

// checkAside lets a step publish what steps have made, such as an index page. A person's draft that
// no task has shown goes only if the requester could have published it alone.
func (c Case) checkAside(unshown []manifest.Entry) error {
	for _, entry := range unshown {
		if authors := c.Authors[entry.Path].People; len(authors) > 0 && !c.RequesterMayPublish(entry.Path) {
			return fault.Denied.New("%s has changes by %s that no reviewer of this request was shown; request its publication on its own",
				entry.Path, strings.Join(Names(authors), ", "))
		}
	}
	return nil
}
