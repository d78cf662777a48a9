package config

import (
	"strings"

	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/automation/reminder"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/mail"
)

// document is what the items that have a file of their own share.
type document struct {
	itemID
	source string
}

func (d document) id() itemID   { return d.itemID }
func (d document) text() string { return d.source }

type modelFile struct{ document }

func (m modelFile) put(w *Workspace) error {
	catalog.Add(w.Tx, catalog.Source{ID: m.name, Text: m.source, Time: w.Now, By: w.By})
	return nil
}

// remove leaves stranding instances to the command that says how many there are.
func (m modelFile) remove(w *Workspace) error {
	for instance := range engine.Unfinished(w.Tx, m.name) {
		return fault.Conflict.New("instance %d has not ended; keep the model's file for now, or use 'wftui model delete'", instance.ID)
	}
	for _, number := range catalog.Versions(w.Tx, m.name) {
		catalog.Delete(w.Tx, m.name, number)
	}
	return nil
}

// launcherFile has its source as the launcher writes it, since comments are not stored.
type launcherFile struct {
	document
	launcher.Launcher
}

func launcherFileOf(l launcher.Launcher) (launcherFile, error) {
	if l.Enabled {
		l.DisabledReason = ""
	}
	source, err := l.File()
	return launcherFile{document{itemID{launcherKind, l.ID}, source}, l}, err
}

func (l launcherFile) put(w *Workspace) error {
	l.Saved, l.SavedBy = w.Now, w.By
	_, err := launcher.Save(w.Tx, l.Launcher)
	return err
}

func (l launcherFile) remove(w *Workspace) error {
	launcher.Delete(w.Tx, l.name)
	return nil
}

type reminderFile struct{ document }

func (f reminderFile) put(w *Workspace) error {
	rule, err := w.Reminders.Parse(w.Tx, f.source)
	if err == nil {
		reminder.Save(w.Tx, rule, f.source, w.Now)
	}
	return err
}

func (f reminderFile) remove(w *Workspace) error {
	reminder.Rules.Delete(w.Tx, f.name)
	return nil
}

type templateFile struct {
	document
	email mail.Kind
	part  mail.Part
}

func templateFileOf(email mail.Kind, part mail.Part, source string) templateFile {
	return templateFile{document{itemID{templateKind, mail.TemplateName(email, part)}, source}, email, part}
}

func (t templateFile) put(w *Workspace) error {
	w.Templates.Apply(w.Tx, t.email, t.part, t.source)
	return nil
}

func (t templateFile) remove(w *Workspace) error {
	w.Templates.Apply(w.Tx, t.email, t.part, "")
	return nil
}

type protection gate.Protection

func (p protection) id() itemID   { return itemID{protectionKind, p.Path} }
func (p protection) text() string { return strings.Join(p.Models, "\n") + "\n" }

func (p protection) put(w *Workspace) error {
	for _, id := range p.Models {
		if _, err := w.Models.Version(w.Tx, id, 0); err != nil {
			return err
		}
	}
	gate.Protect(w.Tx, gate.Protection(p))
	return nil
}

func (p protection) remove(w *Workspace) error { return gate.Unprotect(w.Tx, p.Path) }
