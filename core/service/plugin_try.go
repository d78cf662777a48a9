package service

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// findParts returns the handlers of one name: at least one, and at most one of each kind.
func (s *Service) findParts(name string) (parts []step.Handler, err error) {
	var names []string
	for _, info := range s.Handlers.All() {
		names = append(names, info.Name)
		if handler, found := s.Handlers.Lookup(info.Kind, name); found && info.Name == name {
			parts = append(parts, handler)
		}
	}
	if parts == nil && s.roster.Offers(name) {
		return nil, fault.NotFound.New("%.80q is not installed on this server; `wftui status` lists the servers with their plugins", name)
	} else if parts == nil {
		return nil, fault.NotFound.New("no step, chooser or rule is named %.80q%s", name, text.DidYouMean(name, names))
	}
	return parts, nil
}

func (c *call) partToTry(request api.TryRequest) (step.Handler, error) {
	parts, err := c.findParts(request.Name)
	parts = slices.DeleteFunc(parts, func(part step.Handler) bool { return request.Kind != "" && string(part.Info().Kind) != request.Kind })
	switch {
	case err != nil:
		return nil, err
	case len(parts) == 0:
		return nil, fault.NotFound.New("%s is not a %.40s", request.Name, request.Kind)
	case len(parts) > 1:
		return nil, fault.Invalid.New("%s is both a %s and a %s; say which with --kind", request.Name, parts[0].Info().Kind, parts[1].Info().Kind)
	case parts[0].Info().Outside && !request.Outside:
		return nil, fault.Conflict.New("%s acts on other systems, which cannot be undone; pass --outside to run it all the same", request.Name)
	}
	return parts[0], nil
}

func (c *call) tryPart(request api.TryRequest) (api.Trial, error) {
	handler, err := c.partToTry(request)
	if err == nil && !engine.IsURL(request.Payload) {
		request.Payload, err = read(c, func(in *view) (string, error) {
			path, _, err := in.findNode(api.NodeRequest{Path: request.Payload})
			return path, err
		})
	}
	if err != nil {
		return api.Trial{}, err
	}
	ctx, stop := c.untilDrained()
	defer stop()
	trial, _, err := c.runTrial(ctx, handler, engine.TrialCall{
		Call:    model.Call{Name: request.Name, Args: model.Args{Written: request.Args}},
		Payload: request.Payload, Initiator: c.by.User, Variables: request.Variables,
	})
	return trial, err
}

// runTrial makes a call, saves nothing, and describes what it would have done. A call that fails is no error.
func (c *call) runTrial(ctx context.Context, handler step.Handler, call engine.TrialCall) (api.Trial, engine.Trial, error) {
	began, kind := c.Clock.Now(), handler.Info().Kind
	trial, failure := c.engine.Try(ctx, handler, call)
	shown := api.Trial{
		Kind: string(kind), Name: call.Name, Payload: call.Payload, Took: c.Clock.Since(began),
		Differences: []api.Difference{}, Effects: []string{}, Variables: data.Map{}, Log: orEmpty(trial.Log),
	}
	if failure != nil {
		shown.Failure, shown.Permanent = failure.Error(), step.IsPermanent(failure)
		return shown, engine.Trial{Called: trial.Called}, nil
	}
	shown.Variables, shown.Assignee, shown.Comment = shown.Variables.With(trial.Variables), trial.Assignee, trial.Comment
	shown.Effects = orEmpty(effectsOf(trial.Result))
	if kind == step.KindRule {
		shown.Holds = &trial.Holds
	}
	differences, err := read(c, func(in *view) ([]api.Difference, error) { return in.trialDifferences(trial), trial.After.Err() })
	shown.Differences = orEmpty(differences)
	return shown, trial, err
}

// trialDifferences compares each document that a trial wrote with the stored one.
func (in *view) trialDifferences(trial engine.Trial) (all []api.Difference) {
	seen := map[string]bool{}
	for _, edit := range trial.Edits {
		written := []string{edit.Path}
		if edit.Node != nil {
			for path := range edit.Node.Walk(edit.Path) {
				written = append(written, path)
			}
		}
		for _, each := range written {
			document, _ := content.Split(each)
			if seen[document] || edit.Op == content.OpMove {
				continue
			}
			seen[document] = true
			for _, difference := range differences(repository.Node(in.r, document), repository.Node(trial.After, document)) {
				difference.Path = path.Join(document, difference.Path)
				all = append(all, difference)
			}
		}
	}
	return all
}

// effectsOf describes what a result does, apart from setting properties and variables.
func effectsOf(result step.Result) (effects []string) {
	add := func(format string, args ...any) { effects = append(effects, fmt.Sprintf(format, args...)) }
	for _, edit := range result.Edits {
		switch edit.Op {
		case content.OpMove:
			add("move %s to %s", edit.Path, edit.To)
		case content.OpRemove:
			add("delete %s with all below it", edit.Path)
		case content.OpActivate, content.OpActivateWithAssets:
			add("publish %s", edit.Path)
		case content.OpDeactivate:
			add("withdraw %s", edit.Path)
		case content.OpVersion:
			add("keep a version of %s", edit.Path)
		case content.OpTranslate:
			add("hand %s out for translation", edit.Path)
		case content.OpSet, content.OpAdd, content.OpMerge: // these show as changed properties
		}
	}
	for _, start := range result.Starts {
		add("start %s on %s", start.Model, start.Payload)
	}
	for _, mail := range result.Mails {
		add("mail %q to %s", mail.Subject, strings.Join(slices.Concat(mail.To, mail.Cc), ", "))
	}
	if result.Route != "" {
		add("take the route %s", result.Route)
	}
	if result.Terminate {
		add("terminate its instance")
	}
	return effects
}
