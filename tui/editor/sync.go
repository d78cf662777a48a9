package editor

import (
	"fmt"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (e *Editor) review() {
	if errors, _ := e.countProblems(); errors > 0 {
		e.session.Warn("Correct %s first; n goes to the next", text.Count(errors, "mistake"))
		return
	}
	if !e.draft.Changed {
		e.session.Inform("Nothing has changed")
		return
	}
	draft := e.draft.DraftText
	ui.Do(e.session, ui.Call(api.ReviewModelDraft, draft), func(review api.DraftReview) {
		sync := func() {
			e.sync(api.SyncDraftRequest{DraftText: draft, DraftClaim: e.claim, Latest: review.Latest}, review.Running)
		}
		offers := []ui.Action{{Keys: "y", Name: fmt.Sprint("sync as version ", review.Version), Run: sync}}
		if review.Overtaken != nil { // under another key, so that habit does not overwrite anyone's work
			offers = []ui.Action{{Keys: "O", Name: "overwrite theirs", Run: sync}}
			if review.Overtaken.Mergeable {
				offers = append(offers, ui.Action{Keys: "m", Name: "merge theirs in", Run: func() { e.change(api.ModelEdit{Verb: api.EditMerge}, e.review) }})
			}
		}
		widget.Tell(e.session, "Sync "+draft.ID, func(width int) draw.Block { return e.drawReview(review, width) }, offers...)
	})
}

func (e *Editor) drawReview(review api.DraftReview, width int) draw.Block {
	var notes, theirs draw.Block
	if o := review.Overtaken; o != nil {
		warning := fmt.Sprintf("%s synced version %d %s, after you began this draft.", o.By, review.Latest, e.session.When(o.Synced))
		if !o.Mergeable {
			warning += " You both changed the same lines."
		}
		notes = draw.Hang(draw.Warn("! "), draw.Warn(warning), width)
		theirs = draw.Section("What they changed", flowview.Diff(o.Diff, width), width)
	}
	for _, warning := range review.Warnings {
		notes = append(notes, draw.Hang(draw.Warn("! "), draw.Plain(ui.Sentence(warning)), width)...)
	}
	if review.Running > 0 {
		notes = append(notes, draw.Faint("Unfinished instances keep their version until migrated: "+fmt.Sprint(review.Running)).Wrap(width)...)
	}
	return draw.Paragraphs(notes, theirs, draw.Section("What syncing changes", flowview.Diff(review.Diff, width).Or("Nothing"), width))
}

func (e *Editor) sync(request api.SyncDraftRequest, running int) {
	ui.Do(e.session, ui.Call(api.SyncModelDraft, request), func(check api.ModelCheck) {
		if e.leave(); running > 0 {
			e.session.Inform("Synced version %d of %s; M previews migrating its %s", check.Version, check.ID, text.Count(running, "instance"))
		} else {
			e.session.Success("Synced version %d of %s", check.Version, check.ID)
		}
	})
}
