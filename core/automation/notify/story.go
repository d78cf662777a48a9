package notify

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/mail"
)

// story is a notice as things stand when its digest is written.
type story struct {
	*notice
	instance  *flow.Instance // nil if it is about none
	readers   []string
	escalates bool // it goes to whom a timeout names, who need not have the task
	// words is called only for the stories that a letter lists.
	words func() words
}

// words is a story as a letter tells it.
type words struct {
	lead string // what precedes the item's title in a heading
	note string
	item mail.Item
}

// storyteller turns one digest's notices into stories.
type storyteller struct {
	Describer
	*Directory
	via route
	// What the digest tells of each request, so that it does not tell the same again in other words.
	rejections map[uint64]*notice
	live       map[uint64]bool
}

func (n *Notifier) storyteller(directory *Directory, via route, waiting []*notice) *storyteller {
	t := &storyteller{Describer: n.Describer, Directory: directory, via: via, rejections: map[uint64]*notice{}, live: map[uint64]bool{}}
	for _, told := range waiting {
		if told.Event == wentLive {
			t.live[told.Instance] = true
		}
		if told.Event == wasRejected {
			t.rejections[t.requestOf(told.Instance)] = told
		}
	}
	return t
}

// requestOf returns the outermost instance around one.
func (t *storyteller) requestOf(id uint64) uint64 {
	if instance := engine.Get(t.store, id); instance != nil && instance.Parent != 0 {
		return t.requestOf(instance.Parent)
	}
	return id
}

// tell returns nil for a notice that time has overtaken.
func (t *storyteller) tell(told *notice) *story {
	s := &story{notice: told, instance: engine.Get(t.store, told.Instance), readers: t.People(told.addressee())}
	switch {
	case told.Event == wasTold:
		s.words = func() words { return t.message(s) }
	case told.Event == wentLive:
		s.words = func() words { return t.publication(s) }
	case s.instance == nil: // purged
	case told.Event == taskWaits:
		t.tellTask(s)
	case told.Event == wasRejected:
		s.words = func() words { return t.rejection(s) }
	case told.Event == commented || told.Event == mentioned:
		s.words = func() words { return t.comment(s) }
	case told.Event == stepFailed && awaitsRepair(s.instance.Token(told.Token)):
		s.words = func() words { return t.failure(s) }
	case told.Event == hasEnded:
		t.tellEnding(s)
	}
	if s.words == nil {
		return nil
	}
	s.words = sync.OnceValue(s.words)
	return s
}

func withComment(sentence, comment string) string {
	if comment == "" {
		return sentence + "."
	}
	return sentence + ":\n" + comment
}

// rejection leads to the task with which the requester answers it, if there is one.
func (t *storyteller) rejection(s *story) words {
	rejected := "Rejected by " + cmp.Or(s.By, "a timeout")
	w := words{lead: rejected + ": ", note: withComment(rejected, s.Text), item: t.Instance(t.store, s.instance)}
	for _, relative := range engine.Lineage(t.store, t.requestOf(s.Instance)) {
		for token := range engine.OpenTasks(relative) {
			if token.Task.Assignee == s.addressee() {
				w.item = t.Step(t.store, relative, token, token.Since, t.now)
			}
		}
	}
	return w
}

func (t *storyteller) comment(s *story) words {
	did := s.By + " commented"
	if s.Text == "" { // only a suggestion comes without words of its own
		did = s.By + " suggested a wording"
	}
	if s.Event == mentioned && t.via != byWebhook {
		did = s.By + " mentioned you"
	}
	w := words{lead: did + ": ", note: withComment(did, s.Text), item: t.Instance(t.store, s.instance)}
	w.item.Open = t.opening(s.Command)
	return w
}

func (t *storyteller) failure(s *story) words {
	token := s.instance.Token(s.Token)
	step := t.stepTitle(t.store, s.instance, token)
	return words{lead: "Failed: " + step + " for ", note: withComment(step+" has failed, and waits for an administrator", token.Error), item: t.Instance(t.store, s.instance)}
}

func (t *storyteller) publication(s *story) words {
	w := words{lead: "Live: ", note: "It is live."}
	if s.By != "" {
		w.note = "It is live, approved by " + s.By + "."
	}
	w.item.Open = t.Command + " publications " + shellquote.Join(s.Path)
	if s.instance != nil {
		w.item = t.Instance(t.store, s.instance)
		if decision := lastDecision(familyHistory(t.store, s.instance)); decision.Kind == flow.StepCompleted && decision.Comment != "" {
			w.note += fmt.Sprintf("\n%s: %s", decision.By.User, decision.Comment)
		}
	}
	w.item.Payload, w.item.Title = s.Path, titleOf(t.lastPublished(s.Path), s.Path)
	return w
}

// lastPublished goes by the log, since by now the draft may have another title, and the page may be down again.
func (t *storyteller) lastPublished(path string) *content.Node {
	for _, row := range live.RowsAt(t.store, path) {
		if row.Action == manifest.Publish {
			return history.Read(t.store, row.Ref)
		}
	}
	return nil
}

func (t *storyteller) message(s *story) words {
	w := words{note: s.Text, item: mail.Item{Title: mail.SubjectLine(s.Subject), Payload: s.Path, Since: s.Time}}
	w.item.Open = strings.TrimSpace(t.Command + " " + s.Command)
	return w
}
