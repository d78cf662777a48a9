package service

import (
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// startable returns the latest version of each model that the caller may start.
func (in *view) startable() (versions []*catalog.Version) {
	for id := range catalog.IDs(in.r) {
		if version, err := in.engine.Models.Version(in.r, id, 0); err == nil && in.mayStart(version) {
			versions = append(versions, version)
		}
	}
	return versions
}

// findModel returns the version that someone named, whether or not they may start it.
func (in *view) findModel(name string, number int) (*catalog.Version, error) {
	id := model.CanonicalID(name)
	if len(catalog.Versions(in.r, id)) == 0 {
		return nil, in.unknownModel(id)
	}
	return in.engine.Models.Version(in.r, id, number)
}

func (in *view) unknownModel(id string) error {
	var others []string
	for _, version := range in.startable() {
		others = append(others, version.ID)
	}
	if !in.user.Admin { // who is not to learn whether it exists
		return fault.NotFound.New("there is no model %q with %s among its starters%s", id, in.user.Name, text.DidYouMean(id, others))
	}
	return catalog.NotFound(id, others)
}

func (in *view) listModels(api.None) ([]api.Model, error) {
	models, running := []api.Model{}, in.runningByModel()
	for _, version := range in.startable() {
		models = append(models, in.presentModel(version, running))
	}
	return models, nil
}

func (in *view) showModel(request api.ModelRequest) (api.Model, error) {
	if latest, err := in.findModel(request.ID, 0); err == nil && !in.mayStart(latest) {
		return api.Model{}, in.unknownModel(latest.ID)
	}
	version, err := in.findModel(request.ID, request.Version)
	if err != nil {
		return api.Model{}, err
	}
	shown := in.presentModel(version, in.runningByModel())
	shown.Versions, shown.Steps = catalog.Versions(in.r, version.ID), diagramOf(version.Model, nil, nil)
	return shown, nil
}

func (in *view) runningByModel() map[string]int {
	running := map[string]int{}
	for tally := range engine.Tallies(in.r) {
		if in.user.Admin && tally.Status.State() == flow.Running {
			running[tally.Model] += tally.Count
		}
	}
	return running
}

func (in *view) presentModel(version *catalog.Version, running map[string]int) api.Model {
	return api.Model{
		ID: version.ID, Version: version.Source.Number, Title: version.Title, Description: version.Description,
		Starters: orEmpty(version.Starters), Inputs: orEmpty(version.Inputs), InputForm: presentForm(version.InputForm), Transient: version.Transient,
		Missing: orEmpty(version.Missing(in.roster.Known)), Synced: version.Source.Time, SyncedBy: version.Source.By,
		Running: running[version.ID],
	}
}

// orEmpty makes an empty list print as [], and not as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func (in *view) exportModel(request api.ModelRequest) (api.ModelSource, error) {
	version, err := in.findModel(request.ID, request.Version)
	if err != nil {
		return api.ModelSource{}, err
	}
	return api.ModelSource{Name: version.ID, Source: version.Source.Text}, nil
}

func (in *view) diffModel(request api.DiffModelRequest) (api.ModelDiff, error) {
	to, err := in.findModel(request.ID, request.To)
	if err != nil {
		return api.ModelDiff{}, err
	}
	if request.From == 0 {
		versions := catalog.Versions(in.r, to.ID)
		i := slices.Index(versions, to.Source.Number)
		if i == 0 {
			return api.ModelDiff{}, fault.Conflict.New("the model %s has no version before %d to compare with", to.ID, to.Source.Number)
		}
		request.From = versions[i-1]
	}
	from, err := in.findModel(to.ID, request.From)
	if err != nil {
		return api.ModelDiff{}, err
	}
	label := func(v *catalog.Version) string { return fmt.Sprintf("%s version %d", v.ID, v.Source.Number) }
	return api.ModelDiff{
		ID: to.ID, From: from.Source.Number, To: to.Source.Number,
		Diff: udiff.Unified(label(from), label(to), from.Source.Text, to.Source.Text),
	}, nil
}
