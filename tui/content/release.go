package content

import (
	"context"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) releaseActions() []ui.Action {
	return []ui.Action{
		s.OnTargets(ui.Action{Keys: "R", Name: "release", Help: "Put the node, or the marked ones, into a release", Footer: len(s.Marked()) > 0}, nil, s.pickRelease),
		s.OnRow(ui.Action{Keys: "L", Name: "used by", Help: "List what shows or links to the node"}, nil, s.showReferences),
	}
}

func (s *screen) pickRelease(entries []api.Entry) {
	open := ui.Map(ui.Call(api.ListReleases, api.ListReleasesRequest{Brief: true}), func(page api.Page[api.Release]) (choices []widget.Choice) {
		for _, r := range page.Items {
			if r.State == api.ReleaseDraft || r.State == api.ReleaseInReview {
				choices = append(choices, widget.Choice{Value: r.Name, Detail: r.Size()})
			}
		}
		return choices
	})
	widget.Pick(s.session, widget.Picker{Title: "Release for " + subject(entries), Load: open, Other: "a new release"}, func(name string) {
		widget.Ask(s.session, widget.Form{Title: "Add " + subject(entries) + " to " + name, Verb: "add", Fields: []widget.Field{
			{Name: "tree", Label: "With all below", Type: api.BooleanField, Value: "false"},
			{Name: "withdraw", Label: "Take down", Type: api.BooleanField, Value: "false"},
		}}, func(values widget.Values) ui.Job[api.Release] {
			return addOrCreate(api.ReleaseMembers{Name: name, Paths: pathsOf(entries), Tree: values["tree"] == "true", Withdraw: values["withdraw"] == "true"})
		}, func(r api.Release) {
			s.Unmark()
			s.session.Success("%s has %s; Publishing submits it", r.Name, r.Size())
		})
	})
}

func addOrCreate(request api.ReleaseMembers) ui.Job[api.Release] {
	return func(ctx context.Context, client api.Client) (api.Release, error) {
		if _, err := api.ShowRelease.Call(ctx, client, api.ReleaseRequest{Name: request.Name}); fault.CodeOf(err) == fault.NotFound {
			return api.CreateRelease.Call(ctx, client, request)
		}
		return api.AddToRelease.Call(ctx, client, request)
	}
}

func (s *screen) showReferences(entry api.Entry) {
	ui.Do(s.session, ui.Call(api.ListReferences, api.NodeRequest{Path: entry.Path}), func(references []api.Reference) {
		widget.Tell(s.session, "What uses "+entry.Path, func(width int) (list draw.Block) {
			for _, user := range references {
				list = append(list, draw.Dotted(draw.Plain(user.Path), draw.Faint(user.Where())).Wrap(width)...)
			}
			return list.Or("Nothing that you may read uses it")
		})
	})
}

// offerRelink asks after a move whether the references to the old path are to follow, if there are any.
func (s *screen) offerRelink(from, to string) {
	ui.Go(s.session, ui.Call(api.ListReferences, api.NodeRequest{Path: from}), func(references []api.Reference, err error) {
		if err != nil || len(references) == 0 {
			return
		}
		question := widget.Question{
			Verb: "relink", Target: text.Count(len(references), "document"),
			Detail: "They still refer to " + from + ". Those that are live go into a release, together with the move.",
		}
		widget.Confirm(s.session, question, func() {
			ui.Do(s.session, ui.Call(api.Relink, api.RelinkRequest{From: from, To: to}), func(result api.Relinked) {
				s.session.Success("Rewrote %s", text.Count(len(result.Rewritten), "document"))
				if result.Release != "" {
					s.session.Open(ui.Publishing, api.ReleasePrefix+result.Release)
				}
			})
		})
	})
}
