package publishing

import (
	"context"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// sources is the section of the Git branches that content follows.
type sources struct {
	*widget.Browser[api.Source, api.Source]
	session *ui.Session
}

func newSources(session *ui.Session) *sources {
	s := &sources{session: session}
	s.Browser = widget.NewBrowser(session, widget.Rows[api.Source]{
		Title: "Sources", Noun: "source", Search: "name, repository or path",
		Empty: "No content follows a Git branch. An administrator adds a source with n.",
		ID:    func(source api.Source) string { return source.Name },
		Fetch: func(search string, _ api.Paging) ui.Job[api.Page[api.Source]] {
			return widget.Whole(ui.Call(api.ListSources, api.None{}), search, func(s api.Source) string { return s.Name + " " + s.URL + " " + s.To })
		},
		Columns: []widget.Column[api.Source]{
			{Title: "Source", Width: 12, Grow: 1, Cell: func(s api.Source) draw.Line { return draw.Plain(s.Name) }},
			{Title: "State", Width: 12, Cell: sourceState},
			{Title: "Fills", Width: 16, Grow: 2, Path: true, Cell: func(s api.Source) draw.Line { return draw.Plain(s.To) }},
			{Title: "Repository", Width: 20, Grow: 3, Drop: 1, Path: true, Cell: func(s api.Source) draw.Line { return draw.Faint(s.URL) }},
		},
	}, widget.Details[api.Source, api.Source]{
		Load: showSource,
		Header: func(source api.Source, width int) draw.Block {
			return draw.Block{draw.Spread(draw.Strong(source.Name), sourceState(source), width)}
		},
		Tabs: []widget.Tab[api.Source]{{Title: "Source", Draw: s.drawSource}},
	})
	return s
}

// showSource reads a row anew, or keeps it if its source has gone.
func showSource(row api.Source) ui.Job[api.Source] {
	return func(ctx context.Context, client api.Client) (api.Source, error) {
		all, err := api.ListSources.Call(ctx, client, api.None{})
		for _, source := range all {
			if source.Name == row.Name {
				return source, nil
			}
		}
		return row, err
	}
}

func sourceState(s api.Source) draw.Line {
	switch {
	case s.Problem != "":
		return draw.Bad("✗ " + s.State())
	case s.Commit == "":
		return draw.Faint("○ " + s.State())
	default:
		return draw.Good("● " + s.State())
	}
}

func (s *sources) drawSource(source api.Source, width int) draw.Block {
	var commit, checked string
	if source.Commit != "" {
		commit = fmt.Sprintf("%.7s %s", source.Commit, source.Subject)
	}
	if source.Checked != nil {
		checked = s.session.When(*source.Checked)
	}
	occasions := []string{"when asked"}
	if source.HasHook {
		occasions = append(occasions, "on its webhook")
	}
	if source.Next != nil && source.Every != "never" {
		occasions = append(occasions, "every "+source.Every)
	}
	return draw.Facts(width,
		draw.Fact{Label: "Problem", Value: draw.Bad(source.Problem)},
		draw.Fact{Label: "Repository", Value: draw.Plain(source.URL)},
		draw.Fact{Label: "Branch", Value: draw.Plain(source.Branch)},
		draw.Fact{Label: "Folder", Value: draw.Plain(source.Folder)},
		draw.Fact{Label: "Fills", Value: draw.Plain(source.To)},
		draw.Fact{Label: "Commit", Value: draw.Plain(commit)},
		draw.Fact{Label: "Checked", Value: draw.Plain(checked)},
		draw.Fact{Label: "Syncs", Value: draw.Plain(strings.Join(occasions, ", "))},
		draw.Fact{Label: "Changes start", Value: draw.Plain(source.Model)},
		draw.Fact{Label: "Deletions start", Value: draw.Plain(source.DeletionModel)})
}

func (s *sources) Actions() []ui.Action {
	return append([]ui.Action{
		s.OnRow(ui.Action{Keys: "s", Name: "sync", Help: "Bring in the branch's new commits", Footer: true}, nil, s.sync),
		{Keys: "n", Name: "add", Help: "Have a subtree follow a branch", Footer: true, Admin: true, Run: s.add},
		s.OnRow(ui.Action{Keys: "w", Name: "webhook", Help: "Make the URL that a Git host calls after a push", Admin: true}, nil, s.hook),
		s.OnRow(ui.Action{Keys: "d", Name: "remove", Help: "Stop following the branch", Footer: true, Admin: true}, nil, s.remove),
	}, s.Browser.Actions()...)
}

func (s *sources) add() {
	widget.Ask(s.session, widget.Form{Title: "Follow a branch", Verb: "add", Fields: []widget.Field{
		{Name: "name", Required: true},
		{Name: "url", Label: "Repository", Required: true, Hint: "git@example.com:team/site.git"},
		{Name: "to", Label: "Fills", Required: true, Hint: "/content/site"},
		{Name: "branch", Hint: "default: the repository's own"},
		{Name: "folder", Hint: "default: the whole repository"},
		{Name: "every", Label: "Sync every", Hint: "such as 1h, or never; default: 5m"},
	}}, func(values widget.Values) ui.Job[api.Source] {
		typed := func(name string) string { return strings.TrimSpace(values[name]) }
		return ui.Call(api.AddSource, api.AddSourceRequest{
			Name: typed("name"), URL: typed("url"), To: typed("to"), Branch: typed("branch"), Folder: typed("folder"), Every: typed("every"),
		})
	}, func(added api.Source) { s.session.Success("Added %s; press s to sync it", added.Name) })
}

func (s *sources) sync(source api.Source) {
	ui.Do(s.session, ui.Call(api.SyncSource, api.SyncSourceRequest{Name: source.Name}), func(sync api.SourceSync) {
		if err := sync.Trouble(); err != nil {
			s.session.Fail(err)
		} else {
			s.session.Success("%s", sync.Summary())
		}
		if len(sync.Warnings) > 0 {
			widget.Tell(s.session, "Warnings of "+sync.Name, func(width int) (lines draw.Block) {
				for _, warning := range sync.Warnings {
					lines = append(lines, draw.Plain(warning).Wrap(width)...)
				}
				return lines
			})
		}
	})
}

func (s *sources) hook(source api.Source) {
	widget.Confirm(s.session, widget.Question{Verb: "make", Target: "a webhook for " + source.Name, Detail: "Any earlier one stops working."}, func() {
		ui.Do(s.session, ui.Call(api.HookSource, api.SourceRequest{Name: source.Name}), func(hook api.SourceHook) {
			s.session.Copy(hook.URL)
			s.session.DismissToast() // it would repeat the token
			widget.Tell(s.session, "Webhook of "+source.Name, func(width int) draw.Block {
				return draw.Paragraphs(draw.Strong(hook.URL).Wrap(width),
					draw.Plain("It is shown only now. It is also on your clipboard, if your terminal allows that.").Wrap(width))
			})
		})
	})
}

func (s *sources) remove(source api.Source) {
	widget.Confirm(s.session, widget.Question{Verb: "remove", Target: "the source " + source.Name, Detail: "Its content and its reviews stay."}, func() {
		ui.Do(s.session, ui.Call(api.RemoveSource, api.SourceRequest{Name: source.Name}), func(api.Source) {
			s.Remove(source.Name)
			s.session.Success("Removed the source %s", source.Name)
		})
	})
}
