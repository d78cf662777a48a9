// Package source follows branches of Git repositories. A sync brings a branch's files into a subtree,
// moves what was renamed, and asks for a review of each change and each deletion.
package source

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"regexp"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Source Models
//msgp:newtime
//msgp:timezone utc

// Source is a branch that a subtree follows.
type Source struct {
	Name    string
	URL     string
	Branch  string // "" until the first sync has found the repository's default
	Folder  string // of the repository; "" for all of it
	To      string
	Models  Models
	Every   time.Duration // 0 if it is synced only when asked
	AddedBy string        // who is the requester for an author without an account
	Hook    string        // the hash of its webhook's token, or ""

	Commit  string // that the subtree has; "" before the first sync
	Subject string // of that commit
	Checked time.Time
	Problem string    // of the last sync
	Next    time.Time // zero if none is planned
	Notices uint64    // counts the webhook's calls, so that one during a sync is not lost
}

// Models are those that a sync starts.
type Models struct{ Change, Deletion string }

// The models that a source has by default, and those that publish without a review.
var (
	Reviewed   = Models{Change: "request_for_activation", Deletion: "request_for_withdrawal"}
	Unreviewed = Models{Change: "publish_example", Deletion: "unpublish_example"}
)

// DefaultEvery is how often a server looks at a branch.
const DefaultEvery = 5 * time.Minute

var (
	// Sources is keyed by name.
	Sources = storage.NewTable("source", func(s *Source) string { return s.Name })
	// Due has them in the order of their next syncs.
	Due = scheduler.Declare(Sources, "source syncs", func(s *Source) time.Time { return s.Next }).
		Retrying(func(s *Source) string { return s.Problem })
)

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Add stores a new source. Two cannot share content, since each removes what its own branch lacks.
func Add(tx *storage.Tx, s *Source, now time.Time) error {
	_, inner := content.Split(s.To)
	switch {
	case !validName.MatchString(s.Name):
		return fault.Invalid.New("%.80q cannot be a source's name; use up to 64 letters, digits and . _ -", s.Name)
	case Sources.Get(tx, s.Name) != nil:
		return fault.Conflict.New("there is a source %s already", s.Name)
	case content.Parent(s.To) == "/" || s.To == "/" || inner != "" || content.Within(s.To, content.AssetRoot):
		return fault.Invalid.New("%s cannot be a site's top page; name one that can, as in --to /content/site", s.To)
	case s.Folder != "" && !fs.ValidPath(s.Folder):
		return fault.Invalid.New("%.200q is no folder of a repository; write it like docs/site", s.Folder)
	}
	for _, other := range Sources.Scan(tx, storage.Range{}) {
		if content.Within(s.To, other.To) || content.Within(other.To, s.To) {
			return fault.Conflict.New("the source %s fills %s already, and two cannot share content", other.Name, other.To)
		}
	}
	s.plan(now)
	Sources.Put(tx, s)
	return nil
}

func (s *Source) plan(now time.Time) {
	s.Next = time.Time{}
	if s.Every > 0 {
		s.Next = now.Add(s.Every)
	}
}

// NoteSync records how a sync has ended, given the source as it was at its start, and plans the next.
func NoteSync(tx *storage.Tx, began *Source, now time.Time, failure error) {
	stored := Sources.Get(tx, began.Name)
	if stored == nil {
		return
	}
	s := *stored
	s.Checked, s.Problem = now, ""
	if failure != nil {
		s.Problem = failure.Error()
	}
	if s.Notices == began.Notices {
		s.plan(now)
	}
	Sources.Put(tx, &s)
}

func hashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// NewHook gives a source a webhook in place of its last, and returns the token, which is not stored.
func NewHook(tx *storage.Tx, s Source) (token string) {
	token = rand.Text()
	s.Hook = hashOf(token)
	Sources.Put(tx, &s)
	return token
}

// Hooked returns the source that has a token, or nil.
func Hooked(r storage.Reader, token string) *Source {
	hash := hashOf(token)
	for _, s := range Sources.Scan(r, storage.Range{}) {
		if s.Hook == hash {
			return s
		}
	}
	return nil
}

// Notify makes a source's sync due.
func Notify(tx *storage.Tx, name string, now time.Time) {
	if stored := Sources.Get(tx, name); stored != nil {
		s := *stored
		s.Next, s.Notices = now, s.Notices+1
		Sources.Put(tx, &s)
	}
}
