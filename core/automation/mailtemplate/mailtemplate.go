// Package mailtemplate finds the template for a kind of email. One that was applied with a configuration is
// in the store, where it commits with the rest and reaches every server. It comes before the workspace's folder.
package mailtemplate

import (
	"sync"

	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple applied
//msgp:ignore Set parsedKind

// applied takes the place of one of the folder's files.
type applied struct {
	Name   string // such as task.subject
	Source string
}

var table = storage.NewTable("mail template", func(a *applied) string { return a.Name })

// Set is a workspace's templates. It is safe for concurrent use.
type Set struct {
	Folder mail.Templates

	parsed sync.Map // a parsedKind by mail.Kind
}

type parsedKind struct {
	sources  [len(mail.Parts)]string
	template mail.Template
}

// Source returns the text that overrides a part of a kind of email, or "" if it is the built-in one.
func (s *Set) Source(r storage.Reader, kind mail.Kind, part mail.Part) string {
	if stored := table.Get(r, mail.TemplateName(kind, part)); stored != nil {
		return stored.Source
	}
	return s.Folder[kind].Source(part)
}

// For returns the template of a kind of email. It parses each text once.
func (s *Set) For(r storage.Reader, kind mail.Kind) mail.Template {
	var current parsedKind
	for i, part := range mail.Parts {
		current.sources[i] = s.Source(r, kind, part)
	}
	if known, found := s.parsed.Load(kind); found && known.(parsedKind).sources == current.sources {
		return known.(parsedKind).template
	}
	for i, source := range current.sources {
		if source == "" {
			continue
		}
		// Each was checked when it was read or applied.
		if overridden, err := current.template.With(mail.Parts[i], source); err == nil {
			current.template = overridden
		}
	}
	s.parsed.Store(kind, current)
	return current.template
}

// Apply stores a checked text for a part of a kind of email. With "" the built-in one counts, whatever the folder has.
func (s *Set) Apply(tx *storage.Tx, kind mail.Kind, part mail.Part, source string) {
	if name := mail.TemplateName(kind, part); source == s.Folder[kind].Source(part) {
		table.Delete(tx, name)
	} else {
		table.Put(tx, &applied{Name: name, Source: source})
	}
}
