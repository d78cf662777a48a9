// Package manifest describes a change of what is public: every path that goes live or comes down.
// A task is drawn from a manifest, a decision names its revision, and delivery is made from it.
// The package does no I/O; package gate draws manifests up from the store.
package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/tinylib/msgp/msgp"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Manifest Entry Omission
//msgp:newtime
//msgp:timezone utc

// Action is what happens to a public path.
type Action string

// The actions.
const (
	Publish  Action = "publish"
	Withdraw Action = "withdraw"
)

// Reason says why an entry is in a manifest.
type Reason string

// The reasons.
const (
	Requested  Reason = "requested"  // the request names it
	Part       Reason = "part"       // it lies in a page or a folder, and is no page itself
	Referenced Reason = "referenced" // an asset or a fragment that is used
	Removed    Reason = "removed"    // a part that is live, and is no longer in the content
	Unused     Reason = "unused"     // a picture that was copied for a translation, and that no live page is to show
	Moved      Reason = "moved"      // where something was published before it was moved
	Below      Reason = "below"      // it is live below a deleted path
	Parent     Reason = "parent"     // a page above one of a release's, which is not live
)

// Manifest is all that a request would change in public.
type Manifest struct {
	// Subject stands for the payload's path and content, which a decision is about even if nothing is published.
	Subject string
	// Entries has each entry after the one that brings it along.
	Entries []Entry
	// ThenWithdraws says that the request may later take down what it publishes, as a campaign does.
	ThenWithdraws bool
	LeftOut       []Omission
	// Deletes has the numbers of the documents below a payload that the request can delete, live or not, in order.
	Deletes []uint64
}

// Entry is what happens to one document's public path.
type Entry struct {
	Path   string
	Action Action
	Reason Reason
	With   string // the path of the entry that brings this one along, or ""
	// Document is the repository's number for it, which stays through moves; 0 if there is none.
	Document uint64

	// What is published. A withdrawal has none of these.
	Revision string
	Children []string // the names of its jcr:content and its parts, in order
	Version  uint64   // that revision's number in the document's history
	OnTime   time.Time
	OffTime  time.Time

	// How that compares with the public side, as of when the manifest was drawn up.
	Live      string // the revision that is live at Path, or ""
	Unchanged bool

	// Depth, in a release, is above that of the entries which this one needs to have arrived.
	Depth uint8
	// TakenBack is the row of the log with which somebody has last withdrawn or rolled back the path since
	// the request began, or 0. Whoever read the entry before that was not told of all that it would bring back.
	TakenBack uint64
}

// Omission is something that would go along, and does not.
type Omission struct{ Path, Why string }

// Withheld is why a reference is left out that leads nowhere, or to something that its author may not
// read. The two are not told apart, since that would say what exists.
const Withheld = "is missing, or closed to the author"

// GoesAlong reports whether the request can do without the entry, which is then left out if anything stands
// in its way. A take-down can do without the path that its page has been moved to, where nothing is live,
// and any request can leave an Unused picture live.
func (e Entry) GoesAlong() bool {
	if e.Action == Withdraw {
		return e.Reason == Requested && e.With != "" || e.Reason == Unused
	}
	return e.Reason != Requested
}

// Revision names the manifest. It leaves out what is live, so that another request's publishing a
// shared asset does not outdate a decision. 128 bits keep an author from making two with one name.
func (m *Manifest) Revision() string {
	encoded := msgp.AppendBool(msgp.AppendString(nil, m.Subject), m.ThenWithdraws)
	for _, entry := range m.Entries {
		for _, field := range []string{entry.Path, string(entry.Action), entry.Revision} {
			encoded = msgp.AppendString(encoded, field)
		}
		encoded = msgp.AppendArrayHeader(encoded, uint32(len(entry.Children)))
		for _, name := range entry.Children {
			encoded = msgp.AppendString(encoded, name)
		}
		if entry.TakenBack != 0 {
			encoded = msgp.AppendUint64(encoded, entry.TakenBack)
		}
	}
	for _, document := range m.Deletes {
		encoded = msgp.AppendUint64(encoded, document)
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16])
}

// Without returns the manifest less the entries that why gives a reason for, and all that they bring along.
func (m *Manifest) Without(why func(Entry) string) *Manifest {
	rest := *m
	rest.Entries, rest.LeftOut = make([]Entry, 0, len(m.Entries)), slices.Clip(m.LeftOut)
	dropped := map[string]bool{}
	for _, entry := range m.Entries {
		if dropped[entry.With] {
			dropped[entry.Path] = true
		} else if reason := why(entry); reason != "" {
			dropped[entry.Path] = true
			rest.LeftOut = append(rest.LeftOut, Omission{Path: entry.Path, Why: reason})
		} else {
			rest.Entries = append(rest.Entries, entry)
		}
	}
	return &rest
}
