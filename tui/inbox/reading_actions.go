package inbox

import (
	"math"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// ownActions lists the keys that a task has only while it is open.
func (r *reading) ownActions() []ui.Action {
	return []ui.Action{
		r.onThread(ui.Action{Keys: "A", Name: "apply", Help: "Apply the suggestion as your own edit", Footer: true}, r.cannotApply, r.apply),
		r.onStop(ui.Action{Keys: "c", Name: "comment", Help: "Comment on the paragraph, or reply to the thread", Footer: true}, r.comment),
		r.onThread(ui.Action{Keys: "r", Name: "resolve", Help: "Resolve the thread, or open it again", Footer: true}, nil, r.resolve),
		r.onPassage(ui.Action{Keys: "s", Name: "suggest", Help: "Suggest a wording for the paragraph", Footer: true}, false, r.suggest),
		r.onPassage(ui.Action{Keys: "e", Name: "edit", Help: "Edit the paragraph's words, or a Markdown page's source", Footer: true}, true, r.edit),
		{Keys: "m", Name: "comment on all", Help: "Comment on the request as a whole", Disabled: r.notLoaded, Run: r.commentOnAll},
		{Keys: "n", Name: "next", Help: "Go to the next edit or open comment, or to the next match", Run: func() { r.jump(1) }},
		{Keys: "N", Name: "previous", Help: "Go to the previous one", Run: func() { r.jump(-1) }},
		{Keys: "t", Name: "compare", Help: "Mark the changes since your review, or those against what is live", Disabled: r.hasOneBaseline, Run: func() {
			r.againstLive = !r.againstLive
			r.session.Redraw()
		}},
		{Keys: "/", Name: "search", Help: "Search the page", Run: func() { widget.Search(r.session, "words of the page", r.searchText, r.setSearch, r.jump) }},
		r.onThread(ui.Action{Keys: "enter", Name: "unfold", Help: "Show all of a resolved thread, or fold it"}, nil, func(thread api.Thread) {
			r.unfolded[thread.ID] = !r.unfolded[thread.ID]
			r.session.Redraw()
		}),
	}
}

// motions lists the keys that mean what they do everywhere.
func (r *reading) motions() []ui.Action {
	half := func(by int) func() { return func() { r.scroll(by * max(1, r.visible/2)) } }
	end := func(position int) func() {
		return func() {
			r.moveTo(position)
			r.offset, r.following = position, false
		}
	}
	return append(widget.Motions(r.move, func() int { return max(2, r.visible-1) }, end(0), end(math.MaxInt32)),
		ui.Action{Keys: "]", Name: "next tab", Common: true, Run: func() { r.showTab(r.tab + 1) }},
		ui.Action{Keys: "[", Name: "previous tab", Common: true, Run: func() { r.showTab(r.tab - 1) }},
		ui.Action{Keys: "J ctrl+d", Name: "scroll down", Common: true, Run: half(1)},
		ui.Action{Keys: "K ctrl+u", Name: "scroll up", Common: true, Run: half(-1)},
		ui.Action{Keys: "y", Name: "copy", Help: "Copy the payload's path", Common: true, Disabled: r.notLoaded, Run: func() { r.session.Copy(r.detail.Payload) }},
		ui.Action{Keys: "esc", Name: "back", Help: "Clear the search, or go back to the list", Common: true, Footer: true, Run: r.back})
}

func (r *reading) notLoaded() string {
	if r.detail == nil {
		return "the task has not arrived yet"
	}
	return ""
}

func (r *reading) hasOneBaseline() string {
	if r.detail == nil || r.detail.Reviewed == nil {
		return "you have not decided on this before, so the changes are against what is live"
	}
	return ""
}

func (r *reading) onStop(action ui.Action, run func(stop)) ui.Action {
	action.Disabled, action.Run = r.notLoaded, func() {
		at, _ := r.at()
		run(at)
	}
	return action
}

func (r *reading) onPassage(action ui.Action, writes bool, run func(api.Passage)) ui.Action {
	action = r.onStop(action, func(at stop) { run(*at.passage) })
	action.Disabled = func() string {
		switch at, _ := r.at(); {
		case at.passage == nil:
			return "the cursor is not on a paragraph"
		case at.passage.Place == nil:
			return "this is no part of what the request publishes"
		case writes && at.passage.Editable:
			return ""
		case at.passage.Text == "" || at.passage.Kind == "code":
			return "this has no words that can be changed here"
		case writes:
			return "you have no write grant on it; s suggests a wording"
		}
		return ""
	}
	return action
}

// onThread completes an action on the cursor's thread, or on the first open one of the cursor's passage.
func (r *reading) onThread(action ui.Action, refusal func(api.Thread) string, run func(api.Thread)) ui.Action {
	action.Run = func() { run(*r.threadAt()) }
	action.Disabled = func() string {
		switch thread := r.threadAt(); {
		case thread == nil:
			return "the cursor is not on a thread; n goes on, and ? lists the keys"
		case refusal != nil:
			return refusal(*thread)
		}
		return ""
	}
	return action
}

func (r *reading) threadAt() *api.Thread {
	at, stands := r.at()
	if !stands || at.thread != nil {
		return at.thread
	}
	for _, below := range r.page.stops[r.cursor+1:] {
		if below.thread == nil || below.thread.Place == nil || below.top >= r.offset+r.visible {
			break
		} else if !below.thread.Resolved {
			return below.thread
		}
	}
	return nil
}

func (r *reading) cannotApply(thread api.Thread) string {
	editable := func(p api.Passage) bool { return p.Editable && p.Place != nil && *p.Place == *thread.Place }
	switch {
	case !thread.Suggests || thread.Applied:
		return "the thread has no suggestion to apply"
	case thread.Place == nil:
		return "its passage is gone"
	case !slices.ContainsFunc(r.detail.Passages, editable):
		return "you have no write grant on it"
	}
	return ""
}

func (r *reading) apply(thread api.Thread) {
	ui.Do(r.session, ui.Call(api.AcceptSuggestion, api.AcceptRequest{ID: r.id, Thread: thread.ID, NoWait: true}), func(api.Edited) {
		r.session.Success("Applied %s's suggestion", thread.Comments[0].By)
	})
}

func (r *reading) resolve(thread api.Thread) {
	ui.Do(r.session, ui.Call(api.ResolveThread, api.ResolveRequest{ID: r.id, Thread: thread.ID, Reopen: thread.Resolved}), func(api.Thread) {})
}

// readingKeys lists a task's own keys for the key reference.
type readingKeys struct{ *reading }

func (k readingKeys) Actions() []ui.Action { return k.ownActions() }
