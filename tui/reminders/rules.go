package reminders

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

type rules struct {
	*widget.Browser[api.Rule, api.Rule]
	session *ui.Session
	batch   *batch
}

func newRules(session *ui.Session, batch *batch) *rules {
	s := &rules{session: session, batch: batch}
	s.Browser = widget.NewBrowser(session, widget.Rows[api.Rule]{
		Title: "Rules", Noun: "rule", Empty: "There is no reminder rule yet. Press n to write one.", Search: "rule, model or step",
		Fetch: func(search string, _ api.Paging) ui.Job[api.Page[api.Rule]] {
			return widget.Whole(ui.Call(api.ListRules, api.None{}), search, func(r api.Rule) string { return r.ID + " " + r.Model + " " + r.Step })
		},
		ID: func(r api.Rule) string { return r.ID },
		Columns: []widget.Column[api.Rule]{
			{Title: "Rule", Width: 14, Grow: 1, Cell: func(r api.Rule) draw.Line { return draw.Plain(r.ID) }},
			{Title: "Step", Width: 14, Grow: 2, Drop: 1, Cell: func(r api.Rule) draw.Line { return draw.Faint(stepOf(r)) }},
			{Title: "Days", Width: 4, Right: true, Cell: func(r api.Rule) draw.Line { return draw.Plain(strconv.Itoa(r.ThresholdDays)) }},
			{Title: "Next", Width: 9, Cell: s.next},
			{Title: "Last", Width: 22, Grow: 1, Cell: s.last},
		},
	}, widget.Details[api.Rule, api.Rule]{Load: widget.Itself[api.Rule], Tabs: []widget.Tab[api.Rule]{
		{Title: "Runs", Draw: s.overview, Flag: func(r api.Rule) bool { return len(r.Warnings) > 0 }},
		{Title: "File", Draw: func(r api.Rule, width int) draw.Block { return draw.Plain(r.Source).Wrap(width) }},
	}})
	return s
}

func stepOf(rule api.Rule) string { return cmp.Or(rule.Step, "every task") }

func (s *rules) next(rule api.Rule) draw.Line {
	if len(rule.Upcoming) == 0 {
		return draw.Faint("on demand")
	}
	return draw.Plain("in " + text.Age(max(0, rule.Upcoming[0].Sub(s.session.Now()))))
}

func (s *rules) last(rule api.Rule) draw.Line {
	last := rule.Last
	if last == nil {
		return draw.Faint("never")
	}
	outcome := draw.Good(fmt.Sprintf("✓ %d sent", last.Sent))
	switch {
	case last.Problem != "":
		outcome = draw.Bad("✗ failed")
	case rule.Held != "":
		outcome = draw.Warn("! held for you")
	case last.Queued > 0:
		outcome = draw.Accent("… sending")
	case last.Sent == 0:
		outcome = draw.Faint("none to send")
	}
	return draw.Join(outcome, draw.Faint(" "+s.session.When(last.Time)))
}

func (s *rules) overview(rule api.Rule, width int) draw.Block {
	problems := warnings(rule.Warnings, width)
	if rule.Last != nil && rule.Last.Problem != "" {
		problems = draw.Stack(draw.Hang(draw.Bad("✗ "), draw.Bad(rule.Last.Problem), width), problems)
	}
	var upcoming draw.Block
	for _, at := range rule.Upcoming {
		upcoming = append(upcoming, draw.Plain(rule.Occurrence(at)))
	}
	return draw.Paragraphs(problems, draw.Facts(width,
		fact("Finds", fmt.Sprintf("%s of %s, after %s", stepOf(rule), rule.Model, text.Count(rule.ThresholdDays, "day"))),
		fact("Email per", rule.GroupBy),
		fact("To", strings.Join(rule.To, ", ")),
		draw.Fact{Label: "Last run", Value: s.last(rule)},
	), draw.Section("Upcoming runs", upcoming, width))
}

func (s *rules) Actions() []ui.Action {
	return slices.Concat([]ui.Action{
		s.OnRow(ui.Action{Keys: "enter p", Name: "preview", Help: "Preview the rule's emails, or open the batch that it holds", Footer: true}, nil, s.batch.open),
		{Keys: "n", Name: "new", Help: "Write a new rule", Footer: true, Run: func() { s.edit("New reminder rule", "", newRule) }},
		s.OnRow(ui.Action{Keys: "e", Name: "edit", Help: "Edit the rule", Footer: true}, nil, func(r api.Rule) { s.edit("Edit the rule "+r.ID, r.ID, r.Source) }),
		s.OnRow(ui.Action{Keys: "d", Name: "delete", Help: "Delete the rule"}, nil, s.delete),
	}, s.Browser.Actions())
}

func (s *rules) delete(rule api.Rule) {
	widget.Confirm(s.session, widget.Question{Verb: "delete", Target: "the rule " + rule.ID, Detail: "What it has sent stays in the log."}, func() {
		ui.Do(s.session, ui.Call(api.DeleteRule, api.RuleRequest{ID: rule.ID}), func(api.Rule) {
			s.Remove(rule.ID)
			s.session.Success("Deleted the rule %s", rule.ID)
		})
	})
}
