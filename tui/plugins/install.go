package plugins

import (
	"context"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) whyNoInstall() string {
	return unless(s.session.OpenPlugin != nil, "no file can be read over SSH; pipe it into the command 'plugin install -' instead")
}

// install always begins with a dry run, whose report then offers to go on.
func (s *screen) install() {
	form := widget.Form{
		Title: "Install or upgrade a plugin", Verb: "Check",
		Intro: draw.Faint("A plugin is trusted code, and checking it runs it. Nothing is installed until you have seen the result.").Wrap,
		Fields: []widget.Field{
			{Name: "file", Label: "File", Required: true, Hint: "a binary, or a script's folder or zip"},
			{Name: "query", Label: "Compare on", Hint: "optional; a query such as path=/content&type=cq:Page"},
		},
	}
	var request api.TryUpgradeRequest
	widget.Ask(s.session, form, func(values widget.Values) ui.Job[api.UpgradeTrial] {
		request = api.TryUpgradeRequest{File: values["file"]}
		if values["query"] != "" {
			request.Query = &api.Query{Statement: values["query"]}
		}
		return upload(s.session.Local, api.TryUpgrade, request, request.File)
	}, func(trial api.UpgradeTrial) {
		offer := ui.Action{
			Keys: "i", Name: "install", Run: func() { s.confirmInstall(request.File, trial) },
			Disabled: func() string {
				return unless(len(trial.Breaks) == 0, "it would break models; only 'plugin install --force' does that")
			},
		}
		report := func(width int) draw.Block { return drawUpgrade(trial, request.Query != nil, width) }
		widget.Tell(s.session, "Checked "+request.File, report, offer)
	})
}

func (s *screen) confirmInstall(file string, trial api.UpgradeTrial) {
	question := widget.Question{Verb: "install", Target: trial.Name + " " + trial.Version, Detail: "It runs with all the rights of wftui's own process."}
	if trial.Installed != "" {
		question.Detail = "Calls under way finish on " + trial.Installed + ", to which you can roll back."
	}
	widget.Confirm(s.session, question, func() {
		ui.Do(s.session, upload(s.session.Local, api.InstallPlugin, api.InstallPluginRequest{File: file}, file), func(plugin api.Plugin) {
			if len(plugin.Warnings) > 0 {
				s.session.Warn("Installed %s, but %s", release(plugin), plugin.Warnings[0])
			} else {
				s.session.Success("Installed %s", release(plugin))
			}
		})
	})
}

// upload is the job of sending a plugin's file or folder with a request.
func upload[Params, Result any](local ui.Local, op api.Op[Params, Result], params Params, file string) ui.Job[Result] {
	return func(ctx context.Context, client api.Client) (result Result, err error) {
		plugin, err := local.OpenPlugin(file)
		if err != nil {
			return result, err
		}
		defer plugin.Close()
		return op.Upload(ctx, client, params, plugin)
	}
}

func drawUpgrade(trial api.UpgradeTrial, compared bool, width int) draw.Block {
	summary := draw.Strong(trial.Verdict()).Wrap(width)
	if compared {
		summary = append(summary, draw.Plain(trial.Comparison()).Wrap(width)...)
	}
	var breaks, differences draw.Block
	for _, problem := range trial.Breaks {
		breaks = append(breaks, draw.Hang(draw.Bad("✗ "), draw.Plain(problem.String()), width)...)
	}
	for i, d := range trial.Differences {
		if i == 0 || d.Payload != trial.Differences[i-1].Payload {
			differences = append(differences, draw.Plain(d.Payload).ClipStart(width))
		}
		line := draw.Dotted(draw.Faint(d.Part), draw.Faint(d.Subject()), draw.Plain(d.Change()))
		differences = append(differences, draw.Hang(draw.Space(2), line, width)...)
	}
	return draw.Paragraphs(summary,
		draw.Section("It would break", breaks, width),
		draw.Section("Warnings", wrapEach(trial.Warnings, width), width),
		draw.Section("Differences", differences, width))
}
