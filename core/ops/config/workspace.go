package config

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/automation/mailtemplate"
	"github.com/wftui/wftui/core/automation/reminder"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// Parts is what reads and checks the configuration of a workspace.
type Parts struct {
	Models    *catalog.Catalog
	Reminders *reminder.Reminders
	Templates *mailtemplate.Set
}

// Read returns a workspace's configuration.
func (p Parts) Read(r storage.Reader) (*Config, error) {
	c := newConfig()
	for _, stored := range access.All(r, "") {
		c.addPrincipal(stored)
	}
	for _, stored := range gate.Protections(r) {
		c.add(api.ConfigProtections, protection(stored))
	}
	for id := range catalog.IDs(r) {
		version, err := p.Models.Version(r, id, 0)
		if err != nil {
			return nil, err
		}
		c.add(fileName(api.ConfigModels, id), modelFile{document{itemID{modelKind, id}, text.UnixLines(version.Source.Text)}})
	}
	for _, stored := range launcher.All(r) {
		file, err := launcherFileOf(*stored)
		if err != nil {
			return nil, err
		}
		c.add(fileName(api.ConfigLaunchers, stored.ID), file)
	}
	for id, saved := range reminder.All(r) {
		c.add(fileName(api.ConfigReminders, id), reminderFile{document{itemID{reminderKind, id}, text.UnixLines(saved.Source)}})
	}
	for _, email := range mail.Kinds {
		for _, part := range mail.Parts {
			if source := p.Templates.Source(r, email, part); source != "" {
				c.add(api.ConfigTemplates+mail.TemplateName(email, part), templateFileOf(email, part, text.UnixLines(source)))
			}
		}
	}
	return c, nil
}

func (c *Config) addPrincipal(p *access.Principal) {
	file := api.ConfigUsers
	if p.Kind == access.Group {
		file = api.ConfigGroups
	}
	c.add(file, principal{name: p.Name, kind: p.Kind, email: p.Email, disabled: p.Disabled})
	for _, group := range p.MemberOf {
		c.add(file, membership{p.Name, group})
	}
	for _, held := range p.Keys {
		c.add(file, key{p.Name, held})
	}
	for _, held := range p.Grants {
		c.add(api.ConfigGrants, grant{p.Name, held})
	}
}

// Workspace is a transaction that a configuration is applied in.
type Workspace struct {
	Parts
	Tx  *storage.Tx
	Now time.Time
	By  string
}

// Apply makes the workspace's configuration the wanted one, and returns how the two differed. It removes
// things only with prune. After an error the transaction must be given up.
func (w *Workspace) Apply(wanted *Config, prune bool) ([]api.ConfigChange, error) {
	present, err := w.Read(w.Tx)
	if err != nil {
		return nil, err
	}
	changes := Compare(present, wanted, prune)
	if prune {
		// Removals come first, so that a key can pass to another user and a nesting can turn round.
		for _, e := range slices.Backward(present.extras(wanted)) {
			if err := e.remove(w); err != nil {
				return nil, fault.Conflict.New("the %s %s cannot be removed: %v", e.id().kind, e.id().name, err)
			}
		}
		// They take along what depends on them. If the files still have that, it is put back or found to be a mistake.
		if present, err = w.Read(w.Tx); err != nil {
			return nil, err
		}
	}
	for _, e := range wanted.lacking(present) {
		if err := e.put(w); err != nil {
			return nil, fault.Invalid.New("%s: the %s %s: %v", e.file, e.id().kind, e.id().name, err)
		}
	}
	return changes, nil
}

// FileOfModel returns the name and the text of the file that has a model.
func (c *Config) FileOfModel(id string) api.ModelSource {
	e := c.entries[itemID{modelKind, id}]
	return api.ModelSource{Name: e.file, Source: e.text()}
}
