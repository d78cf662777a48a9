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
		workflows, err := aem.Convert(p, importedContent{in})
		if err == nil {
			in.addMistakes(workflows.Models)
		}
		return workflows, err
	})
	if err == nil && !workflows.Empty() && !c.user.Admin {
		return nil, fault.Denied.New("the package holds workflow models or launchers, which only administrators may import")
	}
	return workflows, err
}

// addMistakes adds what `model sync` would refuse, such as arguments that a handler's alias does not take.
// That may start a plugin, which the commit loop must not wait for.
func (in *view) addMistakes(models []*aem.Model) {
	for _, converted := range models {
		_, problems := in.examineModel(converted.YAML)
		for _, problem := range problems {
			if !problem.Warning {
				converted.Notes, converted.Shortfalls = append(converted.Notes, problem.Message), append(converted.Shortfalls, problem.Message)
			}
		}
	}
}

// workflowImport saves a package's workflows in the change that imports its content.
type workflowImport struct {
	*call
	change *engine.Change
	api.WorkflowReport
	warnings []string
	models   []*aem.Model // as they are saved
}

// importWorkflows returns result with the report added.
func (c *call) importWorkflows(change *engine.Change, workflows *aem.Workflows, request api.ImportRequest, result api.ImportResult) (api.ImportResult, error) {
	if workflows.Empty() {
		return result, nil
	}
	m := workflowImport{call: c, change: change, warnings: slices.Concat(result.Warnings, workflows.Warnings)}
	for _, converted := range workflows.Models {
		converted, err := m.spareAssetProcessing(converted)
		if err != nil {
			return result, err
		}
		m.saveModel(converted)
	}
	for _, converted := range workflows.Launchers {
		if err := m.saveLauncher(converted); err != nil {
			return result, err
		}
	}
	m.followModels()
	if len(m.Replaces) > 0 && !request.Replace && !request.DryRun {
		return result, fault.Conflict.New("this would replace the %s; pass --yes to confirm", strings.Join(m.Replaces, ", the "))
	}
	m.reportModels()
	result.Workflows = api.WorkflowReport{Models: orEmpty(m.Models), Launchers: orEmpty(m.Launchers), Needs: orEmpty(m.Needs), Replaces: orEmpty(m.Replaces)}
	result.Models, result.Launchers, result.Warnings = len(m.Models), len(m.Launchers), orEmpty(m.warnings)
	return result, nil
}

func (m *workflowImport) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

// spareAssetProcessing gives the model that processes every new asset another id if it could not run, and
// the workspace's own can.
func (m *workflowImport) spareAssetProcessing(converted *aem.Model) (*aem.Model, error) {
	if converted.ID != aem.UpdateAsset || m.whyCannotRun(converted.ID) != "" || len(converted.Missing(m.roster.Known))+len(converted.Shortfalls) == 0 {
		return converted, nil
	}
	id := converted.ID + "-aem"
	m.warn("model %s: it is not ready, so it is imported as %s, and assets are processed as before; import it again once it is", converted.ID, id)
	return converted.Renamed(id)
}

func (m *workflowImport) saveModel(converted *aem.Model) {
	m.models = append(m.models, converted)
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
		l.DisabledReason = m.whyCannotRun(l.Model)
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
func (m *workflowImport) followModels() {
	for _, l := range launcher.All(m.change.Tx) {
		if m.imported(l.Model) == nil {
			continue
		}
		switch obstacle := m.whyCannotRun(l.Model); {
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

// imported returns the package's model with an id, or nil.
func (m *workflowImport) imported(id string) *aem.Model {
	if i := slices.IndexFunc(m.models, func(converted *aem.Model) bool { return converted.ID == id }); i >= 0 {
		return m.models[i]
	}
	return nil
}

// whyCannotRun is "" if a model and those that it contains have all their handlers, and have kept their meaning.
func (m *workflowImport) whyCannotRun(id string) string {
	for family, i := []string{id}, 0; i < len(family); i++ {
		version, err := m.engine.Models.Version(m.change.Tx, family[i], 0)
		if err != nil {
			return err.Error()
		}
		if missing := version.Missing(m.roster.Known); len(missing) > 0 {
			return fmt.Sprintf("the model %s needs %s", version.ID, strings.Join(missing, ", "))
		}
		if converted := m.imported(version.ID); converted != nil && len(converted.Shortfalls) > 0 {
			return fmt.Sprintf("in the model %s, %s", version.ID, converted.Shortfalls[0])
		}
		for _, s := range version.All() {
			if s.Child != "" && !slices.Contains(family, s.Child) {
				family = append(family, s.Child)
			}
		}
	}
	return ""
}
