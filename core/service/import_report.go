package service

import (
	"cmp"
	"path"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/model"
)

// lack is an api.Need of one model.
type lack struct {
	kind api.NeedKind
	name string
}

// reportModels says what each model lacks, once all are saved.
func (m *workflowImport) reportModels() {
	in, neededBy := m.over(m.change.Tx), map[lack][]string{}
	for _, converted := range m.models {
		var missing []string
		for _, l := range in.lacks(converted.Model) {
			if !slices.Contains(missing, l.name) {
				missing, neededBy[l] = append(missing, l.name), append(neededBy[l], converted.ID)
			}
		}
		obstacle := m.whyCannotRun(converted.ID)
		m.Models = append(m.Models, api.ImportedModel{
			ID: converted.ID, Title: converted.Title, Missing: orEmpty(missing), Notes: orEmpty(converted.Notes), EmptySteps: converted.EmptySteps,
			Ready: missing == nil && obstacle == "", Obstacle: obstacle,
		})
		for _, note := range converted.Notes {
			m.warn("model %s: %s", converted.ID, note)
		}
	}
	for l, ids := range neededBy {
		m.Needs = append(m.Needs, api.Need{Kind: l.kind, Name: l.name, Models: ids})
	}
	slices.SortFunc(m.Needs, func(a, b api.Need) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
}

func (in *view) lacks(m *model.Model) (lacks []lack) {
	for _, name := range m.Missing(in.roster.Known) {
		kind := api.NeedHandler
		if path.Ext(name) == ".ecma" {
			kind = api.NeedScript
		}
		lacks = append(lacks, lack{kind, name})
	}
	for _, s := range m.All() {
		if s.Assignee != "" && s.Assignee != model.Initiator && access.Get(in.r, s.Assignee) == nil {
			lacks = append(lacks, lack{api.NeedGroup, s.Assignee})
		}
		if s.Child != "" && len(catalog.Versions(in.r, s.Child)) == 0 {
			lacks = append(lacks, lack{api.NeedModel, s.Child})
		}
	}
	return lacks
}
