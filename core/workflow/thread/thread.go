// Package thread keeps what people say about a request: comments on it or on a passage of its text,
// suggested wordings and replies. Threads belong to the request, so each of its tasks shows them.
package thread

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Thread Comment Anchor Discussion Visit
//msgp:newtime
//msgp:timezone utc

// Limits of one request's discussion.
const (
	MaxThreads  = 1000
	MaxComments = 200 // in one thread
)

// Thread is a comment with its replies.
type Thread struct {
	Request    uint64 // its outermost instance
	Number     int    // from 1
	Anchor     Anchor
	Suggests   bool   // that Suggestion take the place of the quote
	Suggestion string // "" would remove it
	Comments   []Comment
	ResolvedBy string // "" while it is open
	Applied    bool
}

// Comment is one person's words.
type Comment struct {
	By, Actor string
	Text      string
	Time      time.Time
}

// Anchor says which words a thread is about. It is zero for a thread on the whole request.
type Anchor struct {
	Revision history.Ref // of the document, when the thread began
	Position int         // of the passage among that revision's blocks
	Quote    string      // the passage, or a part of it
}

// Discussion sums up a request's threads in one record, so that a list reads none of them.
type Discussion struct {
	Request  uint64
	Threads  int
	Open     int
	Comments int
	Visits   []Visit // the latest of each user
}

// Visit is what a user has read of a request.
type Visit struct {
	User     string
	Task     string
	Revision string // of the task's manifest
	Comments int    // how many there were
}

var (
	threads     = storage.NewTable("thread", func(t *Thread) string { return key(t.Request, t.Number) })
	discussions = storage.NewTable("discussion", func(d *Discussion) string { return storage.Ascending(d.Request) })
)

func key(request uint64, number int) string {
	return storage.Ascending(request) + storage.Ascending(uint64(number))
}

// DiscussionOf returns a request's summary, which is empty until someone has read it or written.
func DiscussionOf(r storage.Reader, request uint64) Discussion {
	if stored := discussions.Get(r, storage.Ascending(request)); stored != nil {
		return *stored
	}
	return Discussion{Request: request}
}

// Get returns a copy of one of a request's threads.
func Get(r storage.Reader, request uint64, number int) (thread Thread, found bool) {
	stored := threads.Get(r, key(request, number))
	if stored == nil {
		return thread, false
	}
	return *stored, true
}

// All returns a request's threads, oldest first.
func All(r storage.Reader, request uint64) (all []*Thread) {
	for _, thread := range threads.Scan(r, storage.Range{Prefix: storage.Ascending(request)}) {
		all = append(all, thread)
	}
	return all
}

// Save stores a thread, and numbers it if it is new.
func Save(tx *storage.Tx, thread Thread) (*Thread, error) {
	discussion := DiscussionOf(tx, thread.Request)
	if earlier, found := Get(tx, thread.Request, thread.Number); found {
		discussion.count(earlier, -1)
	} else {
		discussion.Threads++
		thread.Number = discussion.Threads
	}
	if thread.Number > MaxThreads {
		return nil, fault.Invalid.New("a request has at most %d threads; reply to one of them", MaxThreads)
	}
	if len(thread.Comments) > MaxComments {
		return nil, fault.Invalid.New("a thread has at most %d comments; begin another", MaxComments)
	}
	if thread.Anchor.Quote != "" {
		history.Hold(tx, thread.Anchor.Revision)
	}
	discussion.count(thread, +1)
	threads.Put(tx, &thread)
	discussions.Put(tx, &discussion)
	return &thread, nil
}

func (d *Discussion) count(thread Thread, sign int) {
	d.Comments += sign * len(thread.Comments)
	if thread.ResolvedBy == "" {
		d.Open += sign
	}
}

// IsUnread reports whether a task has anything that a user has not opened: itself, an edit or a comment.
func (d Discussion) IsUnread(user, task, revision string) bool {
	return !slices.Contains(d.Visits, Visit{User: user, Task: task, Revision: revision, Comments: d.Comments})
}

// NoteVisit records what a user has read.
func NoteVisit(tx *storage.Tx, request uint64, visit Visit) {
	discussion := DiscussionOf(tx, request)
	discussion.Visits = slices.DeleteFunc(slices.Clone(discussion.Visits), func(v Visit) bool { return v.User == visit.User })
	discussion.Visits = append(discussion.Visits, visit)
	discussions.Put(tx, &discussion)
}

// Forget drops the discussions of requests that are purged.
func Forget(tx *storage.Tx, requests []uint64) {
	keys := make([]string, len(requests))
	for i, request := range requests {
		keys[i] = storage.Ascending(request)
	}
	discussions.Prefetch(tx, slices.Values(keys))
	for i, request := range requests {
		discussion := discussions.Get(tx, keys[i])
		if discussion == nil {
			continue
		}
		for number := range discussion.Threads {
			threads.Delete(tx, key(request, number+1))
		}
		discussions.Delete(tx, keys[i])
	}
}
