package review

import (
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
)

// checkHolds refuses a manifest if something that it cannot do without is held.
func (c Case) checkHolds(reviewed bool) error {
	for _, entry := range c.Manifest.Entries {
		if entry.GoesAlong() { // Screen has left it out if it is held
			continue
		}
		for _, hold := range c.Holds[entry.Path] {
			// A file's own review settles it, whatever becomes of the page or the folder around it.
			settled := reviewed && hold.Kind != Protected && hold.Path != entry.Path
			if c.binds(hold, entry) && !settled && !c.overrides(hold) {
				return hold.fault(entry.Path)
			}
		}
	}
	return nil
}

// overrides reports whether an administrator has passed a hold. They cannot have meant a refusal that came after their schedule.
func (c Case) overrides(hold Hold) bool {
	return c.Origin.Override != "" && (hold.Kind != Refused || c.Schedule == nil || !hold.Time.After(c.Schedule.Made))
}

// Admit says at a request's start what would stop it at its end, so that nobody works for nothing.
// A request with a review may be about a refused page, since that is how a refusal is answered.
func Admit(c Case, reviews bool) error {
	if reviews {
		c.Holds = c.holdsBut(func(h Hold) bool { return h.Kind == Refused })
	}
	return c.checkHolds(reviews)
}

func (c Case) holdsBut(ignored func(Hold) bool) map[string][]Hold {
	rest := make(map[string][]Hold, len(c.Holds))
	for path, holds := range c.Holds {
		rest[path] = slices.DeleteFunc(slices.Clone(holds), ignored)
	}
	return rest
}

// binds reports whether a hold applies to an entry of this request.
func (c Case) binds(hold Hold, entry manifest.Entry) bool {
	switch {
	case hold.Kind == Protected:
		return !c.Origin.Uses(hold.Models)
	case entry.Action == manifest.Withdraw:
		return false // a take-down waits for no review
	case hold.Kind == InReview && hold.Request == c.Origin.Request:
		return false
	case hold.AnsweredIn != 0 && hold.AnsweredIn == c.Origin.Request:
		return false
	case c.Schedule != nil && c.Schedule.Pinned && hold.Time.After(c.Schedule.Made):
		return hold.Revision == entry.Revision // what is said of a later draft does not stop the pinned one
	default:
		return true
	}
}

// protectionOf says what protects an entry's path from this request, or is "".
func (c Case) protectionOf(entry manifest.Entry) string {
	for _, hold := range c.Holds[entry.Path] {
		if hold.Kind == Protected && c.Origin.Override == "" && c.binds(hold, entry) {
			return hold.describeFor(entry.Path)
		}
	}
	return ""
}

func (h Hold) describeFor(path string) string {
	if h.Path != path {
		return "lies in " + h.Path + ", which " + h.String()
	}
	return h.String()
}

func (h Hold) fault(path string) error {
	const override = "an administrator starts this with --override REASON"
	switch h.Kind {
	case Refused:
		return fault.Conflict.New("%s %s; it stays back until a reviewer approves it, or %s", path, h.describeFor(path), override)
	case InReview:
		return fault.Conflict.New("%s %s, which also covers later edits; no other request publishes it until that ends, or %s", path, h.describeFor(path), override)
	default:
		return fault.Denied.New("%s %s, unless %s", path, h.describeFor(path), override)
	}
}
