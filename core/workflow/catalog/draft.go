package catalog

import (
	"iter"
	"time"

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

// SaveDraft replaces a user's draft of a model.
func SaveDraft(tx *storage.Tx, draft Draft) { drafts.Put(tx, &draft) }

// DiscardDraft removes it, if there is one.
func DiscardDraft(tx *storage.Tx, user, id string) { drafts.Delete(tx, storage.Fields(user, id)) }
