package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/interchange/aem"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
)

// workflowsOf converts a package's models and launchers, if the caller may import them.
func (c *call) workflowsOf(p *interchange.Package) (*aem.Workflows, error) {
	workflows, err := read(c, func(in *view) (*aem.Workflows, error) {
		if !c.user.Admin {
			return aem.Convert(p, nil)
		}
		return aem.Convert(p, importedContent{in})
	})
	if err == nil && !workflows.Empty() && !c.user.Admin {
		return nil, fault.Denied.New("the package holds workflow models or launchers, which only administrators may import")
	}
	return workflows, err
}

// workflowImport saves a package's workflows in the change that imports its content.
type workflowImport struct {
	*call
	change *engine.Change
	api.WorkflowReport
	warnings []string
}

// importWorkflows returns result with the report added.
func (c *call) importWorkflows(change *engine.Change, workflows *aem.Workflows, request api.ImportRequest, result api.ImportResult) (api.ImportResult, error) {
	if workflows.Empty() {
		return result, nil
	}
	m := workflowImport{call: c, change: change, warnings: slices.Concat(result.Warnings, workflows.Warnings)}
	for _, converted := range workflows.Models {
		m.saveModel(converted)
	}
	for _, converted := range workflows.Launchers {
		if err := m.saveLauncher(converted); err != nil {
			return result, err
		}
	}
	m.followModels(workflows)
	if len(m.Replaces) > 0 && !request.Replace && !request.DryRun {
		return result, fault.Conflict.New("this would replace the %s; pass --yes to confirm", strings.Join(m.Replaces, ", the "))
	}
	m.reportModels(workflows.Models)
	result.Workflows = api.WorkflowReport{Models: orEmpty(m.Models), Launchers: orEmpty(m.Launchers), Needs: orEmpty(m.Needs), Replaces: orEmpty(m.Replaces)}
	result.Models, result.Launchers, result.Warnings = len(m.Models), len(m.Launchers), orEmpty(m.warnings)
	return result, nil
}

func (m *workflowImport) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

func (m *workflowImport) saveModel(converted *aem.Model) {
	existed := len(catalog.Versions(m.change.Tx, converted.ID)) > 0
	number, unchanged := catalog.Add(m.change.Tx, catalog.Source{ID: converted.ID, Text: converted.YAML, Time: m.change.Now, By: m.by.User})
	if unchanged {
		return
	}
	m.audit(m.change, converted.ID, fmt.Sprint("version ", number))
	if existed {
		m.Replaces = append(m.Replaces, "model "+converted.ID)
	}
}

func (m *workflowImport) saveLauncher(converted *aem.Launcher) error {
	l, present := converted.Launcher, launcher.Launchers.Get(m.change.Tx, converted.ID)
	switch {
	case converted.OnlyDisables && present == nil:
		m.warn("launcher %s: the package only disables it, and the workspace has none of that name", l.ID)
		return nil
	case converted.OnlyDisables:
		l = *present
		l.Enabled, l.DisabledReason = false, converted.DisabledReason
	case l.Enabled:
		l.DisabledReason = m.over(m.change.Tx).whyCannotRun(l.Model, map[string]bool{})
		l.Enabled = l.DisabledReason == ""
	}
	saved := present
	if present == nil || !sameFile(present, &l) {
		l.Saved, l.SavedBy = m.change.Now, m.by.User
		var err error
		if saved, err = launcher.Save(m.change.Tx, l); err != nil {
			return err
		}
		m.audit(m.change, l.ID, cmp.Or(m.Site.Idle(saved), "starts "+l.Model))
		if present != nil {
			m.Replaces = append(m.Replaces, "launcher "+l.ID)
		}
	}
	m.Launchers = append(m.Launchers, api.ImportedLauncher{ID: l.ID, Model: l.Model, Enabled: saved.On(), Idle: m.Site.Idle(saved)})
	return nil
}

// awaitsImport starts the reason of a launcher that followModels has switched off.
const awaitsImport = "an import replaced its model, and "

// followModels switches off the workspace's own launchers whose model the package leaves unable to run,
// since each of their instances would fail. A later import that mends the model switches them on again.
func (m *workflowImport) followModels(workflows *aem.Workflows) {
	for _, l := range launcher.All(m.change.Tx) {
		if !slices.ContainsFunc(workflows.Models, func(converted *aem.Model) bool { return converted.ID == l.Model }) {
			continue
		}
		switch obstacle := m.over(m.change.Tx).whyCannotRun(l.Model, map[string]bool{}); {
		case l.Enabled && obstacle != "":
			launcher.Switch(m.change.Tx, *l, false, awaitsImport+obstacle)
			m.audit(m.change, l.ID, "disabled, since "+obstacle)
			m.warn("launcher %s: it is switched off, since %s", l.ID, obstacle)
		case !l.Enabled && obstacle == "" && strings.HasPrefix(l.DisabledReason, awaitsImport):
			launcher.Switch(m.change.Tx, *l, true, "")
			m.audit(m.change, l.ID, "enabled")
			m.warn("launcher %s: it is switched on again, since its model can run", l.ID)
		}
	}
}

func sameFile(a, b *launcher.Launcher) bool {
	first, _ := a.File() // only text and flags, which always encode
	second, _ := b.File()
	return first == second
}

// whyCannotRun is "" if a model and those that it contains have all their handlers.
func (in *view) whyCannotRun(id string, seen map[string]bool) string {
	version, err := in.engine.Models.Version(in.r, id, 0)
	if err != nil {
		return err.Error()
	}
	if missing := version.Missing(in.roster.Known); len(missing) > 0 {
		return fmt.Sprintf("the model %s needs %s", id, strings.Join(missing, ", "))
	}
	seen[id] = true
	for _, s := range version.All() {
		if s.Child == "" || seen[s.Child] {
			continue
		}
		if reason := in.whyCannotRun(s.Child, seen); reason != "" {
			return reason
		}
	}
	return ""
}
