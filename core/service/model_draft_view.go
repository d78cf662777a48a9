package service

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/modeledit"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

func (in *view) presentDraft(draft api.DraftText) api.ModelDraft {
	base := in.sourceOf(draft.ID, draft.Base)
	shown := api.ModelDraft{DraftText: draft, Changed: base == "" || draft.Source != base, Latest: latestVersion(in.r, draft.ID)}
	parsed, problems := in.examineModel(draft.Source)
	if parsed != nil {
		shown.Steps = diagramOf(parsed, nil, nil)
	}
	if document, err := modeledit.Load(draft.Source); err == nil {
		shown.Parts = document.Parts()
		if id, line := document.Name(); id != "" && model.CanonicalID(id) != draft.ID {
			problems = slices.Insert(problems, 0, model.Problem{Line: line, Message: renamedDraft(draft.ID)})
		}
	}
	for _, problem := range problems {
		shown.Problems = append(shown.Problems, api.ModelProblem{
			Line: problem.Line, Part: modeledit.PartAt(shown.Parts, problem.Line), Message: problem.Advice(), Warning: problem.Warning,
		})
	}
	return shown
}

func renamedDraft(id string) string {
	return fmt.Sprintf("this is a draft of %q, and must keep that id", id)
}

func (in *view) describeModelPart(request api.ModelPartRequest) ([]api.ModelField, error) {
	if err := checkDraftSize(request.Source); err != nil {
		return nil, err
	}
	document, err := modeledit.Load(request.Source)
	if err != nil {
		return nil, err
	}
	return document.Fields(request.Path, in.Handlers)
}

func (in *view) listModelChoices(request api.ModelChoicesRequest) (choices []api.ModelChoice, err error) {
	if err := checkDraftSize(request.Source); err != nil {
		return nil, err
	}
	switch request.Key {
	case "":
		return modeledit.Kinds(), nil
	case "rule":
		return in.handlerChoices(step.KindRule), nil
	}
	switch kind := model.Kind(request.Key).Info(); kind.Value {
	case model.PrincipalName:
		return in.participants(), nil
	case model.HandlerName:
		return in.handlerChoices(kind.Handler), nil
	case model.StepName:
		return jumpTargets(request.Source)
	case model.TimeSpec:
		return []api.ModelChoice{{Value: "15m"}, {Value: "2h"}, {Value: "1d"}, {Value: "1w"}}, nil
	case model.ModelName:
		for _, version := range in.startable() {
			choices = append(choices, api.ModelChoice{Value: version.ID, Help: version.Title})
		}
	case model.BranchList:
	}
	return choices, nil
}

func (in *view) handlerChoices(kind step.Kind) (choices []api.ModelChoice) {
	for _, info := range in.Handlers.All() {
		if info.Kind == kind {
			choices = append(choices, api.ModelChoice{Value: info.Name, Help: describeHandler(info)})
		}
	}
	return choices
}

func describeHandler(info step.Info) string {
	if info.Plugin == "" {
		return info.Label
	}
	return info.Label + " (" + info.Plugin + ")"
}

// participants lists groups before users, since a model should name those.
func (in *view) participants() []api.ModelChoice {
	groups, users := []api.ModelChoice{{Value: model.Initiator, Help: "whoever started the instance"}}, []api.ModelChoice{}
	for _, principal := range access.Principals.Scan(in.r, storage.Range{}) {
		switch principal.Kind {
		case access.Group:
			groups = append(groups, api.ModelChoice{Value: principal.Name, Help: "group"})
		case access.User:
			users = append(users, api.ModelChoice{Value: principal.Name, Help: "user"})
		default:
		}
	}
	return append(groups, users...)
}

func jumpTargets(source string) (targets []api.ModelChoice, err error) {
	if parsed, _ := model.Parse([]byte(source)); parsed != nil {
		for _, s := range parsed.All() {
			targets = append(targets, api.ModelChoice{Value: s.ID, Help: s.Title})
		}
		return targets, nil
	}
	document, err := modeledit.Load(source)
	if err != nil {
		return nil, err
	}
	return document.Targets(), nil
}
