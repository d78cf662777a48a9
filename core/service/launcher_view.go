package service

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/site/repository"
)

func (in *view) listLaunchers(api.None) ([]api.Launcher, error) {
	return in.presentLaunchers(launcher.All(in.r)), nil
}

func (in *view) showLauncher(request api.LauncherRequest) (api.Launcher, error) {
	l, err := launcher.Find(in.r, request.ID)
	if err != nil {
		return api.Launcher{}, err
	}
	return in.presentLauncher(l), nil
}

func (in *view) exportLauncher(request api.LauncherRequest) (file api.LauncherSource, err error) {
	l, err := launcher.Find(in.r, request.ID)
	if err == nil {
		file.Source, err = l.File()
	}
	return file, err
}

func (in *view) presentLaunchers(launchers []*launcher.Launcher) []api.Launcher {
	shown := make([]api.Launcher, len(launchers))
	for i, l := range launchers {
		shown[i] = in.presentLauncher(l)
	}
	return shown
}

func (in *view) presentLauncher(l *launcher.Launcher) api.Launcher {
	warnings := orEmpty(l.Warnings())
	if obstacle := in.launchObstacle(l); obstacle != "" {
		warnings = append(warnings, obstacle)
	}
	var last *api.LauncherRun
	if !l.Last.Time.IsZero() {
		last = new(api.LauncherRun(l.Last))
	}
	if l.Event == launcher.Scheduled && !in.isScheduled() {
		warnings = append(warnings, "the schedule runs only while 'wftui serve' or the console does")
	}
	return api.Launcher{
		ID: l.ID, Description: l.Description, Event: string(l.Event), NodeType: l.NodeType, Glob: l.Glob, Model: l.Model,
		RunModes: orEmpty(l.RunModes), Features: orEmpty(l.Features), DisabledFeatures: orEmpty(l.DisabledFeatures),
		Conditions: orEmpty(l.Conditions), Exclude: orEmpty(l.Exclude),
		Enabled: l.On(), Held: l.Held, Idle: in.Site.Idle(l), Warnings: warnings, Saved: l.Saved, SavedBy: l.SavedBy,
		Schedule: l.Schedule, Timezone: l.Timezone, Query: l.Query, NextRun: optionalTime(l.Next), LastRun: last,
	}
}

// launchObstacle says what would go wrong with the instances of a launcher, or "".
func (in *view) launchObstacle(l *launcher.Launcher) string {
	version, err := in.engine.Launchable(in.r, l.Model)
	if err != nil && l.Event == launcher.Scheduled {
		return err.Error() + ", so its runs start nothing"
	} else if err != nil {
		return err.Error() + ", so each launch becomes a STALE instance"
	}
	if missing := version.Missing(in.roster.Known); len(missing) > 0 {
		return "the model " + l.Model + " will fail, because these handlers are not installed: " + strings.Join(missing, ", ")
	}
	return ""
}

func (in *view) explainLaunchers(request api.ExplainLaunchersRequest) ([]api.LauncherVerdict, error) {
	path, err := in.resolve(request.Path)
	if err != nil {
		return nil, err
	}
	verdicts := []api.LauncherVerdict{}
	for _, e := range in.Site.Explain(in.ctx, in.r, path) {
		verdict := api.LauncherVerdict{
			ID: e.ID, Enabled: e.On(), Event: string(e.Event), Model: e.Model, Fires: e.Fires, Reason: e.Reason, Last: presentOutcome(e.Last),
		}
		if obstacle := in.launchObstacle(e.Launcher); e.Fires && obstacle != "" {
			verdict.Reason += "; but " + obstacle
		}
		verdicts = append(verdicts, verdict)
	}
	if repository.Node(in.r, path) == nil && !slices.ContainsFunc(verdicts, func(v api.LauncherVerdict) bool { return v.Last != nil }) {
		return nil, repository.NotFound(path)
	}
	return verdicts, nil
}

func presentOutcome(outcome launcher.Outcome) *api.LauncherOutcome {
	if outcome.Time.IsZero() {
		return nil
	}
	shown := &api.LauncherOutcome{Time: outcome.Time, By: outcome.By, Summary: "did not fire: " + outcome.Reason}
	if outcome.Instance != 0 {
		shown.Instance = formatID(outcome.Instance)
		shown.Summary = strings.TrimSuffix("fired instance "+shown.Instance+": "+outcome.Reason, ": ")
	}
	return shown
}
