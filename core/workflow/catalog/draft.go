package catalog

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Draft
//msgp:newtime
//msgp:timezone utc

// Draft is a model as one user has edited it so far.
type Draft struct {
	User, Model string
	Base        int // the version that the editing began from; 0 for a new model
	Text        string
	Saved       time.Time
	Editor      string // that saved it, of the user's several
}

// Stamp differs whenever the text does, or the editor that saved it.
func (d *Draft) Stamp() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(storage.Fields(d.Editor)+d.Text)))
}

var drafts = storage.NewTable("model draft", func(d *Draft) string { return storage.Fields(d.User, d.Model) })

// DraftOf returns a user's draft of a model, or nil.
func DraftOf(r storage.Reader, user, id string) *Draft {
	return drafts.Get(r, storage.Fields(user, id))
}

// Drafts visits a user's drafts, in the order of their models' ids.
func Drafts(r storage.Reader, user string) iter.Seq2[string, *Draft] {
	return drafts.Scan(r, storage.Range{Prefix: storage.Fields(user)})
}

// CheckClaim refuses to let an editor replace what another has saved since it opened the draft, with that stamp.
func CheckClaim(r storage.Reader, user, id, editor, opened string) error {
	kept := DraftOf(r, user, id)
	if editor == "" || kept == nil || kept.Editor == editor || kept.Stamp() == opened {
		return nil
	}
	return fault.Conflict.New("you have changed this draft in another console; leave the editor and open it again to go on from there")
}

// SaveDraft replaces a user's draft of a model.
func SaveDraft(tx *storage.Tx, draft Draft) { drafts.Put(tx, &draft) }

// DiscardDraft removes it, if there is one.
func DiscardDraft(tx *storage.Tx, user, id string) { drafts.Delete(tx, storage.Fields(user, id)) }
