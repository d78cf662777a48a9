package service

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/thread"
)

func (c *call) commentOnTask(request api.CommentRequest) (api.Commented, error) {
	if err := checkCommentRequest(request); err != nil {
		return api.Commented{}, err
	}
	opening, err := read(c, func(in *view) (thread.Thread, error) { return in.openingOf(request) })
	if err != nil {
		return api.Commented{}, err
	}
	type posted struct {
		Instance uint64
		Thread   int
	}
	result, err := write(c, func(change *engine.Change) (posted, error) {
		in := c.over(change.Tx)
		task, err := in.findDiscussed(request.ID)
		if err != nil {
			return posted{}, err
		}
		target := opening
		if request.Reply != "" {
			if target, err = in.findThread(task, request.Reply); err != nil {
				return posted{}, err
			}
		}
		number, err := in.post(change, task, target, request.Text)
		return posted{task.Instance.ID, number}, err
	})
	instance, err := c.settled(result.Instance, request.NoWait, err)
	return api.Commented{Instance: instance, Thread: strconv.Itoa(result.Thread)}, err
}

func checkCommentRequest(request api.CommentRequest) error {
	switch suggests := request.Suggest != nil; {
	case request.Reply != "" && (suggests || request.Quote != ""):
		return fault.Invalid.New("a reply belongs to its thread's passage; to quote or suggest, begin a thread")
	case suggests && request.Quote == "":
		return fault.Invalid.New("a suggestion needs a quote of the words that it replaces")
	case suggests && len(*request.Suggest) > MaxCommentBytes:
		return fault.Invalid.New("the suggestion is longer than %d KiB", MaxCommentBytes>>10)
	case !suggests && strings.TrimSpace(request.Text) == "":
		return fault.Invalid.New("the comment is empty")
	}
	return checkComment(request.Text)
}

// openingOf returns a new thread without its comment. A suggestion is tried out, so that none is
// made that could not be applied.
func (in *view) openingOf(request api.CommentRequest) (opening thread.Thread, err error) {
	if request.Quote == "" || in.isRepeat() {
		return opening, nil
	}
	task, err := in.findDiscussed(request.ID)
	if err != nil {
		return opening, err
	}
	text := in.textOf(task)
	if request.Place == nil {
		opening.Anchor, err = thread.Find(text.all(), request.Quote, request.Suggest != nil)
	} else {
		opening.Anchor, err = text.anchorAt(*request.Place, request.Quote)
	}
	if err != nil || request.Suggest == nil {
		return opening, err
	}
	opening.Suggests, opening.Suggestion = true, readable.Tidy(*request.Suggest)
	_, err = text.editFor(&opening)
	return opening, err
}

func (t *taskText) anchorAt(place api.Place, was string) (thread.Anchor, error) {
	d, position, err := t.passage(place, was)
	if err != nil {
		return thread.Anchor{}, err
	}
	return d.AnchorAt(position), nil
}

// post adds a comment to a thread and to the history, and returns the thread's number. A reply to a
// resolved thread opens it again, or nobody would see it.
func (in *view) post(change *engine.Change, task *engine.Review, target thread.Thread, text string) (int, error) {
	target.Request, target.ResolvedBy = task.Request.ID(), ""
	target.Comments = append(slices.Clip(target.Comments), thread.Comment{By: in.by.User, Actor: in.by.Actor, Text: text, Time: change.Now})
	saved, err := thread.Save(change.Tx, target)
	if err != nil {
		return 0, err
	}
	what := "in"
	if target.Suggests && len(target.Comments) == 1 {
		what = "suggested a wording in"
	}
	if err := in.recordThread(change, task, saved, what, text); err != nil {
		return 0, err
	}
	return saved.Number, in.threads.Announce(change, task.Task, saved, func(name string) bool {
		user := access.Identify(in.r, name)
		return user != nil && !user.Service && (&call{Service: in.Service, user: user}).over(in.r).seesInstance(task.Instance)
	})
}

// recordThread tells the history, and through it the open consoles, what has happened to a thread. The
// history has more readers than the content, so it gets no quote.
func (in *view) recordThread(change *engine.Change, task *engine.Review, about *thread.Thread, what, comment string) error {
	_, err := change.Apply(task.Instance.ID, flow.Comment{
		OnTask: flow.OnTask{Token: task.ID, By: in.by, Comment: comment}, Detail: fmt.Sprintf("%s thread %d", what, about.Number),
	})
	return err
}

func (in *view) findThread(task *engine.Review, id string) (thread.Thread, error) {
	number, _ := strconv.Atoi(id)
	found, exists := thread.Get(in.r, task.Request.ID(), number)
	if !exists {
		return found, fault.NotFound.New("the task has no thread %.80q; `wftui task show` lists them", id)
	}
	return found, nil
}

func (c *call) resolveThread(request api.ResolveRequest) (api.Thread, error) {
	return write(c, func(change *engine.Change) (api.Thread, error) {
		in := c.over(change.Tx)
		task, err := in.findDiscussed(request.ID)
		if err != nil {
			return api.Thread{}, err
		}
		target, err := in.findThread(task, request.Thread)
		if err != nil || request.Reopen == (target.ResolvedBy == "") {
			return presentThread(&target, in.seesQuote(task, &target)), err
		}
		what := "resolved"
		if target.ResolvedBy = c.by.User; request.Reopen {
			target.ResolvedBy, what = "", "reopened"
		}
		if _, err := thread.Save(change.Tx, target); err != nil {
			return api.Thread{}, err
		}
		return presentThread(&target, in.seesQuote(task, &target)), in.recordThread(change, task, &target, what, "")
	})
}

// threadsOf returns a request's threads, each at the place that its passage has now.
func (in *view) threadsOf(task *engine.Review, text *taskText) []api.Thread {
	threads, locator := []api.Thread{}, thread.Locator{Reader: in.r}
	for _, stored := range thread.All(in.r, task.Request.ID()) {
		shown := presentThread(stored, in.seesQuote(task, stored))
		if d := text.numbered(stored.Anchor.Revision.Document); d != nil {
			if position := locator.Locate(stored.Anchor, d.Text); position != readable.Absent {
				shown.Place = &api.Place{Document: d.path, Position: position}
			}
		}
		threads = append(threads, shown)
	}
	return threads
}

// seesQuote reports whether the caller may read the words that a thread is about. Those may be from something that
// only goes along, on which anyone but the task's holders needs a grant.
func (in *view) seesQuote(task *engine.Review, t *thread.Thread) bool {
	if !in.opensPayload(task.Task) {
		return false
	} else if in.holds(task.Task) || t.Anchor.Revision.IsZero() {
		return true
	}
	path, _ := repository.LastPath(in.r, t.Anchor.Revision.Document)
	return path != "" && in.user.Can(access.Read, path)
}

func presentThread(t *thread.Thread, withQuote bool) api.Thread {
	shown := api.Thread{ID: strconv.Itoa(t.Number), Applied: t.Applied, Resolved: t.ResolvedBy != "", ResolvedBy: t.ResolvedBy}
	if withQuote {
		shown.Quote, shown.Suggests, shown.Suggestion = t.Anchor.Quote, t.Suggests, t.Suggestion
	}
	for _, comment := range t.Comments {
		shown.Comments = append(shown.Comments, api.Comment(comment))
	}
	return shown
}

func (c *call) markRead(request api.MarkReadRequest) (api.None, error) {
	c.request.ID = "" // marking twice is harmless
	return write(c, func(change *engine.Change) (api.None, error) {
		task, err := c.over(change.Tx).findDiscussed(request.ID)
		if err == nil && request.Revision == task.Revision {
			id := engine.VisitID(task.Instance.ID, task.ID)
			thread.NoteVisit(change.Tx, task.Request.ID(), thread.Visit{User: c.user.Name, Task: id, Revision: task.Revision, Comments: request.Comments})
		}
		return api.None{}, err
	})
}
