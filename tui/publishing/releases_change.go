package publishing

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const timeHint = "like " + text.MomentExample + ", or 2h from now"

// add puts members into a release, or begins one if it has no name.
func (r *releases) add(release api.Release) {
	op, form := api.AddToRelease, widget.Form{Title: "Add to " + release.Name, Verb: "add", Fields: []widget.Field{
		{Name: "path", Hint: "a page or an asset"},
		{Name: "query", Hint: "or all that this matches"},
		{Name: "tree", Label: "With all below", Type: api.BooleanField, Value: "false"},
		{Name: "withdraw", Label: "Take down", Type: api.BooleanField, Value: "false"},
	}}
	if release.Name == "" {
		op, form.Title, form.Verb = api.CreateRelease, "Begin a release", "begin"
		form.Fields = slices.Insert(form.Fields, 0, widget.Field{Name: "name", Required: true})
	}
	widget.Ask(r.session, form, func(values widget.Values) ui.Job[api.Release] {
		request := api.ReleaseMembers{
			Name: release.Name + strings.TrimSpace(values["name"]), Query: strings.TrimSpace(values["query"]),
			Tree: values["tree"] == "true", Withdraw: values["withdraw"] == "true",
		}
		if path := strings.TrimSpace(values["path"]); path != "" {
			request.Paths = []string{path}
		}
		return ui.Call(op, request)
	}, r.changed)
}

func (r *releases) changed(release api.Release) {
	r.Seek(release.Name)
	if err := release.Undelivered.Err(); err != nil {
		r.session.Fail(err)
		return
	}
	r.session.Success("%s is %s: %s", release.Name, preview.ReleaseState(release.ReleaseSummary), release.Size())
}

func (r *releases) remove(release api.Release) {
	detail, _ := r.Detail()
	picker := widget.Picker{Title: "Take out of " + release.Name}
	for _, entry := range detail.Entries {
		if entry.With == "" {
			picker.Choices = append(picker.Choices, widget.Choice{Value: entry.Path, Detail: string(entry.Action)})
		}
	}
	picker.Other = "a member that has been deleted"
	widget.Pick(r.session, picker, func(path string) {
		ui.Do(r.session, ui.Call(api.RemoveFromRelease, api.ReleaseMembers{Name: release.Name, Paths: []string{path}}), r.changed)
	})
}

func (r *releases) submit(release api.Release) {
	widget.Ask(r.session, widget.Form{Title: "Submit " + release.Name, Verb: "submit", Fields: []widget.Field{
		{Name: "at", Label: "Live at", Hint: "once approved; or " + timeHint},
		{Name: "until", Hint: "for good; or when it ends by itself"},
		{Name: "model", Hint: "request_for_activation"},
		{Name: "comment", Type: widget.CommentField, Hint: "for the reviewers"},
	}}, func(values widget.Values) ui.Job[api.SubmittedRelease] {
		return ui.Call(api.SubmitRelease, api.SubmitReleaseRequest{
			Name: release.Name, At: strings.TrimSpace(values["at"]), Until: strings.TrimSpace(values["until"]),
			Model: strings.TrimSpace(values["model"]), Comment: values["comment"],
		})
	}, func(submitted api.SubmittedRelease) { r.changed(submitted.Release) })
}

func (r *releases) reschedule(release api.Release) {
	widget.Ask(r.session, widget.Form{Title: "Reschedule " + release.Name, Verb: "move", Fields: []widget.Field{
		{Name: "at", Label: "Live at", Hint: "now, or " + timeHint},
		{Name: "until", Hint: "never, or a time; empty leaves it"},
	}}, func(values widget.Values) ui.Job[api.Release] {
		return ui.Call(api.RescheduleRelease, api.RescheduleRequest{Name: release.Name, At: strings.TrimSpace(values["at"]), Until: strings.TrimSpace(values["until"])})
	}, r.changed)
}

func (r *releases) cancel(release api.Release) {
	question := widget.Question{Verb: "call off", Target: "the release " + release.Name, Detail: "None of its " + release.Size() + " will happen."}
	widget.Confirm(r.session, question, func() {
		ui.Do(r.session, ui.Call(api.CancelRelease, api.ReleaseRequest{Name: release.Name}), r.changed)
	})
}

func (r *releases) rollBack(release api.Release) {
	ui.Do(r.session, ui.Call(api.RollBackRelease, api.RollBackReleaseRequest{Name: release.Name, DryRun: true}), func(plan api.Release) {
		lines := append([]string{"What its " + plan.Size() + " replaced comes back."}, rollbackWarnings(plan.LeftAlone, plan.Breaks)...)
		detail := strings.Join(lines, "\n")
		widget.Confirm(r.session, widget.Question{Verb: "roll back", Target: "the release " + release.Name, Detail: detail}, func() {
			ui.Do(r.session, ui.Call(api.RollBackRelease, api.RollBackReleaseRequest{Name: release.Name}), r.changed)
		})
	})
}
