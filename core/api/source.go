package api

import (
	"fmt"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

// Operations on sources.
var (
	AddSource    = declare[AddSourceRequest, Source]("source.add", Admins, Writes)
	RemoveSource = declare[SourceRequest, Source]("source.remove", Admins, Writes)
	// ListSources and SyncSource know only those on whose subtree the caller has a write grant.
	ListSources = declare[None, []Source]("source.list", Users, Reads)
	SyncSource  = declare[SyncSourceRequest, SourceSync]("source.sync", Users, Writes|Waits)
	// HookSource gives a source a new webhook, and ends its last one.
	HookSource = declare[SourceRequest, SourceHook]("source.hook", Admins, Writes)
	// NotifySource is what a webhook calls. It has a server sync the source, and does not wait for that.
	NotifySource = declare[SourceNotice, None]("source.notify", Anyone, Writes)
)

// SourceHookPath is what a webhook's token follows in its URL.
const SourceHookPath = "/hooks/"

// AddSourceRequest has a subtree follow a branch. Only Name, URL and To are needed.
type AddSourceRequest struct {
	Name string `json:"name"`
	// URL may also be an absolute path, from a caller on the server's own machine.
	URL           string `json:"url"`
	To            string `json:"to"`
	Branch        string `json:"branch,omitempty"`
	Folder        string `json:"folder,omitempty"` // of the repository
	Every         string `json:"every,omitempty"`  // a duration, or "never"
	Model         string `json:"model,omitempty"`
	DeletionModel string `json:"deletion_model,omitempty"`
}

// SourceRequest names a source.
type SourceRequest struct {
	Name string `json:"name"`
}

// Source is a branch of a Git repository that a subtree follows.
type Source struct {
	Name          string     `json:"name"`
	URL           string     `json:"url"`
	Branch        string     `json:"branch"` // "" until the first sync has found the default
	Folder        string     `json:"folder,omitempty"`
	To            string     `json:"to"`
	Every         string     `json:"every"`
	Model         string     `json:"model"`
	DeletionModel string     `json:"deletion_model"`
	HasHook       bool       `json:"has_hook"`
	Commit        string     `json:"commit"` // that the subtree has
	Subject       string     `json:"subject"`
	Checked       *time.Time `json:"checked,omitempty"`
	Next          *time.Time `json:"next,omitempty"`
	Problem       string     `json:"problem,omitempty"` // of the last sync
}

// State says in a few words how the last sync went.
func (s Source) State() string {
	switch {
	case s.Problem != "":
		return "failed"
	case s.Commit == "":
		return "not synced"
	default:
		return fmt.Sprintf("at %.7s", s.Commit)
	}
}

// SyncSourceRequest brings a source's subtree to its branch's head.
type SyncSourceRequest struct {
	Name string `json:"name"`
	// Publish, for administrators, has this sync's changes go live without a review.
	Publish bool `json:"publish,omitempty"`
	NoWait  bool `json:"no_wait,omitempty"`
}

// MovedFile is a file that has been renamed.
type MovedFile struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// SourceSync says what a sync has done. Files are named as in the repository's folder.
type SourceSync struct {
	Name     string      `json:"name"`
	Commit   string      `json:"commit"`
	Added    []string    `json:"added"`
	Changed  []string    `json:"changed"`
	Moved    []MovedFile `json:"moved"`
	Removed  []string    `json:"removed"`
	LeftOut  []string    `json:"left_out"`
	Started  int         `json:"started"` // requests
	Joined   int         `json:"joined"`  // changes that belong to a review which was open already
	Warnings []string    `json:"warnings"`
	// Failed counts the requests that could not start or whose step has failed. Warnings say why.
	Failed      int         `json:"failed,omitempty"`
	Undelivered Undelivered `json:"undelivered,omitempty"`
}

// Trouble says why the work that the sync has started is not done, or is nil.
func (s SourceSync) Trouble() error {
	if s.Failed > 0 {
		return fmt.Errorf("the commit is imported, but %s failed", text.Count(s.Failed, "request"))
	}
	return s.Undelivered.Err()
}

// Summary counts what has changed.
func (s SourceSync) Summary() string {
	var parts []string
	count := func(n int, what string) {
		if n > 0 {
			parts = append(parts, text.Number(n)+" "+what)
		}
	}
	count(len(s.Added), "added")
	count(len(s.Changed), "changed")
	count(len(s.Moved), "moved")
	count(len(s.Removed), "removed")
	if s.Started > 0 {
		parts = append(parts, text.Count(s.Started, "request")+" started")
	}
	count(s.Joined, "in review already")
	if parts == nil {
		parts = []string{"nothing new"}
	}
	return fmt.Sprintf("%s is at %.7s: %s", s.Name, s.Commit, strings.Join(parts, ", "))
}

// SourceHook is shown once.
type SourceHook struct {
	Token string `json:"token"`
	// URL is only a path if the workspace has no HTTP listener.
	URL string `json:"url"`
}

// SourceNotice says that a branch may have moved.
type SourceNotice struct {
	Token string `json:"token"`
}
