package inbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const commentHint = "@name tells someone · ctrl+j new line"

// markdownBody is the property that holds a Markdown page's source.
const markdownBody = "site:body"

func sent[Params, Result any](op api.Op[Params, Result], params Params) ui.Job[api.None] {
	return ui.Map(ui.Call(op, params), func(Result) api.None { return api.None{} })
}

func (r *reading) comment(at stop) {
	switch {
	case at.thread != nil:
		r.askForComment("Reply to "+at.thread.Comments[0].By, verbReply, api.CommentRequest{Reply: at.thread.ID})
	case at.passage != nil && at.passage.Place != nil && at.passage.Text != "":
		r.askForComment("Comment on this paragraph", verbComment, api.CommentRequest{Quote: at.passage.Text, Place: at.passage.Place})
	default:
		r.commentOnAll()
	}
}

func (r *reading) commentOnAll() {
	r.askForComment("Comment on the request", verbComment, api.CommentRequest{})
}

func (r *reading) askForComment(title, verb string, request api.CommentRequest) {
	r.compose(composer{title: title, verb: verb, about: request.Reply + request.Quote, place: request.Place, hint: commentHint, send: func(typed string) ui.Job[api.None] {
		request.ID, request.Text, request.NoWait = r.id, typed, true
		return sent(api.CommentOnTask, request)
	}})
}

func (r *reading) suggest(passage api.Passage) {
	r.compose(composer{
		title: "Suggest a wording", verb: verbSuggest, about: passage.Text, place: passage.Place, text: passage.Text,
		hint: "the author applies it with one key",
		send: func(typed string) ui.Job[api.None] {
			return sent(api.CommentOnTask, api.CommentRequest{ID: r.id, Quote: passage.Text, Place: passage.Place, Suggest: &typed, NoWait: true})
		},
	})
}

func (r *reading) edit(passage api.Passage) {
	if page := r.detail.Preview; page != nil && page.Path == passage.Place.Document && !page.Properties[markdownBody].IsNull() {
		source := page.Properties[markdownBody].String()
		line := lineOf(passage.Text, source)
		if inFrontMatter := line == 0 && (passage.Kind == "row" || passage.Place.Position == 0); !inFrontMatter {
			r.editMarkdown(*passage.Place, source, max(1, line))
			return
		}
	}
	r.compose(composer{
		title: "Edit this paragraph", verb: verbSave, about: passage.Text, place: passage.Place, text: passage.Text, hint: "its links and emphasis stay",
		send: func(typed string) ui.Job[api.None] {
			return sent(api.EditText, api.EditTextRequest{ID: r.id, Place: *passage.Place, Was: passage.Text, Text: typed, NoWait: true})
		},
	})
}

func (r *reading) editMarkdown(place api.Place, source string, line int) {
	if !widget.FitsTextArea(source) {
		r.session.Warn("The page is too long to edit here; edit its file, and import that")
		return
	}
	shown := widget.NewTextArea("", source, 0).Value()
	r.compose(composer{
		title: fmt.Sprintf("Edit “%s”", subject(r.detail.Task)), verb: verbSave, about: place.Document, text: source, line: line, wholeScreen: true, hint: "Markdown",
		send: func(typed string) ui.Job[api.None] {
			edited := keepUntouchedLines(source, shown, typed)
			return sent(api.EditText, api.EditTextRequest{ID: r.id, Place: place, Markdown: true, Was: source, Text: edited, NoWait: true})
		},
	})
}

// lineOf returns the line of a source that has the longest beginning of a passage, from 1, or 0 for none.
func lineOf(passage, source string) int {
	const mostWords = 8
	words := strings.Fields(passage)
	for count := min(len(words), mostWords); count > 0; count-- {
		if before, _, found := strings.Cut(source, strings.Join(words[:count], " ")); found {
			return strings.Count(before, "\n") + 1
		}
	}
	return 0
}

// keepUntouchedLines gives the lines that were not edited their own tabs and line ends back, which the
// editor has shown as spaces and line feeds.
func keepUntouchedLines(source, shown, typed string) string {
	original, before, after := slices.Collect(strings.Lines(source)), slices.Collect(strings.Lines(shown)), slices.Collect(strings.Lines(typed))
	if len(original) != len(before) {
		return typed
	}
	var out strings.Builder
	done := 0
	for _, edit := range lcs.DiffLines(before, after) {
		written := strings.Join(after[edit.ReplStart:edit.ReplEnd], "")
		if strings.Contains(source, "\r\n") {
			written = strings.ReplaceAll(written, "\n", "\r\n")
		}
		out.WriteString(strings.Join(original[done:edit.Start], "") + written)
		done = edit.End
	}
	return out.String() + strings.Join(original[done:], "")
}
